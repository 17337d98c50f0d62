//! What the algorithms ask of a back end, in one trait for each job.
//!
//! A new back end must write only [`Primitives`]. Every method of the other traits has a default.
//!
//! A wave has a power of two of lanes, up to 64, and a mask has one bit for each. An `unsafe` method
//! that takes a mask needs the mask contract of [`crate::wave`]. The others say what they need.

mod atomics;
mod checker;
mod codegen;
mod derived;
mod fast_paths;
mod primitives;
mod rust_kernels;
mod tuning;

pub(crate) use atomics::Atomics;
pub(crate) use checker::CheckerHooks;
pub(crate) use codegen::Codegen;
#[cfg(gpu)]
pub(super) use derived::assume_sizes;
pub(crate) use derived::{Derived, ROW};
pub(crate) use fast_paths::FastPaths;
pub(crate) use primitives::Primitives;
pub(crate) use rust_kernels::RustKernels;
pub(super) use tuning::Tuning;

/// A kind of device. Algorithms call back ends, and never the other way round.
pub(crate) trait Backend:
    Derived + FastPaths + Codegen + Atomics + RustKernels + CheckerHooks
{
}

impl<B: Derived + FastPaths + Codegen + Atomics + RustKernels + CheckerHooks> Backend for B {}
