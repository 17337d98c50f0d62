//! What a run needs beside a GPU and nvcc: PTX from clang, and the headers of the other sides.

use super::case::{Case, Mask, Row};
use super::cub;
use crate::side::{OURS, Side};
use crate::sources;
use anyhow::{Context, Result};
use cargo_gpuintrin::process::with_progress;
use gpuintrin_c_tests::api::Function;
use gpuintrin_harness::{Bundle, Capability, Target, root};
use rayon::prelude::*;

/// The bundle's folder with `SIDE.ptx` for each side that clang compiles.
pub const CHAINS: &str = "bench/chains";
/// The bundle's folder with the sources for nvcc.
pub const CUDA_SOURCES: &str = "bench";
pub const CUB_DEVICE_SUM: &str = "cub_device_sum.cu";
pub const OUR_DEVICE_SUM: &str = "bench/sum.ptx";

/// The newest of the bundle's targets. CUB's kernels count on `redux.sync`.
pub fn target(bundle: &Bundle) -> Result<Target> {
    let mut targets = bundle.targets().iter().copied();
    (targets.rfind(|target| target.has(Capability::Redux)))
        .context("the benchmark needs an NVIDIA GPU from sm_80 on; build for one")
}

/// Adds the benchmark to a bundle.
pub fn add_to(bundle: &Bundle) -> Result<()> {
    let sum = Side::Ours.compile(&root().join("examples/sum.c"), target(bundle)?);
    bundle.add(OUR_DEVICE_SUM, &sum.run()?)?;
    with_progress("Compiling", "the benchmark's kernels", || {
        (Side::ALL.par_iter()).try_for_each(|&side| add_chains(bundle, side, side.name()))
    })?;
    let headers = [
        "chain_cub.cuh",
        "chain_loop.cuh",
        "chain_cuda.cuh",
        "chain.h",
        "types.h",
    ];
    for name in headers.into_iter().chain([CUB_DEVICE_SUM]) {
        bundle.add(
            &format!("{CUDA_SOURCES}/{name}"),
            &sources::kernels().join(name),
        )?;
    }
    cub::add_to(bundle)
}

/// Adds the library as it is now, as a further column.
pub fn add_variant(bundle: &Bundle, name: &str) -> Result<()> {
    add_chains(bundle, Side::Ours, &format!("{OURS}-{name}"))
}

fn add_chains(bundle: &Bundle, side: Side, column: &str) -> Result<()> {
    let chains = Row::all().into_iter();
    let chains = Vec::from_iter(chains.filter_map(|row| c_chain(side, row)));
    let source = sources::generate("chains.c", "chain_gpuintrin.h", &chains)?;
    let ptx = side.compile(&source, target(bundle)?).run()?;
    bundle.add(&format!("{CHAINS}/{column}.ptx"), &ptx)
}

fn c_chain(side: Side, row: Row) -> Option<String> {
    let (prologue, call) = match row.case {
        Case::Wave(.., Mask::Prefix | Mask::Odd) => return None,
        Case::Wave(span, op, ty, mask) => {
            let function = side.c_name(Function::Fold(span, op, ty))?;
            let mask = if mask == Mask::Full {
                "0xFFFFFFFF"
            } else {
                "mask"
            };
            (None, format!("{function}({mask}, x)"))
        }
        Case::Work(work) if side == Side::Ours => (work.promise(), work.c_call()),
        Case::Work(_) | Case::DeviceSum => return None,
    };
    Some(row.source_line(&row.kernel(), prologue, &call))
}
