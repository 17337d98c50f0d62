//! What has been released must keep working. Additions pass these tests; removals and changes fail.
//!
//! In `c-tests/released`, `api/` lists the released C, C++ and Rust items and the examples. `frozen/` holds,
//! unedited, each released example that has since changed.

mod api;
mod commands;
mod examples;
mod snapshot;

use std::path::PathBuf;
use std::process::Command;

use gpuintrin_harness::root;

/// The paths under the prefix that users' builds depend on.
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

fn released(path: &str) -> PathBuf {
    root().join("c-tests/released").join(path)
}

fn cargo_gpuintrin(arguments: &str) -> Command {
    let mut tool = Command::new(crate::tool("cargo-gpuintrin"));
    tool.arg("gpuintrin").args(arguments.split_whitespace());
    tool.current_dir(root());
    tool
}
