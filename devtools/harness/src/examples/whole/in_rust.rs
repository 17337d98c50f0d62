//! The problems of the kernels in `examples/floats`.

use super::problem::Argument::{Float, Input, Length, Output, Scratch, Update, Value};
use super::problem::{Argument, Expected, Format, Problem};
use super::reference::{self, PERIOD, Shape, bits, count, within_one};
use crate::examples::random;
use crate::{Launch, Program};
use anyhow::{Context, Result};

/// Puts a length after each buffer, whose elements have so many `words` each.
fn in_rust(
    kernel: &'static str,
    launch: Launch,
    arguments: Vec<Argument>,
    words: &[usize],
) -> Problem {
    let mut words = words.iter();
    let with_length = |argument| {
        let size = match &argument {
            Input(all) | Scratch(all) | Update(all, _) => Some(all.len()),
            Output(expected) => Some(expected.words),
            Value(_) | Float(_) | Length(_) => None,
        };
        let length = size.map(|size| Length(size / words.next().expect("each buffer has a type")));
        [Some(argument), length]
    };
    Problem {
        kernel,
        launch,
        arguments: arguments
            .into_iter()
            .flat_map(with_length)
            .flatten()
            .collect(),
    }
}

fn thread_for_each(elements: usize) -> Launch {
    Launch::linear(elements.div_ceil(256) as u32, 256)
}

fn exactly(words: usize, period: impl IntoIterator<Item = f64>) -> Expected {
    Expected {
        words,
        format: Format::F32(|_| 0.0),
        period: period.into_iter().collect(),
    }
}

/// Sums and products of these are exact in any order.
fn small_integer(rng: &mut fastrand::Rng) -> f32 {
    rng.i8(-3..=3).into()
}

pub fn saxpy(shape: Shape) -> Problem {
    let (x, y) = (shape.random(within_one), shape.random(small_integer));
    let sums = (x.iter().zip(&y)).map(|(&x, &y)| 3_f32.mul_add(x, y).into());
    let Input(start) = shape.input(bits(&y)) else {
        unreachable!("that is an input")
    };
    let length = start.len();
    let arguments = vec![
        Float(3.0),
        shape.input(bits(&x)),
        Update(start, exactly(length, sums)),
    ];
    in_rust("saxpy", thread_for_each(length), arguments, &[1, 1])
}

pub fn float_sum(shape: Shape) -> Problem {
    let (values, length) = (shape.random(small_integer), shape.rows * shape.columns);
    let total = values
        .iter()
        .cycle()
        .take(length)
        .map(|&it| f64::from(it))
        .sum();
    let arguments = vec![
        shape.input(bits(&values)),
        Update(vec![0], exactly(1, [total])),
    ];
    in_rust("float_sum", thread_for_each(length), arguments, &[1, 1])
}

pub fn softmax(shape: Shape) -> Problem {
    let mut arguments = reference::short_softmax(shape).arguments;
    // A block has one row, so it needs no count of them.
    arguments.remove(1);
    in_rust("softmax", shape.launch(1, 256), arguments, &[1, 1])
}

pub fn half_norm(shape: Shape) -> Problem {
    let problem = reference::rms_norm(shape);
    in_rust("half_norm", problem.launch, problem.arguments, &[4, 4, 4])
}

pub fn prefix_sums(shape: Shape) -> Problem {
    scan_in_rust(reference::scan(shape))
}

fn scan_in_rust(mut problem: Problem) -> Problem {
    problem.arguments.remove(1);
    in_rust(
        "prefix_sums",
        problem.launch,
        problem.arguments,
        &[4, 1, 2, 4],
    )
}

/// Each row is a body.
pub fn n_body(shape: Shape) -> Problem {
    const SOFTENING: f32 = 0.01;
    let values = shape.random(within_one);
    let (bodies, _) = values.as_chunks::<4>();
    let pull_on = |own: &[f32; 4]| {
        let mut pull = [0.0; 4];
        for other in bodies.iter().cycle().take(shape.rows) {
            let way = [0, 1, 2].map(|axis| f64::from(other[axis] - own[axis]));
            let squared = way.iter().fold(SOFTENING.into(), |sum: f64, d| sum + d * d);
            let strength = f64::from(other[3]) / (squared * squared.sqrt());
            (0..3).for_each(|axis| pull[axis] += way[axis] * strength);
        }
        pull
    };
    // The rounding grows with the number of bodies, and so do most pulls.
    let format = match shape.rows {
        ..=1024 => Format::F32(|_| 1e-3),
        _ => Format::F32(|_| 25.0),
    };
    let pulls = shape.output(format, bodies.iter().flat_map(pull_on));
    let arguments = vec![shape.input(bits(&values)), Float(SOFTENING), pulls];
    in_rust("n_body", thread_for_each(shape.rows), arguments, &[4, 4])
}

/// The product has `columns` rows and twice as many columns, and its sums have `rows` terms.
pub fn gemm(
    Shape {
        rows: k,
        columns: m,
    }: Shape,
) -> Problem {
    // So the product's rows repeat after a few, and are quick to work out.
    const DISTINCT: usize = 13;
    let (n, distinct) = (2 * m, k.min(PERIOD));
    let (a, b) = (
        random(distinct * DISTINCT, small_integer),
        random(distinct * n, small_integer),
    );
    let cell = |index: usize| {
        let term = |step: usize| a[step * DISTINCT + index / n] * b[step * n + index % n];
        let times = |step: usize| (k - step).div_ceil(PERIOD) as f32;
        f64::from(
            (0..distinct)
                .map(|step| term(step) * times(step))
                .sum::<f32>(),
        )
    };
    let a_rows = a
        .chunks(DISTINCT)
        .flat_map(|row| bits(row).into_iter().cycle().take(m));
    let arguments = vec![
        Shape {
            rows: k,
            columns: m,
        }
        .input(a_rows),
        Shape {
            rows: k,
            columns: n,
        }
        .input(bits(&b)),
        count(m),
        count(n),
        count(k),
        Output(exactly(m * n, (0..DISTINCT * n).map(cell))),
    ];
    let launch = Launch::blocks([n as u32 / 128, m as u32 / 128, 1], [256, 1, 1]);
    in_rust("gemm", launch, arguments, &[4, 4, 4])
}

/// Runs each kernel on small problems.
pub fn check(program: &Program) -> Result<()> {
    let shape = |rows, columns| Shape { rows, columns };
    let problems = [
        saxpy(shape(7, 101)),
        float_sum(shape(7, 101)),
        softmax(shape(3, 700)),
        half_norm(shape(3, 2056)),
        n_body(shape(512, 4)),
        gemm(shape(24, 128)),
        prefix_sums(shape(9, 1028)),
        scan_in_rust(reference::scan_behind_unfinished_chunks()),
    ];
    (problems.iter()).try_for_each(|problem| problem.check(program).context(problem.kernel))
}
