//! Compiles C kernels against this library or clang's header, and runs them in the AMDGPU
//! interpreter, on the CPU launch, on an OpenCL runtime or on a real GPU.
//!
//! ```no_run
//! use gpuintrin_harness::{AMD_TARGETS, Arg, Compile, Device, Launch};
//!
//! let code = Compile::new("fill.c".as_ref(), AMD_TARGETS[0]).run()?;
//! let mut output = [0u32; 64];
//! let arguments = &mut [Arg::output(&mut output), Arg::value(7u32)];
//! let launch = Launch::linear(1, 64);
//! Device::Interpreter.load(&code)?.run("fill", launch, arguments)?;
//! # anyhow::Ok(())
//! ```

mod bundle;
mod cache;
mod compile;
mod cuda;
mod device;
pub mod examples;
mod failures;
pub mod gpu;
mod opencl;
pub mod project;
mod ptx;
mod server;

pub use amdgpu_interpreter::{Counts, Kernel};
pub use bundle::Bundle;
pub use compile::{Compile, Header};
pub use cuda::{Cuda, run_time_compiler};
pub use device::{Arg, Device, Footprint, Program};
pub use failures::Failures;
pub use gpuintrin_package::paths::{root, target_dir};
pub use gpuintrin_package::{flags, remedies, toolkit};
pub use gpuintrin_targets::{
    AMD_TARGETS, Capability, FAMILIES, Family, Launch, NVIDIA_TARGETS, SPIRV_TARGETS, Target,
    Vendor,
};
pub use opencl::{OpenCl, check_spirv};
pub use ptx::Ptx;

use anyhow::{Result, anyhow};
use cargo_gpuintrin::toolchain::Llvm;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::thread;

/// The library's install tree, built if it is stale.
pub fn library() -> Result<&'static Path> {
    static TREE: Once<PathBuf> = Once::new();
    // The callers may occupy all of rayon's workers, so the build needs a pool of its own. It also needs a
    // plain thread: a worker that waits for another pool takes further jobs, which would then wait for the build.
    let stage = || {
        let pool = rayon::ThreadPoolBuilder::new().build()?;
        pool.install(gpuintrin_package::stage)
    };
    let stage_apart = || thread::spawn(stage).join().expect("the build panicked");
    Ok(once(&TREE, stage_apart)?)
}

/// The disassembler that the interpreter reads code with.
pub fn objdump() -> Result<&'static Path> {
    static PATH: Once<PathBuf> = Once::new();
    Ok(once(&PATH, || Llvm::find()?.tool("llvm-objdump"))?)
}

/// A value that is computed once in each process. A failure to compute it is remembered too.
type Once<T> = OnceLock<Result<T, String>>;

fn once<T>(cell: &Once<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    let result = cell.get_or_init(|| make().map_err(|error| format!("{error:#}")));
    result.as_ref().map_err(|message| anyhow!("{message}"))
}
