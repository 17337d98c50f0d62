//! The reports on a thread's accesses to memory, with a hint where a race looks like a known idiom.

use core::ptr;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::boxed::Box;
use std::format;
use std::string::String;

use super::error::{Bug, ErrorKind, Rival};
use super::race::{Access, Atomicity, Finding, MissingFence, Record, read_if_mapped};
use super::report::Overwritten;
use super::shared::POISON;
use super::thread::Thread;

impl Thread<'_> {
    /// Reports what the race detector has found. `is_store` says that the access is one store, which the thread makes
    /// before it next calls the launch.
    #[cold]
    pub(super) fn report_findings(&self, is_store: bool) {
        let grid = self.block.grid;
        let races = grid.races.as_ref().expect("it has found something");
        let findings = core::mem::take(&mut races.borrow_mut().findings);
        let mut awaits_value = false;
        for finding in findings {
            let (access, origin) = (finding.access, finding.origin);
            let Some(earlier) = finding.races_with else {
                // A write through a raw pointer is not seen, but it overwrites the poison pattern.
                if is_poison(access) && grid.reports.is_new(ErrorKind::Unwritten, origin, origin) {
                    let message = "reads shared memory that nobody has written".into();
                    grid.reports
                        .add(self.bug_at(origin, ErrorKind::Unwritten, message), None);
                }
                continue;
            };
            if grid
                .reports
                .is_new(ErrorKind::Race, origin, earlier.origin())
            {
                let may_be_same = is_store && access.size <= 8 && earlier.is_plain_write();
                let value = may_be_same.then(|| read_if_mapped(access.address, access.size));
                let overwritten = value.flatten().map(|value| Overwritten { access, value });
                awaits_value |= overwritten.is_some();
                grid.reports.add(self.race(&finding, earlier), overwritten);
            }
        }
        if !awaits_value {
            self.await_verdicts();
        }
    }

    #[cold]
    pub(super) fn report_bad_access(&self, access: Access, message: impl FnOnce() -> String) {
        let (kind, origin) = (ErrorKind::BadAccess, self.number_of(access.origin));
        let reports = &self.block.grid.reports;
        if reports.is_new(kind, origin, origin) {
            reports.add(self.bug_at(origin, kind, message()), None);
            self.await_verdicts();
        }
    }

    fn bug_at(&self, origin: u32, kind: ErrorKind, message: String) -> Bug {
        let site = self.block.grid.origins.borrow().site(origin);
        Bug::new(kind, self.flat_id, site, message)
    }

    fn race(&self, finding: &Finding, earlier: Record) -> Bug {
        let own = verb(finding.access.writes, finding.access.atomicity);
        let memory = if finding.is_shared {
            "shared"
        } else {
            "global"
        };
        let message =
            format!("data race: {own} {memory} memory, in no order with the thread below");
        let mut bug = self.bug_at(finding.origin, ErrorKind::Race, message);
        bug.rival = Some(Box::new(Rival {
            thread: earlier.thread,
            site: self.block.grid.origins.borrow().site(earlier.origin()),
            verb: verb(earlier.writes(), earlier.atomicity()),
            help: self
                .name_idiom(finding, earlier)
                .or_else(|| name_first_guess(finding.access, earlier)),
        }));
        bug
    }

    fn name_idiom(&self, finding: &Finding, earlier: Record) -> Option<String> {
        let grid = self.block.grid;
        let (fence, sync) = match grid.foreign {
            Some(_) => (
                "`__threadfence()` or `__gpu_fence_device()`",
                "`__syncwarp()` or `__gpu_sync_lane`",
            ),
            None => ("`memory::fence(Scope::Device)`", "`wave::sync`"),
        };
        let count = grid.launch.threads_in_block();
        if u64::from(earlier.thread / count) != self.block.number {
            return Some(
                match grid.races.as_ref()?.borrow().missing_fence(earlier)? {
                    MissingFence::Acquire => format!(
                        "this looks like the last block's ticket with a fence on one side only: the other block has one \
                     before its atomic, so add {fence} right after this block's atomic"
                    ),
                    MissingFence::Release => format!(
                        "this looks like the last block's ticket with a fence on one side only: this block has one after \
                     its atomic, so add {fence} between the other block's access and its atomic, and a barrier \
                     after that if another thread takes the ticket"
                    ),
                },
            );
        }
        let wave = |thread: u32| thread % count / grid.launch.wave_size;
        let is_exchange = finding.is_shared
            && finding.access.writes != earlier.writes()
            && earlier.atomicity() == Atomicity::Plain;
        (is_exchange && wave(earlier.thread) == wave(self.flat_id)).then(|| {
            format!(
                "if the kernel relies on a wave's lanes running in step, put {sync} between the two \
                 accesses: `volatile` does not order them"
            )
        })
    }
}

fn name_first_guess(access: Access, earlier: Record) -> Option<String> {
    let is_plain_read = !access.writes && access.atomicity == Atomicity::Plain;
    let help = "if this read is only the first guess of a compare-and-swap loop, the race is harmless: \
                make it an atomic load, or suppress its line";
    (is_plain_read && earlier.writes() && earlier.atomicity() != Atomicity::Plain)
        .then(|| help.into())
}

pub(super) fn verb(writes: bool, atomicity: Atomicity) -> &'static str {
    match (writes, atomicity) {
        (false, Atomicity::Plain) => "reads",
        (true, Atomicity::Plain) => "writes",
        (false, Atomicity::Block) => "atomically, but only within its block, reads",
        (true, Atomicity::Block) => "atomically, but only within its block, writes",
        (false, Atomicity::Device) => "atomically reads",
        (true, Atomicity::Device) => "atomically writes",
    }
}

fn is_poison(Access { address, size, .. }: Access) -> bool {
    (address..address + size).all(|address| {
        // SAFETY: the kernel is about to read these bytes.
        unsafe { &*ptr::with_exposed_provenance::<AtomicU8>(address) }.load(Relaxed) == POISON
    })
}
