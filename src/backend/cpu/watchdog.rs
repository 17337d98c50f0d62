//! The time limit, kept by a thread of its own since a kernel may never hand control back.

use core::panic::Location;
use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};
use core::time::Duration;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{format, process, thread};

use super::error::{Error, ErrorKind, Mistake};
use super::launch::Launch;
use super::thread::Site;

/// Time is counted in ticks, so that a stop in a debugger counts for little.
const TICK: Duration = Duration::from_millis(20);
const LEAST_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Watchdog {
    launch: Launch,
    /// The running block and thread, and where that thread was last seen.
    block: AtomicU64,
    thread: AtomicU32,
    site: AtomicPtr<Location<'static>>,
    /// The block that has passed the limit.
    late_block: AtomicU64,
}

impl Watchdog {
    /// Runs `work` under watch.
    pub(super) fn guard(
        launch: Launch,
        site: Site,
        work: impl FnOnce(&Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let watchdog = &Self {
            launch,
            block: AtomicU64::new(0),
            thread: AtomicU32::new(0),
            site: AtomicPtr::new(ptr::from_ref(site).cast_mut()),
            late_block: AtomicU64::new(u64::MAX),
        };
        thread::scope(|scope| {
            let (_until_dropped, launch_ended) = mpsc::channel();
            thread::Builder::new()
                .spawn_scoped(scope, move || watchdog.watch(&launch_ended))
                .map_err(|error| Error::refused(format!("cannot start a thread: {error}")))?;
            work(watchdog)
        })
    }

    pub(super) fn start_block(&self, number: u64) {
        self.block.store(number, Relaxed);
    }

    pub(super) fn start_turn(&self, thread: u32, site: Site) {
        self.thread.store(thread, Relaxed);
        self.site.store(ptr::from_ref(site).cast_mut(), Release);
    }

    /// Fails if the block has passed the limit.
    pub(super) fn check(&self, thread: u32, site: Site) -> Result<(), Mistake> {
        match self.late_block.load(Relaxed) == self.block.load(Relaxed) {
            true => Err(self.too_late(thread, site, "was last here")),
            false => Ok(()),
        }
    }

    fn too_late(&self, thread: u32, site: Site, state: &str) -> Mistake {
        let limit = self.launch.time_limit;
        let message = format!(
            "{state}, and its block has run for more than {limit:?} (`Launch::time_limit`)"
        );
        Mistake::new(ErrorKind::TimeLimit, thread, site, message)
    }

    fn watch(&self, launch_ended: &Receiver<()>) {
        let limit = self.launch.time_limit;
        let (mut watched, mut elapsed) = (0, Duration::ZERO);
        while launch_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let block = self.block.load(Relaxed);
            if block != watched {
                (watched, elapsed) = (block, Duration::ZERO);
                continue;
            }
            elapsed += TICK;
            if elapsed > limit.saturating_add(limit.max(LEAST_GRACE)) {
                self.abort(block);
            } else if elapsed > limit {
                self.late_block.store(block, Relaxed);
            }
        }
    }

    /// The kernel borrows from the caller of the launch, which therefore cannot go on without it.
    fn abort(&self, block: u64) -> ! {
        // SAFETY: the pointer came from a `&'static`.
        let site = unsafe { &*self.site.load(Acquire) };
        let state = "has not let other threads run since this line";
        let mistake = self.too_late(self.thread.load(Relaxed), site, state);
        // Unlike `eprintln!`, this is not captured by a test, whose output the abort would lose.
        let _ = writeln!(
            io::stderr(),
            "error: {}\nhelp: call `thread::suspend()` in a loop that waits for another thread",
            mistake.in_block(block, &self.launch)
        );
        process::abort()
    }
}
