//! Float math, scoped atomics, wide accesses, launch bounds, loops and stacks.

use std::{fs, iter::zip, sync::LazyLock};

use anyhow::{Context, Result};
use gpuintrin_harness::examples::whole::in_rust;
use gpuintrin_harness::{AMD_TARGETS, Failures, Launch, Program, Ptx, Target};
use gpuintrin_rust_tests::arguments::{buffer, run, value};
use gpuintrin_rust_tests::floats::math::{Tables, check_every_f32};
use gpuintrin_rust_tests::{Kernels::Floats, built, floats::check, load, ptx};

use crate::SM_90;

const GFX942: Target = Target::new("gfx942", 64);

fn interpret(target: Target) -> Result<()> {
    static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables::new(1, 60, 1));
    let program = load(Floats, target)?;
    TABLES.check(Some(&program))?;
    check(&program, target.wave_size, 1)?;
    in_rust::check(&program)
}

/// How many instructions of `kernel` contain `part`. The kernel must make no call and use no stack.
/// Leaves out the store and the fence that report a panic.
fn own_instructions(program: &Program, kernel: &str) -> Result<Vec<String>> {
    let mut own = Vec::<String>::new();
    for line in program.instructions(kernel)? {
        if line.starts_with("s_trap") {
            let record = own.iter().rposition(|it| it.starts_with("global_store"));
            own.truncate(record.unwrap_or(own.len()));
        }
        let is_record = |it: &mut String| {
            it.starts_with("st.volatile.global.v4") && line.starts_with("fence.sc.sys")
        };
        if own.pop_if(is_record).is_none() {
            own.push(line.to_owned());
        }
    }
    Ok(own)
}

fn count(program: &Program, kernel: &str, part: &str) -> Result<usize> {
    let (found, instructions) = (
        program.footprint(kernel)?,
        own_instructions(program, kernel)?,
    );
    let is_inlined = found.calls == 0 && !found.has_stack;
    assert!(is_inlined, "`{kernel}` has {found:?}");
    Ok(instructions.iter().filter(|it| it.contains(part)).count())
}

#[test]
fn the_cpu_keeps_the_stated_errors_on_a_sample() -> Result<()> {
    Tables::new(1, 60, 13).check(None).map(drop)
}

#[test]
#[ignore = "make test-full runs it"]
fn gfx942_keeps_the_stated_errors_and_agrees_with_the_cpu() -> Result<()> {
    interpret(GFX942)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_other_amd_gpus_keep_the_stated_errors_and_agree_with_the_cpu() -> Result<()> {
    let others = AMD_TARGETS.into_iter().filter(|&target| target != GFX942);
    Failures::among(others.map(|it| interpret(it).with_context(|| format!("on {it}"))))
}

#[test]
#[ignore = "make test-full runs it"]
fn the_stated_errors_hold_for_many_more_arguments() -> Result<()> {
    let tables = Tables::new(2, 3000, 1);
    println!("{}", tables.check(None)?);
    let program = load(Floats, GFX942)?;
    tables.check(Some(&program))?;
    check_every_f32(&program, 200_003).map(drop)
}

#[test]
#[ignore = "make test-full runs it"]
fn amdgpu_has_wide_accesses_native_atomics_and_the_requested_unrolling() -> Result<()> {
    let program = load(Floats, GFX942)?;
    for (kernel, part, expected) in [
        ("gemm", "ds_read_b128", 32),
        ("copy_aligned", "global_load_dwordx4", 1),
        ("copy_aligned", "global_store_dwordx4", 1),
        ("float_sum", "global_atomic_add_f32", 1),
        ("n_body", "v_rsq_f32", 16),
        ("in_device", "global_atomic_umax_x2", 2),
        // Only the two of `compare_exchange`: no other operation needs a loop.
        ("in_device", "cmpswap", 2),
        ("in_block", "buffer_wbl2", 0),
        ("core_in_shared_memory", "ds_max_rtn_u32", 1),
        ("core_in_shared_memory", "buffer_", 0),
        ("written_out", "global_store", 1),
        ("by_fours", "global_store", 5),
        ("rolled", "global_store", 1),
    ] {
        let found = count(&program, kernel, part)?;
        assert_eq!(found, expected, "`{part}` in `{kernel}`");
    }
    assert!(count(&program, "half_norm", "v_cvt_f32_f16")? > 0);
    assert!(count(&program, "softmax", "v_exp_f32")? > 0);
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn ptx_has_wide_accesses_native_atomics_and_the_requested_unrolling() -> Result<()> {
    let program = load(Floats, SM_90)?;
    for (kernel, part, expected) in [
        ("gemm", "ld.shared.v", 32),
        ("gemm", "ld.global.nc.v", 2),
        ("saxpy", "ld.global.nc.", 1),
        ("saxpy", "fma.rn.f32", 1),
        ("copy_aligned", "volatile.global.v", 2),
        ("float_sum", ".gpu.global.add.f32", 1),
        ("n_body", "rsqrt.approx.f32", 16),
        // The kernel's loops step by constants.
        ("n_body", "selp.b32", 0),
        ("conversions", "cvt.rn.f16.f32", 1),
        ("conversions", "cvt.f32.f16", 1),
        ("conversions", "cvt.rn.bf16.f32", 1),
        ("core_in_shared_memory", ".shared.max.u32", 1),
        ("core_in_shared_memory", "fence.acq_rel.cta", 2),
        ("written_out", "st.", 1),
        ("by_fours", "st.", 5),
        ("rolled", "st.", 1),
    ] {
        let found = count(&program, kernel, part)?;
        assert_eq!(found, expected, "`{part}` in `{kernel}`");
    }
    let Ptx(ptx) = ptx(Floats, SM_90)?;
    assert!(ptx.contains(".reqntid 256, 1, 1\n.minnctapersm 2"));
    Ok(())
}

const ENDLESS: &str = "halve halve_and_read halve_and_write halve_nested spin";

#[test]
#[ignore = "make test-full runs it"]
fn ptx_has_a_side_effect_only_in_loops_that_may_not_end() -> Result<()> {
    let (program, Ptx(ptx)) = (load(Floats, SM_90)?, ptx(Floats, SM_90)?);
    let finite = "finite_loops by_fours gemm n_body softmax half_norm float_sum";
    // `prefix_sums` waits for other blocks.
    for (kernels, expected) in [(ENDLESS, 1), ("prefix_sums", 1), (finite, 0)] {
        for kernel in kernels.split(' ') {
            assert_eq!(count(&program, kernel, "pmevent")?, expected, "{kernel}");
        }
    }
    // The recursive function's definition follows its declaration.
    let is_it = |function: &&str| function.lines().next().unwrap().contains("halve_and_third");
    let recursive = ptx.split("\n.func ").filter(is_it).last().unwrap();
    assert!(recursive.split("\n}").next().unwrap().contains("pmevent"));
    Ok(())
}

/// Runs a kernel of `endless` in the interpreter, for a buffer of four elements.
fn run_endless(program: &Program, kernel: &str, index: usize) -> Result<[u32; 4]> {
    let mut out = [0; 4];
    let arguments = vec![value(index), value(999_usize), buffer(&mut out)];
    run(program, kernel, Launch::linear(1, 1), arguments)?;
    Ok(out)
}

#[test]
#[ignore = "make test-full runs it"]
fn amdgpu_keeps_loops_that_never_end() -> Result<()> {
    let program = load(Floats, GFX942)?;
    for kernel in ENDLESS.split(' ') {
        assert_eq!(run_endless(&program, kernel, 2)?, [0, 0, 7, 0]);
        let error = run_endless(&program, kernel, 130).unwrap_err();
        assert!(format!("{error:#}").contains("step limit"), "{error:#}");
    }
    Ok(())
}

/// The interpreter would report an access beyond the stack as another error.
#[test]
#[ignore = "make test-full runs it"]
fn amdgpu_reserves_the_stack_and_traps_at_its_end() -> Result<()> {
    let program = load(Floats, GFX942)?;
    for (kernel, bytes) in [
        ("median", 4 << 10..16 << 10),
        ("with_default_stack", 32 * 128..16 << 10),
        ("through_pointers", 24_000..25_000),
        ("with_stated_stack", 48 << 10..49 << 10),
    ] {
        let reserved = program.kernel(kernel)?.scratch_bytes();
        assert!(bytes.contains(&reserved), "`{kernel}` has {reserved}");
    }
    assert_eq!(run_endless(&program, "halve_recursively", 2)?, [0, 0, 7, 0]);
    let error = run_endless(&program, "halve_recursively", 130).unwrap_err();
    assert!(format!("{error:#}").contains("s_trap"), "{error:#}");
    Ok(())
}

/// The host crate's tests show what it does with these notes.
#[test]
#[ignore = "make test-full runs it"]
fn amdgpu_and_ptx_note_the_stack_of_each_kernel_that_recurses() -> Result<()> {
    for target in [GFX942, SM_90] {
        let bytes = fs::read(&built(Floats, target)?.path)?;
        let code = String::from_utf8_lossy(&bytes);
        assert!(code.contains("gpuintrin-stack with_stated_stack: 49152;"));
        assert!(code.contains("gpuintrin-stack median: "));
        assert_eq!(code.matches("gpuintrin-stack ").count(), 5);
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn ptx_keeps_each_scope_and_ordering() -> Result<()> {
    // The orderings in `of_integers`, one operation after another, with a letter for each of the opcodes.
    let expected = "fs a faf Saf faf faf lf a a a l a fa af a a Slf a".replace(' ', "");
    let opcodes = ["fence.sc", "fence", "atom", "ld.relaxed", "st."];
    let (program, kernels) = (load(Floats, SM_90)?, ["in_block", "in_device", "in_system"]);
    for (kernel, scope) in zip(kernels, [".cta", ".gpu", ".sys"]) {
        let mut steps = String::new();
        for line in own_instructions(&program, kernel)? {
            if let Some(index) = opcodes.iter().position(|it| line.starts_with(it)) {
                assert!(line.contains(scope), "`{line}` in `{kernel}`");
                steps.push(['S', 'f', 'a', 'l', 's'][index]);
            }
        }
        // LLVM may drop a fence that a stronger one follows.
        let [steps, expected] = [&steps, &expected].map(|it| it.replace("fS", "S"));
        assert_eq!(steps, expected, "in `{kernel}`");
    }
    Ok(())
}
