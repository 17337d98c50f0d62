//! What becomes of a bug that a run can go on after: it is suppressed, or printed once, or it ends the launch.

use core::cell::{Cell, RefCell};
use core::fmt::Display;
use std::collections::BTreeSet;
use std::format;
use std::io::{self, Write};
use std::string::String;
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

use super::error::{Bug, Error, ErrorKind};
use super::launch::Launch;
use super::map::Map;
use super::race::{Access, read_if_mapped};
use super::suppress::{POLICY, SUPPRESS};

/// A racing store, and the value that the other thread's store had left.
pub(super) struct Overwritten {
    pub(super) access: Access,
    pub(super) value: [u8; 8],
}

/// The bugs of one launch that it may go on after.
#[derive(Default)]
pub(super) struct Reports {
    seen: RefCell<Map<()>>,
    /// Those that the running thread has found. The scheduler judges them, since its stack has room to look up lines.
    pending: RefCell<Vec<(Bug, Option<Overwritten>)>>,
    has_pending: Cell<bool>,
    /// The first that was not suppressed.
    first: RefCell<Option<Error>>,
}

impl Reports {
    /// Whether the launch meets this bug at these origins for the first time. A loop may meet it millions of times.
    pub(super) fn is_new(&self, kind: ErrorKind, origin: u32, rival: u32) -> bool {
        let key = ((origin as usize + 1) << 5 | kind as usize, rival as usize);
        let mut seen = self.seen.borrow_mut();
        seen.get(key).ok_or_else(|| seen.insert(key, ())).is_err()
    }

    pub(super) fn add(&self, bug: Bug, overwritten: Option<Overwritten>) {
        self.pending.borrow_mut().push((bug, overwritten));
        self.has_pending.set(true);
    }

    #[inline(always)]
    pub(super) fn has_pending(&self) -> bool {
        self.has_pending.get()
    }

    /// Hands back a bug that ends the launch.
    #[cold]
    pub(super) fn judge_pending(&self, block: u64, launch: &Launch) -> Result<(), Bug> {
        self.has_pending.set(false);
        for (mut bug, overwritten) in self.pending.take() {
            if let (Some(rival), Some(Overwritten { access, value })) =
                (&mut bug.rival, overwritten)
                && read_if_mapped(access.address, access.size) == Some(value)
            {
                let line = bug.site.lines().remove(0);
                rival.help = Some(format!(
                    "both threads store the same value, which is harmless on a GPU if they always do: \
                     let one thread store it, or accept this and go on with {SUPPRESS}={}:{}",
                    line.file, line.number
                ));
            }
            self.judge(bug, block, launch)?;
        }
        Ok(())
    }

    fn judge(&self, bug: Bug, block: u64, launch: &Launch) -> Result<(), Bug> {
        let mut sites = bug.rival.iter().map(|it| it.site).chain([bug.site]);
        if sites.any(|site| POLICY.suppresses(site)) {
            return Ok(());
        }
        if !POLICY.keeps_going {
            return Err(bug);
        }
        let error = bug.in_block(block, launch);
        if is_first_at(error.kind(), error.lines()) {
            print(&error);
        }
        self.first.borrow_mut().get_or_insert(error);
        Ok(())
    }

    pub(super) fn outcome(&self) -> Result<(), Error> {
        self.first.take().map_or(Ok(()), Err)
    }
}

/// Whether this process has not yet reported such a bug at these files and lines, in any order.
pub(super) fn is_first_at(kind: ErrorKind, mut lines: Vec<(String, u32)>) -> bool {
    type Key = (u8, Vec<(String, u32)>);
    static PRINTED: Mutex<BTreeSet<Key>> = Mutex::new(BTreeSet::new());
    lines.sort();
    let mut printed = PRINTED.lock().unwrap_or_else(PoisonError::into_inner);
    printed.insert((kind as u8, lines))
}

pub(super) fn print(error: &dyn Display) {
    // Flush first, so that a C program's own output appears before the error.
    #[cfg(unix)]
    // SAFETY: null means all streams.
    unsafe {
        libc::fflush(core::ptr::null_mut())
    };
    // Unlike `eprintln!`, this shows even in a test that passes.
    let _ = writeln!(io::stderr(), "error: {error}");
}
