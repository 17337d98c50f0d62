//! The stacks of a block's threads. Mapping them takes longer than a small launch, and under ThreadSanitizer
//! so does unmapping them, so those of the latest launch are kept.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::vec::Vec;

use corosensei::stack::DefaultStack;

/// Only stacks of this size are kept, which bounds the memory that stays in use.
pub(super) const DEFAULT_SIZE: usize = 512 << 10;

pub(super) struct Stacks {
    pub(super) all: Vec<DefaultStack>,
    size: usize,
    /// No other host thread gets them: ThreadSanitizer does not see our lock, and would report a race.
    owner: ThreadId,
}

/// One set for the process, since its number of mappings is limited.
fn kept() -> MutexGuard<'static, Option<Stacks>> {
    static KEPT: Mutex<Option<Stacks>> = Mutex::new(None);
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stacks {
    /// At least `count` of them.
    pub(super) fn new(count: usize, size: usize) -> io::Result<Self> {
        let owner = thread::current().id();
        let fitting = kept().take_if(|it| (it.size, it.owner) == (size, owner));
        let mut all = fitting.map_or(Vec::new(), |it| it.all);
        while all.len() < count {
            all.push(DefaultStack::new(size)?);
        }
        Ok(Self { all, size, owner })
    }

    /// For stacks whose threads have all ended.
    pub(super) fn keep(self) {
        if self.size == DEFAULT_SIZE {
            *kept() = Some(self);
        }
    }
}
