//! The shape of a launch, and its limits.

use core::panic::Location;
use core::time::Duration;
use std::format;
use std::string::String;

use super::error::Error;
use super::site::Site;
use super::{scheduler, stacks};
use crate::types::Dim3;
use crate::types::scratch::MAX_THREADS;

const MAX_BLOCK: Dim3 = Dim3::new(MAX_THREADS, MAX_THREADS, 64);
const MAX_GRID: Dim3 = Dim3::new(i32::MAX as u32, 65_535, 65_535);
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// The shape of a launch on the CPU.
#[derive(Clone, Copy, Debug)]
#[must_use = "a launch does nothing until it is run"]
pub struct Launch {
    pub(crate) num_blocks: Dim3,
    pub(crate) num_threads: Dim3,
    pub(super) dynamic_shared: usize,
    pub(super) wave_size: u32,
    time_limit: Option<Duration>,
    stack_size: Option<usize>,
    pub(super) seed: u64,
    pub(super) checks_races: bool,
    pub(super) allows_any_grouping: bool,
}

impl Launch {
    /// A grid of `num_blocks` blocks, each of `num_threads` threads in waves of 32.
    ///
    /// Either size may be a number, or an array of two or three.
    pub fn new(num_blocks: impl Into<Dim3>, num_threads: impl Into<Dim3>) -> Self {
        Self {
            num_blocks: num_blocks.into(),
            num_threads: num_threads.into(),
            dynamic_shared: 0,
            wave_size: 32,
            time_limit: None,
            stack_size: None,
            seed: 0,
            checks_races: false,
            allows_any_grouping: false,
        }
    }

    /// Gives each block so many bytes of [dynamic shared memory](crate::dynamic_shared).
    pub fn dynamic_shared(self, bytes: usize) -> Self {
        Self {
            dynamic_shared: bytes,
            ..self
        }
    }

    /// Sets the lanes in a wave: 32 or 64. A portable kernel is worth testing with both.
    pub fn wave_size(self, wave_size: u32) -> Self {
        Self { wave_size, ..self }
    }

    /// Sets how long one block may take, in place of 10 seconds. [`Duration::MAX`] is no limit.
    ///
    /// The launch then ends with [`TimeLimit`](super::ErrorKind::TimeLimit) as soon as a thread waits
    /// or is paused. A loop that never does either cannot be stopped: after the limit has passed once more, and
    /// at least a second, the error is printed and the process aborts.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        let time_limit = Some(time_limit);
        Self { time_limit, ..self }
    }

    /// Sets the bytes of stack for each thread, in place of 512 KiB. At that size, the latest
    /// launch's stacks stay mapped for the next.
    pub fn stack_size(self, stack_size: usize) -> Self {
        let stack_size = Some(stack_size);
        Self { stack_size, ..self }
    }

    /// Shuffles the order in which blocks, waves and lanes run, in the same way on every run with this
    /// `seed`. An error prints it. The default is 0, with which they run in ascending order.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Also reports [races](crate::cpu#races) on any [`Buffer`](crate::Buffer), reads of shared memory
    /// that nobody wrote, and a function with a barrier or a wave operation that threads call from
    /// different places. A shuffle from a lane that takes no part gets a warning on stderr.
    ///
    /// ```
    /// use gpuintrin::Buffer;
    /// use gpuintrin::cpu::{ErrorKind, Launch};
    ///
    /// let mut counts = [0];
    /// let count = Buffer::new(&mut counts);
    /// let outcome = Launch::new(4, 256).check_races().run(|| count.write(0, count.read(0) + 1));
    /// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Race);
    /// ```
    pub fn check_races(self) -> Self {
        let checks_races = true;
        Self {
            checks_races,
            ..self
        }
    }

    /// Says that the kernel is right whichever [lanes are running](crate::cpu#which-lanes-are-running)
    /// a call together, as it must be on NVIDIA.
    ///
    /// The launch then never fails with [`UnknownOrder`](super::ErrorKind::UnknownOrder), and lanes go
    /// on without one that stays paused for long.
    pub fn allow_any_grouping(self) -> Self {
        let allows_any_grouping = true;
        Self {
            allows_any_grouping,
            ..self
        }
    }

    /// Calls `kernel` once for each thread, and returns when all have ended.
    ///
    /// # Errors
    /// The first bug found in the kernel, of any [`ErrorKind`](super::ErrorKind). The block's other threads are
    /// unwound, and later blocks never start. With `panic = "abort"` they cannot be unwound: after a broken contract
    /// their stacks are leaked, and any other error is printed and aborts the process.
    #[track_caller]
    pub fn run(self, kernel: impl Fn()) -> Result<(), Error> {
        self.check_limits()?;
        scheduler::run(self, None, &kernel, Site::in_rust(Location::caller()))
    }

    /// [`Self::run`] in waves of any size that a back end may have.
    #[cfg(test)]
    #[track_caller]
    pub(crate) fn run_in_waves_of(self, lanes: u32, kernel: impl Fn()) -> Result<(), Error> {
        let site = Site::in_rust(Location::caller());
        scheduler::run(self.wave_size(lanes), None, &kernel, site)
    }

    /// For `gpuintrin-host`: the grid, the block and the dynamic shared memory, or why no GPU could have them.
    /// The grid may be empty.
    #[doc(hidden)]
    pub fn __shape(self) -> Result<(Dim3, Dim3, usize), String> {
        let num_blocks = <[u32; 3]>::from(self.num_blocks).map(|it| it.max(1)).into();
        let not_empty = Self { num_blocks, ..self };
        not_empty.check_limits().map_err(Error::__into_reason)?;
        Ok((self.num_blocks, self.num_threads, self.dynamic_shared))
    }

    /// For `gpuintrin-host`: lifts the defaults that suit a test but would stop a kernel that a GPU runs.
    /// `gpu_stack` is the kernel's `#[stack_size]`, or 0.
    #[doc(hidden)]
    pub fn __in_place_of_a_gpu(self, gpu_stack: u32) -> Self {
        // Frames are many times larger in a debug build. Pages that are not used cost nothing.
        let stack_size = stacks::DEFAULT_SIZE + 32 * gpu_stack as usize;
        Self {
            time_limit: self.time_limit.or(Some(Duration::MAX)),
            stack_size: self.stack_size.or(Some(stack_size)),
            allows_any_grouping: self.allows_any_grouping || !self.checks_races,
            ..self
        }
    }

    pub(super) fn time_for_a_block(&self) -> Duration {
        self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT)
    }

    pub(super) fn stack_for_a_thread(&self) -> usize {
        self.stack_size.unwrap_or(stacks::DEFAULT_SIZE)
    }

    /// Accepts the shapes that every supported GPU does.
    pub(super) fn check_limits(&self) -> Result<(), Error> {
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
            ..=MAX_THREADS if self.checks_races && self.threads_in_grid().is_none() => {
                refuse("races are checked in a grid of fewer than 2^32 threads".into())
            }
            ..=MAX_THREADS => Ok(()),
            threads => refuse(format!(
                "a block has at most {MAX_THREADS} threads, not {threads}"
            )),
        }
    }

    pub(super) fn blocks_in_grid(&self) -> u64 {
        <[u32; 3]>::from(self.num_blocks)
            .map(u64::from)
            .iter()
            .product()
    }

    pub(super) fn threads_in_grid(&self) -> Option<u32> {
        let blocks = u32::try_from(self.blocks_in_grid()).ok()?;
        blocks.checked_mul(self.threads_in_block())
    }

    pub(super) fn threads_in_block(&self) -> u32 {
        self.num_threads.x * self.num_threads.y * self.num_threads.z
    }
}

/// The position that is number `index` in the flat order of `size`.
pub(super) fn position(index: u64, size: Dim3) -> Dim3 {
    let (width, height) = (u64::from(size.x), u64::from(size.y));
    let (row, x) = (index / width, index % width);
    Dim3::new(x as u32, (row % height) as u32, (row / height) as u32)
}

#[test]
fn only_default_limits_are_lifted_in_place_of_a_gpu() {
    let limits = |launch: Launch| {
        let it = launch.__in_place_of_a_gpu(16 << 10);
        (
            it.time_for_a_block(),
            it.stack_for_a_thread(),
            it.allows_any_grouping,
        )
    };
    let plain = Launch::new(2, 64);
    assert_eq!(limits(plain), (Duration::MAX, 1 << 20, true));
    let own = plain.time_limit(DEFAULT_TIME_LIMIT).stack_size(4096);
    assert_eq!(limits(own.check_races()), (DEFAULT_TIME_LIMIT, 4096, false));
}
