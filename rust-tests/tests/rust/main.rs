//! The Rust API against the scalar model, on the CPU and in the interpreter.

mod convergence;
mod cpu;
mod devices;
mod floats;
mod model;
mod on_gpu;
mod operations;
mod shapes;
mod typed_launches;

use gpuintrin_harness::Target;

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1100_WAVE64: Target = Target::new("gfx1100", 64);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);

const QUICK: [Target; 2] = [GFX90A, SM_90];
const OTHERS: [Target; 4] = [GFX1100, GFX1100_WAVE64, GFX1201, SM_70];
