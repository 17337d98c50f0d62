//! The C API in the AMDGPU interpreter, on the CPU launch and on OpenCL, and its assembly for every vendor.
//!
//! A test is named `file::function::target-toolchain`, so `cargo test --test suite gfx90a` tries one GPU.

/// Each function with its name.
macro_rules! named {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}

mod barriers;
mod bodies;
mod clangs_bugs;
mod cpu;
mod every_gpu;
mod footprint;
mod functions;
mod isolation;
mod names;
mod nvptx;
mod random;
mod same_as_clang;
mod spirv;
mod support;
mod surroundings;
mod sweeps;
mod tracker;

use libtest_mimic::Arguments;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut tests = support::Tests::default();
    // The longest come first, so that no core is idle at the end.
    tests.of("functions", functions::register);
    tests.of("nvptx", nvptx::register);
    tests.of("bodies", bodies::register);
    tests.of("sweeps", sweeps::register);
    tests.of("cpu", cpu::register);
    tests.of("spirv", spirv::register);
    tests.of("names", names::register);
    tests.of("random", random::register);
    tests.of("same_as_clang", same_as_clang::register);
    tests.of("every_gpu", every_gpu::register);
    tests.of("footprint", footprint::register);
    tests.of("surroundings", surroundings::register);
    tests.of("tracker", tracker::register);
    tests.of("clangs_bugs", clangs_bugs::register);
    tests.of("isolation", isolation::register);
    tests.of("barriers", barriers::register);
    libtest_mimic::run(&Arguments::from_args(), tests.trials).exit_code()
}
