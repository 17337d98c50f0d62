//! The problems of the kernels that sort or select rows, and of the scatter.

use crate::Launch;
use crate::examples::problem::{Argument::*, Expected, Format, Problem};
use crate::examples::random;
use crate::examples::reference::{PROBABILITIES, Shape, bits, count, softmax_on_cpu, within_one};

const EXACT: Format = Format::F32(|_| 0.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    Sort,
    Argsort,
    TopK(usize),
    Router,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keys {
    /// Roughly normal, as scores are.
    Random,
    /// So coarse that many are equal.
    Ties,
    Equal,
    Sorted,
    Reversed,
    /// 512 neighbouring floats, and one far away.
    Cluster,
}

/// The launch that `examples/whole/rows.hpp` asks for, with this many threads for each row.
pub fn launch(shape: Shape, threads: u32) -> Launch {
    let block = if threads <= 32 { 128 } else { threads };
    shape.launch((block / threads) as usize, block)
}

impl Keys {
    pub const ALL: [Self; 6] = {
        use Keys::*;
        [Random, Ties, Equal, Sorted, Reversed, Cluster]
    };

    /// The rows of the first period.
    pub fn of(self, shape: Shape) -> Vec<f32> {
        let mut keys = shape.random(|rng| match self {
            // The greatest few have both signs.
            Self::Ties => rng.i32(-120..8) as f32 / 8.0,
            Self::Equal => 1.5,
            Self::Cluster => 1.0 + rng.u32(..512) as f32 * f32::EPSILON,
            _ => within_one(rng) + within_one(rng) + within_one(rng),
        });
        for row in keys.chunks_mut(shape.columns) {
            match self {
                Self::Sorted => row.sort_by(f32::total_cmp),
                Self::Reversed => row.sort_by(|a, b| b.total_cmp(a)),
                Self::Cluster => row[shape.columns / 3] = 9.0,
                _ => {}
            }
        }
        keys
    }
}

impl Work {
    pub fn kernel(self) -> &'static str {
        match self {
            Self::Sort => "sort",
            Self::Argsort => "argsort",
            Self::TopK(_) => "top_k",
            Self::Router => "router",
        }
    }

    /// How many keys of a row the kernel writes.
    pub fn kept(self, columns: usize) -> usize {
        match self {
            Self::Sort | Self::Argsort => columns,
            Self::TopK(k) => k,
            Self::Router => 8,
        }
    }

    pub fn problem(self, keys: Keys, shape: Shape, launch: Launch) -> Problem {
        let (keys, mut values, mut columns) = (keys.of(shape), Vec::new(), Vec::new());
        for row in keys.chunks(shape.columns) {
            let mut order = Vec::from_iter(0..shape.columns);
            order.sort_by(|&a, &b| match self {
                Self::Sort | Self::Argsort => row[a].total_cmp(&row[b]),
                _ => row[b].total_cmp(&row[a]),
            });
            order.truncate(self.kept(shape.columns));
            let results = match self {
                Self::Router => softmax_on_cpu(row),
                _ => row.iter().map(|&key| key.into()).collect(),
            };
            values.extend(order.iter().map(|&column| results[column]));
            columns.extend(order.iter().map(|&column| column as f64));
        }
        let (columns, length) = (shape.output(Format::U32, columns), count(shape.columns));
        let mut arguments = vec![shape.input(bits(&keys)), count(shape.rows)];
        arguments.extend(match self {
            Self::Router => vec![columns, shape.output(PROBABILITIES, values)],
            Self::Sort => vec![length, shape.output(EXACT, values)],
            _ => vec![length, shape.output(EXACT, values), columns],
        });
        Problem::new(self.kernel(), launch, arguments)
    }
}

/// How a scatter's keys fall into its bins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// The n-th most frequent key comes about 1/n as often as the first.
    Zipf,
    /// Nine keys in ten are the same.
    Hot,
    Uniform,
}

impl Spread {
    pub const ALL: [Self; 3] = [Self::Zipf, Self::Hot, Self::Uniform];

    /// `bins` is a power of two. The values are small integers, so that their sums are exact in any order.
    pub fn problem(self, pairs: usize, bins: u32, blocks: u32) -> Problem {
        let mut sums = vec![0.0; bins as usize];
        let all = random(pairs, |rng| {
            let rank = match self {
                Self::Zipf => f64::from(bins).powf(rng.f64()) as u32,
                Self::Hot if rng.u8(..10) != 0 => 1,
                _ => rng.u32(..bins),
            };
            // Frequent keys are not neighbours.
            let key = rank.wrapping_mul(2_654_435_761) % bins;
            let value = [-2.0_f32, -1.0, 1.0, 2.0][rng.usize(..4)];
            sums[key as usize] += f64::from(value);
            (key, value.to_bits())
        });
        let (keys, values) = all.into_iter().unzip();
        let bins = Update(vec![0; sums.len()], Expected::new(sums.len(), EXACT, sums));
        let arguments = [Input(keys), Input(values), count(pairs), bins];
        Problem::new("scatter", Launch::linear(blocks, 256), arguments)
    }
}
