//! The Rust API against the scalar model, the interpreter and C.

mod convergence;
mod cost;
mod devices;
mod model;
mod operations;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use gpuintrin_harness::Target;
use gpuintrin_rust_tests::{Kernels, build};

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1100_WAVE64: Target = Target::new("gfx1100", 64);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);

/// The test kernels, built in the usual way, once for each target.
fn code(target: Target) -> Result<PathBuf> {
    static BUILT: Mutex<BTreeMap<Target, PathBuf>> = Mutex::new(BTreeMap::new());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    Ok(match BUILT.lock().unwrap().entry(target) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(build(Kernels::Api, target, folder)?).clone(),
    })
}
