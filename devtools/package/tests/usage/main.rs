//! The installed library, used as its users use it. Device code runs in the interpreter.

/// Makes three tests of a function that takes clang's version.
macro_rules! under_each_clang {
    ($($test:ident),+) => {$(
        mod $test {
            under_each_clang!(@one $test clang_19 19);
            under_each_clang!(@one $test clang_22 22);
            under_each_clang!(@one $test clang_23 23);
        }
    )+};
    (@one $test:ident $name:ident $major:literal) => {
        #[test]
        fn $name() -> anyhow::Result<()> {
            super::$test($major)
        }
    };
}

mod cmake;
mod getters;
mod header;
mod hip;
mod install;
mod languages;
mod num_lanes;
mod openmp;
mod probe;
mod remedies;

use std::path::{Path, PathBuf};

fn kernel(name: &str) -> PathBuf {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/usage");
    tests.join("kernels").join(name)
}

fn example(path: &str) -> PathBuf {
    gpuintrin_harness::root().join("examples").join(path)
}
