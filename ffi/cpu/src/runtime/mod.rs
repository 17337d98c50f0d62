//! The CUDA and HIP runtime of the programs that `gpuintrin-cpu-cc` builds. `exports.h` declares its functions.

mod arena;
mod errors;
mod graphs;
mod launch;
mod memory;
mod modules;
mod regions;

use gpuintrin::__private::foreign::Access;

pub use self::arena::host_fault;

/// Checks a kernel's access to memory that is neither its own nor shared.
#[inline]
pub fn check(access: Access) -> Result<(), String> {
    match arena::contains(access.address) {
        true => arena::check(access.address, access.size, [access.reads, access.writes]),
        false => regions::check(
            access.address,
            access.size,
            if access.writes { "writes" } else { "reads" },
        ),
    }
}
