//! Butterfly reductions and Kogge-Stone scans, which start before it is known which lanes take part.
//!
//! A mask may name lanes that have exited, and only a ballot can tell. So that no shuffle waits for that
//! ballot, the work starts as if no lane had exited, and is done again if one has. A full wave then
//! shuffles by fixed distances, with no search for source lanes.

use super::step::{Fold, Goal, Join, Step};
use crate::backend::Backend;
use crate::types::lanes::{self, Direction, Members, Participants};
use crate::types::words::split;
use crate::types::{Element, OpKind, Pattern, Route};

impl Fold<OpKind> {
    /// Returns the result and, if the participants are named by a mask, this lane's group.
    ///
    /// # Safety
    /// `participants` describes the lanes that call.
    #[inline(always)]
    pub(super) unsafe fn eagerly<B: Backend, T: Element>(
        self,
        participants: Participants,
        value: T,
    ) -> (T, Members) {
        if self.width == 1 {
            return (value, self.group::<B>(!0, B::lane_id()));
        }
        let all = lanes::first(B::num_lanes());
        let mask = participants.mask() & all;
        // SAFETY: `participants` describes the lanes that call, and a full mask names every lane.
        unsafe {
            if let Participants::All { is_full } = participants {
                let mut last = self.by_butterfly::<B, T>(value);
                // In a prefix scan no lane reads a higher one.
                if !is_full && self.goal != Goal::Scan(Direction::Prefix) {
                    self.redo::<B, T>(&mut last, B::ballot(all, true), value);
                }
                return (
                    self.operator.join::<B>(last),
                    self.group::<B>(all, B::lane_id()),
                );
            }
            let mut group = self.group::<B>(mask, B::lane_id());
            let (is_right, mut last) = if mask == all {
                (
                    B::ballot(all, true) == all,
                    self.by_butterfly::<B, T>(value),
                )
            } else {
                // Shuffles under different masks would be serialised, so all running groups use one mask.
                group.shuffle_mask = B::running();
                (
                    are_whole::<B>(mask, group.shuffle_mask),
                    self.among::<B, T>(group, value),
                )
            };
            // The branch goes here, where the wave is waiting for its last shuffle anyway.
            if !is_right {
                group = self.redo::<B, T>(&mut last, B::ballot(mask, true), value);
            }
            (self.operator.join::<B>(last), group)
        }
    }

    /// Does the work again among `members`, and replaces `last` by a step that yields that result.
    ///
    /// # Safety
    /// All of `members`, and only they, call.
    #[inline(always)]
    unsafe fn redo<B: Backend, T: Element>(
        self,
        last: &mut Step<T>,
        members: u64,
        value: T,
    ) -> Members {
        core::hint::cold_path();
        let members = self.group::<B>(members, B::cold_lane_id());
        // SAFETY: the members are the lanes that call.
        let right = unsafe { self.among::<B, T>(members, value) };
        (last.own, last.fetched) = (self.operator.join::<B>(right), T::identity(self.operator));
        members
    }

    /// Runs the tree among `members`, and returns its last step, not yet combined.
    ///
    /// # Safety
    /// The mask contract, for the mask `members.shuffle_mask`.
    #[inline(always)]
    unsafe fn among<B: Backend, T: Element>(self, members: Members, value: T) -> Step<T> {
        self.last_step::<B, T>(
            value,
            #[inline(always)]
            // SAFETY: all participants call, by this function's contract, and any bits are a valid number.
            |own, size| unsafe { self.tree_step::<B, T>(members, own, size) },
        )
    }

    /// Runs the butterfly or the scan, and returns its last step, not yet combined. A butterfly adds in the order
    /// of the pairwise tree.
    ///
    /// # Safety
    /// Every lane that has not exited calls.
    #[inline(always)]
    unsafe fn by_butterfly<B: Backend, T: Element>(self, value: T) -> Step<T> {
        let (width, position) = (self.width, B::lane_id() & (self.width - 1));
        self.last_step::<B, T>(
            value,
            #[inline(always)]
            |own, n| {
                let (pattern, has_source, source_is_below) = match self.goal {
                    Goal::Total => (Pattern::Xor, true, position & n != 0),
                    Goal::Scan(Direction::Prefix) => (Pattern::Up, position >= n, true),
                    Goal::Scan(Direction::Suffix) => (Pattern::Down, position < width - n, false),
                };
                Step {
                    own,
                    // SAFETY: every lane that has not exited calls, by this function's contract.
                    fetched: unsafe { B::shuffle_among_all(own, Route { pattern, n, width }) },
                    has_source,
                    source_is_below,
                }
            },
        )
    }

    /// Takes `value` through `step` at each distance from 1 to half the width.
    #[inline(always)]
    fn last_step<B: Backend, T: Element>(
        self,
        value: T,
        step: impl Fn(T, u32) -> Step<T>,
    ) -> Step<T> {
        let mut last = step(value, 1);
        for height in 1..self.width.trailing_zeros() {
            last = step(self.operator.join::<B>(last), 1 << height);
        }
        last
    }
}

/// Whether, for each of the `running` lanes, all lanes of its `mask` are running and have passed that same mask.
///
/// # Safety
/// The running lanes call, and each one's `mask` names it.
#[inline(always)]
unsafe fn are_whole<B: Backend>(mask: u64, running: u64) -> bool {
    // In a loop, a lane of the mask may still be in an earlier call, with another mask. Comparing each lane's
    // mask with its neighbour's finds that.
    let below = mask & B::lanes_below();
    let neighbour = B::highest_lane(if below != 0 { below } else { mask });
    // SAFETY: the running lanes call.
    unsafe {
        let of_neighbour = |word| B::read_lane(running, word, neighbour, 64);
        let (low, high) = split(mask);
        let (low_running, high_running) = split(running);
        let is_wrong = |word, running| (of_neighbour(word) != word) | (word & running != word);
        let is_wrong =
            is_wrong(low, low_running) | (B::num_lanes() > 32 && is_wrong(high, high_running));
        !B::any(running, is_wrong)
    }
}
