//! The Rust API against the scalar model, the interpreter and C.

mod convergence;
mod cost;
mod devices;
mod model;
mod operations;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use gpuintrin_harness::Target;
use gpuintrin_rust_tests::{Kernels, build, code_path};

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1100_WAVE64: Target = Target::new("gfx1100", 64);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);
const TARGETS: [Target; 6] = [GFX90A, GFX1100, GFX1100_WAVE64, GFX1201, SM_70, SM_90];

/// The test kernels, built in the usual way, once for each target.
fn code(target: Target) -> Result<PathBuf> {
    static IS_BUILT: [Mutex<bool>; TARGETS.len()] = [const { Mutex::new(false) }; _];
    let index = TARGETS.iter().position(|&known| known == target).unwrap();
    let mut is_built = IS_BUILT[index].lock().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    if !*is_built {
        build(Kernels::Api, target, folder)?;
        *is_built = true;
    }
    Ok(code_path(Kernels::Api, folder, target))
}
