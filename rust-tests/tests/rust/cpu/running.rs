//! Which lanes are running a call together.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use gpuintrin::bytemuck::{Pod, Zeroable};
use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::op::Add;
use gpuintrin::{Buffer, LaneMask, Number, grid, thread, wave};

use super::{ALL, assert_fails, per_thread};

/// A wave of each size, with and without the check for races.
fn launches() -> impl Iterator<Item = Launch> {
    let plain = [32, 64].map(|lanes| Launch::new(1, lanes).wave_size(lanes));
    plain.into_iter().chain(plain.map(Launch::check_races))
}

#[test]
fn a_paused_lane_is_waited_for() {
    let mut ones = vec![1_u32; 20_000];
    let ones = Buffer::new(&mut ones);
    let pauses: [&dyn Fn(); 3] = [
        &|| assert_eq!((0..20_000).map(|i| ones.read(i)).sum::<u32>(), 20_000),
        &|| (0..1_000).for_each(|_| thread::suspend()),
        &|| (0..1_000).for_each(|_| wave::sync(LaneMask::this_lane())),
    ];
    for (launch, pause) in launches().flat_map(|it| pauses.map(|pause| (it, pause))) {
        let kernel = || {
            if grid::lane_id() == 5 {
                pause();
            }
            assert_eq!(wave::running::reduce(1, Add).value, grid::num_lanes());
        };
        launch.run(kernel).unwrap();
    }
}

#[test]
fn waiting_for_a_lane_that_asks_who_is_running_needs_any_grouping() {
    let is_done = Cell::new(false);
    let kernel = || {
        while grid::lane_id() == 0 && !is_done.get() {
            thread::suspend();
        }
        is_done.set(LaneMask::running().count() == 1);
    };
    let launch = Launch::new(1, 2);
    let outcome = launch.time_limit(Duration::from_millis(50)).run(kernel);
    assert_fails(outcome, ErrorKind::TimeLimit, "thread 1 waits for");
    launch.allow_any_grouping().run(kernel).unwrap();
}

/// Sums the running lanes at the first call of four rounds. In each round, only odd lanes make a second call.
fn skip_a_call(end_round: impl Fn()) -> u32 {
    let mut count = 0;
    for _ in 0..4 {
        count += wave::running::ballot(true).value.count();
        if grid::lane_id() % 2 == 1 {
            _ = wave::running::ballot(true);
        }
        end_round();
    }
    count
}

#[test]
fn a_call_that_lanes_skip_in_a_loop_is_reported_with_its_remedies() {
    for launch in launches() {
        let outcome = launch.run(|| _ = skip_a_call(|| ()));
        let error = assert_fails(outcome, ErrorKind::UnknownOrder, "wave::sync");
        assert!(error.to_string().contains("allow_any_grouping"));

        let sync = || wave::sync(ALL);
        let counts_all = || assert_eq!(skip_a_call(sync), 4 * grid::num_lanes());
        launch.run(counts_all).unwrap();
        (launch.allow_any_grouping().run(|| _ = skip_a_call(|| ()))).unwrap();
    }
}

#[test]
fn loops_whose_order_is_known_get_no_report() {
    let kernel = || {
        let (lane, lanes) = (grid::lane_id(), grid::num_lanes());
        for round in 0..4 {
            if (lane + round) % 2 == 1 {
                assert_eq!(LaneMask::running().count(), lanes / 2);
            }
            assert_eq!(LaneMask::running().count(), lanes);
        }
        for round in 0..4 {
            for step in 0..(lane + round) % 4 {
                assert_eq!(LaneMask::running().count(), lanes / 4 * (3 - step));
            }
            assert_eq!(LaneMask::running().count(), lanes);
            wave::sync(ALL);
        }
    };
    launches().for_each(|launch| launch.run(kernel).unwrap());
}

#[test]
fn the_check_for_races_does_not_change_who_is_running() {
    #[inline(never)]
    fn count() -> u32 {
        LaneMask::running().count()
    }
    let counts = |launch: Launch| {
        let counts = [const { Cell::new(0) }; 8];
        let kernel = || {
            let lane = grid::lane_id() as usize;
            counts[lane].set(if lane < 3 { count() } else { 10 * count() });
        };
        launch.run(kernel).unwrap();
        counts
    };
    let launch = Launch::new(1, 8);
    assert_eq!(counts(launch), counts(launch.check_races()));
}

#[test]
#[expect(clippy::if_same_then_else, reason = "the lines tell the calls apart")]
fn running_lanes_split_at_a_branch_and_meet_after_it() {
    let seen = RefCell::new(Vec::new());
    let note = |lanes: LaneMask| {
        if wave::is_first_lane(lanes) {
            seen.borrow_mut().push(lanes.bits());
        }
    };
    let kernel = || {
        if grid::lane_id() % 2 == 1 {
            note(LaneMask::running());
        } else if grid::lane_id() < 4 {
            note(LaneMask::running());
        }
        note(LaneMask::running());
        for _ in 0..grid::lane_id() / 3 {
            note(LaneMask::running());
        }
        note(LaneMask::running());
    };
    Launch::new(1, 8).run(kernel).unwrap();
    assert_eq!(seen.into_inner(), [0xAA, 0x05, 0xFF, 0xF8, 0xC0, 0xFF]);
}

#[test]
fn one_generic_line_with_two_types_is_two_calls() {
    fn sum<T: Number>(value: T) -> T {
        wave::running::reduce(value, Add).value
    }
    let sums = per_thread(5, 32, || match grid::lane_id() % 2 {
        0 => sum(1_u64),
        _ => sum(10.0_f32) as u64,
    });
    assert_eq!(sums, [3, 20, 3, 20, 3]);
}

#[test]
fn two_types_with_one_name_are_two_calls() {
    fn lanes<T: Pod>(value: T) -> (u64, &'static str) {
        let lanes = wave::running::broadcast(value).lanes;
        (lanes.bits(), type_name::<T>())
    }
    macro_rules! with_a_new_type {
        () => {{
            #[derive(Clone, Copy)]
            #[repr(transparent)]
            struct Twin(u32);
            // SAFETY: it is only an integer.
            unsafe impl Zeroable for Twin {}
            // SAFETY: as above.
            unsafe impl Pod for Twin {}
            lanes(Twin(1))
        }};
    }
    let names = RefCell::new(HashSet::new());
    let masks = per_thread(4, 32, || {
        let (mask, name) = match grid::lane_id() % 2 {
            0 => with_a_new_type!(),
            _ => with_a_new_type!(),
        };
        names.borrow_mut().insert(name);
        mask
    });
    assert_eq!(names.into_inner().len(), 1);
    assert_eq!(masks, [0b0101, 0b1010, 0b0101, 0b1010]);
}
