//! How far a thread has come through its kernel, in the order in which a GPU runs a wave's code.
//!
//! Only C code reports its calls and basic blocks. In Rust, all threads have equal progress.

use core::cmp::Ordering;
use std::vec::Vec;

use super::origin::{Callers, Origin, Origins};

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
    /// For each call, the index in `steps` of its first loop, and the call's number once an access has needed it.
    frames: Vec<(usize, Option<u32>)>,
}

impl Progress {
    #[inline]
    pub(super) fn enter_function(&mut self, function: usize, return_address: usize) {
        self.steps.extend([return_address, function, 0]);
        self.frames.push((self.steps.len() - 1, None));
    }

    /// Also leaves the functions that an exception or `longjmp` has skipped.
    #[inline]
    pub(super) fn leave_function(&mut self, function: usize) {
        while let Some((start, _)) = self.frames.pop() {
            let is_found = self.steps[start - 1] == function;
            self.steps.truncate(start - 2);
            if is_found {
                break;
            }
        }
    }

    #[inline]
    pub(super) fn enter_block(&mut self, block: BasicBlock) {
        let Some(&(start, _)) = self.frames.last() else {
            return;
        };
        let end = start + 2 * block.depth;
        let was_as_deep = self.steps.len() > end;
        if self.steps.len() <= end {
            self.add_loops(end + 1);
        }
        self.steps.truncate(end + 1);
        if let (true, [.., header, round, _]) = (block.is_header, &mut *self.steps) {
            let repeats = was_as_deep && *header == block.rank;
            (*header, *round) = (block.rank, if repeats { *round + 1 } else { 0 });
        }
        self.steps[end] = block.rank;
    }

    #[inline(never)]
    fn add_loops(&mut self, length: usize) {
        (self.steps.len()..length).for_each(|_| self.steps.push(0));
    }

    /// The calls that the thread is in.
    #[inline(always)]
    pub(super) fn callers(&mut self, origins: &mut Origins) -> Callers {
        match self.frames.last() {
            Some(&(_, Some(number))) => Callers::Numbered(number),
            _ => self.number_calls(origins),
        }
    }

    fn number_calls(&mut self, origins: &mut Origins) -> Callers {
        let known = self.frames.iter().rposition(|it| it.1.is_some());
        let mut callers = Callers::Unknown;
        for (start, number) in &mut self.frames[known.unwrap_or(0)..] {
            let call = Origin::C(self.steps[*start - 2]);
            callers =
                Callers::Numbered(*number.get_or_insert_with(|| origins.number(call, callers)));
        }
        callers
    }

    /// Empties it for another thread.
    pub(super) fn clear(&mut self) {
        self.steps.clear();
        self.frames.clear();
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
