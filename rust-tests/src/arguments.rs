//! Launches a Rust kernel, to which a slice or a `Buffer` is passed as a pointer and a length.

use anyhow::{Context, Result};
use gpuintrin::bytemuck::Pod;
use gpuintrin_harness::{Arg, Launch, Program};

pub type Argument<'a> = Vec<Arg<'a>>;

pub fn value<'a>(value: impl Pod) -> Argument<'a> {
    vec![Arg::value(value)]
}

pub fn slice(elements: &[impl Pod]) -> Argument<'_> {
    vec![Arg::input(elements), Arg::value(elements.len())]
}

pub fn buffer(elements: &mut [impl Pod]) -> Argument<'_> {
    let len = Arg::value(elements.len());
    vec![Arg::output(elements), len]
}

pub fn run(program: &Program, kernel: &str, launch: Launch, all: Vec<Argument>) -> Result<()> {
    let mut arguments = Vec::from_iter(all.into_iter().flatten());
    let outcome = program.run(kernel, launch, &mut arguments);
    outcome.map(drop).with_context(|| format!("in `{kernel}`"))
}
