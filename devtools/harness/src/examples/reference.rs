//! The problems of the C kernels: each kernel's inputs, and its results computed on the CPU.

use super::problem::Argument::{self, *};
use super::problem::{Expected, Format, POISON, Problem};
use super::random;
use crate::Launch;
use fastrand::Rng;
use half::f16;

/// Rows repeat after this many, so that a large problem is quick to make. It is prime, so the number of rows in a
/// block does not divide it.
pub const PERIOD: usize = 509;
const EPSILON: f32 = 1e-5;
/// The tolerance covers the rounding in a sum of a thousand products of magnitude 1.
const SUMS: Format = Format::F32(|_| 1e-4);
/// The tolerance covers the rounding of exponents down to -20, of the hardware's 2^x, and of the sum.
pub(super) const PROBABILITIES: Format = Format::F32(|probability| probability * 1e-5);
const SCAN_CHUNK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns }
    }

    pub(super) fn size(self) -> usize {
        self.rows * self.columns
    }

    /// Random values for the rows of the first period.
    pub(super) fn random<T>(self, value: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        random(self.rows.min(PERIOD) * self.columns, value)
    }

    /// Repeats the words of the first period to fill all rows.
    pub(super) fn repeat(self, period: Vec<u32>) -> Vec<u32> {
        let mut words = period.repeat(self.rows.div_ceil(PERIOD));
        words.truncate(period.len() / self.rows.min(PERIOD) * self.rows);
        words
    }

    pub(super) fn input(self, period: impl IntoIterator<Item = u32>) -> Argument {
        Input(self.repeat(Vec::from_iter(period)))
    }

    /// An output of all rows, given the expected values of the first period.
    pub(super) fn output(self, format: Format, period: impl IntoIterator<Item = f64>) -> Argument {
        let period = Vec::from_iter(period);
        let values = period.len() / self.rows.min(PERIOD) * self.rows;
        let words = values / format.values_per_word();
        Output(Expected::new(words, format, period))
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
    let arguments = [
        shape.input(bits(&matrix)),
        Input(bits(&vector)),
        count(rows),
        count(columns),
        shape.output(SUMS, product),
    ];
    Problem::new("matvec", shape.launch(16, 128), arguments)
}

pub fn dots(shape: Shape) -> Problem {
    let pairs = shape.random(|rng| (within_one(rng), within_one(rng)));
    let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let pairs = left.chunks(shape.columns).zip(right.chunks(shape.columns));
    let products = shape.output(SUMS, pairs.map(|(a, b)| dot(a, b)));
    let [left, right] = [left, right].map(|it| shape.input(bits(&it)));
    let arguments = [left, right, count(shape.rows), products];
    Problem::new("dots", shape.launch(128, 256), arguments)
}

pub fn rms_norm(shape: Shape) -> Problem {
    let half = |value| f16::from_f32(value).to_f32();
    // The squares of these values overflow an `f16`.
    let input = shape.random(|rng| half(within_one(rng) * 1000.0));
    let weights = random(shape.columns, |rng| half(rng.f32() + 0.5));
    let packed = |values: &[f32]| {
        let bits = |value| u32::from(f16::from_f32(value).to_bits());
        Vec::from_iter(values.chunks(2).map(|it| bits(it[0]) | bits(it[1]) << 16))
    };
    let normed = input.chunks(shape.columns).flat_map(|row| {
        let root = (dot(row, row) / row.len() as f64 + f64::from(EPSILON)).sqrt();
        (row.iter().zip(&weights)).map(move |(&x, &weight)| f64::from(x) / root * f64::from(weight))
    });
    let arguments = [
        shape.input(packed(&input)),
        Input(packed(&weights)),
        count(shape.columns),
        Float(EPSILON),
        // The tolerance is a little more than one rounding to `f16`.
        shape.output(Format::F16(|value| value.abs() / 2000.0 + 1e-7), normed),
    ];
    Problem::new("rms_norm", shape.launch(1, 256), arguments)
}

pub fn layer_norm(shape: Shape) -> Problem {
    // This far from zero, a variance computed as E[x^2] - E[x]^2 would be 1% off.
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
    let arguments = [
        shape.input(bits(&input)),
        Input(bits(&weights)),
        Input(bits(&biases)),
        count(shape.columns),
        Float(EPSILON),
        shape.output(Format::F32(|_| 3e-4), normed),
    ];
    Problem::new("layer_norm", shape.launch(1, 128), arguments)
}

pub(super) fn softmax_on_cpu(row: &[f32]) -> Vec<f64> {
    let max = f64::from(row.iter().copied().fold(f32::NEG_INFINITY, f32::max));
    let exponentials = row.iter().map(|&x| (f64::from(x) - max).exp());
    let sum: f64 = exponentials.clone().sum();
    exponentials.map(|exponential| exponential / sum).collect()
}

/// The problem of `examples/softmax.c`, with a block of `threads` for each row. Every seventh column is masked.
pub(super) fn softmax(shape: Shape, threads: u32) -> Problem {
    let mut input = shape.random(|rng| rng.f32() * 20.0);
    for (index, x) in input.iter_mut().enumerate() {
        *x += match index % shape.columns % 7 {
            1 => f32::NEG_INFINITY,
            // In a row far from zero, every exponential overflows or vanishes unless the maximum is right.
            _ => [0.0, 1000.0, -1000.0][index / shape.columns % 3],
        };
    }
    let output = input.chunks(shape.columns).flat_map(softmax_on_cpu);
    let output = shape.output(PROBABILITIES, output);
    let arguments = [shape.input(bits(&input)), count(shape.columns), output];
    Problem::new("softmax", shape.launch(1, threads), arguments)
}

pub fn short_softmax(shape: Shape) -> Problem {
    let mut arguments = softmax(shape, 256).arguments;
    // A block has several rows, so this kernel also takes their count.
    arguments.insert(1, count(shape.rows));
    Problem::new("short_softmax", shape.launch(32, 256), arguments)
}

pub fn sort_rows(shape: Shape) -> Problem {
    let Shape { rows, columns } = shape;
    // The shift makes many keys small, and so often equal.
    let keys = shape.random(|rng| rng.u32(..) >> rng.u32(..32));
    let mut sorted = keys.clone();
    sorted.chunks_mut(columns).for_each(<[u32]>::sort);
    let sorted = shape.output(Format::U32, sorted.into_iter().map(f64::from));
    let arguments = [shape.input(keys), count(rows), count(columns), sorted];
    Problem::new("sort_rows", shape.launch(32, 256), arguments)
}

/// The problem of `examples/sum.c`.
pub fn sum(shape: Shape) -> Problem {
    let values = shape.repeat(shape.random(|rng| rng.u32(..)));
    let total = Expected::integers([values.iter().copied().fold(0, u32::wrapping_add)]);
    let arguments = [Input(values), Length(shape.size()), Update(vec![0], total)];
    Problem::new("sum", shape.launch(64, 256), arguments)
}

/// Scans all rows as one sequence.
pub fn scan(shape: Shape) -> Problem {
    scan_from(shape, 0)
}

/// The interpreter ends each block before it starts the next, so a look-back would always stop at the first state
/// that it reads. This problem scans only the last two chunks. More than a wave's worth of chunks before them have
/// published only their own sums.
pub(super) fn scan_behind_unfinished_chunks() -> Problem {
    scan_from(Shape::new(72, SCAN_CHUNK), 70)
}

/// Starts as if other blocks had taken the first `taken` chunks, and only the first two had ended their look-back.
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

    let chunks = shape.size().div_ceil(SCAN_CHUNK);
    let mut states = vec![[0; 2]; chunks];
    for (chunk, state) in states[..taken].iter_mut().enumerate() {
        let [before, after] = [chunk, chunk + 1].map(|chunk| sums[chunk * SCAN_CHUNK]);
        *state = match chunk {
            0 | 1 => [after, SUM_SO_FAR],
            _ => [after.wrapping_sub(before), OWN_SUM],
        };
    }
    sums[..taken * SCAN_CHUNK].fill(POISON);
    let launch = Launch::linear((chunks - taken) as u32, 256);
    let arguments = [
        shape.input(values),
        count(shape.size()),
        Scratch(vec![taken as u32]),
        Scratch(states.into_flattened()),
        shape.output(Format::U32, sums.into_iter().map(f64::from)),
    ];
    Problem::new("scan", launch, arguments)
}
