//! What a run needs beside a GPU and nvcc: each side's PTX, and CUB's sources.

use super::case::{Case, Mask};
use crate::side::{OURS, Side};
use crate::sources;
use anyhow::{Context, Result};
use cargo_gpuintrin::process::with_progress;
use gpuintrin_c_tests::api::{BlockFunction, Function, Span, Type};
use gpuintrin_harness::{Bundle, Capability, Target, root};
use rayon::prelude::*;

/// The bundle's folder with `SIDE.ptx` for each side but CUB.
pub const CHAINS: &str = "bench/chains";
pub const CUB_CHAINS: &str = "bench/cub_chains.cu";
pub const CUB_DEVICE_SUM: &str = "bench/cub_device_sum.cu";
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
    let chains = Vec::from_iter(Case::all().into_iter().flat_map(cub_chains));
    let chains = sources::generate("cub_chains.cu", "chain_cub.cuh", &chains)?;
    bundle.add(CUB_CHAINS, &chains)?;
    super::cub::add_to(bundle)?;
    for name in ["cub_device_sum.cu", "chain_cub.cuh", "chain.h", "types.h"] {
        bundle.add(&format!("bench/{name}"), &sources::kernels().join(name))?;
    }
    Ok(())
}

/// Adds the library as it is now, as a further column.
pub fn add_variant(bundle: &Bundle, name: &str) -> Result<()> {
    add_chains(bundle, Side::Ours, &format!("{OURS}-{name}"))
}

fn add_chains(bundle: &Bundle, side: Side, column: &str) -> Result<()> {
    let chains = Case::all().into_iter();
    let chains = Vec::from_iter(chains.filter_map(|case| c_chain(side, case)));
    let source = sources::generate("chains.c", "chain_gpuintrin.h", &chains)?;
    let ptx = side.compile(&source, target(bundle)?).run()?;
    bundle.add(&format!("{CHAINS}/{column}.ptx"), &ptx)
}

fn chain(name: &str, ty: Type, takes_part: &str, call: &str) -> String {
    let bits = ty.bits();
    format!("CHAIN({name}, {ty}, u{bits}, {takes_part}, ({call}))")
}

fn c_chain(side: Side, case: Case) -> Option<String> {
    let (ty, takes_part, call) = match case {
        Case::Wave(span, op, ty, mask) => {
            let function = side.c_name(Function::Fold(span, op, ty))?;
            match mask {
                Mask::Full => (ty, "1", format!("{function}(0xFFFFFFFF, x)")),
                Mask::Runtime => (ty, "IN_MASK", format!("{function}(mask, x)")),
                Mask::Prefix | Mask::Odd => return None,
            }
        }
        Case::Block(function, _) if side == Side::Ours => {
            let call = format!("__gpu_{}(x)", function.name());
            (function.value_type()?, "1", call)
        }
        Case::Block(..) | Case::DeviceSum => return None,
    };
    Some(chain(&case.kernel(), ty, takes_part, &call))
}

/// CUB takes no mask. For a block it gets a kernel for each algorithm, and the fastest counts.
fn cub_chains(case: Case) -> Vec<String> {
    let name = case.kernel();
    match case {
        Case::Wave(span, op, ty, Mask::Full) => {
            let call = match span {
                Span::Whole => format!("warp_reduce<op_{op}>(x)"),
                Span::Prefix => format!("warp_scan<op_{op}>(x)"),
                Span::Exclusive => "warp_exclusive_sum(x)".into(),
                Span::Suffix => return Vec::new(),
            };
            vec![chain(&name, ty, "1", &call)]
        }
        Case::Block(function, threads) => {
            let (template, ty, algorithms) = match function {
                BlockFunction::Reduce(_, ty) => {
                    let algorithms = [
                        "REDUCE_WARP_REDUCTIONS",
                        "REDUCE_RAKING",
                        "REDUCE_RAKING_COMMUTATIVE_ONLY",
                    ];
                    ("block_sum", ty, algorithms)
                }
                BlockFunction::ScanAdd(ty) => {
                    let algorithms = ["SCAN_WARP_SCANS", "SCAN_RAKING", "SCAN_RAKING_MEMOIZE"];
                    ("block_scan", ty, algorithms)
                }
                _ => return Vec::new(),
            };
            let kernel = |algorithm| {
                let call = format!("{template}<{threads}, cub::BLOCK_{algorithm}>(x)");
                chain(&format!("{name}_by_{algorithm}"), ty, "1", &call)
            };
            algorithms.map(kernel).into()
        }
        Case::Wave(..) | Case::DeviceSum => Vec::new(),
    }
}
