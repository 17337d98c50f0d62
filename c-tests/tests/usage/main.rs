//! The installed library, used as its users use it. Device code runs in the interpreter.

/// Makes a test under clang 19, 22 and 23 of each function that takes a [`Project`]. `make test` runs the one under
/// clang 22, unless the list starts with `long:`.
macro_rules! under_each_clang {
    (long: $($test:ident),+) => {
        under_each_clang!($(#[ignore = "make test-full runs it"] $test),+);
    };
    ($($(#[$ignore_22:meta])? $test:ident),+) => {$(
        mod $test {
            under_each_clang!(@one $test clang_19 19 #[ignore = "make test-full runs it"]);
            under_each_clang!(@one $test clang_22 22 $(#[$ignore_22])?);
            under_each_clang!(@one $test clang_23 23 #[ignore = "make test-full runs it"]);
        }
    )+};
    (@one $test:ident $name:ident $major:literal $(#[$ignore:meta])?) => {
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
mod examples;
mod header;
mod hip;
mod install;
mod languages;
mod linking;
mod num_lanes;
mod openmp;
mod pkg_config;
mod probe;
mod released;
mod remedies;
mod spirv;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Once;

use anyhow::Result;
use cargo_gpuintrin::process::{cargo, run};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{flags, root, target_dir};

/// Makes HIP write a plain code object, and leaves out the host's compilation.
const DEVICE_ONLY: &str = "--offload-device-only --no-gpu-bundle-output";
/// Lets HIP and CUDA compile without the vendor's headers and device libraries.
const NO_SDK: &str = "-nogpuinc -nogpulib";

/// A project that holds a copy of each file in `kernels/`.
fn project(clang: u32) -> Result<Project> {
    let project = Project::new(clang)?;
    for entry in fs::read_dir(root().join("c-tests/tests/usage/kernels"))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), project.path("").join(entry.file_name()))?;
        }
    }
    Ok(project)
}

/// As [`project`], but the library's path has a space and a comma, at which tools like to split.
fn with_awkward_prefix(clang: u32) -> Result<Project> {
    let mut project = project(clang)?;
    run(project.command("cp", "-R $PREFIX").arg("own, prefix"))?;
    project.prefix = project.path("own, prefix");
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
