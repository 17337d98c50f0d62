//! Launches on the CPU, for tests. Needs the feature `cpu`, and neither a GPU nor clang.
//!
//! Every thread of a block is a coroutine, so lanes really exchange values and barriers really
//! wait. Blocks run one after another on the calling thread, in the same way on every run. A broken
//! contract, which a GPU would answer with a wrong value or a hang, ends the launch with an [`Error`]:
//!
//! ```
//! use gpuintrin::cpu::{ErrorKind, Launch};
//! use gpuintrin::{block, grid};
//!
//! let outcome = Launch::new(4, 64).run(|| {
//!     if grid::global_id().x != 130 {
//!         unsafe { block::sync() };
//!     }
//! });
//! let error = outcome.unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::Unreached);
//! assert_eq!(error.place().map(|place| (place.block.x, place.lane)), Some((2, 2)));
//! ```
//!
//! # Which lanes are running
//! Masks follow NVIDIA's rules, which are the stricter: a call waits for every lane that its mask
//! names, until that lane makes the same call, on the same source line, or exits.
//!
//! [`LaneMask::running`](crate::LaneMask::running) and [`wave::running`](crate::wave::running) wait
//! until each other lane of the wave has exited, is paused or waits too. The lanes that are then at
//! the same call in the source are the running ones. Where lanes are at several such calls, the
//! earliest in the source goes on first, so that lanes meet again after a branch or a loop.
//! A GPU may group them otherwise.
//!
//! # Waiting for another thread
//! A thread is paused, and the others of its block get a turn, when it calls
//! [`thread::suspend`](crate::thread::suspend) or has made 16,384 reads of a
//! [`Buffer`](crate::Buffer) in a row. Waiting for a later block fails at the
//! [time limit](Launch::time_limit).

mod error;
mod scheduler;
pub(crate) mod shared;
pub(crate) mod thread;
mod watchdog;
mod wave;

use core::time::Duration;
use std::format;

pub use self::error::{Error, ErrorKind, Place};
use crate::Dim3;

const MAX_THREADS: u32 = 1024;
const MAX_BLOCK: Dim3 = Dim3::new(MAX_THREADS, MAX_THREADS, 64);
const MAX_GRID: Dim3 = Dim3::new(i32::MAX as u32, 65_535, 65_535);

/// The shape of a launch on the CPU.
#[derive(Clone, Copy, Debug)]
#[must_use = "a launch does nothing until it is run"]
pub struct Launch {
    num_blocks: Dim3,
    num_threads: Dim3,
    wave_size: u32,
    time_limit: Duration,
    stack_size: usize,
}

impl Launch {
    /// A grid of `num_blocks` blocks, each of `num_threads` threads in waves of 32.
    ///
    /// Either size may be a number, or an array of two or three.
    pub fn new(num_blocks: impl Into<Dim3>, num_threads: impl Into<Dim3>) -> Self {
        Self {
            num_blocks: num_blocks.into(),
            num_threads: num_threads.into(),
            wave_size: 32,
            time_limit: Duration::from_secs(10),
            stack_size: 512 << 10,
        }
    }

    /// Sets the lanes in a wave: 32 or 64. A portable kernel is worth testing with both.
    pub fn wave_size(self, wave_size: u32) -> Self {
        Self { wave_size, ..self }
    }

    /// Sets how long one block may take, in place of 10 seconds.
    ///
    /// The launch then ends with [`ErrorKind::TimeLimit`] as soon as a thread waits or is paused.
    /// A loop that never does either cannot be stopped: after the limit has passed once more, and
    /// at least a second, the error is printed and the process aborts.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Sets the bytes of stack for each thread, in place of 512 KiB.
    pub fn stack_size(self, stack_size: usize) -> Self {
        Self { stack_size, ..self }
    }

    /// Calls `kernel` once for each thread, and returns when all have ended.
    ///
    /// # Errors
    /// The first mistake, of any [`ErrorKind`]. The block's other threads are unwound, and later
    /// blocks never start. With `panic = "abort"` they cannot be unwound: after a broken contract
    /// their stacks are leaked, and any other error is printed and aborts the process.
    #[track_caller]
    pub fn run(self, kernel: impl Fn()) -> Result<(), Error> {
        self.check_limits()?;
        scheduler::run(self, &kernel, core::panic::Location::caller())
    }

    /// Accepts the shapes that every supported GPU does.
    fn check_limits(&self) -> Result<(), Error> {
        let refuse = |reason| Err(Error::refused(reason));
        if !matches!(self.wave_size, 32 | 64) {
            return refuse(format!("a wave has 32 or 64 lanes, not {}", self.wave_size));
        }
        let [grid, block, max_grid, max_block]: [[u32; 3]; 4] =
            [self.num_blocks, self.num_threads, MAX_GRID, MAX_BLOCK].map(Into::into);
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let (blocks, threads) = (grid[axis], block[axis]);
            for (whole, parts, size, limit) in [
                ("grid", "blocks", blocks, max_grid[axis]),
                ("block", "threads", threads, max_block[axis]),
            ] {
                if !(1..=limit).contains(&size) {
                    return refuse(format!(
                        "a {whole} has 1 to {limit} {parts} along {name}, not {size}"
                    ));
                }
            }
            if blocks.checked_mul(threads).is_none() {
                return refuse(format!(
                    "a grid has fewer than 2^32 threads along {name}, not {blocks} times {threads}"
                ));
            }
        }
        match self.threads_in_block() {
            ..=MAX_THREADS => Ok(()),
            threads => refuse(format!(
                "a block has at most {MAX_THREADS} threads, not {threads}"
            )),
        }
    }

    fn threads_in_block(&self) -> u32 {
        self.num_threads.x * self.num_threads.y * self.num_threads.z
    }
}

/// The position that is number `index` in the flat order of `size`.
fn position(index: u64, size: Dim3) -> Dim3 {
    let (width, height) = (u64::from(size.x), u64::from(size.y));
    let (row, x) = (index / width, index % width);
    Dim3::new(x as u32, (row % height) as u32, (row / height) as u32)
}
