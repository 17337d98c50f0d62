//! The time limit, kept by a thread of its own since a kernel may never hand control back.

use core::panic::Location;
use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64};
use core::time::Duration;
use std::io::{self, Write};
use std::{format, process, thread};

use super::error::{Bug, Error, ErrorKind};
use super::launch::Launch;
use super::site::{Site, Stack};

/// Time is counted in ticks, so that a stop in a debugger counts for little.
const TICK: Duration = Duration::from_millis(20);
const LEAST_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Watchdog {
    launch: Launch,
    /// The running block and thread, and where that thread was last seen.
    block: AtomicU64,
    thread: AtomicU32,
    location: AtomicPtr<Location<'static>>,
    stack: AtomicPtr<Stack>,
    /// The block that has passed the limit.
    late_block: AtomicU64,
    has_ended: AtomicBool,
}

/// Stops the watchdog's thread when it is dropped, even on a panic.
struct Ending<'a>(&'a Watchdog, thread::Thread);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.has_ended.store(true, Release);
        self.1.unpark();
    }
}

impl Watchdog {
    /// Runs `work` while the watchdog's thread keeps the time.
    pub(super) fn guard(
        launch: Launch,
        work: impl FnOnce(&Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let watchdog = &Self {
            launch,
            block: AtomicU64::new(0),
            thread: AtomicU32::new(0),
            location: AtomicPtr::default(),
            stack: AtomicPtr::default(),
            late_block: AtomicU64::new(u64::MAX),
            has_ended: AtomicBool::new(false),
        };
        thread::scope(|scope| {
            let watcher = thread::Builder::new()
                .spawn_scoped(scope, || watchdog.watch())
                .map_err(|error| Error::refused(format!("cannot start a thread: {error}")))?;
            let ending = Ending(watchdog, watcher.thread().clone());
            let outcome = work(watchdog);
            drop(ending);
            // A C program's ThreadSanitizer sees this join, but neither the scope's nor a channel.
            watcher.join().expect("watching does not panic");
            outcome
        })
    }

    pub(super) fn start_block(&self, number: u64) {
        self.block.store(number, Relaxed);
    }

    pub(super) fn start_turn(&self, thread: u32, site: Site) {
        self.thread.store(thread, Relaxed);
        let location = site.location.map_or(ptr::null(), ptr::from_ref);
        self.location.store(location.cast_mut(), Release);
        let stack = site.stack.map_or(ptr::null(), ptr::from_ref);
        self.stack.store(stack.cast_mut(), Release);
    }

    /// Fails if the block has passed the limit.
    pub(super) fn check(&self, thread: u32, site: Site) -> Result<(), Bug> {
        match self.late_block.load(Relaxed) == self.block.load(Relaxed) {
            true => Err(self.too_late(thread, site, "was last here")),
            false => Ok(()),
        }
    }

    fn too_late(&self, thread: u32, site: Site, state: &str) -> Bug {
        let limit = self.launch.time_for_a_block();
        let setting = site
            .location
            .map_or("time_limit_ms", |_| "Launch::time_limit");
        let message =
            format!("{state}, and its block has run for more than {limit:?} (`{setting}`)");
        Bug::new(ErrorKind::TimeLimit, thread, site, message)
    }

    fn watch(&self) {
        let limit = self.launch.time_for_a_block();
        let (mut watched, mut elapsed) = (0, Duration::ZERO);
        loop {
            thread::park_timeout(TICK);
            if self.has_ended.load(Acquire) {
                return;
            }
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

    /// Aborts the process. The kernel cannot be stopped, and the launch cannot return while it borrows from the caller.
    fn abort(&self, block: u64) -> ! {
        // SAFETY: each pointer is null or came from a `&'static`.
        let site = unsafe {
            Site {
                location: self.location.load(Acquire).as_ref(),
                stack: self.stack.load(Acquire).as_ref(),
            }
        };
        let suspend = site
            .location
            .map_or("__gpu_thread_suspend", |_| "thread::suspend");
        let state = "has not let other threads run since this line";
        let bug = self.too_late(self.thread.load(Relaxed), site, state);
        // Unlike `eprintln!`, this is not captured by a test, whose output the abort would lose.
        let _ = writeln!(
            io::stderr(),
            "error: {}\nhelp: call `{suspend}()` in a loop that waits for another thread",
            bug.in_block(block, &self.launch)
        );
        process::abort()
    }
}
