//! Each kernel's inputs, and its results worked out on the CPU.

use super::problem::Argument::{Input, Output, Scratch, Value};
use super::problem::{Argument, Expected, Format, POISON, Problem};
use crate::Launch;
use crate::examples::{random, softmax};
use fastrand::Rng;
use half::f16;

/// Rows repeat after this many, so that a large problem is quick to pose. No block's share divides it.
pub(super) const PERIOD: usize = 509;
const EPSILON: f32 = 1e-5;
/// Covers the rounding in a sum of a thousand products of magnitude 1.
const SUMS: Format = Format::F32(|_| 1e-4);
const SHARES: Format = Format::F32(|share| share * softmax::RELATIVE_TOLERANCE);
const SCAN_CHUNK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    /// The rows of the first period.
    pub(super) fn random<T>(self, value: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        random(self.rows.min(PERIOD) * self.columns, value)
    }

    /// All rows, from the words of the first period.
    pub(super) fn input(self, period: impl IntoIterator<Item = u32>) -> Argument {
        let period = Vec::from_iter(period);
        let mut words = period.repeat(self.rows.div_ceil(PERIOD));
        words.truncate(period.len() / self.rows.min(PERIOD) * self.rows);
        Input(words)
    }

    /// Likewise.
    pub(super) fn output(self, format: Format, period: impl IntoIterator<Item = f64>) -> Argument {
        let period = Vec::from_iter(period);
        let values = period.len() / self.rows.min(PERIOD) * self.rows;
        let words = values / format.values_per_word();
        Output(Expected {
            words,
            format,
            period,
        })
    }

    pub(super) fn launch(self, rows_per_block: usize, threads: u32) -> Launch {
        Launch::linear(self.rows.div_ceil(rows_per_block) as u32, threads)
    }
}

pub(super) fn count(number: usize) -> Argument {
    Value(number as u32)
}

pub(super) fn within_one(rng: &mut Rng) -> f32 {
    rng.f32() * 2.0 - 1.0
}

pub(super) fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    let products = left.iter().zip(right);
    products.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

pub fn matvec(shape: Shape) -> Problem {
    let Shape { rows, columns } = shape;
    let (matrix, vector) = (shape.random(within_one), random(columns, |rng| rng.f32()));
    let product = matrix.chunks(columns).map(|row| dot(row, &vector));
    Problem {
        kernel: "matvec",
        launch: shape.launch(16, 128),
        arguments: vec![
            shape.input(bits(&matrix)),
            Input(bits(&vector)),
            count(rows),
            count(columns),
            shape.output(SUMS, product),
        ],
    }
}

pub fn dots(shape: Shape) -> Problem {
    let pairs = shape.random(|rng| (within_one(rng), within_one(rng)));
    let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let pairs = left.chunks(shape.columns).zip(right.chunks(shape.columns));
    Problem {
        kernel: "dots",
        launch: shape.launch(128, 256),
        arguments: vec![
            shape.input(bits(&left)),
            shape.input(bits(&right)),
            count(shape.rows),
            shape.output(SUMS, pairs.map(|(a, b)| dot(a, b))),
        ],
    }
}

pub fn rms_norm(shape: Shape) -> Problem {
    let half = |value| f16::from_f32(value).to_f32();
    // The squares of these overflow 16 bits.
    let input = shape.random(|rng| half(within_one(rng) * 1000.0));
    let weights = random(shape.columns, |rng| half(rng.f32() + 0.5));
    let packed = |values: &[f32]| {
        let bits = |value| u32::from(f16::from_f32(value).to_bits());
        Vec::from_iter(
            values
                .chunks(2)
                .map(|pair| bits(pair[0]) | bits(pair[1]) << 16),
        )
    };
    let normed = input.chunks(shape.columns).flat_map(|row| {
        let root = (dot(row, row) / row.len() as f64 + f64::from(EPSILON)).sqrt();
        (row.iter().zip(&weights)).map(move |(&x, &weight)| f64::from(x) / root * f64::from(weight))
    });
    Problem {
        kernel: "rms_norm",
        launch: shape.launch(1, 256),
        arguments: vec![
            shape.input(packed(&input)),
            Input(packed(&weights)),
            count(shape.columns),
            Argument::Float(EPSILON),
            // A little more than one rounding.
            shape.output(Format::F16(|value| value.abs() / 2000.0 + 1e-7), normed),
        ],
    }
}

pub fn layer_norm(shape: Shape) -> Problem {
    // So far from zero, the mean of the squares less the square of the mean would be 1% off.
    let input = shape.random(|rng| 200.0 + within_one(rng));
    let pairs = random(shape.columns, |rng| (rng.f32() + 0.5, within_one(rng)));
    let (weights, biases): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let normed = input.chunks(shape.columns).flat_map(|row| {
        let (values, length) = (row.iter().map(|&x| f64::from(x)), row.len() as f64);
        let mean = values.clone().sum::<f64>() / length;
        let variance = values.clone().map(|x| (x - mean).powi(2)).sum::<f64>() / length;
        let deviation = (variance + f64::from(EPSILON)).sqrt();
        values.zip(&pairs).map(move |(x, &(weight, bias))| {
            (x - mean) / deviation * f64::from(weight) + f64::from(bias)
        })
    });
    Problem {
        kernel: "layer_norm",
        launch: shape.launch(1, 128),
        arguments: vec![
            shape.input(bits(&input)),
            Input(bits(&weights)),
            Input(bits(&biases)),
            count(shape.columns),
            Argument::Float(EPSILON),
            shape.output(Format::F32(|_| 3e-4), normed),
        ],
    }
}

pub fn short_softmax(shape: Shape) -> Problem {
    let input = softmax::awkward_rows(shape.rows.min(PERIOD), shape.columns);
    let shares = input
        .chunks(shape.columns)
        .flat_map(softmax::softmax_on_cpu);
    Problem {
        kernel: "short_softmax",
        launch: shape.launch(32, 256),
        arguments: vec![
            shape.input(bits(&input)),
            count(shape.rows),
            count(shape.columns),
            shape.output(SHARES, shares),
        ],
    }
}

pub fn router(shape: Shape) -> Problem {
    // Coarse enough for many ties, and the chosen have either sign.
    let scores = shape.random(|rng| rng.i32(-120..8) as f32 / 8.0);
    let chosen = scores.chunks(shape.columns).flat_map(|row| {
        let mut experts = Vec::from_iter((0..).zip(softmax::softmax_on_cpu(row)));
        experts.sort_by(|a: &(u32, f64), b| b.1.total_cmp(&a.1));
        experts.into_iter().take(8)
    });
    let (experts, weights): (Vec<_>, Vec<_>) = chosen.unzip();
    Problem {
        kernel: "router",
        launch: shape.launch(8, 256),
        arguments: vec![
            shape.input(bits(&scores)),
            count(shape.rows),
            shape.output(Format::U32, experts.into_iter().map(f64::from)),
            shape.output(SHARES, weights),
        ],
    }
}

pub fn sort_rows(shape: Shape) -> Problem {
    // Small keys are often equal.
    let keys = shape.random(|rng| rng.u32(..) >> rng.u32(..32));
    let mut sorted = keys.clone();
    sorted.chunks_mut(shape.columns).for_each(<[u32]>::sort);
    Problem {
        kernel: "sort_rows",
        launch: shape.launch(32, 256),
        arguments: vec![
            shape.input(keys),
            count(shape.rows),
            count(shape.columns),
            shape.output(Format::U32, sorted.into_iter().map(f64::from)),
        ],
    }
}

/// The problem of `examples/sum.c`.
pub fn sum(shape: Shape) -> Problem {
    let (values, length) = (shape.random(|rng| rng.u32(..)), shape.rows * shape.columns);
    let total = values
        .iter()
        .copied()
        .cycle()
        .take(length)
        .fold(0, u32::wrapping_add);
    let total = Expected {
        words: 1,
        format: Format::U32,
        period: vec![total.into()],
    };
    Problem {
        kernel: "sum",
        launch: shape.launch(64, 256),
        arguments: vec![
            shape.input(values),
            Argument::Length(length),
            Argument::Update(vec![0], total),
        ],
    }
}

/// Scans all rows as one.
pub fn scan(shape: Shape) -> Problem {
    scan_from(shape, 0)
}

/// The interpreter ends each block before it starts the next, so a look-back would always stop at the
/// first state. Here more than a wave's worth of chunks before the last two have only their own sums.
pub(super) fn scan_behind_unfinished_chunks() -> Problem {
    let (rows, columns) = (72, SCAN_CHUNK);
    scan_from(Shape { rows, columns }, rows - 2)
}

/// As if other blocks had taken the first `taken` chunks, and the first two had ended their look-back.
fn scan_from(shape: Shape, taken: usize) -> Problem {
    const OWN_SUM: u32 = 1;
    const SUM_SO_FAR: u32 = 2;
    let mut values = shape.random(|rng| rng.u32(..));
    let mut total = 0_u32;
    let sums = values.iter().map(|&value| {
        total = total.wrapping_add(value);
        total.wrapping_sub(value)
    });
    let mut sums = Vec::from_iter(sums);
    // With a total of zero, the sums repeat as the values do.
    let last = values.len() - 1;
    values[last] = sums[last].wrapping_neg();

    let length = shape.rows * shape.columns;
    let chunks = length.div_ceil(SCAN_CHUNK);
    let mut states = vec![[0; 2]; chunks];
    for (chunk, state) in states[..taken].iter_mut().enumerate() {
        let [before, after] = [chunk, chunk + 1].map(|chunk| sums[chunk * SCAN_CHUNK]);
        *state = match chunk {
            0 | 1 => [after, SUM_SO_FAR],
            _ => [after.wrapping_sub(before), OWN_SUM],
        };
    }
    sums[..taken * SCAN_CHUNK].fill(POISON);
    Problem {
        kernel: "scan",
        launch: Launch::linear((chunks - taken) as u32, 256),
        arguments: vec![
            shape.input(values),
            count(length),
            Scratch(vec![taken as u32]),
            Scratch(states.into_flattened()),
            shape.output(Format::U32, sums.into_iter().map(f64::from)),
        ],
    }
}
