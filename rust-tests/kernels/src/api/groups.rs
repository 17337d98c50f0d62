//! The probes of tiles and blocks. Floats that are scanned have exact sums, since a scan's order is unspecified.

use gpuintrin::bytemuck::{Pod, bytes_of, cast};
use gpuintrin::op::{Add, Max, Min, Xor};
use gpuintrin::row::{BlockRow, Order, TileRow};
use gpuintrin::{LaneMask, Scatter, Width, block, grid, shared, tile, wave};
use half::{bf16, f16};

use super::probes::{BLOCK, compose, map_of};

/// Hashes `values` so that any flipped bit shows. An iterator in place of the loop would put them on the stack.
#[inline(always)]
#[expect(clippy::needless_range_loop)]
fn mix<T: Pod, const N: usize>(values: [T; N]) -> u64 {
    let mut sum = 0_u64;
    for index in 0..N {
        let mut word = [0; 8];
        word[..size_of::<T>()].copy_from_slice(bytes_of(&values[index]));
        sum = sum.rotate_left(23) ^ u64::from_le_bytes(word);
    }
    sum
}

/// Floats of very different magnitudes, so that adding them in another order gives other bits.
fn rough(bits: u64) -> f32 {
    bits as i32 as f32 * f32::from_bits((100 + (bits >> 60) as u32) << 23)
}

/// An operator that does not commute, on a type whose size is not a multiple of four bytes.
fn compose_and_count([a, b, n]: [u16; 3], [c, d, m]: [u16; 3]) -> [u16; 3] {
    let [factor, offset] = compose([a, b], [c, d]);
    [factor, offset, n.wrapping_add(m)]
}

pub fn tiles(seed: u64) -> [u64; 14] {
    let (x, y, salt) = (rough(seed), rough(seed.swap_bytes()), grid::block_id().x);
    let (two, four, eight) = (Width::of::<2>(), Width::of::<4>(), Width::of::<8>());
    let (sixteen, thirty_two) = (Width::of::<16>(), Width::of::<32>());
    let at_run_time = Width::new(2 << (2 * salt)).unwrap_or(two);
    let counted = [map_of(seed)[0], map_of(seed)[1], 1];
    // This operator is not associative, so only the order of the pairwise tree gives the expected result.
    let hash =
        |[a, b]: [u64; 2], [c, d]: [u64; 2]| [b.rotate_left(7 + salt) ^ c, a.wrapping_sub(d)];
    let (key, origin) = tile::sort_by_key(seed as i8 >> 5, grid::lane_id(), eight);
    let (any, all) = (tile::any(x > 0.0, two), tile::all(y > 0.0, four));
    let greatest = tile::argmax(seed as u8 % 8, sixteen);
    [
        tile::ballot(seed & 1 == 1, sixteen),
        mix([any as u8, all as u8]),
        mix([tile::reduce(x, Add, Width::WAVE)]),
        tile::reduce(seed as i16, Min, at_run_time) as u64,
        tile::scan(seed as i64, Max, sixteen) as u64,
        tile::exclusive_sum(seed as u32, Width::WAVE).into(),
        mix([tile::argmin(x, eight), greatest]),
        mix([tile::sort(f32::from_bits(seed as u32), sixteen)]),
        mix([key as u32, origin]),
        mix(tile::batch([x, y, -x, 0.1, x * 3.0], Add, thirty_two)),
        mix(tile::batch([seed as i64, !seed as i64, 7], Min, two)),
        mix(tile::batch([x, y], Add, at_run_time)),
        mix(tile::reduce_with([seed, seed >> 9], hash, Width::WAVE)),
        mix(tile::scan_with(counted, compose_and_count, eight)),
    ]
}

/// Calls each kind of block function in a loop. The second round exposes a missing barrier at the end of the first.
#[inline(always)]
pub fn block_of_any_size(mut seed: u64) -> [u64; 8] {
    let mut results = [0; 8];
    for _ in 0..2 + grid::block_id().x / 2 {
        let (x, small) = (rough(seed), f32::from(seed as i8));
        let [factor, offset] = map_of(seed);
        let items = [seed as i32, (seed >> 32) as i32, -7];
        let hash = |[a, b, c]: [u32; 3], [d, e, f]: [u32; 3]| {
            [b ^ f, c.rotate_left(5) ^ d, a.wrapping_sub(e)]
        };
        let (below, total) = block::exclusive_sum(seed as u32);
        let ([first, second], all) = block::exclusive_sum_items([small, 0.5]);
        results = [
            mix([block::reduce(x, Add)]),
            mix([below, total]),
            mix([first, second, all]),
            mix(block::scan_items(items, Max)),
            mix(block::batch([x, small, 0.1], Add)),
            mix(block::reduce_with([seed as u32, below, 1], hash)),
            mix(block::scan_with([factor, offset, 1], compose_and_count)),
            mix(block::broadcast([seed, !seed, seed << 1, 5], 70)),
        ];
        seed = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ mix(results);
    }
    results
}

pub fn block_of_84(seed: u64) -> [u64; 8] {
    // SAFETY: the table of probes launches this one with that block size.
    unsafe { grid::assume_block_size(BLOCK) };
    block_of_any_size(seed)
}

pub fn block_of_256(seed: u64) -> [u64; 8] {
    // SAFETY: the table of probes launches this one with that block size.
    unsafe { grid::assume_block_size(256) };
    block_of_any_size(seed)
}

pub fn block_of_1024(seed: u64) -> [u64; 3] {
    // SAFETY: the table of probes launches this one with that block size, and every thread makes every call.
    unsafe {
        grid::assume_block_size([32, 32]);
        [
            mix([block::reduce(rough(seed), Add)]),
            mix([block::reduce(seed as i32, Min)]),
            mix([block::scan(seed as u32, Xor)]),
        ]
    }
}

pub fn halves(seed: u64) -> [u64; 10] {
    // Both types get magnitudes from 1 to 4 and either sign, with all bits of the significand random.
    let bits: [u16; 4] = cast(seed);
    let half = |index: usize| f16::from_bits((bits[index] & 0x87FF) + 0x3C00);
    let brain = |index: usize| bf16::from_bits((bits[index] & 0x80FF) + 0x3F80);
    // Infinities, and quiet and signalling NaNs.
    let (odd_half, odd_brain) = (bits[0] & 0x8201 | 0x7C00, bits[1] & 0x8041 | 0x7F80);
    let subnormal = f16::from_bits(bits[2] & 0x80FF);
    let (eight, row) = (Width::of::<8>(), Width::of::<32>());
    // SAFETY: the table of probes launches this one with that block size, and every thread makes every call.
    unsafe {
        grid::assume_block_size(96);
        let (below, total) = block::exclusive_sum([brain(0), brain(1)]);
        [
            mix([wave::reduce(LaneMask::ALL, half(0), Add)]),
            wave::match_any(LaneMask::ALL, bf16::from_bits(odd_brain)).bits(),
            mix(tile::reduce([half(0), half(1)], Add, row)),
            mix([tile::scan(brain(2), Add, eight)]),
            mix(tile::batch([subnormal, half(3)], Add, eight)),
            tile::argmax(brain(3), row).into(),
            mix([tile::sort(f16::from_bits(odd_half), eight)]),
            mix([below, total]),
            mix(block::scan_items([half(2), half(3)], Add)),
            mix([block::reduce(half(1), Min)]),
        ]
    }
}

/// For a block of 64 threads.
#[inline(always)]
pub(super) fn rows(seed: u64) -> [u64; 6] {
    let (tile, whole) = (
        TileRow::<4, 8>::new(shared![u32; 8 * TileRow::<4, 8>::SCRATCH]),
        BlockRow::<2, 64>::new(shared![u32; BlockRow::<2, 64>::SCRATCH]),
    );
    let (thread, bins) = (grid::flat_thread_id(), shared![u64; 64]);
    let floats = [0, 7, 14, 21].map(|turn| f32::from_bits(seed.rotate_left(turn) as u32));
    let ties = [seed as i32 >> 29, (seed >> 32) as i32 >> 29];
    let in_tile = [0, 8, 16, 24].map(|first| first + thread % 8);
    bins.write(thread, 0);
    // SAFETY: every thread makes every call, and each row has each position once.
    unsafe {
        let (keys, positions) = tile.argsort(floats, in_tile, Order::Descending);
        let (best, places) = whole.top_k::<64, _>(ties, [thread, thread + 64]);
        let sorted = whole.sort([seed as u32, !seed as u32], Order::Ascending);
        let scatter = Scatter::begin(bins, shared![u32; 12]);
        scatter.add(LaneMask::ALL, seed.leading_zeros() % 64, seed);
        scatter.end();
        [
            mix(keys),
            mix(positions),
            best[0] as u64,
            places[0].into(),
            mix(sorted),
            bins.read(thread),
        ]
    }
}
