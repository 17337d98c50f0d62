//! The GPUs that `gpuintrin` supports. This is shared by its build script and its tools, and may
//! change in any release.
#![doc(hidden)]

mod family;
mod launch;
mod target;
mod vendor;

pub use family::{Capability, FAMILIES, Family, Member};
pub use launch::Launch;
pub use target::{AMD_TARGETS, NVIDIA_TARGETS, SPIRV_TARGETS, Target, UnknownTarget};
pub use vendor::Vendor;

/// The variable of a Rust module that can panic: the address of the host's record, and then texts between zeros.
///
/// The record has four words. The first has the numbers, from 1, of the place's text and of the message's, in 16 bits
/// each. Then come the block's x, its y and z in 16 bits each, and the thread's x, y and z in 10 bits each.
pub const PANICS: &str = "__gpuintrin_panics";
