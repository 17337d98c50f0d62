//! The Rust API against the scalar model, the interpreter and C.

mod convergence;
mod cost;
mod cpu;
mod devices;
mod floats;
mod layers;
mod model;
mod on_gpu;
mod operations;
mod typed_launches;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use gpuintrin_harness::Target;
use gpuintrin_rust_tests::{Kernels, build};

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1100_WAVE64: Target = Target::new("gfx1100", 64);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);

const QUICK: [Target; 2] = [GFX90A, SM_90];
const OTHERS: [Target; 4] = [GFX1100, GFX1100_WAVE64, GFX1201, SM_70];

/// The test kernels, built in the usual way, once for each target.
fn code(target: Target) -> Result<&'static Path> {
    static BUILT: [OnceLock<Result<PathBuf>>; 6] = [const { OnceLock::new() }; 6];
    let index = QUICK.iter().chain(&OTHERS).position(|&it| it == target);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let code = BUILT[index.unwrap()].get_or_init(|| build(Kernels::Api, target, folder));
    code.as_deref().map_err(|error| anyhow!("{error:#}"))
}
