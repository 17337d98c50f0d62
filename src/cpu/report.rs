//! What becomes of a bug that a run can go on after: it is suppressed, or printed once, or it ends the launch.

use core::cell::RefCell;
use core::fmt::Display;
use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::string::String;
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

use super::error::{Bug, Error, ErrorKind};
use super::launch::Launch;
use super::site::{Identity, Site};
use super::suppress::POLICY;

/// The bugs that one launch has gone on after.
#[derive(Default)]
pub(super) struct Reports {
    judged: RefCell<HashSet<(ErrorKind, Identity, Option<Identity>)>>,
    /// The first that was not suppressed.
    first: RefCell<Option<Error>>,
}

impl Reports {
    /// Whether the launch meets this bug for the first time. A loop may meet it millions of times.
    pub(super) fn is_new(&self, kind: ErrorKind, site: Site, rival: Option<Site>) -> bool {
        let key = (kind, site.identity(), rival.map(Site::identity));
        self.judged.borrow_mut().insert(key)
    }

    /// Hands back a bug that ends the launch.
    pub(super) fn judge(&self, bug: Bug, block: u64, launch: &Launch) -> Result<(), Bug> {
        let mut sites = bug.rival.iter().map(|it| it.1).chain([bug.site]);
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
