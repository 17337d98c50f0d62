//! Runs the Rust kernels on a real GPU, which need not be on the machine that builds them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpuintrin_harness::gpu_launcher::Gpu;
use gpuintrin_harness::{AMD_TARGETS, Device, NVIDIA_TARGETS, Target};
use gpuintrin_rust_tests::{build, check, code_path};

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

fn main() -> Result<()> {
    match Task::parse() {
        Task::BuildAndRun => {
            let (gpu, folder) = (Gpu::open()?, tempfile::tempdir()?);
            let target = Target::of(&gpu)?;
            run(&gpu, target, &build(target, folder.path())?)
        }
        Task::Bundle { folder, amd } => {
            fs::create_dir_all(&folder)?;
            for target in targets().filter(|target| amd || !target.is_amd()) {
                println!("{}", build(target, &folder)?.display());
            }
            fs::copy(env::current_exe()?, folder.join("rust-suite"))?;
            Ok(())
        }
        Task::Run => {
            let (gpu, program) = (Gpu::open()?, env::current_exe()?);
            let folder = program.parent().context("this program has no folder")?;
            let usable =
                |&target: &Target| target.runs_on(&gpu) && code_path(folder, target).exists();
            let targets: Vec<_> = targets().filter(usable).collect();
            ensure!(
                !targets.is_empty(),
                "{} has no code for {gpu}; make it with `rust-suite bundle`",
                folder.display()
            );
            let mut targets = targets.into_iter();
            targets.try_for_each(|target| run(&gpu, target, &code_path(folder, target)))
        }
    }
}

fn targets() -> impl Iterator<Item = Target> {
    NVIDIA_TARGETS.into_iter().chain(AMD_TARGETS)
}

fn run(gpu: &Gpu, target: Target, code: &Path) -> Result<()> {
    println!("Rust kernels for {target} on {gpu}:");
    let program = Device::Gpu(gpu.clone()).load(code)?;
    for line in check(&program, target.wave_size)? {
        println!("  {line}");
    }
    Ok(())
}
