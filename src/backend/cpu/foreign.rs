//! Launching a kernel that is not written in Rust: what that needs of the launch, and must tell it.

use core::ops::Range;
use std::string::String;

use super::error::{Error, ErrorKind};
use super::launch::Launch;
pub use super::race::{Access, Atomicity, Origin};
use super::scheduler;
pub use super::shared::JUNK;
use super::site::{Site, Stack};
use super::thread::with_current;
use crate::types::Dim3;

/// Whose an address is.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    /// The grid's.
    Global,
    /// The block's.
    Shared,
    /// No two threads communicate through it.
    Private,
}

/// The thread that is about to run.
#[expect(missing_docs, reason = "the names say it")]
pub struct Turn {
    pub block: Dim3,
    pub thread: Dim3,
    pub stack: Range<usize>,
}

/// A program that keeps its shared memory itself.
pub trait Foreign {
    /// Whose `address` is, which lies outside the running thread's stack.
    fn memory_at(&self, address: usize) -> Memory;
    /// The place on a stack that `address` stands for, or else itself.
    fn on_stack(&self, address: usize) -> usize;
    /// The shared memory that the kernel is known to take so far.
    fn shared_bytes(&self) -> usize;
    /// Whether a barrier without a vote passes without the threads that have exited.
    fn allows_early_exits(&self) -> bool;
    /// Fills the shared memory with [`JUNK`].
    fn start_block(&self);
    /// Says why the launch is refused, if the block has shown that.
    fn end_block(&self) -> Result<(), String>;
    /// Comes before every switch to a thread's stack.
    fn start_turn(&self, turn: Turn);
    /// Comes after every switch back.
    fn end_turn(&self);
    /// The frames on this stack will never return.
    fn drop_frames(&self, stack: Range<usize>);
}

/// [`Launch::run`], with calls told apart by their return addresses.
///
/// # Safety
/// The kernel counts on no destructor: after a mistake, its threads are dropped where they are.
pub unsafe fn run(launch: Launch, foreign: &dyn Foreign, kernel: &dyn Fn()) -> Result<(), Error> {
    launch.check_limits()?;
    scheduler::run(
        launch,
        Some(foreign),
        kernel,
        Site::in_c(Stack::capture(0..0)),
    )
}

/// Whether a kernel is calling.
pub fn is_in_launch() -> bool {
    with_current(|_| ()).is_some()
}

/// Comes before a read that may be part of a wait for another thread.
pub fn count_read() {
    with_current(|thread| thread.count_read(|| Site::in_c(thread.call_stack())));
}

/// Comes right before the access.
pub fn access(access: Access) {
    with_current(|thread| {
        thread.check(access.address, |races, is_shared| {
            races.access(thread.flat_id, access, is_shared)
        });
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
