//! A thread's accesses to memory: they may be a wait for another thread, or a race with it, or out of bounds.

use core::panic::Location;
use std::format;

use super::finding::verb;
use super::foreign::{Foreign, Memory};
use super::origin::{Callers, Origin};
use super::race::{Access, Atomicity, Races};
use super::site::Site;
use super::thread::Thread;
use crate::types::events::Use;

/// A thread is paused after this many reads, in case it is spinning until another thread writes.
const READS_IN_A_TURN: u32 = 16_384;

/// Addresses that are all in one kind of memory.
#[derive(Clone, Copy)]
pub(super) struct Region {
    memory: Memory,
    start: usize,
    size: usize,
}

impl Region {
    pub(super) const EMPTY: Self = Self {
        memory: Memory::Private,
        start: 0,
        size: 0,
    };
}

impl Thread<'_> {
    /// # Safety
    /// `element` is the address and size of an element of a buffer.
    #[inline]
    pub(crate) unsafe fn use_element(
        &self,
        element: (*const u8, usize),
        purpose: Use,
        location: &'static Location,
    ) {
        if purpose != Use::Write {
            self.count_read(|| Site::in_rust(location));
        }
        if self.block.grid.races.is_some() {
            // SAFETY: `element` points into a buffer, by this function's contract.
            unsafe { self.check_element(element, purpose, Origin::Rust(location)) };
        }
    }

    /// # Safety
    /// `element` is the address and size of an element of a buffer.
    unsafe fn check_element(&self, element: (*const u8, usize), purpose: Use, origin: Origin) {
        self.settle_atomics();
        let (address, size, writes) = (
            element.0.expose_provenance(),
            element.1,
            purpose == Use::Write,
        );
        if purpose != Use::Atomic {
            return self.check(Access::plain(address, size, writes, origin), writes);
        }
        // SAFETY: `element` points into a buffer, by this function's contract.
        self.detect(
            self.memory_at(address),
            origin,
            false,
            |races, number, is_shared| unsafe {
                races.hold(self.flat_id, element, is_shared, (origin, number));
            },
        );
    }

    /// `location` is the call in Rust. A C kernel's call is found on the stack.
    pub(crate) fn use_atomic(
        &self,
        (address, size): (usize, usize),
        [reads, writes]: [bool; 2],
        atomicity: Atomicity,
        location: &'static Location,
    ) {
        let grid = self.block.grid;
        if !writes {
            self.count_read(|| match grid.foreign {
                Some(_) => Site::in_c(self.call_stack()),
                None => Site::in_rust(location),
            });
        }
        if grid.checks_accesses() {
            let origin = match grid.foreign {
                Some(_) => Origin::CallFromC(self.call_stack()),
                None => Origin::Rust(location),
            };
            self.settle_atomics();
            self.use_memory(Access {
                reads,
                atomicity,
                ..Access::plain(address, size, writes, origin)
            });
        }
    }

    /// An access by the library's function that is running.
    pub(crate) fn use_in_call(&self, address: usize, size: usize, writes: bool) {
        if self.block.grid.checks_accesses() {
            let origin = match self.site.get().location {
                Some(location) => Origin::Rust(location),
                None => Origin::CallFromC(self.site_with_stack().stack.expect("it has one")),
            };
            self.settle_atomics();
            self.use_memory(Access::plain(address, size, writes, origin));
        }
    }

    /// Lets the other threads run now and then.
    #[inline(always)]
    pub(super) fn count_read(&self, site: impl FnOnce() -> Site) {
        if self.reads.replace(self.reads.get() + 1) == READS_IN_A_TURN {
            self.pause_at(site());
        }
    }

    #[cold]
    fn pause_at(&self, site: Site) {
        // The read may be in the operator of a collective that is still under way.
        let interrupted = self.site.replace(site);
        self.pause();
        self.site.set(interrupted);
    }

    #[inline(always)]
    pub(super) fn settle_atomics(&self) {
        if let Some(races) = &self.block.grid.races
            && races.borrow().holds_atomics(self.flat_id)
        {
            races.borrow_mut().settle(self.flat_id);
            self.report_findings(false);
        }
    }

    /// [`Self::check`] for the accesses that are too rare to need a copy of its code.
    pub(super) fn use_memory(&self, access: Access) {
        self.check(access, false);
    }

    /// `is_store` is as for [`Self::report_findings`].
    #[inline(always)]
    pub(super) fn check(&self, access: Access, is_store: bool) {
        let grid = self.block.grid;
        if !grid.checks_accesses() || self.stack.contains(&access.address) {
            return;
        }
        self.await_verdicts();
        let memory = match grid.foreign {
            Some(foreign) => self.check_bounds(foreign, access),
            None => self.memory_at(access.address),
        };
        self.detect(
            memory,
            access.origin,
            is_store,
            #[inline(always)]
            |races, origin, is_shared| races.access(self.flat_id, access, origin, is_shared),
        );
    }

    /// Returns the memory that the access is in.
    #[inline(always)]
    fn check_bounds(&self, foreign: &dyn Foreign, access: Access) -> Memory {
        let grid = self.block.grid;
        // One place in the code mostly stays within one region, and has at least 16 bytes of code.
        let latest = &grid.regions[access.origin.address() / 16 % grid.regions.len()];
        let mut region = latest.get();
        if access.address.wrapping_sub(region.start) >= region.size {
            if self.is_private(access.address) {
                return Memory::Private;
            }
            let (memory, bytes) = foreign.memory_at(access.address);
            let (start, size) = (bytes.start, bytes.len());
            region = Region {
                memory,
                start,
                size,
            };
            latest.set(region);
        }
        let is_inside = access.size <= region.size - (access.address - region.start);
        if region.memory == Memory::Global {
            if grid.checks_global
                && let Err(message) = foreign.check_global(access)
            {
                self.report_bad_access(access, || message);
            }
        } else if region.memory == Memory::Padding || region.memory == Memory::Shared && !is_inside
        {
            self.report_bad_access(access, move || {
                let (verb, size) = (verb(access.writes, Atomicity::Plain), access.size);
                let place = foreign.describe_shared(access.address);
                format!("{verb} {size} bytes out of bounds, {place}")
            });
            return Memory::Padding;
        }
        region.memory
    }

    /// Calls `add` with the number of `origin` and whether `memory` is shared, unless no other thread can reach it.
    #[inline(always)]
    fn detect(
        &self,
        memory: Memory,
        origin: Origin,
        is_store: bool,
        add: impl FnOnce(&mut Races, u32, bool),
    ) {
        if let (Some(races), Memory::Global | Memory::Shared) = (&self.block.grid.races, memory) {
            let (origin, mut races) = (self.number_of(origin), races.borrow_mut());
            add(&mut races, origin, memory == Memory::Shared);
            if !races.findings.is_empty() {
                drop(races);
                self.report_findings(is_store);
            }
        }
    }

    /// Numbers `origin` with the callers that have led this thread there.
    #[inline(always)]
    pub(super) fn number_of(&self, origin: Origin) -> u32 {
        let grid = self.block.grid;
        let mut origins = grid.origins.borrow_mut();
        let callers = match origin {
            Origin::C(_) => match self.progress.try_borrow_mut() {
                Ok(mut progress) => progress.callers(&mut origins),
                Err(_) => Callers::Unknown,
            },
            // Rust has no hooks that follow its calls, and capturing each access's stack costs more than checking it.
            Origin::Rust(_) if grid.has_suppressions => Callers::Stack(self.call_stack()),
            Origin::Rust(_) | Origin::CallFromC(_) => Callers::Unknown,
        };
        origins.number(origin, callers)
    }
}
