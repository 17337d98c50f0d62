//! The Rust kernels, which must give the same output on a GPU as on the CPU.

use crate::run::Run;
use anyhow::Result;
use cargo_gpuintrin::process;
use gpuintrin_harness::examples::whole::in_rust;
use gpuintrin_harness::{Bundle, root, target_dir};
use gpuintrin_rust_tests::floats::{self, math::Tables};
use gpuintrin_rust_tests::operations::{self, Cases};
use gpuintrin_rust_tests::{self as tests, Kernels};
use std::process::Command;
use std::sync::LazyLock;

const API: &str = "rust/api";
const OPERATIONS: &str = "rust/operations";
const FLOATS: &str = "rust/floats";
const PROGRAM: &str = "rust/typed-launches";

pub fn build(bundle: &Bundle) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    for &target in bundle.targets() {
        eprintln!("Compiling the Rust kernels for {target}");
        for (name, kernels) in [
            (API, Kernels::Api),
            (OPERATIONS, Kernels::Operations),
            (FLOATS, Kernels::Floats),
        ] {
            bundle.add_code(
                name,
                target,
                &tests::build(kernels, target, scratch.path())?,
            )?;
        }
    }
    let gpus = Vec::from_iter(bundle.targets().iter().map(|target| target.gpu));
    let mut cargo = process::cargo();
    cargo.args([
        "build",
        "--workspace",
        "--all-features",
        "--bin",
        "typed-launches",
        "--target-dir",
    ]);
    process::run(
        cargo
            .arg(target_dir())
            .current_dir(root())
            .env("GPUINTRIN_GPUS", gpus.join(",")),
    )?;
    bundle.add(PROGRAM, &target_dir().join("debug/typed-launches"))
}

pub fn run(run: &Run) {
    let tables = LazyLock::new(|| Tables::new(3, 5_000));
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
        run.check_code(&run.bundle.code(FLOATS, target), |program| {
            vec![
                tables.check(Some(program)),
                floats::math::check_every_f32(program, 1),
                floats::check(program, target.wave_size, 100),
                in_rust::check(program).map(|()| "examples/floats: as by plain arithmetic".into()),
            ]
        });
    }
    run.check_one(PROGRAM, || {
        let mut program = Command::new(run.bundle.path(PROGRAM));
        process::run(program.env("GPUINTRIN_DEVICE", "0")).map(|said| print!("{said}"))
    });
}
