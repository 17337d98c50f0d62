//! The algorithms on the CPU launch, at every wave size and width, including those that no back end has yet.

use core::panic::Location;
use std::sync::Mutex;
use std::vec::Vec;

use super::step::{Fold, Goal};
use super::wave::{exclusive_sum, reduce, scan};
use super::{batch, block, matching};
use crate::backend::cpu::{Cpu, OUT_OF_ORDER};
use crate::backend::{Backend, Derived, Primitives};
use crate::cpu::Launch;
use crate::cpu::foreign::{self, Access, Origin};
use crate::types::lanes::{self, Direction, Participants};
use crate::types::scratch::ScratchSize;
use crate::types::{Items, OpKind, Packed};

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

/// Calls `check(mask, members)` in a full wave, a short one and one with holes, at each wave size.
fn in_every_wave<B: Backend>(check: impl Fn(u64, u64)) {
    const HOLES: u64 = 0x9C5A_0FF1_83D0_6E2D;
    for size in WAVE_SIZES {
        for (threads, mask) in [(size, !0), (size - 1, !0), (size, HOLES)] {
            let members = mask & lanes::first(threads);
            let kernel = || {
                if members >> B::lane_id() & 1 != 0 {
                    check(mask, members);
                }
            };
            let outcome = Launch::new(1, threads).run_in_waves_of(size, kernel);
            outcome.unwrap_or_else(|error| panic!("{members:#x} of {size} lanes: {error}"));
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
        let own = B::lane_id();
        for (width, goal, lanes) in every_fold::<B>(members) {
            let (participants, bit) = (Participants::Named(mask), 1 << own);
            // SAFETY: the mask names all lanes that have not exited.
            let sum = unsafe {
                match goal {
                    Goal::Total => reduce::<B, u64>(participants, bit, OpKind::Add, width),
                    Goal::Scan(from) => scan::<B, u64>(participants, bit, OpKind::Add, from, width),
                }
            };
            assert!(lanes::each(sum).eq(lanes.iter().copied()), "width {width}");
            if goal == Goal::Scan(Direction::Prefix) {
                let before = lanes.len() - 1;
                // SAFETY: as above.
                unsafe {
                    assert_eq!(exclusive_sum::<B, f32>(mask, 1.0, width), before as f32);
                    assert_eq!(exclusive_sum::<B, i32>(mask, -1, width), -(before as i32));
                }
            }
        }
    });
}

fn a_user_defined_operator_gets_lanes_in_order<B: Backend>() {
    // Each value is a function `x * scale + offset`, and with different fixed points those do not commute.
    let then = |[scale, offset]: [u32; 2], [by, more]: [u32; 2]| {
        [
            scale.wrapping_mul(by),
            offset.wrapping_mul(by).wrapping_add(more),
        ]
    };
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

fn blocks_may_have_more_waves_than_lanes<B: Backend>() {
    for threads in [1, 18, 35, 67, 128, 256, 261, 384, 1024] {
        let float_sums = Mutex::new(Vec::new());
        for size in WAVE_SIZES {
            let kernel = || {
                let id = B::thread_id().x;
                // SAFETY: every thread makes these calls.
                unsafe {
                    let before = u64::from(id * (id + 1) / 2);
                    assert_eq!(block::scan::<B, u64>(id.into(), OpKind::Add), before);
                    let total = threads * (threads - 1) / 2;
                    assert_eq!(block::scan::<B, u32>(id, OpKind::Add), before as u32);
                    assert_eq!(
                        block::exclusive_sum::<B, u32>(id),
                        (before as u32 - id, total)
                    );
                    assert_eq!(block::reduce::<B, _>(!id, OpKind::Min), !(threads - 1));
                    assert_eq!(block::sync_count::<B>(id % 3 == 0), threads.div_ceil(3));
                    let sum = block::reduce::<B, f32>((id as f32).sin() * 1e3, OpKind::Add);
                    float_sums.lock().unwrap().push(sum.to_bits());
                }
            };
            let outcome = Launch::new(1, threads).run_in_waves_of(size, kernel);
            outcome.unwrap_or_else(|error| panic!("{threads} in waves of {size}: {error}"));
        }
        // The pairwise tree does not depend on the wave size.
        let mut float_sums = float_sums.into_inner().unwrap();
        float_sums.dedup();
        assert_eq!(float_sums.len(), 1, "{threads} threads");
    }
}

fn batches_and_user_defined_block_functions_are_right<B: Backend>() {
    let join = |[start, end]: [u32; 2], [next, last]: [u32; 2]| {
        // Any gap or wrong order shows in the result.
        if end == next {
            [start, last]
        } else {
            [u32::MAX, u32::MAX - 1]
        }
    };
    for (size, threads) in WAVE_SIZES
        .into_iter()
        .flat_map(|size| [(size, 192), (size, 75)])
        .chain([(32, 128), (32, 256)])
    {
        let kernel = || {
            let id = B::thread_id().x;
            let values = |id: u32| core::array::from_fn::<_, 15, _>(|index| id * id + index as u32);
            let sums = |ids: core::ops::Range<u32>| {
                core::array::from_fn(|index| ids.clone().map(|id| values(id)[index]).sum::<u32>())
            };
            let (mut of_block, mut of_wave, own) =
                (values(id), values(id), Packed::new([id, id + 1]));
            // SAFETY: every thread makes these calls.
            unsafe {
                block::batch::<B, _>(Items::of(&mut of_block), OpKind::Add);
                assert_eq!(of_block, sums(0..threads));
                assert_eq!(
                    block::reduce_with::<B, _>(own, &join).unpack(),
                    [0, threads]
                );
                assert_eq!(block::scan_with::<B, _>(own, &join).unpack(), [0, id + 1]);
                if threads % size == 0 {
                    batch::reduce::<B, _>(Items::of(&mut of_wave), OpKind::Add, size);
                    assert_eq!(of_wave, sums(id / size * size..id / size * size + size));
                }
            }
        };
        let outcome = Launch::new(1, threads).run_in_waves_of(size, kernel);
        outcome.unwrap_or_else(|error| panic!("{threads} in waves of {size}: {error}"));
    }
}

/// Lane 0's mask names lane 1, which is running beside it but is still in an earlier call with another mask.
fn a_reduction_waits_for_a_lane_in_an_earlier_call<B: Backend>() {
    let kernel = || {
        let calls: &[(u64, u32)] =
            [&[(0b11, 3)][..], &[(0b10, 2), (0b11, 3)]][B::lane_id() as usize];
        for &(mask, sum) in calls {
            let own = 1 << B::lane_id();
            // SAFETY: each named lane makes the call in the end.
            let got = unsafe { reduce::<B, u32>(Participants::Named(mask), own, OpKind::Add, 4) };
            assert_eq!(got, sum);
        }
    };
    Launch::new(1, 2).run_in_waves_of(4, kernel).unwrap();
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
    fn tree(values: &[f32]) -> f32 {
        match values.split_at(values.len().next_power_of_two() / 2) {
            ([], only) => only[0],
            (lower, upper) => tree(lower) + tree(upper),
        }
    }
    // A range of threads, in a value of the largest size. Any gap or wrong order fails the assertion.
    let range = |start: u64, end: u64| [start, !start, !end, end];
    let join = |lower: [u64; 4], upper: [u64; 4]| {
        assert_eq!([lower[3], lower[2]], upper[..2]);
        [lower[0], lower[1], upper[2], upper[3]]
    };
    let rough = |id: u64| (id as f32).sin() * 1e3;
    let wide = |id: u64| id << 40 | (id * id);
    let sum_below = |end: u64| (0..end).map(wide).sum::<u64>();
    OUT_OF_ORDER.set(true);
    let shapes = [[1, 1], [1, 2], [3, 1], [3, 3], [7, 5], [8, 8], [13, 5]];
    for (seed, shape) in (0..).zip(shapes.into_iter().chain([[33, 31], [32, 32]])) {
        let threads = u64::from(shape[0] * shape[1]);
        let total = sum_below(threads);
        let float_total = tree(&Vec::from_iter((0..threads).map(rough)));
        let kernel = || {
            let id = u64::from(B::flat_thread_id());
            let (own, before) = (Packed::new(range(id, id + 1)), sum_below(id));
            // SAFETY: every thread makes these calls, which on purpose have no barrier between them.
            unsafe {
                let scanned = block::scan_with::<B, _>(own, &join).unpack();
                let reduced = block::reduce_with::<B, _>(own, &join).unpack();
                assert_eq!([scanned, reduced], [range(0, id + 1), range(0, threads)]);
                assert_eq!(block::exclusive_sum::<B, _>(wide(id)), (before, total));
                assert_eq!(block::reduce::<B, _>(rough(id), OpKind::Add), float_total);
                assert_eq!(block::scan::<B, _>(id + 5, OpKind::Min), 5);
                let (mut sums, mut least) = ([wide(id), 1], [id + 5, 9]);
                block::batch::<B, _>(Items::of(&mut sums), OpKind::Add);
                block::scan_items::<B, _>(Items::of(&mut least), OpKind::Min);
                assert_eq!([sums, least], [[total, threads], [5, 5]]);
            }
        };
        let launch = Launch::new(1, shape).seed(seed).check_races();
        let outcome = launch.run_in_waves_of(4, kernel);
        outcome.unwrap_or_else(|error| panic!("a block of {shape:?}: {error}"));
    }
}
