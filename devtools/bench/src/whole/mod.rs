//! Times the kernels of `examples/whole` on an NVIDIA GPU, beside CUB and hand-written shuffles, and
//! those of `examples/floats` beside their twins in CUDA.

mod case;
mod compile;
mod measure;
mod report;

pub(crate) use case::PREFIX;
pub(crate) use compile::add_to;
pub use report::Times;

use crate::Results;
use crate::nvidia::{Options, assemble::nvcc_version};
use crate::sheet::Sheet;
use anyhow::Result;
use cargo_gpuintrin::process::with_progress;
use case::Case;
use compile::{Loaded, cub_version};
use gpuintrin_harness::{Bundle, gpu::Gpu};
use indicatif::ProgressIterator;
use measure::Timer;

/// Times what [`add_to`] put into `bundle`, and [publishes](Results::publish) the results.
pub(crate) fn run_from(bundle: &Bundle, gpu: &Gpu, options: &Options) -> Result<Results> {
    let cases = options.filter.apply(Case::all())?;
    let (nvcc, cub, samples) = (nvcc_version()?, cub_version(bundle)?, options.samples);
    let out = options.out.clone().unwrap_or_else(|| bundle.path("bench"));
    let out = out.join(PREFIX);
    let loaded = &with_progress("Compiling", "the whole kernels with nvcc", || {
        Loaded::new(bundle, gpu, options.sass.then_some(&out))
    })?;

    eprintln!("{:>12} {} rows on {gpu}", "Timing", cases.len());
    let timer = Timer {
        gpu,
        loaded,
        samples,
    };
    let rows = (cases.iter().progress()).map(|&case| Ok((case.to_string(), timer.measure(case)?)));
    let times = Times {
        setting: format!(
            "{}; nvcc {nvcc}, CUB {cub}. Medians of {samples} samples",
            gpu.name()
        ),
        sheet: Sheet(rows.collect::<Result<_>>()?),
        empty_launch: timer.empty_launch()?,
    };
    Results::Whole(times).publish(Some(&out))
}
