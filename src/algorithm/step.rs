//! A reduction or a scan, and one step of it: a lane shuffles in another's value and combines the two.

use crate::backend::Backend;
use crate::types::lanes::Direction;
use crate::types::{Element, OpKind};

/// A reduction or a scan.
#[derive(Clone, Copy)]
pub(super) struct Fold<O> {
    pub(super) operator: O,
    pub(super) goal: Goal,
    /// Each aligned group of this many lanes gets its own result. A power of two, at most the wave size.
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

/// Which lanes' values go into a lane's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Those of all lanes.
    Total,
    /// Its own, and those of the lanes before it in this direction.
    Scan(Direction),
}

/// A step whose shuffle has been issued but not yet combined. Other work can hide the shuffle's latency.
#[derive(Clone, Copy)]
pub(super) struct Step<T> {
    pub(super) own: T,
    /// Without a source lane, this is `own` if [`Join::reads_own_lane`] holds, and otherwise undefined.
    pub(super) fetched: T,
    pub(super) has_source: bool,
    pub(super) source_is_below: bool,
}

/// A built-in or a user-defined operator.
pub(super) trait Join<T>: Copy {
    /// Whether a lane without a source must fetch from itself.
    ///
    /// It may be false only if any bits are a valid `T`.
    fn reads_own_lane<B: Backend>(self) -> bool;
    fn join<B: Backend>(self, step: Step<T>) -> T;
}

/// All built-in operators are commutative.
impl<T: Element> Join<T> for OpKind {
    #[inline(always)]
    fn reads_own_lane<B: Backend>(self) -> bool {
        B::reads_own_lane::<T>(self)
    }

    #[inline(always)]
    fn join<B: Backend>(self, step: Step<T>) -> T {
        B::combine_fetched(step.has_source, step.own, self, step.fetched)
    }
}

/// A user-defined operator gets the lower lanes' value first, and never sees an undefined value.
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
