//! The CUDA and HIP runtime of the programs that `gpuintrin-cpu-cc` builds.

mod memory;

use gpuintrin::__private::foreign::Access;

/// Checks a kernel's access to memory that is neither its own nor shared.
#[inline]
pub fn check(access: Access) -> Result<(), String> {
    memory::check(access.address, access.size, [access.reads, access.writes])
}
