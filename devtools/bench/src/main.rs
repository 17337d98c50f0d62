//! Compares this library with clang's header, CUB and rocPRIM.

mod amdgpu;
mod check;
mod docs;
mod filter;
mod gpu;
mod samples;
mod side;
mod sources;
mod table;

use clap::Parser;
use gpuintrin_c_tests::api::{BlockFunction, Op, Type};
use std::process::ExitCode;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Count AMDGPU instructions beside clang's header and rocPRIM
    Amdgpu(amdgpu::Args),
    /// Time an NVIDIA GPU beside clang's header and CUB
    Gpu(gpu::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Amdgpu(args) => amdgpu::main(args),
        Command::Gpu(args) => gpu::main(args),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The block functions that both benchmarks cover, each with a block size.
fn block_cases() -> impl Iterator<Item = (BlockFunction, u32)> {
    let types = [Type::U32, Type::F32];
    let reductions = types.map(|ty| BlockFunction::Reduce(Op::Add, ty));
    (reductions.into_iter())
        .chain(types.map(BlockFunction::ScanAdd))
        .flat_map(|function| [128, 256, 1024].map(|threads| (function, threads)))
}
