//! What the scalar model cannot say of 16-bit floats: pairs, overflow, and the bits that widening would change.

use fastrand::Rng;
use gpuintrin::bytemuck::{bytes_of, cast};
use gpuintrin::op::{Add, Max};
use gpuintrin::{Operand, Width, block, grid, tile, wave};
use gpuintrin_model::values::pick;
use half::{bf16, f16};

use super::ALL;
use crate::model::instances::Value;
use crate::shapes::{Shape, blocks, tiles};

fn round<H: Value>(value: f32) -> H {
    H::FROM_MODEL(value.to_bits().into())
}

#[test]
fn each_half_of_a_pair_gets_what_it_would_get_alone() {
    /// The maximum, the exclusive sum and the total of `first`, and the sums of a batch of both values.
    fn results<T: Operand>(shape: Shape, first: T, second: T) -> [T; 5] {
        let Some(width) = shape.width.and_then(Width::new) else {
            let (below, total) = block::exclusive_sum(first);
            let [a, b] = block::batch([first, second], Add);
            return [block::reduce(first, Max), below, total, a, b];
        };
        let [a, b] = tile::batch([first, second], Add, width);
        let below = tile::exclusive_sum(first, width);
        let total = tile::reduce(first, Add, width);
        [tile::reduce(first, Max, width), below, total, a, b]
    }
    fn check<H: Value>(shape: Shape)
    where
        [H; 2]: Operand,
    {
        shape.run(&|| {
            let mut rng = Rng::with_seed(grid::flat_thread_id().into());
            let [low, high] = [(); 2].map(|()| round::<H>(64.0 * rng.f32() - 16.0));
            let pairs = results(shape, [low, high], [high, low]);
            for (half, first, second) in [(0, low, high), (1, high, low)] {
                let alone = results(shape, first, second);
                assert_eq!(bytes_of(&pairs.map(|pair| pair[half])), bytes_of(&alone));
            }
        });
    }
    for (index, shape) in tiles().into_iter().chain(blocks()).enumerate() {
        [check::<f16>, check::<bf16>][index % 2](shape);
    }
}

#[test]
fn only_a_result_can_overflow_and_not_a_partial_sum() {
    Shape::line(4, 32).run(&|| {
        let (lane, most) = (grid::lane_id() as usize, f16::MAX);
        let value = [most, most, -most, -most][lane];
        let own = tile::scan(value, Add, Width::of::<4>());
        assert_eq!(own, [most, f16::INFINITY, most, f16::ZERO][lane]);
    });
}

/// The bits of each thread's value, drawn from zeros, the least subnormals, the greatest numbers, infinities, and
/// quiet and signalling NaNs.
fn specials<H: Value>(shape: Shape) -> Vec<u16> {
    let [infinity, quiet] = [f32::INFINITY, f32::NAN].map(|it| cast::<H, u16>(round(it)));
    let nans = [infinity + 1, infinity + 2, quiet, quiet + 1];
    let magnitudes = [[0, 1, infinity - 1, infinity], nans].concat();
    let rng = &mut Rng::with_seed(shape.threads().into());
    Vec::from_iter((0..shape.threads()).map(|_| pick(rng, &magnitudes) | pick(rng, &[0, 0x8000])))
}

#[test]
fn sorts_keep_every_bit() {
    fn check<H: Value>(shape: Shape) {
        let (keys, width) = (specials::<H>(shape), shape.width.unwrap());
        let (lanes, width) = (width.min(shape.wave_size), Width::new(width).unwrap());
        let rank = |bits: u16| if bits < 0x8000 { bits | 0x8000 } else { !bits };
        shape.run(&|| {
            let id = grid::flat_thread_id();
            let mut sorted = Vec::from_iter((id - id % lanes..).take(lanes as usize));
            sorted.sort_by_key(|&id| rank(keys[id as usize]));
            let source = sorted[id as usize % sorted.len()];
            let key: H = cast(keys[id as usize]);
            let (moved, origin) = tile::sort_by_key(key, id, width);
            let got = [tile::sort(key, width), moved].map(cast::<H, u16>);
            assert_eq!((got, origin), ([keys[source as usize]; 2], source));
        });
    }
    for (index, shape) in tiles().into_iter().enumerate() {
        [check::<f16>, check::<bf16>][index % 2](shape);
    }
}

#[test]
fn matches_compare_every_bit() {
    fn check<H: Value>() {
        let shape = Shape::line(64, 64);
        let values = specials::<H>(shape);
        shape.run(&|| {
            let own = values[grid::lane_id() as usize];
            let equal = (0..64).filter(|&lane| values[lane as usize] == own);
            assert!(wave::match_any(ALL, cast::<_, H>(own)).lanes().eq(equal));
            // Lane 9 has the quiet NaN that the other lanes' signalling NaN would become if it were widened.
            let base = [f32::INFINITY, f32::NAN][usize::from(grid::lane_id() == 9)];
            let value: H = cast(cast::<H, u16>(round(base)) + 1);
            assert!(wave::match_all(ALL, value).is_empty());
        });
    }
    check::<f16>();
    check::<bf16>();
}
