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
