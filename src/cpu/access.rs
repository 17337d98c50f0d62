//! A thread's accesses to memory: they may be a wait for another thread, or a race with it.

use core::panic::Location;
use core::ptr;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::format;

use super::error::{Bug, ErrorKind};
use super::foreign::Memory;
use super::race::{Access, Atomicity, Finding, Origin, Races};
use super::shared::POISON;
use super::site::{Site, Stack};
use super::thread::Thread;
use crate::types::events::Use;

/// A thread is paused after this many reads, in case it is spinning until another thread writes.
const READS_IN_A_TURN: u32 = 16_384;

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
        if self.block.grid.races.is_none() {
            return;
        }
        self.settle_atomics();
        let (address, size) = (element.0.expose_provenance(), element.1);
        self.check(address, |races, is_shared| match purpose {
            // SAFETY: `element` points into a buffer, by this function's contract.
            Use::Atomic => unsafe { races.hold(self.flat_id, element, is_shared, location) },
            Use::Read | Use::Write => {
                let origin = Origin::Rust(location);
                let access = Access::plain(address, size, purpose == Use::Write, origin);
                races.access(self.flat_id, access, is_shared)
            }
        });
    }

    /// `location` is the call in Rust. A C kernel's call is found on the stack.
    pub(crate) fn use_atomic(
        &self,
        (address, size): (usize, usize),
        [reads, writes]: [bool; 2],
        atomicity: Atomicity,
        location: &'static Location,
    ) {
        let origin = || match self.block.grid.foreign {
            Some(_) => Origin::CallFromC(self.call_stack()),
            None => Origin::Rust(location),
        };
        if !writes {
            self.count_read(|| site_of(origin()));
        }
        self.settle_atomics();
        let access = || Access {
            reads,
            atomicity,
            ..Access::plain(address, size, writes, origin())
        };
        self.check_global(address, access);
        self.check(address, |races, is_shared| {
            races.access(self.flat_id, access(), is_shared)
        });
    }

    /// An access by the library's function that is running.
    pub(crate) fn use_in_call(&self, address: usize, size: usize, writes: bool) {
        self.settle_atomics();
        let access = || {
            let origin = match self.site.get().location {
                Some(location) => Origin::Rust(location),
                None => Origin::CallFromC(self.site_with_stack().stack.expect("it has one")),
            };
            Access::plain(address, size, writes, origin)
        };
        self.check_global(address, access);
        self.check(address, |races, is_shared| {
            races.access(self.flat_id, access(), is_shared)
        });
    }

    /// Lets a program that owns its device memory check an access to it.
    pub(super) fn check_global(&self, address: usize, access: impl FnOnce() -> Access) {
        let foreign = self.block.grid.foreign.filter(|it| it.checks_global());
        if let Some(foreign) = foreign.filter(|_| self.memory_at(address) == Memory::Global) {
            let access = access();
            if let Err(message) = foreign.check_global(access) {
                let site = site_of(access.origin);
                self.fail_with(Bug::new(ErrorKind::Panic, self.flat_id, site, message));
            }
        }
    }

    /// Lets the other threads run now and then.
    #[inline]
    pub(super) fn count_read(&self, site: impl FnOnce() -> Site) {
        if self.reads.replace(self.reads.get() + 1) == READS_IN_A_TURN {
            // The read may be in the operator of a collective that is still under way.
            let interrupted = self.site.replace(site());
            self.pause();
            self.site.set(interrupted);
        }
    }

    pub(super) fn settle_atomics(&self) {
        if let Some(races) = &self.block.grid.races {
            let outcome = races.borrow_mut().settle(self.flat_id);
            outcome.unwrap_or_else(|finding| self.report(finding));
        }
    }

    /// Calls `add` with whether `address` is in shared memory, unless no other thread can reach it.
    pub(super) fn check(
        &self,
        address: usize,
        add: impl FnOnce(&mut Races, bool) -> Result<(), Finding>,
    ) {
        let Some(races) = &self.block.grid.races else {
            return;
        };
        let memory = self.memory_at(address);
        if memory != Memory::Private {
            let outcome = add(&mut races.borrow_mut(), memory == Memory::Shared);
            outcome.unwrap_or_else(|finding| self.report(finding));
        }
    }

    fn report(&self, finding: Finding) {
        let access = finding.access;
        let (own, site) = (
            verb(access.writes, access.atomicity),
            site_of(access.origin),
        );
        if let Some(earlier) = finding.races_with {
            let memory = if finding.is_shared {
                "shared"
            } else {
                "global"
            };
            let message =
                format!("data race: {own} {memory} memory, in no order with the thread below");
            let mut bug = Bug::new(ErrorKind::Race, self.flat_id, site, message);
            let other = verb(earlier.writes, earlier.atomicity);
            bug.rival = Some((earlier.thread, site_of(earlier.origin), other));
            self.fail_with(bug);
        }
        // A write through a raw pointer is not seen, but it overwrites the poison pattern.
        if is_poison(access) {
            let message = "reads shared memory that nobody has written".into();
            self.fail_with(Bug::new(ErrorKind::Unwritten, self.flat_id, site, message));
        }
    }
}

fn verb(writes: bool, atomicity: Atomicity) -> &'static str {
    match (writes, atomicity) {
        (false, Atomicity::Plain) => "reads",
        (true, Atomicity::Plain) => "writes",
        (false, Atomicity::Block) => "atomically, but only within its block, reads",
        (true, Atomicity::Block) => "atomically, but only within its block, writes",
        (false, Atomicity::Device) => "atomically reads",
        (true, Atomicity::Device) => "atomically writes",
    }
}

fn site_of(origin: Origin) -> Site {
    match origin {
        Origin::Rust(location) => Site::in_rust(location),
        Origin::CallFromC(stack) => Site::in_c(stack),
        Origin::C(address) => Site::in_c(Stack::of(&[address])),
    }
}

fn is_poison(Access { address, size, .. }: Access) -> bool {
    (address..address + size).all(|address| {
        // SAFETY: the kernel is about to read these bytes.
        unsafe { &*ptr::with_exposed_provenance::<AtomicU8>(address) }.load(Relaxed) == POISON
    })
}
