//! Each kernel here has a bug on purpose, which the CPU launch must report and which is harmless there.
use std::cell::Cell;
use std::rc::Rc;

use gpuintrin::cpu::{ErrorKind, ErrorKind::*, Launch};
use gpuintrin::grid::{assume_block_size, block_id, flat_thread_id, lane_id};
use gpuintrin::op::Add;
use gpuintrin::{Buffer, Dim3, LaneMask, Width, block, thread, tile, wave};

use super::{ALL, assert_fails, in_child_process, per_thread};

thread_local! {
    static MARKED_LINE: Cell<u32> = const { Cell::new(0) };
}

/// Marks the line that the error must name.
#[track_caller]
fn here<T>(value: T) -> T {
    MARKED_LINE.set(std::panic::Location::caller().line());
    value
}

/// Runs `bug` in the third of four blocks. Checks the error's kind, thread, line and text, and that no later block ran.
#[track_caller]
fn assert_finds(kind: ErrorKind, thread: u32, text: &str, bug: impl Fn()) {
    for wave_size in [32, 64] {
        let last_block = Cell::new(0);
        let outcome = Launch::new(4, 128).wave_size(wave_size).run(|| {
            last_block.set(block_id().x);
            if block_id().x == 2 {
                bug();
            }
        });
        let error = assert_fails(outcome, kind, text);
        let place = error.place().unwrap();
        assert_eq!((place.block, last_block.get()), (Dim3::new(2, 0, 0), 2));
        let expected = (thread, thread % wave_size);
        assert_eq!((place.thread.x, place.lane), expected, "{error}");
        let start = format!("{}:{}: block (2, 0, 0), ", file!(), MARKED_LINE.get());
        assert!(error.to_string().starts_with(&start), "{error}");
    }
}

#[test]
fn a_caller_outside_its_mask_is_reported() {
    assert_finds(OutsideMask, 5, "0x1f, does not name it", || {
        wave::reduce(here(LaneMask::from_bits(0x1F)), 1, Add);
    });
}

#[test]
fn a_lane_with_another_mask_is_reported() {
    assert_finds(MaskMismatch, 67, "passed the mask 0xff,", || {
        let mask = if flat_thread_id() == 67 { 0xFF } else { !0 };
        wave::ballot(here(LaneMask::from_bits(mask)), true);
    });
}

#[test]
fn a_named_lane_that_leaves_the_others_out_is_reported() {
    assert_finds(MaskMismatch, 7, "passed the mask 0x80,", || {
        let mask = if lane_id() == 7 { 1 << 7 } else { !0 };
        wave::reduce(here(LaneMask::from_bits(mask)), 1.0, Add);
    });
}

#[test]
fn a_tile_that_lacks_a_lane_or_has_two_widths_is_reported() {
    let calls: [fn(Width); 6] = [
        |width| _ = tile::reduce(here(1), Add, width),
        |width| _ = tile::any(here(true), width),
        |width| _ = tile::sort(here(1), width),
        |width| _ = tile::batch(here([1, 2]), Add, width),
        |width| _ = tile::reduce_with(here(1), i32::min, width),
        |width| _ = tile::scan_with(here(1), i32::min, width),
    ];
    let [four, eight, sixteen] = [4, 8, 16].map(|lanes| Width::new(lanes).unwrap());
    for call in calls {
        assert_finds(BrokenTile, 8, "its tile of 8 lanes lacks lane 13", || {
            if flat_thread_id() != 13 {
                call(eight);
            }
        });
        assert_finds(BrokenTile, 16, "the width 8, but lane 0 passed 4", || {
            call(if lane_id() < 16 { four } else { eight });
        });
        let in_block = |threads: u32, width| Launch::new(1, threads).run(|| call(width));
        in_block(48, sixteen).unwrap();
        assert_fails(in_block(40, sixteen), BrokenTile, "lacks lane 8");
        assert_fails(in_block(36, eight), BrokenTile, "lacks lane 4");
    }
}

#[test]
fn one_call_with_a_width_for_each_half_of_a_wave_is_reported() {
    for upper in [8, 64] {
        let outcome = Launch::new(1, 64).wave_size(64).run(|| {
            if lane_id() == 40 {
                thread::suspend();
            }
            let width = Width::new(if lane_id() < 32 { 4 } else { upper }).unwrap();
            tile::any(true, width);
        });
        assert_fails(outcome, BrokenTile, "but lane 0 passed 4");
    }
}

#[test]
fn a_width_that_is_no_power_of_two_is_reported() {
    let calls: [fn(Width); 4] = [
        |width| _ = tile::sort(here(1), width),
        |width| _ = tile::batch(here([1, 2]), Add, width),
        |width| _ = wave::shuffle(here(ALL), 1, 0, width),
        |width| _ = wave::rotate_up(here(ALL), 1, 1, width),
    ];
    for (call, lanes) in calls.into_iter().zip([0, 3, 48, 100]) {
        let text = format!("the width {lanes}, which is not a power of two");
        assert_finds(BadArgument, 0, &text, || {
            call(unsafe { Width::new_unchecked(lanes) });
        });
    }
}

#[test]
fn a_count_or_size_that_differs_between_threads_is_reported() {
    fn call<const N: usize>(function: u32)
    where
        [u32; N]: gpuintrin::bytemuck::Pod,
    {
        let (values, first, width) = ([1_u32; N], |lower, _| lower, Width::of::<4>());
        match function {
            0 => _ = tile::batch(here(values), Add, width),
            1 => _ = tile::reduce_with(here(values), first, width),
            2 => _ = tile::scan_with(here(values), first, width),
            3 => _ = block::batch(here(values), Add),
            4 => _ = block::scan_items(here(values), Add),
            5 => _ = block::exclusive_sum_items(here(values)),
            6 => _ = block::reduce_with(here(values), first),
            _ => _ = block::scan_with(here(values), first),
        }
    }
    for function in 0..8 {
        // For block functions, whole waves differ from each other, so only a check across the block can notice.
        let odd = if function < 3 { 70..71 } else { 64..128 };
        assert_finds(BadArgument, odd.start, "passed 2: all must", || {
            match odd.contains(&flat_thread_id()) {
                true => call::<3>(function),
                false => call::<2>(function),
            }
        });
    }
}

#[test]
fn a_broadcast_without_one_source_is_reported() {
    let broadcast = |source| _ = block::broadcast(here(1), source);
    assert_finds(BadArgument, 0, "has only 128", || broadcast(128));
    let two_sources = || broadcast(flat_thread_id() / 100);
    assert_finds(BadArgument, 100, "thread 0 passed 0", two_sources);
}

#[test]
fn an_exit_of_part_of_a_wave_of_64_is_reported() {
    let exit_from = |first| {
        Launch::new(1, 100).wave_size(64).run(|| {
            if flat_thread_id() >= first {
                unsafe { thread::exit() };
            }
        })
    };
    exit_from(64).unwrap();
    let error = assert_fails(exit_from(70), PartialExit, "exits without lane");
    assert_eq!(error.place().unwrap().thread.x, 70);
}

#[test]
fn a_shuffle_from_an_absent_lane_gets_one_warning_if_races_are_checked() {
    let start = format!("warning: {}:{}:", file!(), line!() + 3);
    let kernel = || {
        wave::reduce(ALL, 1.0, Add);
        wave::shuffle_down(ALL, 1_u64, 2, Width::WAVE);
    };
    let (succeeded, said) = in_child_process(|| {
        Launch::new(2, 5).run(kernel).unwrap();
        Launch::new(2, 5).check_races().run(kernel).unwrap();
    });
    assert!(succeeded && said.starts_with(&start), "{said}");
    assert_eq!(said.matches("warning").count(), 1, "{said}");
}

#[test]
fn a_tile_that_has_branched_away_is_reported() {
    assert_finds(Unreached, 8, "never makes this call", || {
        if lane_id() < 8 {
            tile::argmax(here(1), Width::of::<8>());
        }
        wave::sync(ALL);
    });
}

#[test]
fn a_lane_may_use_another_mask_in_an_earlier_round_of_a_loop() {
    let sums = per_thread(4, 32, || {
        let mut total = 0;
        for mask in [LaneMask::from_bits(0b0110), ALL] {
            if mask.contains(lane_id()) {
                total += wave::reduce(mask, 1, Add);
            }
        }
        total
    });
    assert_eq!(sums, [4, 6, 6, 4]);
}

#[test]
fn the_same_operation_in_both_arms_of_a_branch_is_reported() {
    assert_finds(Unreached, 9, "never makes this call", || {
        if lane_id() < 9 {
            wave::reduce(here(ALL), 1, Add);
        } else {
            wave::reduce(ALL, 2, Add);
        }
    });
}

#[test]
fn a_named_lane_that_waits_at_a_barrier_is_reported() {
    assert_finds(Unreached, 3, "lane 0 waits for it", || {
        if lane_id() != 3 {
            wave::sync(here(ALL));
        }
        block::sync();
    });
}

#[test]
fn a_thread_that_misses_a_block_function_is_reported() {
    let calls: [fn(); 8] = [
        || _ = block::reduce(here(1), Add),
        || _ = block::exclusive_sum(here(1)),
        || _ = block::scan_items(here([1, 2]), Add),
        || _ = block::exclusive_sum_items(here([1, 2])),
        || _ = block::batch(here([1, 2]), Add),
        || _ = block::reduce_with(here(1), i32::min),
        || _ = block::scan_with(here(1), i32::min),
        || _ = block::broadcast(here(1), 0),
    ];
    for call in calls {
        for exited in [100..101, 64..128] {
            assert_finds(Unreached, exited.start, "it has exited", || {
                if !exited.contains(&flat_thread_id()) {
                    call();
                }
            });
        }
    }
}

#[test]
fn a_wrong_assumed_block_size_is_reported() {
    for size in [[64, 1, 1], [128, 2, 1], [128, 1, 2], [64, 2, 1], [0; 3]] {
        let assumed = Dim3::from(size).to_string();
        assert_finds(WrongBlockSize, 70, &assumed, || unsafe {
            assume_block_size(128);
            if flat_thread_id() == 70 {
                assume_block_size(here(size));
            }
        });
    }
}

#[test]
fn a_thread_at_another_barrier_is_reported() {
    assert_finds(Unreached, 64, "barrier: it waits at", || {
        if flat_thread_id() < 64 {
            block::sync_count(here(true));
        } else {
            block::sync();
        }
    });
}

#[test]
fn a_panic_while_the_others_wait_or_spin_is_reported() {
    let kernel = || match flat_thread_id() {
        0..32 => block::sync(),
        id @ 70 => panic!("thread {} gives up", here(id)),
        _ => loop {
            thread::suspend();
        },
    };
    assert_finds(Panic, 70, "panicked: thread 70 gives up", kernel);
}

#[test]
fn an_index_out_of_bounds_is_reported() {
    let mut cells = [0; 99];
    let buffer = Buffer::new(&mut cells);
    assert_finds(Panic, 99, "index 99 is out of bounds", || {
        buffer.write(flat_thread_id(), here(1));
    });
}

#[test]
fn a_failed_launch_unwinds_every_thread_and_no_destructor_waits() {
    struct Barrier(#[expect(dead_code)] Rc<()>);
    impl Drop for Barrier {
        fn drop(&mut self) {
            block::sync();
        }
    }
    let handles = Rc::new(());
    assert_finds(Panic, 127, "the last one", || {
        let _barrier = Barrier(handles.clone());
        assert!(flat_thread_id() != here(127), "the last one");
        block::sync();
    });
    assert_eq!(Rc::strong_count(&handles), 1);
}
