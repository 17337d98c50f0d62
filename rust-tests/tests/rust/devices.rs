//! The kernels give the same in the interpreter as on the CPU, and NVIDIA's assembler takes them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::{Device, Ptx, Target, objdump};
use gpuintrin_rust_tests::{Kernels, check, code, device_build, link, load, probe};
use gpuintrin_test_kernels::api::probes::{RESULTS, THREADS, compose, map_of};

use crate::*;

fn assert_works(target: Target, code: &Path) -> Result<()> {
    match target.is_amd() {
        true => check(&Device::Interpreter.load(code)?, target.wave_size).map(drop),
        false => Ptx::assemble(code, target, "-O3"),
    }
}

fn each_works(targets: &[Target]) -> Result<()> {
    for &target in targets {
        let (code, program) = (&code(Kernels::Api, target)?, load(Kernels::Api, target)?);
        assert_works(target, code)?;
        // The arrays and closures of tile and block functions leave no stack and no call.
        for name in [
            "tiles",
            "halves",
            "block_of_any_size",
            "block_of_84",
            "block_of_256",
            "block_of_1024",
        ] {
            let found = program.footprint(name)?;
            assert!(
                found.calls == 0 && !found.has_stack,
                "{name} on {target} has {found:?}"
            );
        }
        if !target.is_amd() {
            let ptx = fs::read_to_string(code)?;
            assert!(ptx.contains("trap;"));
            // Constant text is written as numbers: these are "bounds".
            for leftover in ["panic", "fmt", "98, 111, 117, 110, 100, 115"] {
                assert!(!ptx.contains(leftover), "{target} has `{leftover}`");
            }
        }
    }
    Ok(())
}

#[test]
fn gfx90a_agrees_with_the_cpu_and_sm_90_assembles_with_no_panic_message() -> Result<()> {
    each_works(&QUICK)
}

#[test]
#[ignore = "make test-full runs it"]
fn rdna_agrees_with_the_cpu_and_sm_70_assembles_with_no_panic_message() -> Result<()> {
    each_works(&OTHERS)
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
        let module = link(Kernels::Api, &build, &profile)?;
        build.write_device_code(&module, None, code.path())?;
        assert_works(target, code.path())?;
        let bytes = fs::read(code.path())?;
        let names_the_source = bytes.windows(9).any(|text| text == b"probes.rs");
        assert!(names_the_source, "{target} has no source lines");
    }
    Ok(())
}

/// Before LLVM 24, a pair on gfx11 may read a stale register.
#[test]
#[ignore = "make test-full runs it"]
fn only_gfx12_has_dual_issue() -> Result<()> {
    for (target, is_expected) in [(GFX1100, false), (GFX1201, true)] {
        let assembly = run(Command::new(objdump()?)
            .arg("-d")
            .arg(code(Kernels::Api, target)?))?;
        assert_eq!(assembly.contains("v_dual_"), is_expected, "on {target}");
    }
    Ok(())
}

#[test]
fn a_panic_traps() -> Result<()> {
    let mut job = probe("own_operator");
    job.input.pop();
    let error = job.on_device(&load(Kernels::Api, GFX90A)?);
    assert!(format!("{:#}", error.unwrap_err()).contains("s_trap"));
    Ok(())
}

/// The devices run the same source, so only plain arithmetic can catch a bug in that.
#[test]
fn the_rust_only_operations_match_plain_arithmetic() -> Result<()> {
    let (narrow, own) = (probe("narrow_numbers"), probe("own_operator"));
    let (narrow_results, own_results) = (narrow.on_cpu(32)?, own.on_cpu(32)?);
    let seeds = &narrow.input[..THREADS];
    for thread in 0..THREADS {
        let wave = seeds.chunks(32).nth(thread / 32).unwrap().iter().copied();
        let sum = |seeds: &[u64]| seeds.iter().map(|seed| seed % 256).sum::<u64>() % 256;
        let least = seeds.iter().map(|&seed| seed as i16).min().unwrap();
        let results = &narrow_results[thread * RESULTS..];
        assert_eq!(results[1], sum(&Vec::from_iter(wave.clone())));
        assert_eq!(
            Some(results[2] as i8),
            wave.clone().map(|it| it as i8).min()
        );
        assert_eq!(results[8..10], [least as u64, sum(&seeds[..=thread])]);

        let composed = wave.map(map_of).reduce(compose).unwrap();
        assert_eq!(
            own_results[thread * RESULTS..][..2],
            composed.map(u64::from)
        );
    }
    let fits = probe("running_lanes").on_cpu(64)?;
    assert!(
        fits.chunks(RESULTS)
            .all(|results| !results[..5].contains(&0))
    );
    Ok(())
}
