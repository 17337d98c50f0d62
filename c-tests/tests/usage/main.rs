//! The installed library, used as its users use it. Device code runs in the interpreter.

/// Makes three tests of a function that takes clang's version. Of a `slow` one, `make test` runs one,
/// and of a `long` one none.
macro_rules! under_each_clang {
    (slow $test:ident) => {
        mod $test {
            under_each_clang!(@one $test clang_19 19 #[ignore = "make test-full runs it"]);
            under_each_clang!(@one $test clang_22 22);
            under_each_clang!(@one $test clang_23 23 #[ignore = "make test-full runs it"]);
        }
    };
    (long $test:ident) => {
        mod $test {
            under_each_clang!(@one $test clang_19 19 #[ignore = "make test-full runs it"]);
            under_each_clang!(@one $test clang_22 22 #[ignore = "make test-full runs it"]);
            under_each_clang!(@one $test clang_23 23 #[ignore = "make test-full runs it"]);
        }
    };
    ($($test:ident),+) => {$(
        mod $test {
            under_each_clang!(@one $test clang_19 19);
            under_each_clang!(@one $test clang_22 22);
            under_each_clang!(@one $test clang_23 23);
        }
    )+};
    (@one $test:ident $name:ident $major:literal $(#[$attribute:meta])?) => {
        #[test]
        $(#[$attribute])?
        fn $name() -> anyhow::Result<()> {
            super::$test($major)
        }
    };
}

mod cmake;
mod cpu;
mod examples;
mod examples_on_cpu;
mod generic;
mod getters;
mod groups;
mod header;
mod hip;
mod in_place;
mod install;
mod languages;
mod num_lanes;
mod openmp;
mod pkg_config;
mod probe;
mod released;
mod remedies;
mod spirv;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_gpuintrin::process::{cargo, run};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{root, target_dir};

/// With a copy of the tree, in a path with a space and a comma, at which tools like to split.
fn with_own_prefix(clang: u32) -> Result<Project> {
    let mut project = Project::new(clang)?;
    project.prefix = project.path("own, prefix");
    gpuintrin_package::install(&project.prefix, &Project::new(19)?.clang)?;
    Ok(project)
}

fn kernel(name: &str) -> PathBuf {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/usage");
    tests.join("kernels").join(name)
}

fn example(path: &str) -> PathBuf {
    root().join("examples").join(path)
}

/// A program of another crate. Selecting the workspace gives it the features that `make test` builds it with.
fn built(program: &str) -> PathBuf {
    let mut build = cargo();
    build.args(["build", "--workspace", "--all-features", "--bin", program]);
    run(build.current_dir(root())).expect("the program builds");
    target_dir().join("debug").join(program)
}
