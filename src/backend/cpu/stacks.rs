//! The stacks of a block's threads. Mapping them takes longer than a small launch, and under ThreadSanitizer
//! so does unmapping them, so each host thread keeps them for its next one.

use core::cell::RefCell;
use core::iter;
use std::vec::Vec;
use std::{io, thread_local};

use corosensei::stack::DefaultStack;

/// Only stacks of this size are kept, which bounds the memory that stays in use.
pub(super) const DEFAULT_SIZE: usize = 512 << 10;

thread_local! {
    static SPARES: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Stacks {
    pub(super) all: Vec<DefaultStack>,
    size: usize,
}

impl Stacks {
    pub(super) fn new(count: usize, size: usize) -> io::Result<Self> {
        let spare = || with_spares(size, Vec::pop).flatten();
        let all = iter::repeat_with(|| spare().map_or_else(|| DefaultStack::new(size), Ok));
        Ok(Self {
            all: all.take(count).collect::<Result<_, _>>()?,
            size,
        })
    }

    /// For stacks whose threads have all ended.
    pub(super) fn keep(self) {
        with_spares(self.size, |spares| spares.extend(self.all));
    }
}

/// There are none while the host thread is ending.
fn with_spares<R>(size: usize, work: impl FnOnce(&mut Vec<DefaultStack>) -> R) -> Option<R> {
    let worked = (size == DEFAULT_SIZE).then(|| SPARES.try_with(|it| work(&mut it.borrow_mut())));
    worked?.ok()
}
