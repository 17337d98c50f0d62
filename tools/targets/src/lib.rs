//! The GPUs that `gpuintrin` supports. This is shared by its build script and its tools, and may
//! change in any release.
#![doc(hidden)]

mod family;
mod vendor;

pub use family::{Capability, FAMILIES, Family, Member};
pub use vendor::Vendor;
