//! Kernels that turn one seed for each thread into some results, which every device must agree on.

use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::op::{Add, And, Max, Min, Or, Xor};
use gpuintrin::{Buffer, LaneMask, Width, block, bytemuck, grid, kernel, shared, wave};

use super::groups::*;

/// The most results that one thread can return.
pub const RESULTS: usize = 16;
/// Two whole waves of 32 and a short one, or a whole one of 64 and a short one.
pub const BLOCK: [u32; 3] = [6, 7, 2];
const THREADS: usize = (BLOCK[0] * BLOCK[1] * BLOCK[2]) as usize;

const ALL: LaneMask = LaneMask::ALL;

pub type Probe = fn(&[u64], Buffer<u64>);

/// Makes a kernel of each `fn(seed: u64) -> [u64; N]`, which all threads of a block of that shape call.
macro_rules! probes {
    ($($block:expr => $($name:ident),+;)*) => {
        pub const PROBES: &[(&str, Probe, [u32; 3])] = &[$($((stringify!($name), entry::$name, $block),)+)*];

        mod entry {
            use super::*;

            kernel! {$($(
                pub fn $name(seeds: &[u64], results: Buffer<u64>) {
                    let threads = const { $block[0] * $block[1] * $block[2] } as usize;
                    let thread = grid::block_id().x as usize * threads + grid::flat_thread_id() as usize;
                    let values = super::$name(seeds[thread]);
                    for index in 0..values.len() {
                        results.write(thread * RESULTS + index, values[index]);
                    }
                }
            )+)*}
        }
    };
}
probes! {
    BLOCK => narrow_numbers, odd_sizes, user_defined_operator, running_lanes, shared_memory, language, surroundings,
        ballot_between_branches, barrier_between_branches;
    BLOCK => block_of_any_size, block_of_84;
    [16, 4, 2] => tiles;
    [64, 1, 1] => rows;
    [96, 1, 1] => halves;
    [256, 1, 1] => block_of_256;
    [32, 32, 1] => block_of_1024;
}

fn narrow_numbers(seed: u64) -> [u64; 11] {
    let group = wave::match_any(ALL, seed as i8 >> 6);
    [
        group.bits(),
        wave::reduce(ALL, seed as u8, Add).into(),
        wave::reduce(ALL, seed as i8, Min) as u64,
        wave::reduce(group, seed as i16, Max) as u64,
        wave::scan(group, seed as u16, Xor).into(),
        wave::suffix_scan(ALL, seed as i16 | -16, And) as u64,
        wave::exclusive_sum(group, seed as i8) as u64,
        wave::match_all(group, seed as u8 & 0xC0).bits(),
        block::reduce(seed as i16, Min) as u64,
        block::scan(seed as u8, Add).into(),
        block::scan(1_u16 << (seed % 16), Or).into(),
    ]
}

fn digest<T: bytemuck::NoUninit>(value: T) -> u64 {
    let bytes = bytemuck::bytes_of(&value).iter();
    bytes.fold(0, |sum, &byte| sum.rotate_left(5) ^ u64::from(byte))
}

fn odd_sizes(seed: u64) -> [u64; 7] {
    let [a, b, c, ..] = seed.to_le_bytes();
    let [p, q, _, r]: [u16; 4] = bytemuck::cast(seed);
    let seven_bytes = [a, b, c, !a, !b, !c, a ^ b];
    let five_words = [seed as u32, 1, 2, 3, (seed >> 32) as u32];
    let letter = char::from_u32(seed as u32 % 0xD000).unwrap_or('?');
    let four = Width::of::<4>();
    [
        digest(wave::shuffle(ALL, [a, b, c], a.into(), four)),
        digest(wave::shuffle_up(ALL, seven_bytes, 3, Width::WAVE)),
        digest(wave::shuffle_down(ALL, [p, q, r], 1, four)),
        digest(wave::shuffle_xor(ALL, a < b, 2, Width::WAVE)),
        digest(wave::rotate_up(ALL, letter, 1, four)),
        digest(wave::rotate_down(ALL, u128::from(seed) << 50 | 7, 3, four)),
        digest(wave::broadcast(ALL, five_words)),
    ]
}

/// Composes two maps `x -> a * x + b`. Composition is associative but does not commute.
pub fn compose(first: [u16; 2], second: [u16; 2]) -> [u16; 2] {
    let offset = second[0].wrapping_mul(first[1]).wrapping_add(second[1]);
    [second[0].wrapping_mul(first[0]), offset]
}

pub fn map_of(seed: u64) -> [u16; 2] {
    [seed as u16 | 1, (seed >> 16) as u16]
}

fn user_defined_operator(seed: u64) -> [u64; 3] {
    let group = wave::match_any(ALL, seed % 3);
    let [factor, offset] = wave::reduce_with(ALL, map_of(seed), compose);
    let of_group = wave::reduce_with(group, map_of(seed), compose);
    [factor.into(), offset.into(), digest(of_group)]
}

/// Devices may group the running lanes differently, so each result only says whether it matches its own lanes.
fn running_lanes(seed: u64) -> [u64; 5] {
    if seed.is_multiple_of(3) {
        return [2; 5];
    }
    let lane = grid::lane_id();
    let sum = wave::running::reduce(lane as u16, Add);
    let scan = wave::running::scan(1_u8, Add);
    let odd = wave::running::ballot(lane % 2 == 1);
    let first = wave::running::broadcast([lane; 2]);
    [
        u32::from(sum.value) == sum.lanes.lanes().sum(),
        u32::from(scan.value) == scan.lanes.rank() + 1,
        odd.value == odd.lanes & LaneMask::from_bits(0xAAAA_AAAA_AAAA_AAAA),
        Some(first.value[1]) == wave::first_lane(first.lanes),
        first.lanes.contains(lane),
    ]
    .map(u64::from)
}

/// Not inlined, to test a shared array that is used from a function other than a kernel.
#[inline(never)]
fn tally() -> Buffer<'static, u64> {
    shared![u64; 4]
}

fn shared_memory(seed: u64) -> [u64; 5] {
    let (tile, thread) = (shared![[u8; 3]; THREADS], grid::thread_id());
    let [a, b, c, ..] = seed.to_le_bytes();
    tile.write(thread.index_in(BLOCK), [a, b, c]);
    tally().try_write(grid::flat_thread_id(), 0);
    block::sync_shared();
    tally().atomic(seed % 4).fetch_add(seed, Relaxed);
    block::sync();
    let from_slice = tile.slice(10..20).and_then(|it| it.try_read(thread.y * 2));
    [
        digest(tile.read(seed % THREADS as u64)),
        tile.try_read(seed % (2 * THREADS as u64)).map_or(1, digest),
        from_slice.map_or(2, digest),
        tally().read(thread.x % 4),
        gpuintrin::memory::is_shared(tile.as_ptr()).into(),
    ]
}

trait Step {
    fn apply(&self, value: u64) -> u64;
}

struct Multiply(u64);
struct SumOfWave;

impl Step for Multiply {
    fn apply(&self, value: u64) -> u64 {
        value.wrapping_mul(self.0)
    }
}

impl Step for SumOfWave {
    fn apply(&self, value: u64) -> u64 {
        wave::reduce(ALL, value, Add)
    }
}

#[inline(never)]
fn apply(step: &dyn Step, value: u64) -> u64 {
    step.apply(value)
}

/// Rust's language features: trait objects, closures, iterators, constant data, slice comparison and `u128`.
fn language(seed: u64) -> [u64; 7] {
    static WORDS: [&str; 3] = ["wave", "block", "grid"];
    let multiply = Multiply(seed >> 7);
    let steps: [&dyn Step; 2] = [&multiply, &SumOfWave];
    let closures: [&dyn Fn(u64) -> u64; 2] = [&|x| x ^ seed >> 3, &|x| x / (seed % 1000 + 1)];
    let mut bytes = seed.to_le_bytes();
    let is_palindrome = bytes.iter().take(2).eq(bytes.iter().rev().take(2));
    bytes.rotate_left(seed as usize % 8);
    let word = WORDS[seed as usize % 3];
    [
        apply(steps[grid::wave_id() as usize % 2], seed),
        closures[seed as usize % 2](seed),
        is_palindrome.into(),
        bytes.windows(2).filter(|pair| pair[0] < pair[1]).count() as u64,
        word.bytes().map(u64::from).sum(),
        word.cmp(WORDS[(seed >> 8) as usize % 3]) as u64,
        ((u128::from(seed) * u128::from(!seed)) >> 61) as u64,
    ]
}

/// Uses cross-lane results where compilers have broken them: in arithmetic, in a later branch and after a loop.
fn surroundings(seed: u64) -> [u64; 5] {
    let (lane, x) = (grid::lane_id(), seed as u32);
    let (kept, mut first, mut sum) = (shared![u64; THREADS], 0, 0);
    // SAFETY: each mask names all lanes, or those that are still in the loop. Each thread has its own slot.
    unsafe {
        let difference = x.wrapping_sub(wave::shuffle_xor(ALL, x, 1, Width::WAVE));
        let widened = f64::from(wave::shuffle_xor(ALL, x, 2, Width::WAVE));
        let far = wave::shuffle_xor(ALL, x, 16, Width::WAVE);
        let in_branch = if lane == 0 { black_box(far) } else { 0 };
        let own = kept.as_ptr().add(grid::flat_thread_id() as usize);
        let in_round = |round: u32| LaneMask::from_bits(!1 << round);
        for round in 0..lane {
            sum = wave::reduce(in_round(round), x, Add);
            own.write_volatile(sum.into());
        }
        wave::sync(ALL);
        for round in 0..lane {
            first = wave::broadcast(in_round(round), x);
            if x >> (round % 32) & 1 == 1 {
                own.write_volatile(1);
            }
            own.write_volatile(first.into());
        }
        let (sum, first) = (black_box(sum).into(), black_box(first).into());
        let (difference, in_branch) = (difference.into(), in_branch.into());
        [difference, widened.to_bits(), in_branch, sum, first]
    }
}

/// Jump threading would copy the ballot into both arms of the branch, where each copy sees only some lanes.
#[inline(never)]
fn ballot_in_between(condition: bool, mut value: u64) -> [u64; 2] {
    if condition {
        value = black_box(value) ^ 1;
    }
    let lanes = everyone();
    if condition {
        [lanes, black_box(value)]
    } else {
        [lanes, 0]
    }
}

#[inline(never)]
fn everyone() -> u64 {
    wave::ballot(ALL, true).bits()
}

/// A compiler that treats the ballot as pure would sink it into the arm that uses it.
#[inline(never)]
fn ballot_for_one_arm(condition: bool) -> u64 {
    let lanes = everyone();
    if condition { black_box(lanes) } else { 0 }
}

fn ballot_between_branches(seed: u64) -> [u64; 3] {
    let [lanes, value] = ballot_in_between(seed.is_multiple_of(2), seed);
    [lanes, ballot_for_one_arm(seed.is_multiple_of(2)), value]
}

/// If the compiler copied the barrier into both arms, one arm would read before the other has written.
#[inline(never)]
fn barrier_in_between(condition: bool, seed: u64) -> u64 {
    let (cells, thread) = (shared![u64; THREADS], grid::flat_thread_id());
    if condition {
        cells.write(thread, seed);
    } else {
        cells.write(thread, !seed);
    }
    block::sync();
    if condition {
        cells.read(thread ^ 1)
    } else {
        cells.read(THREADS as u32 - 1 - thread) ^ 1
    }
}

fn barrier_between_branches(seed: u64) -> [u64; 1] {
    [barrier_in_between(seed.is_multiple_of(2), seed)]
}
