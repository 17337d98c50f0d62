//! A reduction or a scan, and one step of it: a lane fetches another's value and joins the two.

use crate::backend::Backend;
use crate::types::lanes::Direction;
use crate::types::{Element, Kind};

/// A reduction or a scan.
#[derive(Clone, Copy)]
pub(super) struct Fold<O> {
    pub(super) operator: O,
    pub(super) goal: Goal,
    /// Each aligned run of this many lanes has its own. A power of two, at most the wave's size.
    pub(super) width: u32,
}

impl<O> Fold<O> {
    #[inline(always)]
    pub(super) fn new(operator: O, goal: Goal, width: u32) -> Self {
        Self {
            operator,
            goal,
            width,
        }
    }
}

/// Whose values a lane gets combined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Everyone's.
    Total,
    /// Its own, and those that come before it.
    Scan(Direction),
}

/// A step whose shuffle has been issued. Until it is joined, the wave can do other work for free.
#[derive(Clone, Copy)]
pub(super) struct Step<T> {
    pub(super) own: T,
    /// Where there is no source, this is `own` if the operator reads its own lane, else junk.
    pub(super) fetched: T,
    pub(super) has_source: bool,
    pub(super) source_is_below: bool,
}

/// A built-in operator or the caller's.
pub(super) trait Join<T>: Copy {
    /// Whether a lane without a source must fetch from itself.
    ///
    /// It may be false only if any bits are a valid `T`.
    fn reads_own_lane<B: Backend>(self) -> bool;
    fn join<B: Backend>(self, step: Step<T>) -> T;
}

/// These all commute.
impl<T: Element> Join<T> for Kind {
    #[inline(always)]
    fn reads_own_lane<B: Backend>(self) -> bool {
        B::reads_own_lane::<T>(self)
    }

    #[inline(always)]
    fn join<B: Backend>(self, step: Step<T>) -> T {
        B::combine_fetched(step.has_source, step.own, self, step.fetched)
    }
}

/// It gets the lower lanes' value first, and no value that is not a member's.
impl<T: Copy, F: Fn(T, T) -> T> Join<T> for &F {
    #[inline(always)]
    fn reads_own_lane<B: Backend>(self) -> bool {
        true
    }

    #[inline(always)]
    fn join<B: Backend>(self, step: Step<T>) -> T {
        if !step.has_source {
            return step.own;
        }
        let (lower, upper) = match step.source_is_below {
            true => (step.fetched, step.own),
            false => (step.own, step.fetched),
        };
        self(lower, upper)
    }
}
