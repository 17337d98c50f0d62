//! The C API on the AMDGPU interpreter, and its assembly for both vendors.
//!
//! Test names hold the target, so `cargo test -p gpuintrin-c-tests gfx90a` tries one GPU.

/// Makes a module of tests for one target, a test for each `name: function of a target`.
macro_rules! on_target {
    ($module:ident, $gpu:literal, $wave_size:literal, $($(#[$attribute:meta])* $name:ident: $test:expr),* $(,)?) => {
        #[allow(unused_attributes, reason = "a test may be left out for two reasons")]
        mod $module {
            use super::*;
            $(#[test]
            $(#[$attribute])*
            fn $name() -> anyhow::Result<()> {
                $test(gpuintrin_harness::Target::new($gpu, $wave_size))
            })*
        }
    };
}

// `on_amd_targets!` and `on_nvidia_targets!`, which do that for each of the vendor's targets.
// They leave most targets to `make test-full`, and `always_on_amd_targets!` leaves none.
include!(concat!(env!("OUT_DIR"), "/targets.rs"));

/// Makes a test for each `name: expression`.
macro_rules! tests {
    ($($(#[$attribute:meta])* $name:ident: $test:expr),* $(,)?) => {
        $(#[test]
        $(#[$attribute])*
        fn $name() -> anyhow::Result<()> {
            $test
        })*
    };
}

mod barriers;
mod cost;
mod cpu;
mod every_gpu;
mod faults;
mod footprint;
mod isolation;
mod names;
mod nvptx;
mod properties;
mod random;
mod same_as_clang;
mod spirv;
mod support;
mod surroundings;
mod sweeps;
mod tiles;
mod tracker;
