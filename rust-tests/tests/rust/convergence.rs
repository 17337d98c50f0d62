//! Each half of the pipeline's care for convergent calls is needed: without it, a ballot in the
//! user's own function is moved into the arms of a branch, and sees only the lanes of one.

use std::path::Path;

use anyhow::Result;
use cargo_gpuintrin::ir::{defined_function, map_lines, with_attribute};
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin_harness::Device;
use gpuintrin_rust_tests::{Kernels, code, device_build, link, probe};
use gpuintrin_test_kernels::api::probes::RESULTS;

use crate::GFX90A;

const OUTLINED: [&str; 3] = ["everyone", "ballot_in_between", "ballot_for_one_arm"];

/// The lanes of the first wave that take the branches.
fn taken() -> u64 {
    let seeds = probe("ballot_between_branches").input;
    let bit = |mask: u64, seed: &u64| (mask << 1) | u64::from(seed.is_multiple_of(2));
    seeds[..64].iter().rev().fold(0, bit)
}

/// What one of them gets from the ballot between two branches, and from the one before a branch.
fn ballots(code: &Path) -> Result<[u64; 2]> {
    let program = Device::Interpreter.load(code)?;
    let results = probe("ballot_between_branches").on_device(&program)?;
    let start = taken().trailing_zeros() as usize * RESULTS;
    Ok([results[start], results[start + 1]])
}

fn ballots_of_module(build: &DeviceBuild, module: &str) -> Result<[u64; 2]> {
    let code = tempfile::NamedTempFile::new()?;
    // rustc drops `#[inline(never)]` on AMDGPU.
    let is_outlined = |name: &str| OUTLINED.iter().any(|end| name.ends_with(end));
    let module = map_lines(module, |line| match defined_function(line) {
        Some(name) if is_outlined(name) => with_attribute(line, "noinline").into(),
        _ => line.into(),
    });
    // The other kernels would only take time.
    let module = build.optimise(&module, &["ballot_between_branches"], "verify")?;
    let defined = module.lines().filter_map(defined_function);
    assert_eq!(defined.filter(|name| is_outlined(name)).count(), 3);
    build.write_device_code(&module, None, code.path())?;
    ballots(code.path())
}

#[test]
fn the_pipeline_keeps_both_ballots_whole() -> Result<()> {
    assert_eq!(ballots(&code(Kernels::Api, GFX90A)?)?, [u64::MAX; 2]);
    let build = device_build(GFX90A)?;
    let outlined = ballots_of_module(&build, &link(Kernels::Api, &build, &[])?)?;
    assert_eq!(outlined, [u64::MAX; 2]);
    assert_ne!(taken(), u64::MAX);
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn rustc_splits_a_ballot_if_it_may_thread_jumps() -> Result<()> {
    let mut build = device_build(GFX90A)?;
    build
        .rustc_flags
        .retain(|flag| !flag.contains("JumpThreading"));
    assert_eq!(
        ballots_of_module(&build, &link(Kernels::Api, &build, &[])?)?[0],
        taken()
    );
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn llvm_sinks_a_ballot_if_calls_are_not_marked() -> Result<()> {
    let build = device_build(GFX90A)?;
    // The back end's side effect would keep this ballot in place too, but stops no copy of a call.
    let linked = link(Kernels::Api, &build, &[])?;
    let marked = map_lines(&linked, |line| {
        match line.contains("call void @llvm.sideeffect") {
            true => "".into(),
            false => line.into(),
        }
    });
    assert_eq!(ballots_of_module(&build, &marked)?, [u64::MAX; 2]);
    let unmarked = map_lines(&marked, |line| match line.starts_with("attributes #") {
        true => line.into(),
        false => line.replace(" convergent", "").into(),
    });
    assert_eq!(ballots_of_module(&build, &unmarked)?[1], taken());
    Ok(())
}
