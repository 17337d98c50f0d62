//! Launching a kernel that is not written in Rust: what such a program needs from the launch, and what it
//! must report to it.

use core::cell::RefCell;
use core::ops::Range;
use std::string::String;
use std::{format, vec};

use super::error::{Error, ErrorKind, with_callers};
use super::launch::Launch;
pub use super::origin::Origin;
pub use super::progress::BasicBlock;
use super::progress::Progress;
pub use super::race::{Access, Atomicity};
pub use super::shared::POISON;
use super::site::{Site, Stack};
use super::suppress::POLICY;
use super::thread::{Thread, with_current};
use super::{report, scheduler};
use crate::types::Dim3;

/// Which threads share an address.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    /// All threads of the grid.
    Global,
    /// The threads of one block.
    Shared,
    /// No two threads communicate through it.
    Private,
    /// It lies among the shared arrays, but in none of them.
    Padding,
}

/// A program that keeps its shared memory itself.
pub trait Foreign {
    /// Which threads share `address`, which lies outside the running thread's stack, and the bytes around it of
    /// which the same holds.
    fn memory_at(&self, address: usize) -> (Memory, Range<usize>);
    /// Says where `address` lies in relation to the nearest shared array.
    fn describe_shared(&self, address: usize) -> String;
    /// The bytes of the shared array that has `address`.
    fn shared_array_at(&self, address: usize) -> Option<Range<usize>>;
    /// Whether [`Self::check_global`] has anything to check.
    fn checks_global(&self) -> bool;
    /// Says what is wrong with an access to global memory, other than a race.
    fn check_global(&self, access: Access) -> Result<(), String>;
    /// The place on a stack that `address` stands for, or else itself.
    fn on_stack(&self, address: usize) -> usize;
    /// The shared memory that the kernel is known to take so far.
    fn shared_bytes(&self) -> usize;
    /// Whether a barrier without a vote passes without the threads that have exited.
    fn allows_early_exits(&self) -> bool;
    /// Fills the shared memory with [`POISON`].
    fn start_block(&self, block: Dim3);
    /// Notes which shared memory the block has used.
    fn end_block(&self);
    /// Called before every switch to a thread's stack.
    fn start_turn(&self, thread: &Dim3, stack: &Range<usize>);
    /// Called after every switch back.
    fn end_turn(&self);
    /// The frames on this stack will never return.
    fn drop_frames(&self, stack: Range<usize>);
}

/// A call in C and its callers, which display as source lines.
#[derive(Clone, Copy)]
pub struct Calls(&'static Stack);

impl Calls {
    /// The calls that led here.
    pub fn here() -> Self {
        Self(
            with_current(|thread| thread.call_stack())
                .unwrap_or_else(|| Stack::capture(0..0, |_, _| {})),
        )
    }

    /// The calls with these return addresses, from the innermost on.
    pub fn of(return_addresses: &[usize]) -> Self {
        Self(Stack::of(return_addresses))
    }
}

impl core::fmt::Display for Calls {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        Site::in_c(self.0).fmt(formatter)
    }
}

/// [`Launch::run`], with calls told apart by their return addresses.
///
/// # Safety
/// The kernel needs no destructor to run: after a report, its threads are dropped where they are.
pub unsafe fn run(launch: Launch, foreign: &dyn Foreign, kernel: &dyn Fn()) -> Result<(), Error> {
    launch.check_limits()?;
    scheduler::run(
        launch,
        Some(foreign),
        kernel,
        Site::in_c(Stack::capture(0..0, |_, _| {})),
    )
}

/// Whether the error that a launch has returned still needs printing. A run that keeps going prints each place once.
pub fn needs_printing(error: &Error) -> bool {
    !keeps_going() || error.place().is_none() || report::is_first_at(error.kind(), error.lines())
}

/// Whether the user wants the run to go on after a report.
pub fn keeps_going() -> bool {
    POLICY.keeps_going
}

/// Prints a bug that host code makes, once for each line. Returns false if it is suppressed.
pub fn report(calls: Calls, message: String) -> bool {
    let site = Site::in_c(calls.0);
    if POLICY.suppresses(site) {
        return false;
    }
    if let Some(flaw) = &POLICY.flaw
        && report::is_first_at(ErrorKind::Refused, vec![])
    {
        report::print(flaw);
    }
    let lines = site.lines();
    let (file, number) = (&lines[0].file, lines[0].number);
    if report::is_first_at(ErrorKind::BadAccess, vec![(file.clone(), number)]) {
        let message = with_callers(message, &lines[1..]);
        report::print(&format!("{file}:{number}: {message}"));
    }
    true
}

/// Whether a kernel is calling.
pub fn is_in_launch() -> bool {
    with_current(|_| ()).is_some()
}

/// Call this before a read that may be part of a wait for another thread.
pub fn count_read() {
    with_current(|thread| thread.count_read(|| Site::in_c(thread.call_stack())));
}

/// Call this right before the access.
pub fn access(access: Access) {
    with_current(|thread| thread.use_memory(access));
}

/// [`count_read`] and [`access`] for a plain load. Returns whether a kernel is calling.
pub fn load(address: usize, size: usize, return_address: usize) -> bool {
    let load = |thread: &Thread| {
        thread.count_read(|| Site::in_c(thread.call_stack()));
        thread.check(
            Access::plain(address, size, false, Origin::C(return_address)),
            false,
        );
    };
    with_current(load).is_some()
}

/// [`access`] for a plain store, which is done before any other hook is called. Returns whether a kernel is calling.
pub fn store(address: usize, size: usize, return_address: usize) -> bool {
    let access = Access::plain(address, size, true, Origin::C(return_address));
    with_current(|thread| thread.check(access, true)).is_some()
}

/// The running thread is in the entry block of `function`.
pub fn enter_function(function: usize, return_address: usize) {
    advance(|progress| progress.enter_function(function, return_address));
}

/// The running thread is about to return from `function`.
pub fn leave_function(function: usize) {
    with_current(|thread| thread.await_verdicts());
    advance(|progress| progress.leave_function(function));
}

/// The running thread has branched to `block`, within its innermost function.
pub fn enter_block(block: BasicBlock) {
    advance(|progress| progress.enter_block(block));
}

#[inline]
fn advance(update: impl FnOnce(&mut Progress)) {
    with_current(|thread| {
        // An update may allocate, and the program's own allocator reports its progress too.
        if let Ok(mut progress) = thread.progress.try_borrow_mut() {
            update(&mut progress);
        }
    });
}

/// The kernel has freed these bytes, so their next owner does not race with the last.
pub fn free(bytes: Range<usize>) {
    with_current(|thread| {
        // If the detector is already borrowed, it is the detector itself that is freeing memory.
        if let Some(Ok(mut races)) = (thread.block.grid.races.as_ref()).map(RefCell::try_borrow_mut)
        {
            races.forget(bytes);
        }
    });
}

/// Notes a fence among the threads of `scope`.
pub fn fence(scope: Atomicity, acquires: bool, releases: bool) {
    with_current(|thread| {
        if let Some(races) = &thread.block.grid.races {
            thread.settle_atomics();
            (races.borrow_mut()).fence(thread.flat_id, scope, acquires, releases);
        }
    });
}

/// Ends the launch as a panic does. Outside one, it returns.
pub fn fail(return_addresses: &[usize], message: String) {
    with_current(|thread| {
        thread.site.set(Site::in_c(Stack::of(return_addresses)));
        thread.fail(ErrorKind::Panic, message)
    });
}
