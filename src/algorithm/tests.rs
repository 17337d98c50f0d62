//! The algorithms on the CPU launch, at every wave size and width, including those that no back end has yet.

use core::{array, ops::Range, panic::Location};
use std::vec::Vec;

use super::step::{Fold, Goal};
use super::wave::{exclusive_sum, reduce, scan};
use super::{batch, block, matching};
use crate::backend::cpu::{Cpu, OUT_OF_ORDER};
use crate::backend::{Backend, Derived, Primitives};
use crate::cpu::Launch;
use crate::cpu::foreign::{self, Access, Origin};
use crate::types::lanes::{self, Direction, Participants::Named};
use crate::types::scratch::ScratchSize;
use crate::types::{Items, OpKind::*, Packed};

const WAVE_SIZES: [u32; 5] = [4, 8, 16, 32, 64];

/// Runs each test twice: with the portable tree alone, and with NVPTX's choice of algorithms.
macro_rules! both_ways {
    ($($test:ident),*) => {
        mod by_tree {
            $(#[test] fn $test() { super::$test::<super::Cpu<false>>() })*
        }
        mod by_butterfly {
            $(#[test] fn $test() { super::$test::<super::Cpu<true>>() })*
        }
    };
}
both_ways!(
    reductions_and_scans_are_right_at_every_width,
    a_user_defined_operator_gets_lanes_in_order,
    matches_compare_both_words,
    blocks_may_have_more_waves_than_lanes,
    batches_and_user_defined_block_functions_are_right,
    a_reduction_waits_for_a_lane_in_an_earlier_call
);

#[track_caller]
fn launch(threads: u32, wave_size: u32, kernel: impl Fn()) {
    if let Err(error) = Launch::new(1, threads).run_in_waves_of(wave_size, kernel) {
        panic!("{threads} threads in waves of {wave_size}: {error}");
    }
}

/// Calls `check(mask, members)` in a full wave, a short one and one with holes, at each wave size.
fn in_every_wave<B: Backend>(check: impl Fn(u64, u64)) {
    const HOLES: u64 = 0x9C5A_0FF1_83D0_6E2D;
    for size in WAVE_SIZES {
        for (threads, mask) in [(size, !0), (size - 1, !0), (size, HOLES)] {
            let members = mask & lanes::first(threads);
            launch(threads, size, || {
                if members >> B::lane_id() & 1 != 0 {
                    check(mask, members);
                }
            });
        }
    }
}

/// Yields each width and goal, with the lanes whose values go into this lane's result, in order.
fn every_fold<B: Backend>(members: u64) -> impl Iterator<Item = (u32, Goal, Vec<u32>)> {
    let (own, scans) = (B::lane_id(), [Direction::Prefix, Direction::Suffix]);
    let widths = (0..=B::num_lanes().ilog2()).map(|height| 1 << height);
    widths.flat_map(move |width| {
        let goals = scans.map(Goal::Scan).into_iter().chain([Goal::Total]);
        goals.map(move |goal| {
            let counts = |&lane: &u32| match goal {
                _ if lane / width != own / width => false,
                Goal::Total => true,
                Goal::Scan(Direction::Prefix) => lane <= own,
                Goal::Scan(Direction::Suffix) => lane >= own,
            };
            (width, goal, lanes::each(members).filter(counts).collect())
        })
    })
}

fn reductions_and_scans_are_right_at_every_width<B: Backend>() {
    in_every_wave::<B>(|mask, members| {
        let bit = 1 << B::lane_id();
        for (width, goal, lanes) in every_fold::<B>(members) {
            // SAFETY: the mask names all lanes that have not exited.
            unsafe {
                let sum = match goal {
                    Goal::Total => reduce::<B, u64>(Named(mask), bit, Add, width),
                    Goal::Scan(from) => scan::<B, u64>(Named(mask), bit, Add, from, width),
                };
                assert!(lanes::each(sum).eq(lanes.iter().copied()), "width {width}");
                if goal == Goal::Scan(Direction::Prefix) {
                    let before = lanes.len() - 1;
                    assert_eq!(exclusive_sum::<B, f32>(mask, 1.0, width), before as f32);
                    assert_eq!(exclusive_sum::<B, i32>(mask, -1, width), -(before as i32));
                }
            }
        }
    });
}

fn a_user_defined_operator_gets_lanes_in_order<B: Backend>() {
    // Each value is a function `x * a + b`, and with different fixed points those do not commute.
    let then =
        |[a, b]: [u32; 2], [c, d]: [u32; 2]| [a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)];
    let value = |lane: u32| [2 * lane + 3, lane * lane + 7];
    in_every_wave::<B>(|mask, members| {
        for (width, goal, lanes) in every_fold::<B>(members) {
            let fold = Fold::new(&then, goal, width);
            // SAFETY: the mask names all lanes that have not exited.
            let (result, _) = unsafe { fold.by_tree::<B, _>(mask, value(B::lane_id())) };
            assert_eq!(Some(result), lanes.into_iter().map(value).reduce(then));
        }
    });
}

fn matches_compare_both_words<B: Backend>() {
    // Only the high word tells the keys apart.
    let key = |lane: u32| u64::from(lane % 3) << 32;
    in_every_wave::<B>(|mask, members| {
        let own = key(B::lane_id());
        let same = lanes::each(members).filter(|&lane| key(lane) == own);
        let same = same.fold(0, |lanes, lane| lanes | 1 << lane);
        // SAFETY: the masks name the lanes that call.
        unsafe {
            assert_eq!(matching::any::<B, _>(mask, own), same);
            assert_eq!(matching::all::<B, _>(mask, own), 0);
            assert_eq!(matching::all::<B, _>(same, own), same);
        }
    });
}

/// A thread's float. Sums of these depend on the order of the additions.
fn rough(id: u32) -> f32 {
    (id as f32).sin() * 1e3
}

/// The sum of the threads' [`rough`] values in the pairwise tree, which does not depend on the wave size.
fn tree(ids: Range<u32>) -> f32 {
    match ids.start + (ids.len() as u32).next_power_of_two() / 2 {
        only if only == ids.start => rough(only),
        middle => tree(ids.start..middle) + tree(middle..ids.end),
    }
}

fn blocks_may_have_more_waves_than_lanes<B: Backend>() {
    for threads in [1, 18, 35, 67, 128, 256, 261, 384, 1024] {
        let float_total = tree(0..threads);
        // SAFETY: every thread makes these calls.
        let kernel = || unsafe {
            let (id, total) = (B::thread_id().x, threads * (threads - 1) / 2);
            let sum = id * (id + 1) / 2;
            assert_eq!(block::scan::<B, u64>(id.into(), Add), sum.into());
            assert_eq!(block::scan::<B, u32>(id, Add), sum);
            assert_eq!(block::exclusive_sum::<B, u32>(id), (sum - id, total));
            assert_eq!(block::reduce::<B, _>(!id, Min), !(threads - 1));
            assert_eq!(block::sync_count::<B>(id % 3 == 0), threads.div_ceil(3));
            let float_sum = block::reduce::<B, f32>(rough(id), Add);
            assert_eq!(float_sum.to_bits(), float_total.to_bits());
        };
        for size in WAVE_SIZES {
            launch(threads, size, kernel);
        }
    }
}

fn batches_and_user_defined_block_functions_are_right<B: Backend>() {
    // Any gap or wrong order shows in the result.
    let join = |[start, end]: [u32; 2], [next, last]: [u32; 2]| match end == next {
        true => [start, last],
        false => [u32::MAX, u32::MAX - 1],
    };
    let values = |id: u32| array::from_fn::<_, 15, _>(|index| id * id + index as u32);
    let sums = |ids: Range<u32>| array::from_fn(|i| ids.clone().map(|id| values(id)[i]).sum());
    let shapes = WAVE_SIZES.map(|size| [(size, 192), (size, 75)]).concat();
    for (size, threads) in shapes.into_iter().chain([(32, 128), (32, 256)]) {
        // SAFETY: every thread makes these calls.
        launch(threads, size, || unsafe {
            let id = B::thread_id().x;
            let (mut of_block, mut of_wave) = (values(id), values(id));
            block::batch::<B, _>(Items::of(&mut of_block), Add);
            assert_eq!(of_block, sums(0..threads));
            let own = Packed::new([id, id + 1]);
            let reduced = block::reduce_with::<B, _>(own, &join).unpack();
            let scanned = block::scan_with::<B, _>(own, &join).unpack();
            assert_eq!([reduced, scanned], [[0, threads], [0, id + 1]]);
            if threads % size == 0 {
                batch::reduce::<B, _>(Items::of(&mut of_wave), Add, size);
                assert_eq!(of_wave, sums(id / size * size..id / size * size + size));
            }
        });
    }
}

/// Lane 0's mask names lane 1, which is running beside it but is still in an earlier call with another mask.
fn a_reduction_waits_for_a_lane_in_an_earlier_call<B: Backend>() {
    let masks: [&[u64]; 2] = [&[0b11], &[0b10, 0b11]];
    launch(2, 4, || {
        for &mask in masks[B::lane_id() as usize] {
            // SAFETY: each named lane makes the call in the end.
            let sum = unsafe { reduce::<B, u32>(Named(mask), 1 << B::lane_id(), Add, 4) };
            assert_eq!(u64::from(sum), mask);
        }
    });
}

/// Checks that a slot lies in scratch memory, and reports the access to the race detector, which sees no raw pointers.
#[track_caller]
pub(super) fn note_access<T>(slot: *mut T, writes: bool) {
    if !OUT_OF_ORDER.get() {
        return;
    }
    let holds_slot = |size: ScratchSize| {
        let scratch = Cpu::<false>::with_scratch(size, |it| it);
        let end = scratch.start.wrapping_add(size.units(scratch.waves));
        (scratch.start..end).contains(&slot.cast())
    };
    assert!(holds_slot(ScratchSize::Elements) || holds_slot(ScratchSize::Values));
    let origin = Origin::Rust(Location::caller());
    foreign::access(Access::plain(slot.addr(), size_of::<T>(), writes, origin));
}

/// Runs `by_barriers` on the scratch memory that SPIR-V has, which is sized for waves of 4 lanes.
#[test]
fn blocks_with_waves_out_of_order_are_right_and_free_of_races() {
    type B = Cpu<false>;
    // A range of threads, in a value of the largest size. Any gap or wrong order fails the assertion.
    let range = |start: u64, end: u64| [start, !start, !end, end];
    let join = |lower: [u64; 4], upper: [u64; 4]| {
        assert_eq!([lower[3], lower[2]], upper[..2]);
        [lower[0], lower[1], upper[2], upper[3]]
    };
    let wide = |id: u64| id << 40 | (id * id);
    let sum_below = |end: u64| (0..end).map(wide).sum::<u64>();
    OUT_OF_ORDER.set(true);
    let shapes = [[1, 1], [1, 2], [3, 1], [3, 3], [7, 5], [8, 8], [13, 5]];
    for (seed, shape) in (0..).zip(shapes.into_iter().chain([[33, 31], [32, 32]])) {
        let threads = u64::from(shape[0] * shape[1]);
        let (total, float_total) = (sum_below(threads), tree(0..threads as u32));
        let kernel = || {
            let id = u64::from(B::flat_thread_id());
            let (own, before) = (Packed::new(range(id, id + 1)), sum_below(id));
            // SAFETY: every thread makes these calls, which on purpose have no barrier between them.
            unsafe {
                let scanned = block::scan_with::<B, _>(own, &join).unpack();
                let reduced = block::reduce_with::<B, _>(own, &join).unpack();
                assert_eq!([scanned, reduced], [range(0, id + 1), range(0, threads)]);
                assert_eq!(block::exclusive_sum::<B, _>(wide(id)), (before, total));
                assert_eq!(block::reduce::<B, _>(rough(id as u32), Add), float_total);
                assert_eq!(block::scan::<B, _>(id + 5, Min), 5);
                let (mut sums, mut least) = ([wide(id), 1], [id + 5, 9]);
                block::batch::<B, _>(Items::of(&mut sums), Add);
                block::scan_items::<B, _>(Items::of(&mut least), Min);
                assert_eq!([sums, least], [[total, threads], [5, 5]]);
            }
        };
        let launch = Launch::new(1, shape).seed(seed).check_races();
        let outcome = launch.run_in_waves_of(4, kernel);
        outcome.unwrap_or_else(|error| panic!("a block of {shape:?}: {error}"));
    }
}
