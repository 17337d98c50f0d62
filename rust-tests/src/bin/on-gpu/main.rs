//! Builds a bundle, and runs it on a GPU.

mod c;
mod offload;
mod run;
mod rust;

use anyhow::{Result, anyhow};
use clap::{Args, Parser, ValueEnum};
use gpuintrin_bench::nvidia;
use gpuintrin_harness::gpu::Gpu;
use gpuintrin_harness::{Bundle, NVIDIA_TARGETS, Target};
use run::Run;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The manifest's list of the parts that were built.
const PARTS: &str = "parts";

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Compiles the kernels into DIR, and copies this program there
    Build {
        dir: PathBuf,
        /// A target to compile for, such as gfx942 or gfx1100-wave64
        #[arg(long = "gpu", value_name = "GPU", default_values_t = NVIDIA_TARGETS)]
        targets: Vec<Target>,
        #[command(flatten)]
        options: BuildOptions,
    },
    /// Runs what this machine's GPU can run of DIR. GPUINTRIN_SEED=N draws other cases
    Run {
        dir: PathBuf,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Does both, for this machine's GPU
    BuildAndRun {
        #[command(flatten)]
        build: BuildOptions,
        #[command(flatten)]
        run: RunOptions,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    /// The C API's tests, and random programs
    C,
    /// The Rust kernels, against the CPU
    Rust,
    /// The C and C++ examples, against the CPU
    Examples,
    /// Whole OpenMP and CUDA programs; needs an NVIDIA GPU and LLVM 19's shared library
    Offload,
    /// Times calls and whole kernels beside clang's header and CUB; needs an NVIDIA GPU and nvcc
    Bench,
}

#[derive(Args)]
struct BuildOptions {
    /// What to put into the bundle
    #[arg(default_values = ["c", "rust", "examples"])]
    parts: Vec<Part>,
    #[command(flatten)]
    c: c::Options,
}

#[derive(Args)]
struct RunOptions {
    /// Runs only what has this text in its name, such as rust/ or c/sm_90. The driver compiles one
    /// module at a time, so several such runs side by side are faster than one
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(flatten, next_help_heading = "The benchmark")]
    bench: nvidia::Options,
}

fn build(dir: &Path, targets: &[Target], options: &BuildOptions) -> Result<()> {
    let mut parts = Part::value_variants().to_vec();
    parts.retain(|part| options.parts.contains(part));
    Bundle::create(dir, targets, |bundle| {
        let names = Vec::from_iter(parts.iter().map(|part| format!("{part:?}").to_lowercase()));
        bundle.set(PARTS, names.join(" "));
        parts.iter().try_for_each(|part| match part {
            Part::C => c::build(bundle, &options.c),
            Part::Rust => rust::build(bundle),
            Part::Examples => gpuintrin_harness::examples::add_to(bundle),
            Part::Offload => offload::build(bundle),
            Part::Bench => gpuintrin_bench::add_to(bundle),
        })
    })
}

fn run(bundle: &Bundle, gpu: Gpu, options: &RunOptions) -> Result<()> {
    let run = Run::start(
        bundle,
        gpu.clone(),
        options.only.as_deref().unwrap_or_default(),
    )?;
    for name in bundle.get::<String>(PARTS)?.split_whitespace() {
        match Part::from_str(name, false).map_err(|message| anyhow!(message))? {
            Part::C => c::run(&run)?,
            Part::Rust => rust::run(&run),
            Part::Examples => run.targets.iter().for_each(|&target| {
                let examples =
                    || gpuintrin_harness::examples::run_from(bundle, &run.device, target);
                run.check_one(&format!("examples/{target}"), examples);
            }),
            Part::Offload => offload::run(&run, gpu.architecture()),
            Part::Bench => run.check_one("bench", || {
                gpuintrin_bench::run_from(bundle, &gpu, &options.bench)
            }),
        }
    }
    run.finish()
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Build {
            dir,
            mut targets,
            options,
        } => {
            targets.sort();
            targets.dedup();
            build(&dir, &targets, &options)?;
            let dir = dir.display();
            println!("Copy {dir} to the GPU's machine, and run `./on-gpu run .` in it");
            Ok(())
        }
        Command::Run { dir, options } => run(&Bundle::open(&dir)?, Gpu::open()?, &options),
        Command::BuildAndRun {
            build: build_options,
            run: run_options,
        } => {
            let (gpu, dir) = (Gpu::open()?, tempfile::tempdir()?);
            build(dir.path(), &gpu.targets()?, &build_options)?;
            run(&Bundle::open(dir.path())?, gpu, &run_options)
        }
    }
}

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(execute(Command::parse()))
}
