//! The stacks of a block's threads. Mapping them takes longer than a small launch, and under ThreadSanitizer
//! so does unmapping them, so those of the latest launch are kept.

use core::cell::Cell;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::thread_local;
use std::vec::Vec;

use corosensei::stack::DefaultStack;

/// Only stacks of this size are kept, which bounds the memory that stays in use.
pub(super) const DEFAULT_SIZE: usize = 512 << 10;

/// Each stack takes two of the 65,530 mappings that Linux allows a process by default.
const MOST_IN_USE: usize = 16_384;

static IN_USE: Mutex<usize> = Mutex::new(0);
static RETURNED: Condvar = Condvar::new();

thread_local! {
    /// This host thread's part of [`IN_USE`].
    static OWN: Cell<usize> = const { Cell::new(0) };
}

/// A launch's reservation of this many stacks.
pub(super) struct Permit(usize);

impl Permit {
    /// Waits until other host threads' launches leave room. A launch within a kernel does not, since
    /// those may all be waiting too.
    pub(super) fn wait_for(count: usize) -> Self {
        let is_nested = OWN.replace(OWN.get() + count) > 0;
        let in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = |in_use: &mut usize| !is_nested && *in_use + count > MOST_IN_USE;
        *(RETURNED.wait_while(in_use, is_full)).unwrap_or_else(PoisonError::into_inner) += count;
        Self(count)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        OWN.set(OWN.get() - self.0);
        *IN_USE.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        RETURNED.notify_all();
    }
}

pub(super) struct Stacks {
    pub(super) all: Vec<DefaultStack>,
    size: usize,
    /// No other host thread gets them: ThreadSanitizer does not see our lock, and would report a race.
    owner: ThreadId,
}

/// The stacks of the latest launch. The process keeps only one set, since its number of mappings is limited.
fn kept() -> MutexGuard<'static, Option<Stacks>> {
    static KEPT: Mutex<Option<Stacks>> = Mutex::new(None);
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stacks {
    /// Returns at least `count` stacks.
    pub(super) fn new(count: usize, size: usize) -> io::Result<Self> {
        let owner = thread::current().id();
        let fitting = kept().take_if(|it| (it.size, it.owner) == (size, owner));
        let mut all = fitting.map_or(Vec::new(), |it| it.all);
        while all.len() < count {
            all.push(DefaultStack::new(size)?);
        }
        Ok(Self { all, size, owner })
    }

    /// Keeps the stacks for the next launch. All their threads must have ended.
    pub(super) fn keep(self) {
        if self.size == DEFAULT_SIZE {
            *kept() = Some(self);
        }
    }
}
