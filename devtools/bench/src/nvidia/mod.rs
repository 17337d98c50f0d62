//! Times on an NVIDIA GPU, beside clang's header, CUB and hand-written loops.

pub(crate) mod assemble;
mod case;
mod compile;
pub(crate) mod cub;
mod device_sum;
mod measure;
mod peer;
mod report;
mod targets;

pub use compile::{add_to, add_variant};
pub use report::Times;

use crate::sheet::Sheet;
use crate::{Filter, Results};
use anyhow::{Result, ensure};
use assemble::assemble;
use cargo_gpuintrin::process::with_progress;
use case::Row;
use device_sum::CubLibrary;
use gpuintrin_harness::{Bundle, gpu::Gpu};
use indicatif::ProgressIterator;
use measure::{Chains, Loaded};
use std::path::PathBuf;

#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    pub(crate) filter: Filter,
    /// Write the benchmark's results to this folder, and not into the bundle
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Write each side's SASS there too
    #[arg(long)]
    pub(crate) sass: bool,
    /// How often to time each kernel
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) samples: u32,
}

/// Times what [`add_to`] put into `bundle`, and [publishes](Results::publish) the results.
pub fn run_from(bundle: &Bundle, gpu: &Gpu, options: &Options) -> Result<Results> {
    let target = compile::target(bundle)?;
    ensure!(
        gpu.can_run(target),
        "the benchmark was built for {target}, which {gpu} cannot run; build it for this GPU alone"
    );
    let rows = options.filter.apply(Row::all())?;
    let assembled = with_progress("Assembling", "with nvcc", || {
        assemble(bundle, &rows, gpu.architecture())
    })?;
    let out = options.out.clone().unwrap_or_else(|| bundle.path("bench"));
    if options.sass {
        assembled.write_sass(&out)?;
    }

    eprintln!("{:>12} {} rows on {gpu}", "Timing", rows.len());
    let loaded = Loaded::new(gpu, &assembled)?;
    let cub = CubLibrary::load(&assembled.cub_library)?;
    let rng = &mut fastrand::Rng::new();
    let mut measure = |row: Row, samples| match Chains::new(&loaded, row, rng)? {
        Some(mut chains) => chains.measure(samples),
        None => device_sum::measure(&loaded, row, &cub, rng, samples),
    };
    // An idle GPU takes a moment to raise its clock.
    measure(rows[0], 200)?;
    let samples = options.samples;
    let rows = (rows.iter().progress()).map(|&row| Ok((row.to_string(), measure(row, samples)?)));
    let sheet = Sheet(rows.collect::<Result<_>>()?);
    let (name, multiprocessors) = (gpu.name(), gpu.multiprocessors());
    let (nvcc, cub) = (&assembled.nvcc_version, cub.version()?);
    let setting = format!(
        "{name}, {multiprocessors} multiprocessors; nvcc {nvcc}, CUB {cub}. Medians of {samples} samples"
    );
    Results::Nvidia(Times { setting, sheet }).publish(Some(&out))
}
