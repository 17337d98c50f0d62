//! Checks that every float function stays within the error that its documentation states.

use std::iter::zip;

use anyhow::{Context, Result};
use gpuintrin::{bytemuck::Pod, math::Float};
use gpuintrin_harness::{Failures, Launch, Program};
use gpuintrin_model::float_math::{Case, Format, cases};
use gpuintrin_test_kernels::floats::math::{FUNCTIONS, evaluate};
use rayon::prelude::*;

use crate::arguments::{buffer, run, slice, value};

const DOCUMENTATION: &str = include_str!("../../../src/math.rs");

/// A function whose documentation names no error is correctly rounded.
fn stated_bound(function: &str) -> Result<f64> {
    let signature = format!("fn {function}(");
    let (before, _) = DOCUMENTATION.split_once(&signature).context(signature)?;
    let (_, comment) = before.rsplit_once("///").context("no documentation")?;
    let after = comment.split_once("within ");
    let bound = after.and_then(|it| it.1.split_once(" ulp"));
    Ok(bound.map_or("0.5", |it| it.0).parse()?)
}

/// The cases of each function, in both formats.
pub struct Tables(Vec<[Vec<Case>; 2]>);

impl Tables {
    /// Every `step`th of the edge cases and of so many `random` ones.
    pub fn new(seed: u64, random: usize, step: usize) -> Self {
        let both = |name| [Format::F32, Format::F64].map(|it| cases(name, it, seed, random, step));
        Self(FUNCTIONS.par_iter().copied().map(both).collect())
    }

    /// Returns a report of the greatest errors. With no `program` it checks the CPU.
    pub fn check(&self, program: Option<&Program>) -> Result<String> {
        let (mut report, mut failures) = (Vec::new(), Failures::default());
        for ((name, [narrow, wide]), function) in zip(FUNCTIONS, &self.0).zip(0..) {
            let bound = stated_bound(name)?;
            let mut line = format!("{name}, within {bound} ulp:");
            for (format, worst) in [
                ("f32", worst_case(program, function, narrow, |it| it as f32)),
                ("f64", worst_case(program, function, wide, |it| it)),
            ] {
                let (case, got) = worst.with_context(|| format!("in `{format}::{name}`"))?;
                let (error, operands, right) = (case.error(got), case.operands, case.expected());
                line += &format!(" {error:.2} in {format}");
                failures.require(error <= bound, || {
                    format!("{format}::{name}{operands:?} is {got:?}, not {right:?}: {error} ulp")
                });
            }
            report.push(line);
        }
        failures.finish().map(|()| report.join("\n"))
    }
}

/// Returns the case in which the function with this number has its greatest error, and the result for it.
fn worst_case<F: Float + Pod + Into<f64>>(
    program: Option<&Program>,
    function: u32,
    cases: &[Case],
    narrow: fn(f64) -> F,
) -> Result<(Case, f64)> {
    let operands = Vec::from_iter(cases.iter().map(|case| case.operands.map(narrow)));
    let mut results = vec![narrow(12345.0); cases.len()];
    if let Some(program) = program {
        let kernel = format!("math_f{}", 8 * size_of::<F>());
        let launch = Launch::linear(cases.len().div_ceil(64) as u32, 64);
        let arguments = vec![value(function), slice(&operands), buffer(&mut results)];
        run(program, &kernel, launch, arguments)?;
    } else {
        results = operands.iter().map(|&it| evaluate(function, it)).collect();
    }
    let all = zip(cases, results).map(|(&case, got)| (case, got.into()));
    let worst = all.max_by(|a, b| a.0.error(a.1).total_cmp(&b.0.error(b.1)));
    worst.context("no cases")
}

/// Compares each `f32` function that rounds more than once with its `f64` form, at every `stride`th number.
pub fn check_every_f32(program: &Program, stride: u64) -> Result<String> {
    let mut report = format!("one f32 in {stride}, greatest errors:");
    let mut failures = Failures::default();
    let launch = Launch::linear(((1 << 20) / stride).clamp(1, 4096) as u32, 256);
    for (name, function) in zip(FUNCTIONS, 0_u32..) {
        let (bound, mut worst) = (stated_bound(name)?, [0_u64]);
        if bound > 0.5 {
            let arguments = vec![value(function), value(stride), buffer(&mut worst)];
            run(program, "every_f32", launch, arguments)?;
            let [error, x] = [worst[0] >> 32, worst[0]].map(|it| f32::from_bits(it as u32));
            report += &format!(" {name} {error:.2}");
            let failure = || format!("f32::{name} of {x:?} is off by {error} ulp");
            failures.require(f64::from(error) <= bound, failure);
        }
    }
    failures.finish().context(report.clone()).map(|()| report)
}

#[test]
fn every_method_has_a_table_or_is_in_powers_and_pairs() {
    let (_, list) = DOCUMENTATION.split_once("\nfunctions! {").unwrap();
    let signatures = list.split("\n    fn ").skip(1);
    let methods = signatures.filter_map(|it| it.split('(').next());
    let others = Vec::from_iter(methods.filter(|name| !FUNCTIONS.contains(name)));
    assert_eq!(others, ["powi", "sin_cos"]);
}
