//! Each kernel here has a bug on purpose, which the CPU launch must report and which is harmless there.
#![expect(clippy::undocumented_unsafe_blocks)]

use std::cell::Cell;
use std::env;
use std::process::Command;
use std::rc::Rc;

use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::grid::{assume_block_size, block_id, flat_thread_id, lane_id};
use gpuintrin::op::Add;
use gpuintrin::{Buffer, Dim3, LaneMask, Width, block, thread, tile, wave};

use super::per_thread;

const ALL: LaneMask = LaneMask::ALL;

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
fn assert_finds(kind: ErrorKind, thread: u32, text: &str, mistake: impl Fn()) {
    for wave_size in [32, 64] {
        let last_block = Cell::new(0);
        let outcome = Launch::new(4, 128).wave_size(wave_size).run(|| {
            last_block.set(block_id().x);
            if block_id().x == 2 {
                mistake();
            }
        });
        let error = outcome.unwrap_err();
        let place = error.place().unwrap();
        assert_eq!(error.kind(), kind, "{error}");
        assert_eq!((place.block, last_block.get()), (Dim3::new(2, 0, 0), 2));
        assert_eq!(
            (place.thread.x, place.lane),
            (thread, thread % wave_size),
            "{error}"
        );
        let start = format!("{}:{}: block (2, 0, 0), ", file!(), MARKED_LINE.get());
        let message = error.to_string();
        assert!(
            message.starts_with(&start) && message.contains(text),
            "{message}"
        );
    }
}

#[test]
fn a_caller_outside_its_mask() {
    assert_finds(
        ErrorKind::OutsideMask,
        5,
        "0x1f, does not name it",
        || unsafe {
            wave::reduce(here(LaneMask::from_bits(0x1F)), 1, Add);
        },
    );
}

#[test]
fn lanes_that_name_each_other_in_different_masks() {
    assert_finds(
        ErrorKind::MaskMismatch,
        67,
        "passed the mask 0xff,",
        || unsafe {
            let mask = if flat_thread_id() == 67 { 0xFF } else { !0 };
            wave::ballot(here(LaneMask::from_bits(mask)), true);
        },
    );
}

#[test]
fn a_lane_that_is_named_but_leaves_the_others_out() {
    assert_finds(
        ErrorKind::MaskMismatch,
        7,
        "passed the mask 0x80,",
        || unsafe {
            let mask = if lane_id() == 7 {
                LaneMask::this_lane()
            } else {
                ALL
            };
            wave::reduce(here(mask), 1.0, Add);
        },
    );
}

#[test]
fn a_tile_that_a_lane_has_left() {
    let lacks = "its tile of 8 lanes lacks lane 13";
    assert_finds(ErrorKind::BrokenTile, 8, lacks, || unsafe {
        if flat_thread_id() != 13 {
            tile::reduce(here(1), Add, Width::of::<8>());
        }
    });
}

#[test]
fn a_broken_tile_in_a_batch_or_with_an_own_operator() {
    let calls: [fn(Width); 3] = [
        |width| _ = unsafe { tile::batch(here([1, 2]), Add, width) },
        |width| _ = unsafe { tile::reduce_with(here(1), i32::min, width) },
        |width| _ = unsafe { tile::scan_with(here(1), i32::min, width) },
    ];
    let (four, eight) = (Width::of::<4>(), Width::of::<8>());
    for call in calls {
        assert_finds(ErrorKind::BrokenTile, 8, "lacks lane 13", || {
            if flat_thread_id() != 13 {
                call(eight);
            }
        });
        assert_finds(ErrorKind::BrokenTile, 16, "lane 0 passed 4", || {
            call(if lane_id() < 16 { four } else { eight });
        });
        let error = Launch::new(1, 36).run(|| call(eight)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BrokenTile, "{error}");
    }
}

#[test]
fn a_block_that_ends_within_a_tile() {
    let sort = || _ = unsafe { tile::sort(1, Width::of::<16>()) };
    assert!(Launch::new(1, 48).run(sort).is_ok());
    let error = Launch::new(1, 40).run(sort).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenTile, "{error}");
}

#[test]
fn tiles_of_two_widths() {
    let differs = "passed the width 8, but lane 0 passed 4";
    assert_finds(ErrorKind::BrokenTile, 16, differs, || unsafe {
        let width = Width::new(if lane_id() < 16 { 4 } else { 8 }).unwrap();
        tile::any(here(true), width);
    });
}

#[test]
fn the_halves_of_a_wave_that_call_together_with_two_widths() {
    for upper in [8, 64] {
        let outcome = Launch::new(1, 64).wave_size(64).run(|| {
            if lane_id() == 40 {
                thread::suspend();
            }
            let width = Width::new(if lane_id() < 32 { 4 } else { upper }).unwrap();
            unsafe { tile::any(true, width) };
        });
        let error = outcome.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BrokenTile, "{error}");
        assert!(error.to_string().contains("but lane 0 passed 4"), "{error}");
    }
}

#[test]
fn a_width_that_is_no_power_of_two() {
    let calls: [fn(Width); 4] = [
        |width| _ = unsafe { tile::sort(here(1), width) },
        |width| _ = unsafe { tile::batch(here([1, 2]), Add, width) },
        |width| _ = unsafe { wave::shuffle(here(ALL), 1, 0, width) },
        |width| _ = unsafe { wave::rotate_up(here(ALL), 1, 1, width) },
    ];
    for (call, lanes) in calls.into_iter().zip([0, 3, 48, 100]) {
        let text = format!("the width {lanes}, which is not a power of two");
        assert_finds(ErrorKind::BadArgument, 0, &text, || {
            call(unsafe { Width::new_unchecked(lanes) });
        });
    }
}

#[test]
fn callers_that_pass_different_counts_or_sizes() {
    fn call<const N: usize>(function: u32)
    where
        [u32; N]: gpuintrin::bytemuck::NoUninit,
    {
        let (values, first, width) = ([1_u32; N], |lower, _| lower, Width::of::<4>());
        unsafe {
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
    }
    for function in 0..8 {
        // For block functions, whole waves differ from each other, so only a check across the block can notice.
        let odd = if function < 3 { 70..71 } else { 64..128 };
        assert_finds(
            ErrorKind::BadArgument,
            odd.start,
            "passed 2: all must",
            || match odd.contains(&flat_thread_id()) {
                true => call::<3>(function),
                false => call::<2>(function),
            },
        );
    }
}

#[test]
fn a_broadcast_without_one_source() {
    let broadcast = |source| _ = unsafe { block::broadcast(here(1), source) };
    assert_finds(ErrorKind::BadArgument, 0, "has only 128", || broadcast(128));
    assert_finds(ErrorKind::BadArgument, 100, "thread 0 passed 0", || {
        broadcast(flat_thread_id() / 100);
    });
}

#[test]
fn only_some_lanes_of_a_wave_of_64_exit() {
    let exit_from = |first| {
        Launch::new(1, 100).wave_size(64).run(|| {
            if flat_thread_id() >= first {
                unsafe { thread::exit() };
            }
        })
    };
    exit_from(64).unwrap();
    let error = exit_from(70).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::PartialExit, "{error}");
    assert_eq!(error.place().unwrap().thread.x, 70);
}

#[test]
fn a_shuffle_from_an_absent_lane_gets_one_warning_with_the_check() {
    const IS_CHILD: &str = "GPUINTRIN_TEST_WARNING";
    let line = line!() + 3;
    let kernel = || unsafe {
        wave::reduce(ALL, 1.0, Add);
        wave::shuffle_down(ALL, 1_u64, 2, Width::WAVE);
    };
    if env::var_os(IS_CHILD).is_some() {
        Launch::new(2, 5).run(kernel).unwrap();
        return Launch::new(2, 5).check_races().run(kernel).unwrap();
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg("from_an_absent_lane").env(IS_CHILD, "1");
    let output = child.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    assert!(
        said.starts_with(&format!("warning: {}:{line}:", file!())),
        "{said}"
    );
    assert_eq!(said.matches("warning").count(), 1, "{said}");
}

#[test]
fn a_tile_that_has_branched_away() {
    assert_finds(
        ErrorKind::Unreached,
        8,
        "never makes this call",
        || unsafe {
            if lane_id() < 8 {
                tile::argmax(here(1), Width::of::<8>());
            }
            wave::sync(ALL);
        },
    );
}

#[test]
fn a_lane_may_use_another_mask_in_an_earlier_round_of_a_loop() {
    let sums = per_thread(4, 32, || {
        let mut total = 0;
        for mask in [LaneMask::from_bits(0b0110), ALL] {
            if mask.contains(lane_id()) {
                total += unsafe { wave::reduce(mask, 1, Add) };
            }
        }
        total
    });
    assert_eq!(sums, [4, 6, 6, 4]);
}

#[test]
fn the_same_operation_in_both_arms_of_a_branch() {
    assert_finds(
        ErrorKind::Unreached,
        9,
        "never makes this call",
        || unsafe {
            if lane_id() < 9 {
                wave::reduce(here(ALL), 1, Add);
            } else {
                wave::reduce(ALL, 2, Add);
            }
        },
    );
}

#[test]
fn a_named_lane_that_waits_at_a_barrier() {
    assert_finds(ErrorKind::Unreached, 3, "lane 0 waits for it", || unsafe {
        if lane_id() != 3 {
            wave::sync(here(ALL));
        }
        block::sync();
    });
}

#[test]
fn a_thread_that_returns_before_a_barrier() {
    assert_finds(ErrorKind::Unreached, 100, "it has exited", || unsafe {
        if flat_thread_id() != 100 {
            block::reduce(here(1), Add);
        }
    });
}

#[test]
fn a_thread_that_misses_any_other_block_function() {
    let calls: [fn(); 7] = [
        || _ = unsafe { block::exclusive_sum(here(1)) },
        || _ = unsafe { block::scan_items(here([1, 2]), Add) },
        || _ = unsafe { block::exclusive_sum_items(here([1, 2])) },
        || _ = unsafe { block::batch(here([1, 2]), Add) },
        || _ = unsafe { block::reduce_with(here(1), i32::min) },
        || _ = unsafe { block::scan_with(here(1), i32::min) },
        || _ = unsafe { block::broadcast(here(1), 0) },
    ];
    for call in calls {
        assert_finds(ErrorKind::Unreached, 64, "it has exited", || {
            if flat_thread_id() < 64 {
                call();
            }
        });
    }
}

#[test]
fn a_false_promise_of_the_block_size() {
    for size in [[64, 1, 1], [128, 2, 1], [128, 1, 2], [64, 2, 1], [0; 3]] {
        let promised = Dim3::from(size).to_string();
        assert_finds(ErrorKind::WrongBlockSize, 70, &promised, || unsafe {
            assume_block_size(128);
            if flat_thread_id() == 70 {
                assume_block_size(here(size));
            }
        });
    }
}

#[test]
fn threads_at_different_barriers() {
    assert_finds(
        ErrorKind::Unreached,
        64,
        "barrier: it waits at",
        || unsafe {
            if flat_thread_id() < 64 {
                block::sync_count(here(true));
            } else {
                block::sync();
            }
        },
    );
}

#[test]
fn a_panic_while_the_others_wait_or_spin() {
    assert_finds(
        ErrorKind::Panic,
        70,
        "panicked: thread 70 gives up",
        || match flat_thread_id() {
            0..32 => unsafe { block::sync() },
            id @ 70 => panic!("thread {} gives up", here(id)),
            _ => loop {
                thread::suspend();
            },
        },
    );
}

#[test]
fn an_index_out_of_bounds() {
    let mut cells = [0; 99];
    let buffer = Buffer::new(&mut cells);
    assert_finds(ErrorKind::Panic, 99, "index 99 is out of bounds", || {
        buffer.write(flat_thread_id(), here(1));
    });
}

#[test]
fn a_failed_launch_unwinds_every_thread_and_no_destructor_waits() {
    struct Barrier(#[expect(dead_code)] Rc<()>);
    impl Drop for Barrier {
        fn drop(&mut self) {
            unsafe { block::sync() };
        }
    }
    let handles = Rc::new(());
    assert_finds(ErrorKind::Panic, 127, "the last one", || {
        let _barrier = Barrier(handles.clone());
        assert!(flat_thread_id() != here(127), "the last one");
        unsafe { block::sync() };
    });
    assert_eq!(Rc::strong_count(&handles), 1);
}
