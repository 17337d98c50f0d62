//! 16-bit floats, alone and in pairs, are widened, combined and rounded once.
use gpuintrin::bytemuck::cast;
use gpuintrin::op::{Add, Max, Min};
use gpuintrin::{LaneMask, Number, Operand, Width, block, grid, tile, wave};
use half::{bf16, f16};

use super::groups::{Group, blocks, bytes, prefixes, rough, several, tiles, tree};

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

/// A value that uses all digits of `H`. Sums of these are exact in `f32`, but mostly not in `H`.
fn full<H: Half>(bits: u64) -> H {
    let range = 1 << H::DIGITS;
    H::ROUND(((bits % range) as f32 - (range / 4) as f32) / 64.0)
}

/// Zero, followed by each inclusive sum, computed in `f32` and rounded once.
fn sums<H: Half>(values: impl Iterator<Item = H>) -> Vec<H> {
    let wide = Vec::from_iter([0.0].into_iter().chain(values.map(H::into)));
    Vec::from_iter(prefixes(&wide, |a, b| a + b).into_iter().map(H::ROUND))
}

fn reductions<H: Half>(group: Group)
where
    [H; 2]: Operand,
{
    let model = |pairs: &[[H; 2]]| {
        let of = |half: usize, combine: fn(f32, f32) -> f32| {
            let wide = Vec::from_iter(pairs.iter().map(|pair| pair[half].into()));
            H::ROUND(tree(&wide, &combine))
        };
        let [low, high] = [0, 1].map(|half| of(half, |a, b| a + b));
        let extremes = [of(0, f32::min), of(0, f32::max), of(1, f32::max)];
        let sums = [low, high, high, low, low, high];
        vec![(bytes(&extremes), bytes(&sums)); pairs.len()]
    };
    let call = |pair @ [low, high]: [H; 2]| unsafe {
        let (least, [a, b]) = match group.width {
            Some(width) => (
                tile::reduce(low, Min, width),
                tile::reduce(pair, Max, width),
            ),
            None => (block::reduce(low, Min), block::reduce(pair, Max)),
        };
        let mut sums = bytes(&group.batch([pair, [high, low]], Add));
        sums.extend(bytes(&group.batch::<H, 2>(pair, Add)));
        (bytes(&[least, a, b]), sums)
    };
    let value = |bits| H::ROUND(rough(bits) as f32 / 64.0);
    group.check(|seed, _| several(seed, value), model, call);
}

fn scans<H: Half>(group: Group)
where
    [H; 2]: Operand,
{
    let model = |pairs: &[[H; 2]]| {
        let [low, high] = [0, 1].map(|half| sums(pairs.iter().map(|pair| pair[half])));
        let of = |id: usize| bytes(&[low[id + 1], low[id], high[id], low[pairs.len()]]);
        Vec::from_iter((0..pairs.len()).map(of))
    };
    let call = |pair @ [low, _]: [H; 2]| unsafe {
        let (own, ([a, b], [total, _])) = match group.width {
            Some(width) => {
                let total = tile::reduce(pair, Add, width);
                let below = tile::exclusive_sum(pair, width);
                (tile::scan(low, Add, width), (below, total))
            }
            None => (block::scan(low, Add), block::exclusive_sum(pair)),
        };
        bytes(&[own, a, b, total])
    };
    group.check(|seed, _| several(seed, full), model, call);
}

fn scans_of_items<H: Half>(group: Group) {
    let model = |items: &[[H; 3]]| {
        let sums = sums(items.as_flattened().iter().copied());
        let total = bytes(&sums[sums.len() - 1..]);
        let of = |own: &[H]| [bytes(&own[1..]), bytes(&own[..3]), total.clone()];
        Vec::from_iter(sums.windows(4).step_by(3).map(of))
    };
    let call = |items: [H; 3]| unsafe {
        let (below, total) = block::exclusive_sum_items(items);
        let own = block::scan_items(items, Add);
        [bytes(&own), bytes(&below), bytes(&[total])]
    };
    group.check(|seed, _| several(seed, full), model, call);
}

#[test]
fn reductions_are_the_tree_of_f32() {
    for (turn, group) in tiles().chain(blocks()).enumerate() {
        [reductions::<f16>, reductions::<bf16>][turn % 2](group);
    }
}

#[test]
fn scans_round_each_result_once() {
    for (turn, group) in tiles().chain(blocks()).enumerate() {
        [scans::<bf16>, scans::<f16>][turn % 2](group);
    }
    for (turn, group) in blocks().step_by(3).enumerate() {
        [scans_of_items::<bf16>, scans_of_items::<f16>][turn % 2](group);
    }
}

/// Rounding to 16 bits after each addition would lose both terms of 1.0.
#[test]
fn small_terms_add_up_beside_a_large_one() {
    fn check<H: Half>() {
        let large = (1 << H::DIGITS) as f32;
        Group::block([4, 1, 1], 32).run(&|| unsafe {
            let lane = grid::lane_id() as usize;
            let value = H::ROUND([large, 1.0, 1.0, 0.0][lane]);
            let sums = [
                wave::reduce(LaneMask::ALL, value, Add),
                tile::reduce(value, Add, Width::of::<4>()),
                block::reduce(value, Add),
            ];
            assert_eq!(sums.map(H::into), [large + 2.0; 3]);
            let own: f32 = wave::scan(LaneMask::ALL, value, Add).into();
            assert_eq!(own - large, [0.0, 0.0, 2.0, 2.0][lane]);
        });
    }
    check::<f16>();
    check::<bf16>();
}

#[test]
fn only_a_result_can_overflow() {
    Group::block([4, 1, 1], 32).run(&|| {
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

#[test]
fn sorts_keep_every_bit() {
    fn check<H: Half>(group: Group) {
        let width = group.width.unwrap();
        let model = |keys: &[(H, u32)]| {
            let mut sorted = Vec::from_iter(keys.iter().map(|&(key, id)| (cast(key), id)));
            let rank = |bits: u16| if bits < 0x8000 { bits | 0x8000 } else { !bits };
            sorted.sort_by_key(|&(bits, id)| (rank(bits), id));
            Vec::from_iter(sorted.into_iter().map(|(bits, id)| ([bits; 2], id)))
        };
        let call = |(key, id)| unsafe {
            let (moved, id) = tile::sort_by_key(key, id, width);
            ([tile::sort(key, width), moved].map(cast::<H, u16>), id)
        };
        group.check(|bits, id| (special::<H>(bits), id as u32), model, call);
    }
    for (turn, group) in tiles().enumerate() {
        [check::<f16>, check::<bf16>][turn % 2](group);
    }
}

#[test]
fn matches_compare_every_bit() {
    fn check<H: Half>() {
        let model = |values: &[H]| {
            let like = |own: &H| {
                let equal = values
                    .iter()
                    .map(|other| bytes(&[*other]) == bytes(&[*own]));
                equal.rev().fold(0, |mask, bit| mask << 1 | u64::from(bit))
            };
            Vec::from_iter(values.iter().map(like))
        };
        let call = |value: H| unsafe { wave::match_any(LaneMask::ALL, value) }.bits();
        let group = Group::block([64, 1, 1], 64);
        group.check(|bits, _| special(bits), model, call);
        group.run(&|| {
            // Lane 9 has the quiet NaN that the other lanes' signalling NaN would become if it were widened.
            let value: H = special(if grid::lane_id() == 9 { 7 } else { 4 });
            assert!(unsafe { wave::match_all(LaneMask::ALL, value) }.is_empty());
        });
    }
    check::<f16>();
    check::<bf16>();
}

#[test]
fn argmin_and_argmax_skip_nans() {
    fn check<H: Half>() {
        Group::block([8, 1, 1], 32).run(&|| unsafe {
            let values = [f32::NAN, -2.0, 3.0, -5.0, -f32::NAN, 3.0, -5.0, 0.0];
            let (value, width) = (H::ROUND(values[grid::lane_id() as usize]), Width::of::<8>());
            assert_eq!(tile::argmin(value, width), 3);
            assert_eq!(tile::argmax(value, width), 2);
        });
    }
    check::<f16>();
    check::<bf16>();
}
