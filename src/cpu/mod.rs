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
//!         block::sync();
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
//! until each other lane of the wave has exited or waits too. The lanes that are then at the same
//! call are the running ones. Where lanes are at several such calls, the earliest in the source goes
//! on first, so that lanes meet again after a branch or a loop.
//!
//! The launch sees only a kernel's calls, and not its loops. So it cannot tell a lane that has left
//! a loop from one that is still in it, at a call which the others have skipped. If that lane later
//! comes back round, the launch fails with [`ErrorKind::UnknownOrder`]. There are two cures:
//!
//! - call [`wave::sync`](crate::wave::sync) where the lanes meet again, such as at the end of each round;
//! - if the kernel is right for any grouping, as NVIDIA requires, use [`Launch::allow_any_grouping`].
//!
//! Lanes that skip whole rounds of a loop, making no call in them, leave no sign of it. They are
//! grouped with the lanes of another round, unless each round ends with `wave::sync`.
//!
//! # Races
//! Threads run in ascending order, which gives much racy code the right answer. [`Launch::seed`]
//! shuffles them, and [`Launch::check_races`] reports two accesses to an element of a
//! [`Buffer`](crate::Buffer) by different threads, if one writes and nothing orders them:
//!
//! | What | Orders |
//! |---|---|
//! | [`block::sync`](crate::block::sync), and the barriers with a vote | All memory, among the block |
//! | [`block::sync_shared`](crate::block::sync_shared) | Shared memory, among the block |
//! | [`wave::sync`](crate::wave::sync) | All memory, among the lanes of its mask |
//! | [`Buffer::atomic`](crate::Buffer::atomic) | All memory, from a thread that changes it to those that use it later |
//! | A [`ScopedAtomic`](crate::ScopedAtomic) that releases, and one that acquires its value | All memory, if both scopes hold both threads |
//! | Shuffles, votes, reductions and scans | Nothing |
//!
//! The orderings that are passed to `core`'s atomics cannot be seen, so `Relaxed` counts as `AcqRel`.
//! Raw pointers are not seen either.
//!
//! With `GPUINTRIN_CPU_KEEP_GOING=1` in the environment, a launch prints each race or read of unwritten memory once,
//! goes on, and returns the first of them in the end. `GPUINTRIN_CPU_SUPPRESS=lib.rs:12,function` drops those at a line
//! or in a function. Callers' lines and inlined functions are known only with debug information.
//!
//! # Waiting for another thread
//! A thread is paused, and the others of its block get a turn, when it calls
//! [`thread::suspend`](crate::thread::suspend) or has made 16,384 reads of a
//! [`Buffer`](crate::Buffer) in a row. Waiting for a later block fails at the
//! [time limit](Launch::time_limit). So does waiting for a lane of the same wave that is asking which
//! lanes are running, unless the launch [allows any grouping](Launch::allow_any_grouping).

mod access;
mod contract;
mod error;
mod finding;
#[doc(hidden)]
pub mod foreign;
mod launch;
mod map;
mod order;
mod origin;
mod progress;
pub(crate) mod race;
mod report;
mod running;
mod scheduler;
pub(crate) mod shared;
mod site;
mod stacks;
mod suppress;
pub(crate) mod thread;
mod unwind;
mod watchdog;
mod wave;

pub use self::error::{Error, ErrorKind, Place};
pub use self::launch::Launch;
