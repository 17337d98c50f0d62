//! Random inputs for a [`Work`], and what they must give.

use crate::check;
use crate::work::{BATCH_WIDTH, Operator, Work};
use fastrand::Rng;
use gpuintrin_c_tests::api::{Op, Span, Type};
use gpuintrin_c_tests::model::{self, Expected};
use gpuintrin_c_tests::tile::{self, TileFunction};

/// Both have each field of the first thread's value, then those of the second, and so on.
pub type Sample = (Vec<u64>, Vec<Expected>);

/// For `threads` threads, which are whole tiles or blocks.
pub fn sample(work: Work, rng: &mut Rng, threads: u32) -> Sample {
    let (mut inputs, mut expected) = Sample::default();
    for _ in 0..threads / work.scope().size() {
        let (values, results) = one_scope(work, rng);
        inputs.extend(values);
        expected.extend(results);
    }
    (inputs, expected)
}

fn one_scope(work: Work, rng: &mut Rng) -> Sample {
    let size = work.scope().size() as usize;
    let values = check::inputs(rng, work.value().field, size);
    let expected = match work {
        Work::Tile(function, _) => tile::model::results(function, &values),
        Work::Block { function, .. } => model::block_results(function, &values),
        Work::Batch { count, .. } => {
            let sum = Work::Tile(TileFunction::Reduce(Op::Add, Type::F32), BATCH_WIDTH);
            let sums = Vec::from_iter((0..count).map(|_| one_scope(sum, rng)));
            let of_lane = |lane: usize| sums.iter().map(move |sum| (sum.0[lane], sum.1[lane]));
            return (0..size).flat_map(of_lane).unzip();
        }
        Work::Own(span, operator, _) => {
            let (inputs, mut expected) = match operator {
                Operator::Affine => affine_scan(rng, size),
                Operator::Welford => welford_scan(rng, &values),
            };
            if span == Span::Whole {
                expected = expected[expected.len() - work.value().fields..].repeat(size);
            }
            return (inputs, expected);
        }
    };
    (values, expected)
}

fn affine_scan(rng: &mut Rng, size: usize) -> Sample {
    let ((mut inputs, mut expected), mut all) = (Sample::default(), [1_u32, 0]);
    for _ in 0..size {
        // Even scales would soon shift the lower lanes out of the result.
        let (scale, offset) = (rng.u32(..) | 1, rng.u32(..));
        all = all.map(|field| field.wrapping_mul(scale));
        all[1] = all[1].wrapping_add(offset);
        inputs.extend([scale, offset].map(u64::from));
        expected.extend(all.map(|field| Expected::Bits(field.into())));
    }
    (inputs, expected)
}

/// From plain sums in `f64`. The sides join in different orders, so only the count is exact.
fn welford_scan(rng: &mut Rng, means: &[u64]) -> Sample {
    let ty = Type::F32;
    let near = |value, tolerance| Expected::Near {
        ty,
        value,
        tolerance,
    };
    let (mut inputs, mut expected) = Sample::default();
    let (mut count, mut sum, mut sum_of_squares) = (0.0, 0.0, 0.0);
    for mean in means.iter().map(|&bits| ty.decode(bits)) {
        let (own_count, squares) = (f64::from(rng.u8(2..6)), f64::from(rng.u8(100..)));
        count += own_count;
        sum += own_count * mean;
        sum_of_squares += squares + own_count * mean * mean;
        inputs.extend([own_count, mean, squares].map(|field| ty.encode(field)));
        let squares = sum_of_squares - sum * sum / count;
        expected.extend([
            near(count, 0.0),
            near(sum / count, 0.02),
            near(squares, squares * 1e-3),
        ]);
    }
    (inputs, expected)
}
