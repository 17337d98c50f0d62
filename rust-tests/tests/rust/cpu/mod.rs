//! Launches on the CPU.

#![expect(clippy::undocumented_unsafe_blocks)]

mod collectives;
mod halves;
mod kernel_bugs;
mod launches;
mod races;
mod reports;
mod rows;
mod running;
mod waiting;

use std::env;
use std::process::{Command, Output};

use gpuintrin::cpu::{Error, ErrorKind, Launch};
use gpuintrin::grid::flat_thread_id;
use gpuintrin::{Buffer, LaneMask};

const ALL: LaneMask = LaneMask::ALL;

/// Runs one block of `threads` with races checked, and returns each thread's result.
#[track_caller]
fn per_thread(threads: u32, wave_size: u32, kernel: impl Fn() -> u64) -> Vec<u64> {
    let mut results = vec![0; threads as usize];
    let buffer = Buffer::new(&mut results);
    let launch = Launch::new(1, threads).wave_size(wave_size).check_races();
    let kernel = || buffer.write(flat_thread_id(), kernel());
    launch.run(kernel).unwrap();
    results
}

/// Checks that a launch failed with an error of this kind whose message contains `text`, and returns the error.
#[track_caller]
fn assert_fails(outcome: Result<(), Error>, kind: ErrorKind, text: &str) -> Error {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(text), "{error}");
    error
}

/// Runs `work` in a child process, by running the calling test again. Returns whether it succeeded, and its stderr.
fn in_child_process(work: impl FnOnce()) -> (bool, String) {
    const IS_CHILD: &str = "GPUINTRIN_TEST_CHILD";
    if env::var_os(IS_CHILD).is_some() {
        work();
        std::process::exit(0);
    }
    let test = std::thread::current();
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg(test.name().unwrap()).env(IS_CHILD, "1");
    // An abort may write a core file to the working folder.
    child.current_dir(env!("CARGO_TARGET_TMPDIR"));
    let Output { status, stderr, .. } = child.output().unwrap();
    (status.success(), String::from_utf8_lossy(&stderr).into())
}
