//! Runs the C API's tests on a real GPU, which may be in another machine than the compiler.

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Parser};
use gpuintrin_c_tests::random::{Batch, Setup, fresh_seed};
use gpuintrin_c_tests::suite::{Module, plan};
use gpuintrin_harness::gpu_launcher::Gpu;
use gpuintrin_harness::{Device, NVIDIA_TARGETS, Target, parallel_map};
use indicatif::ProgressBar;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

/// A bundle's list of targets, one `GPU WAVE_SIZE` a line. It is written last.
const TARGETS_FILE: &str = "targets.txt";
/// Marks a bundle that was built without clang 23.
const WITHOUT_CLANG_23_FILE: &str = "without-clang-23";
/// The seeds of a bundle's random programs, as `START..END`.
const SEEDS_FILE: &str = "random-seeds.txt";

/// Tests the C API on a real GPU. GPUINTRIN_SEED=N draws other cases.
#[derive(Parser)]
enum Command {
    /// Compiles the kernels into DIR, and copies this program there
    Build {
        dir: PathBuf,
        /// A GPU to compile for, such as gfx942 [default: sm_70, sm_80 and sm_90]
        #[arg(long = "gpu", value_name = "GPU", value_parser = parse_gpu)]
        targets: Vec<Target>,
        #[command(flatten)]
        options: BuildOptions,
    },
    /// Runs the kernels in DIR that this machine's GPU can run; needs no compiler
    Run {
        dir: PathBuf,
        /// Runs only the modules whose file name contains this text
        #[arg(long, value_name = "TEXT")]
        only: Option<String>,
    },
    /// Does both, for this machine's GPU
    BuildAndRun(BuildOptions),
}

#[derive(Args)]
struct BuildOptions {
    /// Leaves out the kernels that need clang 23
    #[arg(long)]
    without_clang_23: bool,
    /// How many random programs to add, shared out among the GPUs and compilers
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    random: u32,
    /// The first random program's seed [default: a fresh one]
    #[arg(long, value_parser = clap::value_parser!(u64).range(..1 << 63))]
    random_seed: Option<u64>,
}

fn parse_gpu(name: &str) -> Result<Target> {
    if let Some(target) = NVIDIA_TARGETS.into_iter().find(|target| target.gpu == name) {
        return Ok(target);
    }
    let wave_size = match name.strip_prefix("gfx").map(str::as_bytes) {
        Some([b'9', _, _]) => 64,
        Some([b'1', _, _, _]) => 32,
        _ => bail!("name sm_70, sm_80, sm_90, or an AMD GPU from gfx900 on"),
    };
    Ok(Target::new(name.to_owned().leak(), wave_size))
}

fn modules(targets: &[Target], without_clang_23: bool) -> Vec<Module> {
    let all = targets.iter().flat_map(|&target| plan::everything(target));
    all.filter(|module| !(without_clang_23 && module.toolchain.clang == 23))
        .collect()
}

fn batches(targets: &[Target], without_clang_23: bool, seeds: Range<u64>) -> Vec<Batch> {
    let mut setups = Setup::all(targets);
    setups.retain(|setup| !(without_clang_23 && setup.toolchain.clang == 23));
    Batch::plan(seeds, &setups)
}

fn file_name(module: &Module) -> String {
    format!("{module}.{}", module.target.extension())
}

fn build(dir: &Path, targets: &[Target], options: &BuildOptions) -> Result<()> {
    let modules = modules(targets, options.without_clang_23);
    let seed = options.random_seed.unwrap_or_else(fresh_seed);
    let seeds = seed..seed + u64::from(options.random);
    let batches = batches(targets, options.without_clang_23, seeds.clone());
    eprintln!(
        "Compiling {} modules, and {} random programs from --random-seed {seed}",
        modules.len(),
        options.random
    );
    let progress = ProgressBar::new((modules.len() + batches.len()) as u64);
    let mut compiled = parallel_map(&modules, |module| {
        let code = module.compile().inspect(|_| progress.inc(1))?;
        Ok((file_name(module), code))
    });
    let scratch = tempfile::tempdir()?;
    compiled.extend(parallel_map(&batches, |batch @ Batch { setup, seeds }| {
        let module = batch.module();
        let code = setup.compile(&module, scratch.path()).with_context(|| {
            let command = setup.command(seeds.clone(), true);
            format!("cannot compile {module}; `{command}` finds the cause")
        })?;
        progress.inc(1);
        Ok((file_name(&module), code))
    }));
    progress.finish_and_clear();
    let compiled: Vec<(String, PathBuf)> = compiled.into_iter().collect::<Result<_>>()?;

    let write = || -> Result<()> {
        fs::create_dir_all(dir)?;
        for stale in [TARGETS_FILE, WITHOUT_CLANG_23_FILE].map(|name| dir.join(name)) {
            if stale.exists() {
                fs::remove_file(stale)?;
            }
        }
        for (name, code) in compiled {
            fs::copy(code, dir.join(name))?;
        }
        fs::write(dir.join(SEEDS_FILE), format!("{seeds:?}\n"))?;
        // By way of a new file, since the program may be the very one that it replaces.
        let program = tempfile::NamedTempFile::new_in(dir)?;
        fs::copy(env::current_exe()?, &program)?;
        program.persist(dir.join("gpu-suite"))?;
        if options.without_clang_23 {
            fs::write(dir.join(WITHOUT_CLANG_23_FILE), "")?;
        }
        let lines = targets
            .iter()
            .map(|target| format!("{} {}\n", target.gpu, target.wave_size));
        Ok(fs::write(
            dir.join(TARGETS_FILE),
            lines.collect::<String>(),
        )?)
    };
    write().with_context(|| format!("cannot write to {}", dir.display()))
}

fn read_targets(dir: &Path) -> Result<Vec<Target>> {
    let path = dir.join(TARGETS_FILE);
    let read = || -> Result<Vec<Target>> {
        let target = |line: &'static str| {
            let (gpu, wave_size) = line.split_once(' ').context("a line has no wave size")?;
            Ok(Target::new(gpu, wave_size.parse()?))
        };
        fs::read_to_string(&path)?
            .leak()
            .lines()
            .map(target)
            .collect()
    };
    read().with_context(|| {
        format!(
            "cannot read {}; `gpu-suite build DIR` makes it",
            path.display()
        )
    })
}

fn read_seeds(dir: &Path) -> Result<Range<u64>> {
    let path = dir.join(SEEDS_FILE);
    let read = || -> Result<Range<u64>> {
        let text = fs::read_to_string(&path)?;
        let (start, end) = text.trim().split_once("..").context("it has no range")?;
        Ok(start.parse()?..end.parse()?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Gives the number of checks that failed.
fn run(dir: &Path, built: Vec<Target>, gpu: Gpu, only: &str) -> Result<usize> {
    let (targets, others): (Vec<Target>, Vec<_>) =
        built.iter().partition(|target| target.runs_on(&gpu));
    ensure!(
        !targets.is_empty(),
        "{gpu} can run nothing in {}; build it with --gpu",
        dir.display()
    );
    println!("Running on {gpu}");
    for target in others {
        println!("left out: {target}, which this GPU cannot run");
    }
    let without_clang_23 = dir.join(WITHOUT_CLANG_23_FILE).exists();
    if without_clang_23 {
        println!("left out: the kernels that need clang 23");
    }
    let mut modules = modules(&targets, without_clang_23);
    let mut batches = batches(&built, without_clang_23, read_seeds(dir)?);
    batches.retain(|batch| targets.contains(&batch.setup.target));
    modules.extend(parallel_map(&batches, Batch::module));
    modules.retain(|module| file_name(module).contains(only));
    ensure!(!modules.is_empty(), "no module's name contains `{only}`");

    // Side by side, since the time goes to the driver's compiler and to the model.
    let device = Device::Gpu(gpu);
    let tallies = parallel_map(&modules, |module| {
        let outcomes = match device.load(dir.join(file_name(module))) {
            Ok(program) => module
                .run(&device, &program)
                .map(|(_, outcome)| outcome)
                .collect(),
            Err(error) => vec![Err(error)],
        };
        let errors: Vec<_> = outcomes
            .iter()
            .filter_map(|outcome| outcome.as_ref().err())
            .collect();
        let (passed, failed) = (outcomes.len() - errors.len(), errors.len());
        let details: String = errors
            .iter()
            .map(|error| format!("\nFAILED {error:#}"))
            .collect();
        println!("{module}: {passed} of {} right{details}", outcomes.len());
        (passed, failed)
    });
    let (passed, failed) = tallies
        .into_iter()
        .fold((0, 0), |sum, tally| (sum.0 + tally.0, sum.1 + tally.1));
    println!("{passed} passed, {failed} failed");
    Ok(failed)
}

fn execute(command: Command) -> Result<usize> {
    match command {
        Command::Build {
            dir,
            targets,
            options,
        } => {
            build(
                &dir,
                if targets.is_empty() {
                    &NVIDIA_TARGETS
                } else {
                    &targets
                },
                &options,
            )?;
            println!(
                "Copy {} to the GPU's machine, and run `./gpu-suite run .` in it",
                dir.display()
            );
            Ok(0)
        }
        Command::Run { dir, only } => run(
            &dir,
            read_targets(&dir)?,
            Gpu::open()?,
            &only.unwrap_or_default(),
        ),
        Command::BuildAndRun(options) => {
            let gpu = Gpu::open()?;
            let targets = gpu.targets()?;
            let dir = tempfile::tempdir()?;
            build(dir.path(), &targets, &options)?;
            run(dir.path(), targets, gpu, "")
        }
    }
}

fn main() -> ExitCode {
    match execute(Command::parse()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
