//! Runs the Rust kernels on a real GPU, which need not be on the machine that builds them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpuintrin_harness::gpu_launcher::Gpu;
use gpuintrin_harness::{AMD_TARGETS, Device, NVIDIA_TARGETS, Target};
use gpuintrin_rust_tests::operations::{self, Cases};
use gpuintrin_rust_tests::{Kernels, build, check, code_path};

/// Checks that the Rust kernels give the same output on a GPU as on the CPU
#[derive(Parser)]
enum Task {
    /// Build for this machine's GPU and run there
    BuildAndRun,
    /// Write device code and a copy of this program, which then needs only a GPU and its driver
    Bundle {
        folder: PathBuf,
        /// Build for the AMD GPUs too
        #[arg(long)]
        amd: bool,
    },
    /// Run the code that lies beside this program
    Run,
}

const KERNELS: [Kernels; 2] = [Kernels::Api, Kernels::Operations];

fn main() -> Result<()> {
    match Task::parse() {
        Task::BuildAndRun => {
            let (gpu, folder) = (Gpu::open()?, tempfile::tempdir()?);
            let target = Target::of(&gpu)?;
            for kernels in KERNELS {
                build(kernels, target, folder.path())?;
            }
            run(&gpu, &[target], folder.path())
        }
        Task::Bundle { folder, amd } => {
            fs::create_dir_all(&folder)?;
            for target in targets().filter(|target| amd || !target.is_amd()) {
                for kernels in KERNELS {
                    println!("{}", build(kernels, target, &folder)?.display());
                }
            }
            fs::copy(env::current_exe()?, folder.join("rust-suite"))?;
            Ok(())
        }
        Task::Run => {
            let (gpu, program) = (Gpu::open()?, env::current_exe()?);
            let folder = program.parent().context("this program has no folder")?;
            let usable = |&target: &Target| {
                target.runs_on(&gpu) && code_path(Kernels::Api, folder, target).exists()
            };
            let targets: Vec<_> = targets().filter(usable).collect();
            ensure!(
                !targets.is_empty(),
                "{} has no code for {gpu}; make it with `rust-suite bundle`",
                folder.display()
            );
            run(&gpu, &targets, folder)
        }
    }
}

fn targets() -> impl Iterator<Item = Target> {
    NVIDIA_TARGETS.into_iter().chain(AMD_TARGETS)
}

/// Makes every check, even after one has failed.
fn run(gpu: &Gpu, targets: &[Target], folder: &Path) -> Result<()> {
    let mut failures = 0;
    let mut report = |outcome: Result<String>| {
        failures += u32::from(outcome.is_err());
        let text = outcome.unwrap_or_else(|error| format!("FAILED: {error:#}"));
        text.lines().for_each(|line| println!("  {line}"));
    };
    for &target in targets {
        println!("Rust kernels for {target} on {gpu}:");
        let load = |kernels| Device::Gpu(gpu.clone()).load(code_path(kernels, folder, target));
        report(check(&load(Kernels::Api)?, target.wave_size).map(|lines| lines.join("\n")));

        let program = load(Kernels::Operations)?;
        report(operations::check_orderings(&program));
        report(operations::check_contention(&program, target.wave_size, 64));
        let cases = Cases {
            seeds: 8,
            are_uniform: false,
        };
        report(operations::check(&program, cases));
    }
    ensure!(failures == 0, "{failures} of the checks failed");
    Ok(())
}
