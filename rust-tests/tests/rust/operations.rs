//! `core`'s arithmetic and atomics give the CPU's results, and keep their orderings.

use anyhow::{Context, Result};
use gpuintrin_harness::{AMD_TARGETS, Failures, Ptx, Target};
use gpuintrin_rust_tests::operations::{Cases, check, check_contention};
use gpuintrin_rust_tests::{Kernels, code, load};
use gpuintrin_test_kernels::operations::orderings::UPDATES;

use crate::{GFX90A, GFX1201, SM_70, SM_90};

fn ptx(target: Target) -> Result<Ptx> {
    Ptx::read(&code(Kernels::Operations, target)?)
}

fn interpret(kernels: Kernels, target: Target) -> Result<()> {
    let program = load(kernels, target)?;
    let are_uniform = kernels == Kernels::UniformOperations;
    check(
        &program,
        Cases {
            seeds: 1,
            are_uniform,
        },
    )
    .with_context(|| format!("on {target}"))?;
    check_contention(&program, target.wave_size, 2).map(drop)
}

#[test]
fn gfx90a_computes_what_the_cpu_does() -> Result<()> {
    interpret(Kernels::Operations, GFX90A)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_other_amd_gpus_compute_what_the_cpu_does() -> Result<()> {
    let others = AMD_TARGETS.into_iter().filter(|&target| target != GFX90A);
    Failures::among(others.map(|it| interpret(Kernels::Operations, it)))
}

#[test]
#[ignore = "make test-full runs it"]
fn scalar_instructions_compute_what_the_cpu_does() -> Result<()> {
    interpret(Kernels::UniformOperations, GFX90A)?;
    interpret(Kernels::UniformOperations, GFX1201)
}

#[test]
fn ptx_keeps_every_ordering() -> Result<()> {
    check_orderings(&ptx(SM_70)?)
}

#[test]
fn ptx_neither_fuses_nor_approximates() -> Result<()> {
    let Ptx(ptx) = ptx(SM_70)?;
    assert!(ptx.contains("mul.rn.f32") && ptx.contains("div.rn.f64"));
    // The assembler may fuse an operation that names no rounding.
    for inexact in [
        "fma.", "mul.f", "add.f", "sub.f", ".approx", ".full", ".ftz",
    ] {
        assert!(!ptx.contains(inexact), "the PTX has `{inexact}`");
    }
    Ok(())
}

/// Only a card can show the wrong results.
#[test]
fn ptx_has_nothing_that_the_assembler_gets_wrong() -> Result<()> {
    let Ptx(ptx) = ptx(SM_70)?;
    for risky in [
        "\tneg.s16",
        "\tabs.s",
        "\tneg.f",
        "\tabs.f",
        "\tnot.b32",
        "\tnot.b64",
    ] {
        assert!(!ptx.contains(risky), "the PTX has `{risky}`");
    }
    let is_narrow = |line: &&str| line.starts_with("\tst.") && line.contains(".b32");
    let mut narrow_stores = ptx.lines().filter(is_narrow);
    assert!(ptx.contains("%bits") && !narrow_stores.any(|line| line.contains(", %rd")));
    let bounds = ptx
        .lines()
        .filter(|line| line.contains("min.f32") || line.contains("setp.lt.f32"));
    let bounds = String::from_iter(bounds);
    assert!(bounds.contains("%one") && !bounds.contains("0f3F800000"));
    Ok(())
}

#[test]
fn ptx_has_no_atomic_instruction_for_the_stack() -> Result<()> {
    let ptx = ptx(SM_70)?;
    assert!(!ptx.body("on_the_stack")?.contains("atom."));
    assert!(ptx.body("anywhere")?.contains("isspacep.local"));
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_oldest_and_the_newest_ptx_assemble() -> Result<()> {
    check_orderings(&ptx(SM_90)?)?;
    [SM_70, SM_90]
        .into_iter()
        .try_for_each(|it| Ptx::assemble(&code(Kernels::Operations, it)?, it, "-O3"))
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
        assert!(
            !pieces[0].contains("fence"),
            "a compiler fence needs no instruction"
        );
        for update in &pieces[1..=UPDATES] {
            let (before, rest) = update.split_once("\tatom.").context("no atomic")?;
            let (atom, after) = rest.split_once('\n').context("no more lines")?;
            let is_ordered = |side: &str, half| {
                let fenced = |kind| side.contains(&format!("fence.{kind}.sys"));
                [half, "acq_rel"]
                    .iter()
                    .any(|&kind| atom.contains(kind) || fenced(kind))
                    || fenced("sc")
            };
            let found = (is_ordered(before, "release"), is_ordered(after, "acquire"));
            assert_eq!(found, (releases, acquires), "{kernel}: {update}");
            assert_eq!(
                before.contains("fence.sc.sys"),
                kernel == "seq_cst",
                "{update}"
            );
            assert!(atom.contains("sys."), "{kernel}: {update}");
        }
    }
    Ok(())
}
