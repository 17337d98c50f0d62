//! Runs random kernels on every core, and compares their results with the evaluator's.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpuintrin_c_tests::random::{Batch, Setup, fresh_seed, generate, report};
use gpuintrin_c_tests::suite::Toolchain;
use gpuintrin_harness::gpu::Gpu;
use gpuintrin_harness::{
    AMD_TARGETS, Cuda, Device, Header, OpenCl, SPIRV_TARGETS, Target, target_dir,
};
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::process::ExitCode;

/// Runs random kernels in the AMDGPU interpreter or on a GPU, and shrinks those that fail.
#[derive(Parser)]
struct Options {
    /// How many programs to run
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The first program's seed; the others count up from it [default: a fresh one]
    #[arg(long, value_parser = clap::value_parser!(u64).range(..1 << 63))]
    seed: Option<u64>,
    /// Only this target, such as gfx942, gfx1100-wave64 or sm_80. One like spirv64-intel-wave16
    /// runs on Intel's OpenCL runtime
    #[arg(long)]
    gpu: Option<String>,
    /// Only this clang, such as 22
    #[arg(long)]
    clang: Option<u32>,
    /// Only this optimisation level
    #[arg(short = 'O', value_parser = ["0", "1", "2", "3"])]
    level: Option<String>,
    /// Only builds with fast math, which nvcc and NVRTC have
    #[arg(long, conflicts_with = "level")]
    fast_math: bool,
    /// The library's form: bitcode; generic, which is bitcode with no GPU named; bodies, which is HIP or CUDA with
    /// only -I; or one of NVIDIA's compilers, such as nvcc13.0 or nvrtc12.4
    #[arg(long = "with", value_name = "FORM", default_value = "bitcode", value_parser = header)]
    header: Header,
    /// Runs on this machine's GPU, not in the interpreter
    #[arg(long)]
    on_gpu: bool,
    /// How many failures to shrink; each takes some hundred compilations
    #[arg(long, default_value_t = 4, value_name = "COUNT")]
    shrink: usize,
    /// Prints the programs as C, and runs nothing
    #[arg(long)]
    print: bool,
}

fn header(name: &str) -> Result<Header> {
    let under_clang = [Header::Ours, Header::Generic, Header::Bodies].into_iter();
    let mut all = under_clang.chain(Header::of_nvidia(&Cuda::ALL));
    all.find(|it| it.to_string() == name)
        .context("--help lists the forms")
}

impl Options {
    fn wants(&self, setup: &Setup) -> bool {
        let (target, Toolchain { clang, level, .. }) = (setup.target, setup.toolchain);
        let is_target = |name: &String| *name == target.gpu || *name == target.to_string();
        self.gpu.as_ref().is_none_or(is_target)
            && self.clang.is_none_or(|wanted| wanted == clang)
            && self.level.as_ref().is_none_or(|it| level.ends_with(it))
            && (!self.fast_math || setup.toolchain == setup.toolchain.fast_math())
    }

    fn plan(&self, targets: &[Target], seed: u64) -> Result<Vec<Batch>> {
        let mut setups = Setup::all(targets, self.header);
        setups.retain(|setup| self.wants(setup));
        ensure!(
            !setups.is_empty(),
            "these options leave nothing to run; the targets are {}, and others need --on-gpu",
            Vec::from_iter(targets.iter().map(Target::to_string)).join(", ")
        );
        Ok(Batch::plan(seed..seed + u64::from(self.count), &setups))
    }
}

fn execute(options: &Options) -> Result<()> {
    let seed = options.seed.unwrap_or_else(fresh_seed);
    let is_named = |target: &Target| options.gpu == Some(target.to_string());
    let spirv = SPIRV_TARGETS.into_iter().find(is_named);
    if options.print {
        for batch in options.plan(&Vec::from_iter(Target::tested().chain(spirv)), seed)? {
            let module = batch.module();
            println!("// {module}\n{}", module.source());
        }
        return Ok(());
    }
    let (device, targets) = if options.on_gpu {
        let gpu = Gpu::open()?;
        let targets = gpu.targets()?;
        (Device::Gpu(gpu), targets)
    } else if let Some(target) = spirv {
        (Device::OpenCl(OpenCl::new(target.wave_size)), vec![target])
    } else {
        (Device::Interpreter, AMD_TARGETS.into())
    };
    let batches = options.plan(&targets, seed)?;
    // A missing compiler should end the run now, not after the other compilers' batches.
    for clang in 17..=24 {
        if let Some(batch) = batches.iter().find(|it| it.setup.toolchain.clang == clang) {
            batch.setup.run(&device, &[])?;
        }
    }

    let count = options.count;
    println!("Running {count} programs from --seed {seed} on {device}");
    let progress = ProgressBar::new(options.count.into());
    let run = |batch @ Batch { setup, seeds }: &Batch| -> Result<Vec<_>> {
        let mut failures = Vec::new();
        for (seed, failure) in setup.run(&device, &batch.programs())? {
            let command = setup.command(seed..seed + 1, options.on_gpu);
            progress.suspend(|| println!("FAILED {command}\n  {failure}"));
            failures.push((*setup, seed, failure));
        }
        progress.inc(seeds.end - seeds.start);
        Ok(failures)
    };
    let outcomes: Result<Vec<_>> = batches.par_iter().with_max_len(1).map(run).collect();
    progress.finish_and_clear();
    let failures = Vec::from_iter(outcomes?.into_iter().flatten());

    let folder = target_dir().join("random-programs");
    let first = failures.par_iter().take(options.shrink).with_max_len(1);
    let shrunk = first.try_for_each(|(setup, seed, failure)| {
        let program = (*seed, generate(*seed, setup.machine()));
        report(*setup, &device, program, failure, &folder).map(|text| println!("{text}"))
    });
    let failed = failures.len();
    let passed = options.count as usize - failed;
    println!("{passed} passed, {failed} failed");
    ensure!(failed == 0, "{failed} of the programs failed");
    shrunk
}

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(execute(&Options::parse()))
}
