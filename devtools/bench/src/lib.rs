//! Compares this library with clang's header, CUB and rocPRIM.

pub mod amdgpu;
mod check;
mod filter;
pub mod nvidia;
mod results;
mod samples;
mod sheet;
mod side;
mod sources;
pub mod whole;
mod work;
mod work_model;

pub use filter::Filter;
pub use results::Results;

use anyhow::Result;
use gpuintrin_harness::{Bundle, gpu::Gpu};

/// Adds both benchmarks that need an NVIDIA GPU: of single calls, and of whole kernels.
pub fn add_to(bundle: &Bundle) -> Result<()> {
    nvidia::add_to(bundle)?;
    whole::add_to(bundle)
}

/// Runs those of them that have a row which `options` ask for. A failure of one does not stop the other.
pub fn run_from(bundle: &Bundle, gpu: &Gpu, options: &nvidia::Options) -> Result<()> {
    let run_share =
        |is_whole: bool, run: fn(&Bundle, &Gpu, &nvidia::Options) -> Result<Results>| {
            let mut share = options.clone();
            (share.filter.rows).retain(|text| text.starts_with(whole::PREFIX) == is_whole);
            match share.filter.rows.is_empty() && !options.filter.rows.is_empty() {
                true => Ok(()),
                false => run(bundle, gpu, &share).map(drop),
            }
        };
    run_share(false, nvidia::run_from).and(run_share(true, whole::run_from))
}
