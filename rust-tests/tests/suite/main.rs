//! The Rust API against the scalar model, the interpreter and C.

mod convergence;
mod cost;
mod devices;
mod floats;
mod model;
mod operations;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::thread;

use anyhow::{Result, anyhow};
use gpuintrin_harness::Target;
use gpuintrin_rust_tests::{Kernels, build};

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1100_WAVE64: Target = Target::new("gfx1100", 64);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);

/// The test kernels, built in the usual way. The first call builds them for all targets, side by side.
fn code(target: Target) -> Result<&'static Path> {
    static BUILT: LazyLock<[(Target, Result<PathBuf>); 6]> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let targets = [GFX90A, GFX1100, GFX1100_WAVE64, GFX1201, SM_70, SM_90];
        thread::scope(|scope| {
            let start = |target| scope.spawn(move || (target, build(Kernels::Api, target, folder)));
            targets.map(start).map(|it| it.join().unwrap())
        })
    });
    let (_, code) = BUILT.iter().find(|it| it.0 == target).unwrap();
    code.as_deref().map_err(|error| anyhow!("{error:#}"))
}
