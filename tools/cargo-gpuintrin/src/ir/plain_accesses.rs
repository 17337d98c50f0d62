//! Makes a `Buffer`'s accesses to shared memory plain ones, which the compilers can merge, reorder and widen.
//!
//! They stay atomic through the optimiser, and become unordered only for a pass that removes redundant loads. Nothing
//! after that repeats a load, so a race still gives each read one value.

use std::collections::HashSet;

use super::marked::{OF_A_BUFFER, is_shared_atomic};
use super::{edit_lines, endless, has_word, opcode};

pub(crate) fn is_candidate(line: &str) -> bool {
    line.contains(OF_A_BUFFER) && is_shared_atomic(line)
}

/// Makes them unordered, except in a loop that may be waiting for another thread. A kernel with such a loop also keeps
/// its stores, which that thread may be waiting for. `report` is from [`endless::analyse`].
pub(crate) fn unorder(module: &str, report: &str) -> String {
    let (lines, mut chosen) = (Vec::from_iter(module.lines()), HashSet::new());
    for (kernel, repeating) in endless::waits(module, report) {
        let waits = repeating.iter().any(|&at| is_shared_atomic(lines[at]));
        let is_free = |&at: &usize| match opcode(lines[at]) {
            Some("load") => !repeating.contains(&at),
            _ => !waits,
        };
        chosen.extend(kernel.filter(|&at| is_candidate(lines[at])).filter(is_free));
    }
    let mut numbers = 0..;
    edit_lines(module, |line| {
        let ordering = if chosen.contains(&numbers.next()?) {
            " unordered,"
        } else {
            " monotonic,"
        };
        let (access, metadata) = line.split_once(OF_A_BUFFER)?;
        let rest = metadata.find(',').map_or("", |comma| &metadata[comma..]);
        Some(access.replace(" monotonic,", ordering) + rest)
    })
}

/// LLVM would give NVPTX a relaxed access for an unordered one.
pub(crate) fn make_plain(module: &str) -> String {
    edit_lines(module, |line| {
        is_unordered(line).then(|| line.replace(" atomic ", " ").replace(" unordered,", ","))
    })
}

pub(crate) fn is_unordered(line: &str) -> bool {
    opcode(line).is_some() && has_word(line, "unordered")
}
