//! What the examples for each language must compute, whether frozen or current.

use std::path::Path;

use crate::{Arg, Launch, Program};
use anyhow::Result;

use crate::project::Project;

pub const PRIMES: &str = "9592 primes below 100000\n";

pub fn argmax(project: &Project, source: &Path) -> Result<()> {
    let mut clang = project.clang()?;
    clang.args(["-mcpu=gfx942", "-O2"]).arg(source);
    project.build(&mut clang, "amdgcn", "argmax.hsaco")?;
    run_argmax(&project.load("argmax.hsaco")?)
}

pub fn run_argmax(program: &Program) -> Result<()> {
    const COLUMNS: u32 = 300;
    // Every value comes several times in a row, and some have the top bit.
    let matrix: Vec<u32> = (0..3 * COLUMNS).map(|i| (i * 37 % 101) << 25).collect();
    let mut places = [0_u32; 3];
    let arguments = &mut [
        Arg::input(&matrix),
        Arg::value(COLUMNS),
        Arg::output(&mut places),
    ];
    let launch = Launch::linear(3, 100);
    program.run("argmax", launch, arguments)?;
    for (row, place) in matrix.chunks(COLUMNS as usize).zip(places) {
        let first_greatest = row.iter().position(|x| Some(x) == row.iter().max());
        assert_eq!(Some(place as usize), first_greatest);
    }
    Ok(())
}

pub fn range(project: &Project, source: &Path) -> Result<()> {
    let mut clang = project.hip()?;
    clang.args(["--offload-arch=gfx942", "-O2"]);
    project.build(clang.arg(source), "hip", "range")?;
    run_range(&project.load_bundled("range", "gfx942")?)
}

pub fn run_range(program: &Program) -> Result<()> {
    let values: Vec<i32> = (0..700).map(|i| i * 7919 % 1009 - 400).collect();
    let mut range = [i32::MAX, i32::MIN];
    let arguments = &mut [
        Arg::input(&values),
        Arg::value(700_u32),
        Arg::output(&mut range),
    ];
    let launch = Launch::linear(3, 256);
    program.run("find_range", launch, arguments)?;
    let expected = [values.iter().min(), values.iter().max()];
    assert_eq!(range.each_ref().map(Some), expected);
    Ok(())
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
    let mut starts = vec![0_u32; sizes.len()];
    let arguments = &mut [
        Arg::input(&sizes),
        Arg::value(500_u32),
        Arg::output(&mut starts),
    ];
    let launch = Launch::linear(1, 192);
    program.run("offsets", launch, arguments)?;
    let expected: Vec<u32> = (0..500).map(|i| sizes[..i].iter().sum()).collect();
    assert_eq!(starts, expected);
    Ok(())
}
