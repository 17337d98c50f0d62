//! What has been released must keep working. Additions pass these tests; removals and changes fail.
//!
//! `api/` lists the released C, C++ and Rust items and the examples. `frozen/` holds, unedited, each
//! released example that has since changed. `ceilings.txt` bounds the instructions that each collective executes.

pub mod ceilings;
pub mod examples;
pub mod offload;
pub mod project;
pub mod snapshot;

use std::path::{Path, PathBuf};

/// Under the prefix. Users' builds depend on these.
pub const INSTALLED_FILES: [&str; 26] = [
    "include/gpuintrin_rs.h",
    "include/gpuintrin_rs.hpp",
    "include/gpuintrin_rs/compat/gpuintrin.h",
    "include/gpuintrin_rs/compat/spirvintrin.h",
    "include/gpuintrin_rs_cpu.h",
    "include/gpuintrin_rs_cpu.hpp",
    "lib/cmake/gpuintrin-rs/gpuintrin-rs-config-version.cmake",
    "lib/cmake/gpuintrin-rs/gpuintrin-rs-config.cmake",
    "lib/gpuintrin-rs/amdgcn.bc",
    "lib/gpuintrin-rs/amdgcnspirv.bc",
    "lib/gpuintrin-rs/cpu.rsp",
    "lib/gpuintrin-rs/nvptx64.bc",
    "lib/gpuintrin-rs/spirv64-intel.bc",
    "lib/gpuintrin-rs/spirv64.bc",
    "lib/libgpuintrin_rs.a",
    "lib/libgpuintrin_rs_cpu.a",
    "lib/pkgconfig/gpuintrin-rs-amdgcn.pc",
    "lib/pkgconfig/gpuintrin-rs-amdgcnspirv.pc",
    "lib/pkgconfig/gpuintrin-rs-cpu.pc",
    "lib/pkgconfig/gpuintrin-rs-hip.pc",
    "lib/pkgconfig/gpuintrin-rs-nvptx64.pc",
    "lib/pkgconfig/gpuintrin-rs-openmp.pc",
    "lib/pkgconfig/gpuintrin-rs-spirv64-intel.pc",
    "lib/pkgconfig/gpuintrin-rs-spirv64.pc",
    "share/doc/gpuintrin-rs/LICENSE-APACHE",
    "share/doc/gpuintrin-rs/LICENSE-MIT",
];

/// A file or folder of this crate.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
