//! The pipeline turns off rustc's jump threading and marks calls as convergent, and both are needed. Without either,
//! a ballot in the user's own function moves into the arms of a branch, where it sees only the lanes of one arm.

use std::path::Path;

use anyhow::Result;
use cargo_gpuintrin::ir::{defined_function, map_lines, with_attribute};
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin_harness::Device;
use gpuintrin_rust_tests::{Built, Kernels, built, device_build, link, probe};
use gpuintrin_test_kernels::api::probes::RESULTS;

use crate::GFX90A;

const OUTLINED: [&str; 3] = ["everyone", "ballot_in_between", "ballot_for_one_arm"];

/// The lanes of the first wave that take the branches.
fn taken() -> u64 {
    let seeds = probe("ballot_between_branches").input;
    let bit = |mask: u64, seed: &u64| (mask << 1) | u64::from(seed.is_multiple_of(2));
    seeds[..64].iter().rev().fold(0, bit)
}

/// What the first such lane gets from the ballot between two branches, and from the ballot before a branch.
fn ballots(code: &Path) -> Result<[u64; 2]> {
    let program = Device::Interpreter.load(code)?;
    let results = probe("ballot_between_branches").on_device(&program)?;
    let start = taken().trailing_zeros() as usize * RESULTS;
    Ok([results[start], results[start + 1]])
}

fn ballots_of_module(build: &DeviceBuild, module: &str) -> Result<[u64; 2]> {
    let code = tempfile::NamedTempFile::new()?;
    // The other kernels would only take time.
    let module = build.optimise(module, &["ballot_between_branches"], "verify")?;
    // rustc drops `#[inline(never)]` on AMDGPU.
    let is_outlined = |name: &str| OUTLINED.iter().any(|end| name.ends_with(end));
    let module = map_lines(&module, |line| match defined_function(line) {
        Some(name) if is_outlined(name) => with_attribute(line, "noinline").into(),
        _ => line.into(),
    });
    let defined = module.lines().filter_map(defined_function);
    assert_eq!(defined.filter(|name| is_outlined(name)).count(), 3);
    build.write_device_code(&module, None, code.path())?;
    ballots(code.path())
}

#[test]
fn the_pipeline_keeps_both_ballots_whole() -> Result<()> {
    let Built { module, path } = built(Kernels::Api, GFX90A)?;
    assert_eq!(ballots(path)?, [u64::MAX; 2]);
    let outlined = ballots_of_module(&device_build(GFX90A)?, module)?;
    assert_eq!(outlined, [u64::MAX; 2]);
    assert_ne!(taken(), u64::MAX);
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn rustc_splits_a_ballot_if_it_may_thread_jumps() -> Result<()> {
    let mut build = device_build(GFX90A)?;
    build.rustc_flags.retain(|it| !it.contains("JumpThreading"));
    let module = link(Kernels::Api, &build, &[])?;
    assert_eq!(ballots_of_module(&build, &module)?[0], taken());
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn llvm_sinks_a_ballot_if_calls_are_not_marked() -> Result<()> {
    let (build, module) = (device_build(GFX90A)?, &built(Kernels::Api, GFX90A)?.module);
    // The back end's `llvm.sideeffect` would also keep this ballot in place, but it lets LLVM duplicate a call.
    let keeps = |line: &&str| !line.contains("call void @llvm.sideeffect");
    let marked = Vec::from_iter(module.lines().filter(keeps)).join("\n");
    assert_eq!(ballots_of_module(&build, &marked)?, [u64::MAX; 2]);
    let unmarked = map_lines(&marked, |line| match line.starts_with("attributes #") {
        true => line.into(),
        false => line.replace(" convergent", "").into(),
    });
    assert_eq!(ballots_of_module(&build, &unmarked)?[1], taken());
    Ok(())
}
