//! Every example's kernel on the CPU launch, with races checked. It must pass what it passes in the interpreter.

use anyhow::{Context, Result};
use gpuintrin_harness::examples::languages::{run_argmax, run_offsets, run_range};
use gpuintrin_harness::examples::reverse;
use gpuintrin_harness::{Arg, Compile, Device, Program, Target, root};
use rayon::prelude::*;

const TARGETS: [Target; 2] = [Target::new("gfx942", 64), Target::new("gfx1100", 32)];
const CHECK_RACES: &str = "-fsanitize=thread";

/// The examples alternate between the wave sizes.
fn check_each(index: usize) -> Result<()> {
    let examples = Vec::from_iter(gpuintrin_harness::examples::all().zip(index..));
    examples.par_iter().try_for_each(|(example, index)| {
        let target = TARGETS[index % 2];
        let program = Device::Cpu.build(&example.compile(target).flag(CHECK_RACES))?;
        example
            .check(&Device::Cpu, &program)
            .with_context(|| format!("{} in waves of {}", example.name(), target.wave_size))
    })
}

#[test]
fn every_example_is_right() -> Result<()> {
    check_each(0)
}

#[test]
#[ignore = "make test-full runs it"]
fn every_example_is_right_in_the_other_wave_size() -> Result<()> {
    check_each(1)
}

#[test]
fn the_example_of_each_language_is_right() -> Result<()> {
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
        check(&Device::Cpu.build(&compile.flag(CHECK_RACES))?).context(file)?;
    }
    Ok(())
}

/// Its `__local` memory counts as global, which all blocks would race for.
#[test]
fn the_opencl_example_is_right_without_the_race_check() -> Result<()> {
    let compile = Compile::new(&root().join("examples/shared/reverse.cl"), TARGETS[0]);
    reverse::check(
        &Device::Cpu.build(&compile)?,
        Some(Arg::input(&[0_u32; 200])),
    )
}
