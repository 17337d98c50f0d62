//! Going on after a report, suppressing it, and the hints that name an idiom.

use std::env;
use std::sync::atomic::Ordering::Relaxed;

use gpuintrin::cpu::{Error, ErrorKind::*, Launch};
use gpuintrin::grid::{block_id, flat_thread_id as id};
use gpuintrin::memory::{Scope, fence};
use gpuintrin::{Buffer, shared};

use super::{assert_fails, in_child_process};

fn run(blocks: u32, kernel: impl Fn(Buffer<u32>)) -> Result<(), Error> {
    let mut words = [0; 8];
    let words = Buffer::new(&mut words);
    Launch::new(blocks, 4).check_races().run(|| kernel(words))
}

/// Runs `work` in a child process that has this variable, and returns its stderr.
fn with_variable(name: &str, value: &str, work: impl FnOnce()) -> String {
    let (has_passed, said) = in_child_process(|| {
        unsafe { env::set_var(name, value) };
        work();
    });
    assert!(has_passed, "{said}");
    said
}

#[inline(never)]
fn publish(words: Buffer<u32>) {
    words.write(0, 1);
}

const LINE_OF_PEEK: u32 = line!() + 2;
fn peek() {
    shared![u32; 1].read(0);
}

#[test]
fn a_run_that_keeps_going_prints_each_place_once_and_fails() {
    let said = with_variable("GPUINTRIN_CPU_KEEP_GOING", "1", || {
        for _ in 0..2 {
            let outcome = run(3, |words| {
                peek();
                publish(words);
            });
            assert_fails(outcome, Unwritten, "block (0, 0, 0), thread (0, 0, 0)");
        }
        let outcome = run(1, |_| {
            peek();
            assert_ne!(id(), 3);
        });
        assert_fails(outcome, Panic, "thread (3, 0, 0)");
    });
    let count = |text| said.matches(text).count();
    assert_eq!(
        ["error: ", "nobody", "data race"].map(count),
        [2, 1, 1],
        "{said}"
    );
}

#[test]
fn a_suppression_names_a_line_or_a_function_on_either_side() {
    // The launch has a `capture` of its own on each stack.
    let entries = format!("cpu/reports.rs:{LINE_OF_PEEK}, reports::publish, capture");
    let said = with_variable("GPUINTRIN_CPU_SUPPRESS", &entries, || {
        let passes_on = |words: Buffer<u32>, index| match id() {
            0 if index == 0 => publish(words),
            0 => words.write(index, 1),
            _ => {
                peek();
                words.read(index);
            }
        };
        run(1, |words| passes_on(words, 0)).unwrap();
        assert_fails(run(1, |words| passes_on(words, 1)), Race, "");
    });
    assert_eq!(said, "");
}

#[test]
fn a_malformed_suppression_refuses_the_launch() {
    with_variable("GPUINTRIN_CPU_SUPPRESS", "reports.rs", || {
        assert_fails(run(1, |_| ()), Refused, "lists `reports.rs`");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn storing_the_same_value_is_named_only_if_it_is_the_same() {
    assert_fails(run(1, publish), Race, "store the same value");
    let error = run(1, |words| words.write(0, id())).unwrap_err();
    assert!(!error.to_string().contains("help"), "{error}");
}

#[test]
fn a_ticket_with_one_fence_is_named() {
    let kernel = |words: Buffer<u32>, has_second_fence: bool| {
        if id() == 0 {
            words.write(block_id().x, 1);
            fence(Scope::Device);
            if words.scoped(7, Scope::Device).fetch_add(1, Relaxed) == 2 {
                has_second_fence.then(|| fence(Scope::Device));
                words.read(0);
            }
        }
    };
    run(3, |words| kernel(words, true)).unwrap();
    let cure = "add `memory::fence(Scope::Device)` right after this block's atomic";
    assert_fails(run(3, |words| kernel(words, false)), Race, cure);
}
