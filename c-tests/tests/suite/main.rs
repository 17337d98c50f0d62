//! The C API on the AMDGPU interpreter, and its assembly for both vendors.
//!
//! Test names hold the target, so `cargo test -p gpuintrin-c-tests gfx90a` tries one GPU.

/// Makes a module of tests for each AMD target, one for each `name: function of a target`.
macro_rules! on_amd_targets {
    ($($tests:tt)*) => {
        on_targets! {
            gpuintrin_harness::AMD_TARGETS,
            [gfx900 gfx90a gfx942 gfx950 gfx1030_wave32 gfx1030_wave64 gfx1100_wave32 gfx1100_wave64
             gfx1201_wave32 gfx1201_wave64],
            { $($tests)* }
        }
    };
}

macro_rules! on_targets {
    ($targets:expr, [$($target:ident)*], $tests:tt) => {
        const _: () = assert!($targets.len() == [$(stringify!($target)),*].len());
        $(on_targets!(@one $targets, $target, $tests);)*
    };
    (@one $targets:expr, $target:ident, { $($(#[$attribute:meta])* $name:ident: $test:expr),* $(,)? }) => {
        mod $target {
            use super::*;
            $(#[test]
            $(#[$attribute])*
            fn $name() -> anyhow::Result<()> {
                $test(crate::support::target_named(&$targets, stringify!($target)))
            })*
        }
    };
}

mod barriers;
mod cost;
mod every_gpu;
mod faults;
mod isolation;
mod names;
mod nvptx;
mod properties;
mod random;
mod same_as_clang;
mod support;
mod surroundings;
mod sweeps;
mod tracker;
