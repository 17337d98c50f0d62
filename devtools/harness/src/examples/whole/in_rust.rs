//! The problems of the Rust kernels in `examples/floats`.

use crate::examples::problem::Argument::{self, *};
use crate::examples::problem::{Expected, Format, Problem};
use crate::examples::random;
use crate::examples::reference::{self, PERIOD, Shape, bits, count, within_one};
use crate::{Launch, Program};
use anyhow::{Context, Result};

/// A Rust kernel takes a length after each buffer. `words` has the size of each buffer's elements.
fn with_lengths(arguments: impl IntoIterator<Item = Argument>, words: &[usize]) -> Vec<Argument> {
    let (mut all, mut words) = (Vec::new(), words.iter());
    for argument in arguments {
        let size = match &argument {
            Input(buffer) | Scratch(buffer) | Update(buffer, _) => Some(buffer.len()),
            Output(expected) => Some(expected.words),
            Value(_) | Float(_) | Length(_) => None,
        };
        all.push(argument);
        all.extend(size.map(|size| Length(size / words.next().expect("each buffer has a type"))));
    }
    all
}

/// The problem of a C kernel, for its twin in Rust.
fn twin(kernel: &'static str, in_c: Problem, words: &[usize]) -> Problem {
    Problem::new(kernel, in_c.launch, with_lengths(in_c.arguments, words))
}

fn thread_for_each(elements: usize) -> Launch {
    Launch::linear(elements.div_ceil(256) as u32, 256)
}

fn exactly(words: usize, period: impl IntoIterator<Item = f64>) -> Expected {
    Expected::new(words, Format::F32(|_| 0.0), period)
}

/// Sums and products of these are exact in any order.
fn small_integer(rng: &mut fastrand::Rng) -> f32 {
    rng.i8(-3..=3).into()
}

pub fn saxpy(shape: Shape) -> Problem {
    let (x, y) = (shape.random(within_one), shape.random(small_integer));
    let sums = (x.iter().zip(&y)).map(|(&x, &y)| 3_f32.mul_add(x, y).into());
    let y = Update(shape.repeat(bits(&y)), exactly(shape.size(), sums));
    let arguments = with_lengths([Float(3.0), shape.input(bits(&x)), y], &[1, 1]);
    Problem::new("saxpy", thread_for_each(shape.size()), arguments)
}

pub fn float_sum(shape: Shape) -> Problem {
    let values = shape.repeat(bits(&shape.random(small_integer)));
    let total = values.iter().map(|&it| f64::from(f32::from_bits(it))).sum();
    let total = Update(vec![0], exactly(1, [total]));
    let arguments = with_lengths([Input(values), total], &[1, 1]);
    Problem::new("float_sum", thread_for_each(shape.size()), arguments)
}

pub fn softmax(shape: Shape) -> Problem {
    twin("softmax", reference::softmax(shape, 256), &[1, 1])
}

pub fn half_norm(shape: Shape) -> Problem {
    twin("half_norm", reference::rms_norm(shape), &[4, 4, 4])
}

pub fn prefix_sums(shape: Shape) -> Problem {
    scan_in_rust(reference::scan(shape))
}

fn scan_in_rust(mut problem: Problem) -> Problem {
    // The count of values, which the slice's length replaces.
    problem.arguments.remove(1);
    twin("prefix_sums", problem, &[4, 1, 2, 4])
}

/// Each row is a body: its position and its mass.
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
    // The rounding error grows with the number of bodies, and so do most of the results.
    let format = match shape.rows {
        ..=1024 => Format::F32(|_| 1e-3),
        _ => Format::F32(|_| 25.0),
    };
    let pulls = shape.output(format, bodies.iter().flat_map(pull_on));
    let arguments = [shape.input(bits(&values)), Float(SOFTENING), pulls];
    let launch = thread_for_each(shape.rows);
    Problem::new("n_body", launch, with_lengths(arguments, &[4, 4]))
}

/// `shape` is that of the transposed left matrix. The product has twice as many columns as rows.
pub fn gemm(shape: Shape) -> Problem {
    // The product's rows repeat after this many, so that the CPU computes them quickly.
    const DISTINCT: usize = 13;
    let (k, m, n) = (shape.rows, shape.columns, 2 * shape.columns);
    let steps = k.min(PERIOD);
    let [a, b] = [DISTINCT, n].map(|columns| random(steps * columns, small_integer));
    let cell = |index: usize| {
        let term = |step: usize| a[step * DISTINCT + index / n] * b[step * n + index % n];
        let times = |step: usize| (k - step).div_ceil(PERIOD) as f32;
        f64::from((0..steps).map(|it| term(it) * times(it)).sum::<f32>())
    };
    let whole_row = |row| bits(row).into_iter().cycle().take(m);
    let arguments = [
        shape.input(a.chunks(DISTINCT).flat_map(whole_row)),
        Shape::new(k, n).input(bits(&b)),
        count(m),
        count(n),
        count(k),
        Output(exactly(m * n, (0..DISTINCT * n).map(cell))),
    ];
    let launch = Launch::blocks([n as u32 / 128, m as u32 / 128, 1], [256, 1, 1]);
    Problem::new("gemm", launch, with_lengths(arguments, &[4, 4, 4]))
}

/// Runs each kernel on small problems.
pub fn check(program: &Program) -> Result<()> {
    let problems = [
        saxpy(Shape::new(7, 101)),
        float_sum(Shape::new(7, 101)),
        softmax(Shape::new(3, 700)),
        half_norm(Shape::new(3, 2056)),
        n_body(Shape::new(512, 4)),
        gemm(Shape::new(24, 128)),
        prefix_sums(Shape::new(9, 1028)),
        scan_in_rust(reference::scan_behind_unfinished_chunks()),
    ];
    (problems.iter()).try_for_each(|problem| problem.check(program).context(problem.kernel))
}
