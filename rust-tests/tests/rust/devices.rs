//! The API's kernels give the same results in the interpreter as on the CPU, and NVIDIA's assembler accepts them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::{Device, Failures, Ptx, Target, objdump};
use gpuintrin_rust_tests::{Kernels::*, built, check, device_build, link, load, probe};
use gpuintrin_test_kernels::api::probes::{PROBES, RESULTS};

use crate::*;

fn assert_works(target: Target, code: &Path) -> Result<()> {
    match target.is_amd() {
        true => check(&Device::Interpreter.load(code)?, target.wave_size).map(drop),
        false => Ptx::assemble(code, target, "-O3"),
    }
}

fn check_kernels(target: Target) -> Result<()> {
    let (code, program) = (&built(Api, target)?.path, load(Api, target)?);
    assert_works(target, code)?;
    // The arrays and closures of tile and block functions leave no stack and no call.
    let of_blocks = PROBES.iter().filter(|it| it.0.starts_with("block_of_"));
    for name in of_blocks.map(|it| it.0).chain(["tiles", "rows", "halves"]) {
        let found = program.footprint(name)?;
        let is_inlined = found.calls == 0 && !found.has_stack;
        assert!(is_inlined, "{name} on {target} has {found:?}");
    }
    if !target.is_amd() {
        let ptx = fs::read_to_string(code)?;
        assert!(ptx.contains("trap;"));
        for leftover in ["panicking", "fmt"] {
            assert!(!ptx.contains(leftover), "{target} has `{leftover}`");
        }
    }
    Ok(())
}

#[test]
fn gfx90a_agrees_with_the_cpu() -> Result<()> {
    check_kernels(GFX90A)
}

#[test]
fn sm_90_assembles_with_no_formatting_code() -> Result<()> {
    check_kernels(SM_90)
}

#[test]
#[ignore = "make test-full runs it"]
fn rdna_agrees_with_the_cpu_and_sm_70_assembles_with_no_formatting_code() -> Result<()> {
    let targets = [GFX1100, Target::new("gfx1100", 64), GFX1201, SM_70];
    targets.into_iter().try_for_each(check_kernels)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_other_kernels_assemble_for_sm_70_and_sm_90() -> Result<()> {
    let assemble = |kernels, target| Ptx::assemble(&built(kernels, target)?.path, target, "-O3");
    let both = [SM_70, SM_90].map(|it| assemble(Floats, it).and(assemble(Operations, it)));
    Failures::among(both)
}

#[test]
#[ignore = "make test-full runs it"]
fn a_profile_for_debugging_changes_no_result() -> Result<()> {
    for target in [GFX1100, SM_90] {
        let (code, build) = (tempfile::NamedTempFile::new()?, device_build(target)?);
        let profile = [
            ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
            ("CARGO_PROFILE_RELEASE_DEBUG", "true"),
            ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true"),
            ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true"),
        ];
        let module = link(Api, &build, &profile)?;
        build.write_device_code(&module, None, code.path())?;
        assert_works(target, code.path())?;
        let bytes = fs::read(code.path())?;
        let names_the_source = bytes.windows(9).any(|text| text == b"probes.rs");
        assert!(names_the_source, "{target} has no source lines");
    }
    Ok(())
}

/// Before LLVM 24, a dual-issue pair on gfx11 may read a stale register.
#[test]
#[ignore = "make test-full runs it"]
fn only_gfx12_has_dual_issue() -> Result<()> {
    for (target, is_expected) in [(GFX1100, false), (GFX1201, true)] {
        let code = &built(Api, target)?.path;
        let assembly = run(Command::new(objdump()?).arg("-d").arg(code))?;
        assert_eq!(assembly.contains("v_dual_"), is_expected, "on {target}");
    }
    Ok(())
}

#[test]
fn a_panic_traps() -> Result<()> {
    let mut job = probe("user_defined_operator");
    job.input.pop();
    let error = job.on_device(&load(Api, GFX90A)?);
    assert!(format!("{:#}", error.unwrap_err()).contains("s_trap"));
    Ok(())
}

/// Every device runs the same source, so agreeing with the CPU does not show that the probe's own checks hold.
#[test]
fn each_result_of_the_running_lanes_matches_those_lanes() {
    let verdicts = probe("running_lanes").on_cpu(64).unwrap();
    assert!(verdicts.chunks(RESULTS).all(|it| !it[..5].contains(&0)));
}
