//! Threads that wait for each other through memory.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::{Buffer, LaneMask, block, grid, thread, wave};

use super::{assert_fails, in_child_process};

const SHORT: Duration = Duration::from_millis(50);

/// Each thread waits for the one after it, which is the worst order for the scheduler.
fn count_down(threads: u32, between_reads: fn()) {
    let mut next = [threads - 1];
    let turn = Buffer::new(&mut next);
    let kernel = || {
        let id = grid::flat_thread_id();
        while turn.read(0) != id {
            between_reads();
        }
        turn.write(0, id.wrapping_sub(1));
    };
    Launch::new(1, threads).run(kernel).unwrap();
    assert_eq!(next, [u32::MAX]);
}

#[test]
fn a_thread_that_suspends_lets_the_others_run() {
    count_down(100, thread::suspend);
}

#[test]
fn a_thread_that_only_reads_a_buffer_lets_the_others_run() {
    count_down(4, || {});
}

#[test]
fn a_wave_that_votes_in_a_loop_lets_the_next_one_run() {
    let done = AtomicBool::new(false);
    let kernel = || match grid::wave_id() {
        0 => while !wave::any(LaneMask::ALL, done.load(Relaxed)) {},
        _ => done.store(true, Relaxed),
    };
    Launch::new(1, 64).run(kernel).unwrap();
}

#[test]
fn waiting_for_what_never_comes_ends_at_the_time_limit() {
    let mut flags = [0];
    let flag = Buffer::new(&mut flags);
    let first_line = line!();
    let waits: [&dyn Fn(); 3] = [
        &|| thread::suspend(),
        &|| assert_eq!(flag.read(0), 0),
        &|| block::sync(),
    ];
    for (wait, line) in waits.into_iter().zip([2, 3, 4]) {
        let outcome = Launch::new(1, 2).time_limit(SHORT).run(|| {
            loop {
                wait();
            }
        });
        let error = assert_fails(outcome, ErrorKind::TimeLimit, "has run for more than");
        assert_eq!(error.place().unwrap().line, first_line + line, "{error}");
    }
}

#[test]
fn the_longest_time_limit_does_not_overflow() {
    let launch = Launch::new(2, 1).time_limit(Duration::MAX);
    // The sleep is long enough for the watchdog to check the time more than once.
    launch.run(|| std::thread::sleep(SHORT)).unwrap();
}

#[test]
fn a_loop_that_never_yields_aborts_the_process_with_its_place() {
    let never = AtomicBool::new(false);
    let kernel = || {
        while grid::global_id().x == 101 && !never.load(Relaxed) {
            std::thread::sleep(SHORT);
        }
    };
    let launch = Launch::new(2, 64).time_limit(SHORT);
    let (succeeded, said) = in_child_process(|| _ = launch.run(kernel));
    let place = "block (1, 0, 0), thread (37, 0, 0), lane 5";
    assert!(!succeeded && said.contains(place), "{said}");
    assert!(said.contains("thread::suspend()"), "{said}");
}
