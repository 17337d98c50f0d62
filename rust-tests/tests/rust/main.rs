//! The Rust API against the scalar model, on the CPU and in the interpreter.

mod convergence;
mod cpu;
mod devices;
mod failures;
mod floats;
mod model;
mod operations;
mod programs;
mod shapes;

use gpuintrin_harness::Target;

const GFX90A: Target = Target::new("gfx90a", 64);
const GFX1100: Target = Target::new("gfx1100", 32);
const GFX1201: Target = Target::new("gfx1201", 32);
const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);
