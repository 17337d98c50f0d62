//! What the scalar model cannot say of 16-bit floats: pairs, overflow, and the bits that widening would change.

use fastrand::Rng;
use gpuintrin::bytemuck::{bytes_of, cast};
use gpuintrin::op::{Add, Max};
use gpuintrin::{Number, Operand, Width, block, grid, tile, wave};
use half::{bf16, f16};

use super::ALL;
use crate::shapes::{Shape, blocks, tiles};

trait Half: Number + Into<f32> {
    const DIGITS: u32;
    const ROUND: fn(f32) -> Self;
    const GREATEST: Self;
}

impl Half for f16 {
    const DIGITS: u32 = f16::MANTISSA_DIGITS;
    const ROUND: fn(f32) -> Self = f16::from_f32;
    const GREATEST: Self = f16::MAX;
}

impl Half for bf16 {
    const DIGITS: u32 = bf16::MANTISSA_DIGITS;
    const ROUND: fn(f32) -> Self = bf16::from_f32;
    const GREATEST: Self = bf16::MAX;
}

#[test]
fn each_half_of_a_pair_gets_what_it_would_get_alone() {
    /// The maximum, the exclusive sum and the total of `first`, and the sums of a batch of both values.
    fn results<T: Operand>(shape: Shape, first: T, second: T) -> [T; 5] {
        unsafe {
            let Some(width) = shape.tile() else {
                let (below, total) = block::exclusive_sum(first);
                let [a, b] = block::batch([first, second], Add);
                return [block::reduce(first, Max), below, total, a, b];
            };
            let [a, b] = tile::batch([first, second], Add, width);
            let below = tile::exclusive_sum(first, width);
            let total = tile::reduce(first, Add, width);
            [tile::reduce(first, Max, width), below, total, a, b]
        }
    }
    fn check<H: Half>(shape: Shape)
    where
        [H; 2]: Operand,
    {
        shape.run(&|| {
            let mut rng = Rng::with_seed(grid::flat_thread_id().into());
            let [low, high] = [(); 2].map(|()| H::ROUND(64.0 * rng.f32() - 16.0));
            let pairs = results(shape, [low, high], [high, low]);
            for (half, first, second) in [(0, low, high), (1, high, low)] {
                let alone = results(shape, first, second);
                assert_eq!(bytes_of(&pairs.map(|pair| pair[half])), bytes_of(&alone));
            }
        });
    }
    for (index, shape) in tiles().chain(blocks()).enumerate() {
        [check::<f16>, check::<bf16>][index % 2](shape);
    }
}

/// Rounding to 16 bits after each addition would lose both terms of 1.0.
#[test]
fn small_terms_add_up_beside_a_large_one() {
    fn check<H: Half>() {
        let large = (1 << H::DIGITS) as f32;
        Shape::line(4, 32).run(&|| unsafe {
            let lane = grid::lane_id() as usize;
            let value = H::ROUND([large, 1.0, 1.0, 0.0][lane]);
            let sums = [
                wave::reduce(ALL, value, Add),
                tile::reduce(value, Add, Width::of::<4>()),
                block::reduce(value, Add),
            ];
            assert_eq!(sums.map(H::into), [large + 2.0; 3]);
            let own: f32 = wave::scan(ALL, value, Add).into();
            assert_eq!(own - large, [0.0, 0.0, 2.0, 2.0][lane]);
        });
    }
    check::<f16>();
    check::<bf16>();
}

#[test]
fn only_a_result_can_overflow_and_not_a_partial_sum() {
    Shape::line(4, 32).run(&|| {
        let (lane, most) = (grid::lane_id() as usize, f16::MAX);
        let value = [most, most, -most, -most][lane];
        let own = unsafe { tile::scan(value, Add, Width::of::<4>()) };
        assert_eq!(own, [most, f16::INFINITY, most, f16::ZERO][lane]);
    });
}

/// Zeros, the least subnormals, the greatest numbers, infinities, and quiet and signalling NaNs.
fn special<H: Half>(bits: u64) -> H {
    let infinity = cast::<H, u16>(H::GREATEST) + 1;
    let quiet = 1 << (H::DIGITS - 2);
    let nans = [1, 2, quiet, quiet + 1].map(|payload| infinity | payload);
    let magnitudes = [[0, 1, infinity - 1, infinity], nans];
    cast(magnitudes.as_flattened()[bits as usize % 8] | bits as u16 & 0x8000)
}

/// A random [`special`] value for each thread.
fn specials<H: Half>(shape: Shape) -> Vec<u16> {
    let mut rng = Rng::with_seed(shape.threads().into());
    Vec::from_iter((0..shape.threads()).map(|_| cast(special::<H>(rng.u64(..)))))
}

#[test]
fn sorts_keep_every_bit() {
    fn check<H: Half>(shape: Shape) {
        let (keys, width) = (specials::<H>(shape), shape.tile().unwrap());
        let rank = |bits: u16| if bits < 0x8000 { bits | 0x8000 } else { !bits };
        shape.run(&|| unsafe {
            let (id, mut sorted) = (grid::flat_thread_id(), Vec::from_iter(shape.members()));
            sorted.sort_by_key(|&id| rank(keys[id as usize]));
            let source = sorted[id as usize % sorted.len()];
            let key: H = cast(keys[id as usize]);
            let (moved, origin) = tile::sort_by_key(key, id, width);
            let got = [tile::sort(key, width), moved].map(cast::<H, u16>);
            assert_eq!((got, origin), ([keys[source as usize]; 2], source));
        });
    }
    for (index, shape) in tiles().enumerate() {
        [check::<f16>, check::<bf16>][index % 2](shape);
    }
}

#[test]
fn matches_compare_every_bit() {
    fn check<H: Half>() {
        let shape = Shape::line(64, 64);
        let values = specials::<H>(shape);
        shape.run(&|| unsafe {
            let own = values[grid::lane_id() as usize];
            let equal = (0..64).filter(|&lane| values[lane as usize] == own);
            assert!(wave::match_any(ALL, cast::<_, H>(own)).lanes().eq(equal));
            // Lane 9 has the quiet NaN that the other lanes' signalling NaN would become if it were widened.
            let value: H = special(if grid::lane_id() == 9 { 7 } else { 4 });
            assert!(wave::match_all(ALL, value).is_empty());
        });
    }
    check::<f16>();
    check::<bf16>();
}

#[test]
fn argmin_and_argmax_skip_nans() {
    fn check<H: Half>() {
        Shape::line(8, 32).run(&|| unsafe {
            let values = [f32::NAN, -2.0, 3.0, -5.0, -f32::NAN, 3.0, -5.0, 0.0];
            let (value, width) = (H::ROUND(values[grid::lane_id() as usize]), Width::of::<8>());
            assert_eq!(tile::argmin(value, width), 3);
            assert_eq!(tile::argmax(value, width), 2);
        });
    }
    check::<f16>();
    check::<bf16>();
}
