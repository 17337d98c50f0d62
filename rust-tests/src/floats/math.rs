//! Holds every float function to the error that its documentation states.

use anyhow::{Context, Result, ensure};
use gpuintrin::bytemuck::Pod;
use gpuintrin_harness::{Arg, Launch, Program};
use gpuintrin_model::float_math::{Case, Format, cases};
use gpuintrin_test_kernels::floats::math::{FUNCTIONS, evaluate};
use rayon::prelude::*;

const DOCUMENTATION: &str = include_str!("../../../src/math.rs");

/// A function whose documentation names no error is correctly rounded.
fn stated_bound(function: &str) -> Result<f64> {
    let (before, _) =
        (DOCUMENTATION.split_once(&format!("fn {function}("))).context("no such method")?;
    let (_, comment) = before.rsplit_once("///").context("no documentation")?;
    let bound = comment
        .split_once("within ")
        .and_then(|it| it.1.split_once(" ulp"));
    Ok(bound.map_or("0.5", |it| it.0).parse()?)
}

/// The cases of each function, in both formats.
pub struct Tables(Vec<[Vec<Case>; 2]>);

impl Tables {
    /// The edge cases, and so many `random` ones.
    pub fn new(seed: u64, random: usize) -> Self {
        let both = |name: &&str| {
            [Format::F32, Format::F64].map(|format| cases(name, format, seed, random))
        };
        Self(FUNCTIONS.par_iter().map(both).collect())
    }

    /// Gives the greatest errors. With no `program` it checks the CPU.
    pub fn check(&self, program: Option<&Program>) -> Result<String> {
        let (mut report, mut faults) = (Vec::new(), Vec::new());
        for ((name, [narrow, wide]), function) in FUNCTIONS.iter().zip(&self.0).zip(0..) {
            let bound = stated_bound(name)?;
            let results = [
                compute(program, "math_f32", function, narrow, |it| it as f32),
                compute(program, "math_f64", function, wide, |it| it),
            ];
            let mut line = format!("{name}, within {bound} ulp:");
            for ((cases, results), format) in
                [narrow, wide].into_iter().zip(results).zip(["f32", "f64"])
            {
                let results = results.with_context(|| format!("in `{format}::{name}`"))?;
                let errors =
                    (cases.iter().zip(results)).map(|(case, got)| (case.error(got), case, got));
                let (error, case, got) = errors
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .context("no cases")?;
                line += &format!(" {error:.2} in {format}");
                if error > bound {
                    let (operands, expected) = (case.operands, case.expected());
                    faults.push(format!(
                        "{format}::{name} of {operands:?} is {got:?}, and {expected:?} is right: {error:.3} ulp"
                    ));
                }
            }
            report.push(line);
        }
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(report.join("\n"))
    }
}

/// Holds each `f32` function that rounds more than once to its `f64` form, at every `stride`th number.
pub fn check_every_f32(program: &Program, stride: u64) -> Result<String> {
    let (mut report, mut faults) = (format!("one f32 in {stride}, greatest errors:"), Vec::new());
    let launch = Launch::linear(((1 << 20) / stride).clamp(1, 4096) as u32, 256);
    for (name, function) in FUNCTIONS.iter().zip(0_u32..) {
        let (bound, mut worst) = (stated_bound(name)?, [0_u64]);
        if bound > 0.5 {
            let (output, len) = (Arg::output(&mut worst), Arg::value(1_usize));
            let arguments = &mut [Arg::value(function), Arg::value(stride), output, len];
            program.run("every_f32", launch, arguments)?;
            let [error, x] = [worst[0] >> 32, worst[0]].map(|it| f32::from_bits(it as u32));
            report += &format!(" {name} {error:.2}");
            if error.is_nan() || f64::from(error) > bound {
                faults.push(format!("f32::{name} of {x:?} is off by {error} ulp"));
            }
        }
    }
    ensure!(faults.is_empty(), "{}\n{report}", faults.join("\n"));
    Ok(report)
}

fn compute<F: gpuintrin::math::Float + Pod + Into<f64>>(
    program: Option<&Program>,
    kernel: &str,
    function: u32,
    cases: &[Case],
    narrow: fn(f64) -> F,
) -> Result<Vec<f64>> {
    let operands = Vec::from_iter(cases.iter().map(|case| case.operands.map(narrow)));
    let Some(program) = program else {
        return Ok(operands
            .iter()
            .map(|&it| evaluate(function, it).into())
            .collect());
    };
    let mut results = vec![narrow(12345.0); cases.len()];
    let arguments = &mut [
        Arg::value(function),
        Arg::input(&operands),
        Arg::value(cases.len()),
        Arg::output(&mut results),
        Arg::value(cases.len()),
    ];
    program.run(
        kernel,
        Launch::linear(cases.len().div_ceil(64) as u32, 64),
        arguments,
    )?;
    Ok(results.into_iter().map(Into::into).collect())
}

#[test]
fn every_method_has_a_table() {
    let (_, list) = DOCUMENTATION.split_once("\nfunctions! {").unwrap();
    let methods = list
        .split("\n    fn ")
        .skip(1)
        .filter_map(|it| it.split('(').next());
    let others = Vec::from_iter(methods.filter(|name| !FUNCTIONS.contains(name)));
    assert_eq!(
        others,
        ["powi", "sin_cos"],
        "only `powers_and_pairs` has others"
    );
}
