//! Capturing a thread's stack without unwinding it each time, which takes fifty times as long as the call of a barrier.
//!
//! The threads of a launch make the same few calls. One is recognised by its depth, and by finding the same return
//! addresses in the same stack slots. Frames of varying size could leave stale addresses in those slots, but only if a
//! path has two of them whose sizes make up for each other.

use core::ops::Range;
use core::{hint, ptr};
use std::vec::Vec;

use super::site::Stack;

const MOST_KEPT: usize = 64;

struct Known {
    depth: usize,
    /// Each return address, and its slot's distance from the innermost frame.
    slots: Vec<(usize, usize)>,
    stack: &'static Stack,
}

/// The latest stacks, from the most recent on.
#[derive(Default)]
pub(super) struct Unwinder(Vec<Known>);

impl Unwinder {
    /// [`Stack::capture`] on the thread's own stack, `whole`, of the frames below `base`.
    #[inline(never)]
    pub(super) fn capture(&mut self, whole: Range<usize>, base: usize) -> &'static Stack {
        let marker = 0_usize;
        let top = hint::black_box(&raw const marker).expose_provenance();
        if !whole.contains(&top) {
            return Stack::capture(base..whole.end, |_, _| {});
        }
        let depth = base - top;
        // SAFETY: each slot is aligned, and lies in the frames of this function's callers.
        let holds = |&(offset, address): &(usize, usize)| unsafe {
            ptr::with_exposed_provenance::<usize>(top + offset).read_volatile() == address
        };
        let is_it = |it: &Known| it.depth == depth && it.slots.iter().all(holds);
        if let Some(index) = self.0.iter().position(is_it) {
            if index != 0 {
                self.0[..=index].rotate_right(1);
            }
            return self.0[0].stack;
        }
        let (mut slots, mut has_left) = (Vec::new(), false);
        let stack = Stack::capture(base..whole.end, |pointer, address| {
            has_left |= !whole.contains(&pointer);
            let slot = pointer.saturating_sub(size_of::<usize>());
            slots.extend(slot.checked_sub(top).map(|offset| (offset, address)));
        });
        // Only some processors keep a return address right below its frame.
        if !has_left && !slots.is_empty() && slots.iter().all(holds) {
            self.0.truncate(MOST_KEPT - 1);
            self.0.insert(
                0,
                Known {
                    depth,
                    slots,
                    stack,
                },
            );
        }
        stack
    }
}
