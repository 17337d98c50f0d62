//! A folder with all that a run needs beside a GPU and nvcc: PTX, CUB's sources and this program.

use super::case::{Case, Mask};
use crate::side::Side;
use crate::sources;
use anyhow::{Context, Result};
use gpuintrin_c_tests::api::{BlockFunction, Function, Span, Type};
use gpuintrin_harness::{Target, parallel_map, root};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub const CUB_CHAINS: &str = "cub_chains.cu";
pub const CUB_DEVICE_SUM: &str = "cub_device_sum.cu";
pub const OUR_DEVICE_SUM: &str = "sum.ptx";

/// The oldest GPU that can run a bundle.
pub const TARGET: Target = Target::new("sm_90", 32);

/// Builds everything, and only then writes to `folder`.
pub fn build(folder: &Path) -> Result<()> {
    let sides = parallel_map(&Side::ALL, |&side| {
        Ok((compile(side)?, format!("{}.ptx", side.name())))
    });
    let mut files = sides.into_iter().collect::<Result<Vec<_>>>()?;
    let sum = Side::Ours.compile(&root().join("examples/sum.c"), TARGET);
    files.push((sum.run()?, OUR_DEVICE_SUM.into()));
    let chains: Vec<_> = Case::all().into_iter().flat_map(cub_chains).collect();
    let chains = sources::generate(CUB_CHAINS, "chain_cub.cuh", &chains)?;
    files.push((chains, CUB_CHAINS.into()));
    for name in [CUB_DEVICE_SUM, "chain_cub.cuh", "chain.h", "types.h"] {
        files.push((sources::kernels().join(name), name.into()));
    }
    files.push((env::current_exe()?, "gpuintrin-bench".into()));
    copy(&files, folder)
}

/// Adds the library as it is now to `folder`, as a further column.
pub fn add_variant(folder: &Path, name: &str) -> Result<()> {
    let name = format!("{}-{name}.ptx", Side::Ours.name());
    copy(&[(compile(Side::Ours)?, name)], folder)
}

fn copy(files: &[(PathBuf, String)], folder: &Path) -> Result<()> {
    let attempt = || {
        fs::create_dir_all(folder)?;
        files
            .iter()
            .try_for_each(|(from, name)| fs::copy(from, folder.join(name)).map(drop))
    };
    attempt().with_context(|| format!("cannot write to {}", folder.display()))
}

fn compile(side: Side) -> Result<PathBuf> {
    let chains = Case::all().into_iter();
    let chains: Vec<_> = chains.filter_map(|case| c_chain(side, case)).collect();
    let name = format!("chains-{}.c", side.name());
    let source = sources::generate(&name, "chain_gpuintrin.h", &chains)?;
    side.compile(&source, TARGET).run()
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
