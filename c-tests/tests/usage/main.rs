//! The installed library, used as its users use it. Device code runs in the interpreter.

/// Makes tests of functions that take a [`Project`], one for each version of clang in the function's row. `make test`
/// runs the `quick` ones.
macro_rules! tests {
    ($($test:ident: $(quick($($quick:tt),+))? $(long($($long:tt),+))?;)+) => {$(
        mod $test {
            $($(tests!(@ $quick $test);)+)?
            $($(tests!(@ $long $test #[ignore = "make test-full runs it"]);)+)?
        }
    )+};
    (@ 17 $($rest:tt)+) => { tests!(@ clang_17 17 $($rest)+); };
    (@ 18 $($rest:tt)+) => { tests!(@ clang_18 18 $($rest)+); };
    (@ 19 $($rest:tt)+) => { tests!(@ clang_19 19 $($rest)+); };
    (@ 22 $($rest:tt)+) => { tests!(@ clang_22 22 $($rest)+); };
    (@ 23 $($rest:tt)+) => { tests!(@ clang_23 23 $($rest)+); };
    (@ 24 $($rest:tt)+) => { tests!(@ clang_24 24 $($rest)+); };
    (@ $name:ident $major:literal $test:ident $(#[$ignore:meta])?) => {
        #[test]
        $(#[$ignore])?
        fn $name() -> anyhow::Result<()> {
            super::$test(&crate::project($major)?)
        }
    };
}

mod cmake;
mod cpp;
mod cpu;
mod cpu_device;
mod cpu_programs;
mod examples;
mod header;
mod hip;
mod install;
mod languages;
mod linking;
mod num_lanes;
mod nvcc;
mod openmp;
mod pkg_config;
mod probe;
mod released;
mod remedies;
mod spirv;

// Every module takes these with `use crate::*`.
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::{cargo, run};
use gpuintrin_harness::project::{Project, assert_one_error, llvm_prefix, llvm_tool, silently};
use gpuintrin_harness::{AMD_TARGETS, Arg, Device, Launch, Program, Target};
use gpuintrin_harness::{flags, root, target_dir, toolkit};

/// Makes HIP write a plain code object, and leaves out the host's compilation.
const DEVICE_ONLY: &str = "--offload-device-only --no-gpu-bundle-output";
/// Lets HIP and CUDA compile without the vendor's headers and device libraries.
const NO_SDK: &str = "-nogpuinc -nogpulib";
/// Adds the library to C for AMD without pkg-config.
const LINK_BITCODE: &str =
    "-Xclang -mlink-builtin-bitcode -Xclang $PREFIX/lib/gpuintrin-rs/amdgcn.bc";

/// A project that holds a copy of `kernels/` and of the C++ checks. The library's path has a space and a comma, at
/// which tools like to split.
fn project(clang: u32) -> Result<Project> {
    let mut project = Project::new(clang)?;
    std::os::unix::fs::symlink(&project.prefix, project.path("own, prefix"))?;
    project.prefix = project.path("own, prefix");
    let sources = "$ROOT/c-tests/tests/usage/kernels/. $ROOT/c-tests/kernels/offload/checks/.";
    run(&mut project.command("cp", &format!("-R {sources} .")))?;
    Ok(project)
}

/// The flags that compile C, C++ or OpenCL C for a GPU, without the library.
fn flags_for(gpu: impl ToString) -> String {
    flags::for_target(gpu.to_string().parse().expect("the GPU is known")).join(" ")
}

fn example(path: &str) -> PathBuf {
    root().join("examples").join(path)
}

fn make(arguments: &str) -> Command {
    let mut make = Command::new("make");
    make.current_dir(root()).env_remove("MAKEFLAGS");
    make.args(arguments.split(' '));
    make
}

/// The path of `cargo-gpuintrin` or `gpuintrin-package`.
fn tool(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        // Selecting the workspace gives the tools the features that `make test` builds them with.
        let mut build = cargo();
        build.args(["build", "--workspace", "--all-features"]);
        build.args(["--bin=cargo-gpuintrin", "--bin=gpuintrin-package"]);
        run(build.current_dir(root())).expect("the tools build");
    });
    target_dir().join("debug").join(name)
}
