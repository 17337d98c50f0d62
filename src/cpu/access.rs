//! A thread's accesses to memory: they may be a wait for another thread, or a race with it.

use core::panic::Location;
use core::ptr;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::format;
use std::string::String;

use super::error::{Bug, ErrorKind};
use super::foreign::Memory;
use super::race::{Access, Atomicity, Finding, Origin, Races};
use super::shared::POISON;
use super::site::{Site, Stack};
use super::suppress::POLICY;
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
        if purpose != Use::Atomic {
            let origin = Origin::Rust(location);
            return self.check(Access::plain(address, size, purpose == Use::Write, origin));
        }
        // SAFETY: `element` points into a buffer, by this function's contract.
        self.detect(self.memory_at(address), |races, is_shared| unsafe {
            races.hold(self.flat_id, element, is_shared, location)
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
        if self.block.grid.checks_accesses() {
            self.check(Access {
                reads,
                atomicity,
                ..Access::plain(address, size, writes, origin())
            });
        }
    }

    /// An access by the library's function that is running.
    pub(crate) fn use_in_call(&self, address: usize, size: usize, writes: bool) {
        self.settle_atomics();
        if self.block.grid.checks_accesses() {
            let origin = match self.site.get().location {
                Some(location) => Origin::Rust(location),
                None => Origin::CallFromC(self.site_with_stack().stack.expect("it has one")),
            };
            self.check(Access::plain(address, size, writes, origin));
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
            outcome.unwrap_or_else(|finding| self.report_finding(finding));
        }
    }

    pub(super) fn check(&self, access: Access) {
        let grid = self.block.grid;
        if !grid.checks_accesses() {
            return;
        }
        let mut memory = self.memory_at(access.address);
        if let Some(foreign) = grid.foreign {
            if memory == Memory::Shared
                && foreign.memory_at(access.address).1.end - access.address < access.size
            {
                memory = Memory::Padding;
            }
            if memory == Memory::Padding {
                return self.report_access(access, || {
                    let (verb, size) = (verb(access.writes, Atomicity::Plain), access.size);
                    let place = foreign.describe_shared(access.address);
                    format!("{verb} {size} bytes out of bounds, {place}")
                });
            }
            if memory == Memory::Global
                && grid.checks_global
                && let Err(message) = foreign.check_global(access)
            {
                self.report_access(access, || message);
            }
        }
        self.detect(memory, |races, is_shared| {
            races.access(self.flat_id, access, is_shared)
        });
    }

    /// Calls `add` with whether `memory` is shared, unless no other thread can reach it.
    fn detect(&self, memory: Memory, add: impl FnOnce(&mut Races, bool) -> Result<(), Finding>) {
        if let (Some(races), Memory::Global | Memory::Shared) = (&self.block.grid.races, memory) {
            let outcome = add(&mut races.borrow_mut(), memory == Memory::Shared);
            outcome.unwrap_or_else(|finding| self.report_finding(finding));
        }
    }

    /// The site of an access that this thread is making.
    fn own_site(&self, origin: Origin) -> Site {
        let mut site = site_of(origin);
        if POLICY.has_suppressions() || site.location.is_none() {
            site.stack = Some(self.call_stack());
        }
        site
    }

    fn report_access(&self, access: Access, message: impl FnOnce() -> String) {
        let (kind, site) = (ErrorKind::BadAccess, self.own_site(access.origin));
        if self.block.grid.reports.is_new(kind, site, None) {
            self.report(Bug::new(kind, self.flat_id, site, message()));
        }
    }

    fn report_finding(&self, finding: Finding) {
        let (access, reports) = (finding.access, &self.block.grid.reports);
        let site = self.own_site(access.origin);
        let Some(earlier) = finding.races_with else {
            // A write through a raw pointer is not seen, but it overwrites the poison pattern.
            if is_poison(access) && reports.is_new(ErrorKind::Unwritten, site, None) {
                let message = "reads shared memory that nobody has written".into();
                self.report(Bug::new(ErrorKind::Unwritten, self.flat_id, site, message));
            }
            return;
        };
        let rival = site_of(earlier.origin);
        if reports.is_new(ErrorKind::Race, site, Some(rival)) {
            let own = verb(access.writes, access.atomicity);
            let memory = if finding.is_shared {
                "shared"
            } else {
                "global"
            };
            let message =
                format!("data race: {own} {memory} memory, in no order with the thread below");
            let mut bug = Bug::new(ErrorKind::Race, self.flat_id, site, message);
            bug.rival = Some((
                earlier.thread,
                rival,
                verb(earlier.writes, earlier.atomicity),
            ));
            self.report(bug);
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
