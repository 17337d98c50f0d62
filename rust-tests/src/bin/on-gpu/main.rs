//! Builds the tests into a bundle, and runs that on a GPU.

mod jobs;
mod offload;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Parser, ValueEnum};
use gpuintrin_c_tests::random::fresh_seed;
use gpuintrin_c_tests::suite::{SHARD_VARIABLE, setting};
use gpuintrin_harness::gpu::Gpu;
use gpuintrin_harness::{Bundle, Device, NVIDIA_TARGETS, Program, Target};
use indicatif::ProgressBar;
use libtest_mimic::{Arguments, Trial};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The manifest's key for the [`Options`]. A run plans the same jobs again, to get their checks.
const OPTIONS: &str = "options";

/// Runs the tests on a real GPU, which may be in a machine without clang or Rust.
#[derive(Parser)]
enum Command {
    /// Compile the kernels into DIR, and copy this program there
    Build {
        dir: PathBuf,
        /// A target to compile for, such as gfx942 or gfx1100-wave64
        #[arg(long = "gpu", value_name = "GPU", default_values_t = NVIDIA_TARGETS)]
        gpus: Vec<Target>,
        #[command(flatten)]
        options: Options,
    },
    /// Run what this machine's GPU can run of DIR. GPUINTRIN_SEED=N draws other cases
    Run {
        dir: PathBuf,
        /// Only what has this text in its name, such as rust/ or c/sm_90. The driver compiles one module at a
        /// time, so several such runs side by side are faster than one
        only: Option<String>,
    },
    /// Do both, for this machine's GPU
    BuildAndRun(Options),
}

#[derive(Args, Serialize, Deserialize)]
struct Options {
    /// What to put into the bundle
    #[arg(default_values = ["c", "rust", "examples"])]
    parts: Vec<Part>,
    /// How many random programs to add, divided among the GPUs and compilers
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    random: u32,
    /// The first random program's seed
    #[arg(long, value_name = "SEED", default_value_t = fresh_seed(), hide_default_value = true)]
    random_seed: u64,
    /// Add the long matrix of batches, user-defined operators, assumed sizes and groups in loops
    #[arg(long)]
    thorough: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
enum Part {
    /// The C API's tests, and random programs
    C,
    /// The Rust kernels, against the CPU
    Rust,
    /// The C and C++ examples, against the CPU
    Examples,
    /// Whole OpenMP and CUDA programs; needs an NVIDIA GPU and LLVM 19's shared library
    Offload,
}

/// Makes a file, perhaps in the empty folder that it is given.
type Build = dyn Fn(&Path) -> Result<PathBuf> + Send + Sync;
type Check = dyn Fn(&Gpu, &Path) -> Result<()> + Send + Sync;

/// A file of the bundle, and its check.
struct Job {
    name: String,
    target: Target,
    build: Box<Build>,
    check: Box<Check>,
}

impl Job {
    fn new(name: String, target: Target, build: Box<Build>, check: Box<Check>) -> Self {
        Self {
            name,
            target,
            build,
            check,
        }
    }

    /// A job whose file is device code, which `check` gets after it is loaded.
    fn of_kernels(
        name: String,
        target: Target,
        build: impl Fn(&Path) -> Result<PathBuf> + Send + Sync + 'static,
        check: impl Fn(&Device, &Program) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let check = move |gpu: &Gpu, code: &Path| {
            let device = Device::Gpu(gpu.clone());
            check(&device, &device.load(code)?)
        };
        Self::new(name, target, Box::new(build), Box::new(check))
    }
}

fn build(dir: &Path, targets: &[Target], options: &Options) -> Result<()> {
    Bundle::create(dir, targets, |bundle| {
        bundle.set(OPTIONS, serde_json::to_string(options)?);
        bundle.set(SHARD_VARIABLE, setting(SHARD_VARIABLE));
        if options.parts.contains(&Part::Offload) {
            offload::add_libraries(bundle)?;
        }
        let jobs = jobs::all(targets, options);
        let (count, seed) = (jobs.len(), options.random_seed);
        eprintln!("Compiling {count} files; random programs start at --random-seed {seed}");
        let progress = ProgressBar::new(count as u64);
        jobs.par_iter().with_max_len(1).try_for_each(|job| {
            let folder = tempfile::tempdir()?;
            let file = (job.build)(folder.path()).with_context(|| format!("in {}", job.name))?;
            bundle.add(&job.name, &file).map(|()| progress.inc(1))
        })
    })
}

fn run(dir: &Path, only: Option<String>) -> Result<()> {
    let (bundle, gpu) = (Bundle::open(dir)?, Gpu::open()?);
    let shard: u32 = bundle.get(SHARD_VARIABLE)?;
    ensure!(
        shard == setting(SHARD_VARIABLE),
        "this bundle has other kernels; run it with {SHARD_VARIABLE}={shard}, as it was built"
    );
    if !bundle.targets().iter().any(|&target| gpu.can_run(target)) {
        let target = gpu.target()?;
        bail!("{gpu} can run nothing in this bundle; build it with --gpu {target}");
    }
    println!("Running on {gpu}. What it cannot run is marked as ignored.");
    let trial = |job: Job| {
        // Whole programs hold machine code, which only that very GPU runs.
        let can_run = gpu.can_run(job.target)
            && (!job.name.starts_with("offload/") || job.target.gpu == gpu.architecture());
        let (gpu, file, check) = (gpu.clone(), bundle.path(&job.name), job.check);
        let test = move || check(&gpu, &file).map_err(|error| format!("{error:#}").into());
        Trial::test(job.name, test).with_ignored_flag(!can_run)
    };
    let options = serde_json::from_str(&bundle.get::<String>(OPTIONS)?)?;
    let jobs = jobs::all(bundle.targets(), &options);
    let arguments = Arguments {
        filter: only.clone(),
        ..Arguments::default()
    };
    let outcome = libtest_mimic::run(&arguments, jobs.into_iter().map(trial).collect());
    let (failed, only) = (outcome.num_failed, only.unwrap_or_default());
    ensure!(failed == 0, "{failed} of the checks failed");
    ensure!(outcome.num_passed > 0, "nothing has `{only}` in its name");
    Ok(())
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Build { dir, gpus, options } => {
            build(&dir, &Vec::from_iter(BTreeSet::from_iter(gpus)), &options)?;
            let dir = dir.display();
            println!("Copy {dir} to the GPU's machine, and run `./on-gpu run .` in it");
            Ok(())
        }
        Command::Run { dir, only } => run(&dir, only),
        Command::BuildAndRun(options) => {
            let dir = tempfile::tempdir()?;
            build(dir.path(), &Gpu::open()?.targets()?, &options)?;
            run(dir.path(), None)
        }
    }
}

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(execute(Command::parse()))
}
