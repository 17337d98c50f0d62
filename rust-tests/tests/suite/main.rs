//! The Rust API against the scalar model, the interpreter and C.

mod convergence;
mod cost;
mod devices;
mod model;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use gpuintrin_harness::Target;
use gpuintrin_rust_tests::{build, code_path};

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1100_WAVE64: Target = Target::new("gfx1100", 64);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);

/// The targets built so far. Builds hold the lock, since those for one GPU share a folder.
fn built() -> MutexGuard<'static, Vec<Target>> {
    static BUILT: Mutex<Vec<Target>> = Mutex::new(Vec::new());
    BUILT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The test kernels, built in the usual way.
fn code(target: Target) -> Result<PathBuf> {
    let (mut built, folder) = (built(), Path::new(env!("CARGO_TARGET_TMPDIR")));
    if !built.contains(&target) {
        build(target, folder)?;
        built.push(target);
    }
    Ok(code_path(folder, target))
}
