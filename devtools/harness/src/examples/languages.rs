//! Builds and checks the example for each language, both its current source and its frozen, released one.

use super::problem::Argument::{Input, Output, Update, Value};
use super::problem::{Expected, Problem};
use crate::project::Project;
use crate::{Launch, Program};
use anyhow::Result;
use std::path::Path;

pub const PRIMES: &str = "9592 primes below 100000\n";

pub fn argmax(project: &Project, source: &Path) -> Result<()> {
    let mut clang = project.clang()?;
    clang.args(["-mcpu=gfx942", "-O2"]).arg(source);
    project.build(&mut clang, "amdgcn", "argmax.hsaco")?;
    run_argmax(&project.load("argmax.hsaco")?)
}

pub fn run_argmax(program: &Program) -> Result<()> {
    const COLUMNS: u32 = 300;
    // Every value occurs several times in each row, and some have the top bit set.
    let matrix: Vec<u32> = (0..3 * COLUMNS).map(|i| (i * 37 % 101) << 25).collect();
    let first_greatest = |row: &[u32]| {
        let is_less = |x: &&u32| Some(*x) < row.iter().max();
        row.iter().take_while(is_less).count() as u32
    };
    let places = Expected::integers(matrix.chunks(COLUMNS as usize).map(first_greatest));
    let arguments = [Input(matrix), Value(COLUMNS), Output(places)];
    Problem::new("argmax", Launch::linear(3, 100), arguments).check(program)
}

pub fn range(project: &Project, source: &Path) -> Result<()> {
    let mut clang = project.hip()?;
    clang.args(["--offload-arch=gfx942", "-O2"]);
    project.build(clang.arg(source), "hip", "range")?;
    run_range(&project.load_bundled("range", "gfx942")?)
}

pub fn run_range(program: &Program) -> Result<()> {
    let values = (0..700).map(|i| i * 7919 % 1009 - 400);
    let range = [values.clone().min(), values.clone().max()];
    let range = Expected::integers(range.into_iter().flatten().map(i32::cast_unsigned));
    let values = Input(values.map(i32::cast_unsigned).collect());
    let start = vec![i32::MAX as u32, i32::MIN as u32];
    let arguments = [values, Value(700), Update(start, range)];
    Problem::new("find_range", Launch::linear(3, 256), arguments).check(program)
}

pub fn primes(project: &Project, source: &Path) -> Result<()> {
    project.build(project.clang_with_libomp()?.arg(source), "openmp", "primes")?;
    assert_eq!(project.run_on_host("primes")?, PRIMES);
    Ok(())
}

/// Builds and runs the CMake example, which `project` has configured.
pub fn offsets(project: &Project) -> Result<()> {
    project.cmake_build()?;
    run_offsets(&project.load("build/offsets.hsaco")?)
}

pub fn run_offsets(program: &Program) -> Result<()> {
    let sizes: Vec<u32> = (0..500).map(|i| i * 7 % 13).collect();
    let starts = Expected::integers((0..500).map(|i| sizes[..i].iter().sum()));
    let arguments = [Input(sizes), Value(500), Output(starts)];
    Problem::new("offsets", Launch::linear(1, 192), arguments).check(program)
}
