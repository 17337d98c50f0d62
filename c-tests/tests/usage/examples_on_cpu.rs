//! Every example's kernel on the CPU launch, with races checked. It must pass what it passes in the interpreter.

use anyhow::{Context, Result};
use gpuintrin_harness::examples::languages::{run_argmax, run_offsets, run_range};
use gpuintrin_harness::examples::reverse;
use gpuintrin_harness::{Arg, Compile, Device, Program, Target, root};
use rayon::prelude::*;
use std::path::Path;

const TARGETS: [Target; 2] = [Target::new("gfx942", 64), Target::new("gfx1100", 32)];
const CHECK_RACES: &str = "-fsanitize=thread";

fn with_program(compile: Compile, check: impl Fn(&Path) -> Result<()>) -> Result<()> {
    let folder = tempfile::TempDir::with_prefix("on the CPU ")?;
    let program = folder.path().join("example");
    compile.run_for_cpu(&program)?;
    check(&program)
}

/// The examples take turns at the wave sizes.
fn check_the_demos_kernels(turn: usize) -> Result<()> {
    let examples = Vec::from_iter(gpuintrin_harness::examples::all().zip(turn..));
    examples.par_iter().try_for_each(|(example, turn)| {
        let target = TARGETS[turn % 2];
        with_program(example.compile(target).flag(CHECK_RACES), |it| {
            example.check(&Device::Cpu, it)
        })
        .with_context(|| format!("{} in waves of {}", example.name(), target.wave_size))
    })
}

#[test]
fn the_demos_kernels() -> Result<()> {
    check_the_demos_kernels(0)
}

#[test]
#[ignore = "make test-full runs it"]
fn the_demos_kernels_in_the_other_wave_size() -> Result<()> {
    check_the_demos_kernels(1)
}

#[test]
fn the_kernels_for_each_language() -> Result<()> {
    type Check = fn(&Program) -> Result<()>;
    let as_cpp = &["-xc++", "-include", "gpuintrin_rs_cpu.hpp"][..];
    let examples: [(_, _, Check); 4] = [
        ("c/argmax.c", &[][..], run_argmax),
        ("cmake/offsets.c", &[], run_offsets),
        ("hip/range.hip", as_cpp, run_range),
        ("shared/reverse.cu", as_cpp, |it| reverse::check(it, None)),
    ];
    for ((file, flags, check), target) in examples.into_iter().zip(TARGETS.into_iter().cycle()) {
        let compile = Compile::new(&root().join("examples").join(file), target).flags(flags);
        with_program(compile.flag(CHECK_RACES), |it| {
            check(&Device::Cpu.load(it)?)
        })
        .context(file)?;
    }
    Ok(())
}

/// Its `__local` memory counts as global, which all blocks would race for.
#[test]
fn opencl_without_the_check() -> Result<()> {
    let compile = Compile::new(&root().join("examples/shared/reverse.cl"), TARGETS[0]);
    with_program(compile, |it| {
        reverse::check(&Device::Cpu.load(it)?, Some(Arg::input(&[0_u32; 200])))
    })
}
