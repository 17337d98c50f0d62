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

pub use filter::Filter;
pub use results::Results;

use gpuintrin_c_tests::api::{BlockFunction, Op, Type};

/// The block functions that both benchmarks cover, each with a block size.
fn block_cases() -> impl Iterator<Item = (BlockFunction, u32)> {
    let types = [Type::U32, Type::F32];
    let reductions = types.map(|ty| BlockFunction::Reduce(Op::Add, ty));
    (reductions.into_iter())
        .chain(types.map(BlockFunction::ScanAdd))
        .flat_map(|function| [128, 256, 1024].map(|threads| (function, threads)))
}
