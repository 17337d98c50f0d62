//! How far a thread has come through its kernel, in the order in which a GPU runs a wave's code.
//!
//! Only C code reports its calls and basic blocks. In Rust, all threads have equal progress.

use core::cmp::Ordering;
use std::vec::Vec;

/// A basic block's place in its function.
#[derive(Clone, Copy, Default)]
pub struct BasicBlock {
    /// Its number in reverse postorder, which puts it after every block that leads to it within one loop iteration.
    pub rank: usize,
    /// How many loops contain it.
    pub depth: usize,
    /// Whether each round of the innermost of those loops starts here.
    pub is_header: bool,
}

/// The calls and loop rounds that a thread is in.
#[derive(Default)]
pub(super) struct Progress {
    /// For each call from the outermost on: its return address and function, the header's rank and
    /// the round of each enclosing loop, and the current basic block's rank.
    steps: Vec<usize>,
    /// For each call, the index in `steps` of its first loop.
    frames: Vec<usize>,
}

impl Progress {
    #[inline]
    pub(super) fn enter_function(&mut self, function: usize, return_address: usize) {
        self.steps.extend([return_address, function, 0]);
        self.frames.push(self.steps.len() - 1);
    }

    /// Also leaves the functions that an exception or `longjmp` has skipped.
    #[inline]
    pub(super) fn leave_function(&mut self, function: usize) {
        while let Some(start) = self.frames.pop() {
            let is_found = self.steps[start - 1] == function;
            self.steps.truncate(start - 2);
            if is_found {
                break;
            }
        }
    }

    #[inline]
    pub(super) fn enter_block(&mut self, block: BasicBlock) {
        let Some(&start) = self.frames.last() else {
            return;
        };
        let end = start + 2 * block.depth;
        let was_as_deep = self.steps.len() > end;
        if self.steps.len() != end + 1 {
            self.steps.resize(end + 1, 0);
        }
        if let (true, [.., header, round, _]) = (block.is_header, &mut *self.steps) {
            let repeats = was_as_deep && *header == block.rank;
            (*header, *round) = (block.rank, if repeats { *round + 1 } else { 0 });
        }
        self.steps[end] = block.rank;
    }

    pub(super) fn steps(&self) -> &[usize] {
        &self.steps
    }
}

/// Orders the [steps](Progress::steps) of two threads. They are equal within one run of a basic
/// block, and also if only one thread is in a call that this block makes.
pub(super) fn compare(one: &[usize], other: &[usize]) -> Ordering {
    let shared = one.len().min(other.len());
    one[..shared].cmp(&other[..shared])
}
