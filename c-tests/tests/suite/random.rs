//! Random kernels on fixed seeds. The `random-programs` program runs many more, on fresh ones.

use crate::support::{Failures, GFX942, known_to};
use anyhow::{Result, anyhow};
use gpuintrin_c_tests::api::Export;
use gpuintrin_c_tests::random::program::{Expr, Program, Statement};
use gpuintrin_c_tests::random::{Batch, Setup, Stage, generate, report};
use gpuintrin_c_tests::suite::{Toolchain, plan};
use gpuintrin_harness::{Device, Target, check_ptx};
use std::fs;
use std::process::{Command, Output};

on_amd_targets! {
    programs_pass_with_clang_19: |target| pass(batch(target, 19)),
    programs_pass_with_clang_22: |target| pass(batch(target, 22)),
    programs_pass_with_clang_23: |target| pass(batch(target, 23)),
}

on_nvidia_targets! {
    programs_assemble_with_clang_19: |target| assemble(batch(target, 19)),
    programs_assemble_with_clang_22: |target| assemble(batch(target, 22)),
    programs_assemble_with_clang_23: |target| assemble(batch(target, 23)),
}

/// Other programs for each target and clang, and now and then another level than -O2.
fn batch(target: Target, clang: u32) -> Batch {
    let turn = plan::turn(target);
    let (level, count) = match ((turn + clang as usize) % 10, clang) {
        (0, 19 | 22) => ("-O0", 2),
        (3, _) => ("-O1", 6),
        (6, _) => ("-O3", 6),
        _ => ("-O2", 6),
    };
    let target = known_to(Toolchain::new(clang, level), target);
    let setup = Setup::new(target, clang, level);
    let first = 10_000 * turn as u64 + 100 * u64::from(clang);
    let seeds = first..first + count;
    Batch { setup, seeds }
}

fn pass(batch: Batch) -> Result<()> {
    let mut failures = Failures::default();
    for (seed, failure) in batch.setup.run(&Device::Interpreter, &batch.programs())? {
        let command = batch.setup.command(seed..seed + 1, false);
        failures.note(Err(anyhow!("{failure}\n  to shrink it: {command}")));
    }
    failures.finish()
}

fn assemble(batch: Batch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let ptx = batch.setup.compile(&batch.module(), folder.path())?;
    check_ptx(&ptx, batch.setup.target, "-O0")
}

fn with_faults(preamble: &'static str) -> Setup {
    Setup {
        preamble,
        ..Setup::new(GFX942, 22, "-O2")
    }
}

/// Writes what each of these functions gives for the thread's id.
fn calling(setup: Setup, names: &[&str]) -> Program {
    let store = |(row, name): (usize, &&str)| {
        let call = Expr::call(Export::named(name), [Expr::all_ones(), Expr::thread()]);
        Statement::Store(row, call)
    };
    Program {
        threads: 2,
        body: names.iter().enumerate().map(store).collect(),
        ..generate(0, setup.machine())
    }
}

#[test]
fn each_kind_of_failure_is_traced_to_its_program() -> Result<()> {
    let setup = with_faults(
        "#define __gpu_lane_max_u32 __gpu_lane_min_u32
         #define __gpu_lane_or_u32(mask, x) in[-1]
         #define __gpu_lane_xor_u32 undeclared",
    );
    let names = [
        "lane_add_u32",
        "lane_max_u32",
        "lane_or_u32",
        "lane_xor_u32",
    ];
    let programs = Vec::from_iter((0..).zip(names.map(|name| calling(setup, &[name]))));
    let failures = setup.run(&Device::Interpreter, &programs)?;
    let stages = Vec::from_iter(
        failures
            .iter()
            .map(|(seed, failure)| (*seed, failure.stage)),
    );
    assert_eq!(
        stages,
        [
            (1, Stage::Comparing),
            (2, Stage::Running),
            (3, Stage::Compiling)
        ]
    );
    assert_eq!(
        failures[0].1.to_string(),
        "out[0 + t] of thread 0 is 0x0, expected 0x1 (2 wrong in all)"
    );
    Ok(())
}

#[test]
fn a_failure_that_no_program_causes_is_an_error() {
    let setup = with_faults("#error the tools are broken");
    let programs = [(0, calling(setup, &["lane_add_u32"]))];
    let error = setup.run(&Device::Interpreter, &programs).unwrap_err();
    assert!(
        error.to_string().contains("the tools are broken"),
        "{error}"
    );
}

#[test]
fn a_report_leaves_a_kernel_with_only_the_faulty_call() -> Result<()> {
    let setup = with_faults("#define __gpu_lane_max_u32 __gpu_lane_min_u32");
    let programs = [(7, calling(setup, &["lane_max_u32", "lane_add_u32"]))];
    let (_, failure) = &setup.run(&Device::Interpreter, &programs)?[0];
    let folder = tempfile::tempdir()?;
    let text = report(
        setup,
        &Device::Interpreter,
        programs[0].clone(),
        failure,
        folder.path(),
    )?;

    let path = folder.path().join("gfx942-wave64-random_7-clang22-O2.c");
    assert!(
        text.starts_with(&format!("shrunk to {}: out[0 + t]", path.display())),
        "{text}"
    );
    let source = fs::read_to_string(path)?;
    assert!(source.contains("--gpu gfx942-wave64 --clang 22 -O2 --seed 7 --count 1"));
    assert!(
        source.contains("__gpu_lane_max_u32(ALL_LANES, t)"),
        "{source}"
    );
    assert!(!source.contains("lane_add"), "{source}");
    Ok(())
}

fn random_programs(arguments: &str) -> Result<Output> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_random-programs"));
    Ok(command.args(arguments.split(' ')).output()?)
}

#[test]
fn the_command_that_a_failure_names_runs_that_program() -> Result<()> {
    let batch = Batch {
        setup: Setup::new(Target::new("gfx1100", 64), 19, "-O1"),
        seeds: 5..6,
    };
    let command = batch.setup.command(batch.seeds.clone(), false);
    let (_, arguments) = command.split_once(" -- ").expect("it is cargo's");
    let module = batch.module();
    let printed = random_programs(&format!("{arguments} --print"))?.stdout;
    assert_eq!(
        String::from_utf8(printed)?,
        format!("// {module}\n{}\n", module.source())
    );

    let run = random_programs(arguments)?;
    let text = String::from_utf8(run.stdout)?;
    assert!(
        run.status.success() && text.ends_with("\n1 passed, 0 failed\n"),
        "{text}"
    );
    Ok(())
}

#[test]
fn filters_that_leave_nothing_are_refused() -> Result<()> {
    let run = random_programs("--gpu gfx950 --clang 19")?;
    let message = String::from_utf8(run.stderr)?;
    assert!(
        !run.status.success() && message.contains("nothing to run"),
        "{message}"
    );
    Ok(())
}
