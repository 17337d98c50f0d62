//! `core`'s arithmetic and atomics give the CPU's results, and keep their orderings.

use anyhow::{Context, Result};
use gpuintrin_harness::{AMD_TARGETS, Failures, Ptx, Target};
use gpuintrin_rust_tests::Kernels::{self, Operations, Uniform};
use gpuintrin_rust_tests::operations::{check, check_contention};
use gpuintrin_rust_tests::{load, ptx};
use gpuintrin_test_kernels::operations::orderings::UPDATES;

use crate::{GFX90A, GFX1201, SM_70, SM_90};

fn interpret(kernels: Kernels, target: Target) -> Result<()> {
    let program = load(kernels, target)?;
    check(&program, kernels, 1).with_context(|| format!("on {target}"))?;
    check_contention(&program, target.wave_size, 2).map(drop)
}

#[test]
#[ignore = "make test-full runs it"]
fn gfx90a_computes_what_the_cpu_does() -> Result<()> {
    interpret(Operations, GFX90A)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_other_amd_gpus_compute_what_the_cpu_does() -> Result<()> {
    let others = AMD_TARGETS.into_iter().filter(|&target| target != GFX90A);
    Failures::among(others.map(|it| interpret(Operations, it)))
}

#[test]
#[ignore = "make test-full runs it"]
fn scalar_instructions_compute_what_the_cpu_does() -> Result<()> {
    interpret(Uniform, GFX90A)?;
    interpret(Uniform, GFX1201)
}

#[test]
#[ignore = "make test-full runs it"]
fn ptx_keeps_every_ordering() -> Result<()> {
    check_orderings(&ptx(Operations, SM_70)?)?;
    check_orderings(&ptx(Operations, SM_90)?)
}

/// Checks that `ptx` has none of `parts`, which are separated by spaces.
fn assert_lacks(ptx: &str, parts: &str) {
    for part in parts.split(' ') {
        assert!(!ptx.contains(part), "the PTX has `{part}`");
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn ptx_neither_fuses_nor_approximates() -> Result<()> {
    let Ptx(ptx) = ptx(Operations, SM_70)?;
    assert!(ptx.contains("mul.rn.f32") && ptx.contains("div.rn.f64"));
    // The assembler may fuse an operation that names no rounding.
    assert_lacks(&ptx, "fma. mul.f add.f sub.f .approx .full .ftz");
    Ok(())
}

/// Only a real GPU can show the wrong results.
#[test]
#[ignore = "make test-full runs it"]
fn ptx_has_nothing_that_the_assembler_gets_wrong() -> Result<()> {
    let Ptx(ptx) = ptx(Operations, SM_70)?;
    let risky = "\tneg.s16 \tabs.s \tneg.f \tabs.f \tnot.b32 \tnot.b64";
    assert_lacks(&ptx, risky);
    let is_narrow = |line: &&str| line.starts_with("\tst.") && line.contains(".b32");
    let mut narrow_stores = ptx.lines().filter(is_narrow);
    assert!(ptx.contains("%bits") && !narrow_stores.any(|line| line.contains(", %rd")));
    let is_bound = |line: &&str| line.contains("min.f32") || line.contains("setp.lt.f32");
    let bounds = String::from_iter(ptx.lines().filter(is_bound));
    assert!(bounds.contains("%one") && !bounds.contains("0f3F800000"));
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn ptx_has_no_atomic_instruction_for_the_stack() -> Result<()> {
    let ptx = ptx(Operations, SM_70)?;
    assert!(!ptx.body("on_the_stack")?.contains("atom."));
    assert!(ptx.body("anywhere")?.contains("isspacep.local"));
    Ok(())
}

/// An ordering is either on the instruction or in a fence on the right side of it.
fn check_orderings(ptx: &Ptx) -> Result<()> {
    for (kernel, releases, acquires) in [
        ("relaxed", false, false),
        ("acquire", false, true),
        ("release", true, false),
        ("acq_rel", true, true),
        ("seq_cst", true, true),
    ] {
        let pieces = Vec::from_iter(ptx.body(kernel)?.split("st.volatile"));
        assert_eq!(pieces.len(), UPDATES + 2, "{kernel}");
        // The kernel starts with a compiler fence, which needs no instruction.
        assert_lacks(pieces[0], "fence");
        for update in &pieces[1..=UPDATES] {
            let (before, rest) = update.split_once("\tatom.").context("no atomic")?;
            let (atom, after) = rest.split_once('\n').context("no more lines")?;
            let is_ordered = |side: &str, half| {
                let fenced = |kind| side.contains(&format!("fence.{kind}.sys"));
                let has = |kind| atom.contains(kind) || fenced(kind);
                has(half) || has("acq_rel") || fenced("sc")
            };
            let found = (is_ordered(before, "release"), is_ordered(after, "acquire"));
            assert_eq!(found, (releases, acquires), "{kernel}: {update}");
            let has_sc_fence = before.contains("fence.sc.sys");
            assert_eq!(has_sc_fence, kernel == "seq_cst", "{kernel}: {update}");
            assert!(atom.contains("sys."), "{kernel}: {update}");
        }
    }
    Ok(())
}
