//! The Rust kernels, which must give the same output on a GPU as on the CPU.

use crate::run::Run;
use anyhow::Result;
use gpuintrin_harness::Bundle;
use gpuintrin_rust_tests::operations::{self, Cases};
use gpuintrin_rust_tests::{self as tests, Kernels};

const API: &str = "rust/api";
const OPERATIONS: &str = "rust/operations";

pub fn build(bundle: &Bundle) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    for &target in bundle.targets() {
        eprintln!("Compiling the Rust kernels for {target}");
        for (name, kernels) in [(API, Kernels::Api), (OPERATIONS, Kernels::Operations)] {
            bundle.add_code(
                name,
                target,
                &tests::build(kernels, target, scratch.path())?,
            )?;
        }
    }
    Ok(())
}

pub fn run(run: &Run) {
    for &target in &run.targets {
        run.check_code(&run.bundle.code(API, target), |program| {
            vec![tests::check(program, target.wave_size).map(|lines| lines.join("\n"))]
        });
        run.check_code(&run.bundle.code(OPERATIONS, target), |program| {
            let cases = Cases {
                seeds: 8,
                are_uniform: false,
            };
            vec![
                operations::check_orderings(program),
                operations::check_contention(program, target.wave_size, 64),
                operations::check(program, cases),
            ]
        });
    }
}
