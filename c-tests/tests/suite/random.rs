//! Random kernels on fixed seeds. The `random-programs` program runs many more, on fresh ones.

use crate::support::{GFX942, Tests, Tier::*, amd, builds};
use anyhow::{Result, anyhow};
use gpuintrin_c_tests::random::program::{Expr, Program, Statement};
use gpuintrin_c_tests::random::{Batch, Setup, Stage, generate, report};
use gpuintrin_c_tests::suite::{Toolchain, plan};
use gpuintrin_harness::{Device, Failures, NVIDIA_TARGETS, Ptx, Target};
use gpuintrin_model::Call;
use std::fs;
use std::process::{Command, Output};

pub fn register(tests: &mut Tests) {
    let mut builds = [
        amd(&Toolchain::CLANGS),
        builds(&NVIDIA_TARGETS, &Toolchain::CLANGS),
    ]
    .concat();
    for (target, toolchain) in &mut builds {
        let number = plan::shard_index(*target) + toolchain.clang as usize;
        toolchain.level = match (number % 10, toolchain.clang) {
            (0, 19 | 22) => "-O0",
            (3, _) => "-O1",
            (6, _) => "-O3",
            _ => "-O2",
        };
    }
    tests
        .on(QuickOnSome, &builds)
        .all(named![programs_pass_or_assemble]);
    tests.all(Quick, named! {
        each_kind_of_failure_is_traced_to_its_program, a_failure_that_no_program_causes_is_an_error,
        the_command_that_a_failure_names_runs_that_program, filters_that_leave_nothing_are_refused
    });
    tests.all(
        Long,
        named![a_report_leaves_a_kernel_with_only_the_wrong_call],
    );
}

/// Each target and clang has other programs.
fn programs_pass_or_assemble(target: Target, toolchain: Toolchain) -> Result<()> {
    let setup = Setup::new(target, toolchain.clang, toolchain.level);
    let first = 10_000 * plan::shard_index(target) as u64 + 100 * u64::from(toolchain.clang);
    let seeds = first..first + if toolchain.level == "-O0" { 2 } else { 6 };
    let batch = Batch { setup, seeds };
    if !target.is_amd() {
        let folder = tempfile::tempdir()?;
        return Ptx::assemble(
            &setup.compile(&batch.module(), folder.path())?,
            target,
            "-O3",
        );
    }
    let failures = setup
        .run(&Device::Interpreter, &batch.programs())?
        .into_iter();
    Failures::among(failures.map(|(seed, failure)| {
        Err(anyhow!(
            "{failure}\n  to shrink it: {}",
            setup.command(seed..seed + 1, false)
        ))
    }))
}

fn with_bugs(preamble: &'static str) -> Setup {
    Setup {
        preamble,
        ..Setup::new(GFX942, 22, "-O2")
    }
}

/// Writes what each of these functions gives for the thread's id.
fn calling(setup: Setup, names: &[&str]) -> Program {
    let store = |(row, name): (usize, &&str)| {
        let call = Expr::call(Call::named(name), [Expr::all_ones(), Expr::thread()]);
        Statement::Store(row, call)
    };
    Program {
        threads: 2,
        body: names.iter().enumerate().map(store).collect(),
        ..generate(0, setup.machine())
    }
}

fn each_kind_of_failure_is_traced_to_its_program() -> Result<()> {
    let setup = with_bugs(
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

fn a_failure_that_no_program_causes_is_an_error() -> Result<()> {
    let setup = with_bugs("#error the tools are broken");
    let programs = [(0, calling(setup, &["lane_add_u32"]))];
    let error = setup.run(&Device::Interpreter, &programs).unwrap_err();
    assert!(
        error.to_string().contains("the tools are broken"),
        "{error}"
    );
    Ok(())
}

fn a_report_leaves_a_kernel_with_only_the_wrong_call() -> Result<()> {
    let setup = with_bugs("#define __gpu_lane_max_u32 __gpu_lane_min_u32");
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

fn filters_that_leave_nothing_are_refused() -> Result<()> {
    let run = random_programs("--gpu gfx950 --clang 19")?;
    let message = String::from_utf8(run.stderr)?;
    assert!(
        !run.status.success() && message.contains("nothing to run"),
        "{message}"
    );
    Ok(())
}
