//! Reductions and scans: `redux.sync` where it applies, else shuffles.

use core::arch::asm;

use super::{UP_TO_LAST_LANE, ballot, in_use, lane_id, llvm};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::{self, Direction, Members, Step, by_words};
use crate::words::map_words;

const FULL: u32 = !0;

/// # Safety
/// The mask contract, on sm_80 or later.
#[inline(always)]
unsafe fn redux(mask: u32, word: u32, kind: Kind, class: Class) -> u32 {
    // SAFETY: the caller owes the mask contract.
    let result = unsafe {
        match (kind, class) {
            (Kind::Add, _) => llvm::redux_add(word, mask),
            (Kind::And, _) => llvm::redux_and(word, mask),
            (Kind::Or, _) => llvm::redux_or(word, mask),
            (Kind::Xor, _) => llvm::redux_xor(word, mask),
            (Kind::Min, Class::Signed) => llvm::redux_min(word, mask),
            (Kind::Max, Class::Signed) => llvm::redux_max(word, mask),
            (Kind::Min, _) => llvm::redux_umin(word, mask),
            (Kind::Max, _) => llvm::redux_umax(word, mask),
        }
    };
    in_use(mask, result)
}

/// # Safety
/// The mask contract, on sm_80 or later.
#[inline(always)]
unsafe fn reduce_by_redux<T: Native>(mask: u32, value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the mask contract, and any bits are a number.
    unsafe {
        let reduce = |word, kind, class| redux(mask, word, kind, class);
        match kind {
            Kind::Min | Kind::Max if T::CLASS == Class::Float => {
                by_words::through_keys(value, kind, |key| by_words::extreme(key, kind, reduce))
            }
            Kind::Min | Kind::Max => by_words::extreme(value, kind, reduce),
            Kind::Add if T::IS_WIDE => {
                let sum = |word| reduce(word, kind, T::CLASS);
                T::from_raw(by_words::wide_sum(value.to_raw(), sum))
            }
            _ => map_words(value, |word| reduce(word, kind, T::CLASS)),
        }
    }
}

/// Replaces `last` by a step that gives the result of `tree` over `members`.
#[inline(always)]
fn redo<T: Native>(
    last: &mut Step<T>,
    members: u64,
    kind: Kind,
    tree: impl Fn(Members) -> Step<T>,
) {
    core::hint::cold_path();
    let lane: u32;
    // A fresh lane id, so that nothing of this rare path is moved up into the usual one.
    // SAFETY: only reads a register.
    unsafe { asm!("mov.u32 {}, %laneid;", out(reg32) lane, options(nomem, nostack)) };
    let members = Members {
        mask: members,
        lane: lane % 32,
    };
    (last.own, last.fetched) = (tree(members).finish(kind), T::identity(kind));
}

/// Runs `full` if the mask is full, else `tree` with the mask. Also returns who took part.
///
/// A mask may name lanes that have exited, which only a vote can tell. So that nothing waits for
/// the vote, the work starts as if there were none, and is done again if there are.
///
/// # Safety
/// The mask contract.
#[inline(always)]
unsafe fn speculate<T: Native>(
    mask: u64,
    kind: Kind,
    full: impl FnOnce() -> Step<T>,
    tree: impl Fn(Members) -> Step<T>,
) -> (T, u64) {
    let mask = u64::from(mask as u32);
    // SAFETY: the caller owes the mask contract.
    let (members, mut last) = unsafe {
        if mask == FULL.into() {
            (ballot(FULL.into(), true), full())
        } else {
            (ballot(mask, true), tree(mask.into()))
        }
    };
    // The branch goes here, where the wave is waiting for its last shuffle anyway.
    if members != mask {
        redo(&mut last, members, kind, tree);
    }
    (last.finish(kind), members)
}

#[inline(always)]
fn has_redux<T: Native>(kind: Kind) -> bool {
    cfg!(gpu_family = "sm80") && (T::CLASS != Class::Float || kind != Kind::Add)
}

/// # Safety
/// All lanes call that have not exited.
#[inline(always)]
unsafe fn butterfly<T: Native>(value: T, kind: Kind) -> Step<T> {
    Step::last(
        value,
        kind,
        #[inline(always)]
        |own, bits| Step {
            own,
            // SAFETY: all lanes call, and any bits are a number.
            fetched: unsafe {
                map_words(own, |word| {
                    llvm::shfl_bfly(FULL, word, bits, UP_TO_LAST_LANE)
                })
            },
            has_source: true,
        },
    )
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(mask: u64, value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        if has_redux::<T>(kind) {
            return reduce_by_redux(mask as u32, value, kind);
        }
        speculate(
            mask,
            kind,
            || butterfly(value, kind),
            #[inline(always)]
            |members| portable::reduce(members, value, kind),
        )
        .0
    }
}

/// A reduction in which all of the wave's lanes call. Knowing that it `is_full` spares the vote.
///
/// # Safety
/// All lanes of the wave call, though it may be short.
#[inline(always)]
pub(crate) unsafe fn reduce_without_gaps<T: Native>(value: T, kind: Kind, is_full: bool) -> T {
    // SAFETY: all lanes call.
    unsafe {
        if has_redux::<T>(kind) {
            return reduce_by_redux(FULL, value, kind);
        }
        let mut last = butterfly(value, kind);
        if !is_full {
            redo(&mut last, ballot(FULL.into(), true), kind, |members| {
                portable::reduce(members, value, kind)
            });
        }
        last.finish(kind)
    }
}

/// Fetches from the lane `distance` nearer to where the scan starts.
///
/// # Safety
/// All lanes call that have not exited.
#[inline(always)]
unsafe fn from_earlier<T: Native>(own: T, distance: u32, direction: Direction) -> Step<T> {
    // SAFETY: all lanes call, and any bits are a number.
    let fetched = unsafe {
        map_words(own, |word| match direction {
            Direction::Prefix => llvm::shfl_up(FULL, word, distance, 0),
            Direction::Suffix => llvm::shfl_down(FULL, word, distance, UP_TO_LAST_LANE),
        })
    };
    let has_source = match direction {
        Direction::Prefix => lane_id() >= distance,
        Direction::Suffix => lane_id() < 32 - distance,
    };
    Step {
        own,
        fetched,
        has_source,
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(mask: u64, value: T, kind: Kind, direction: Direction) -> T {
    // SAFETY: the caller owes the same.
    unsafe { scan_and_members(mask, value, kind, direction) }.0
}

/// # Safety
/// The mask contract.
#[inline(always)]
unsafe fn scan_and_members<T: Native>(
    mask: u64,
    value: T,
    kind: Kind,
    direction: Direction,
) -> (T, u64) {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        let step = |own, distance| from_earlier(own, distance, direction);
        speculate(
            mask,
            kind,
            || Step::last(value, kind, step),
            #[inline(always)]
            |members| portable::scan(members, value, kind, direction),
        )
    }
}

/// A prefix scan of a wave that may be short, but in which all lanes call. None reads a higher one.
///
/// # Safety
/// All lanes of the wave call, though it may be short.
#[inline(always)]
pub(crate) unsafe fn scan_without_gaps<T: Native>(value: T, kind: Kind) -> T {
    // SAFETY: all lanes call.
    let step = |own, distance| unsafe { from_earlier(own, distance, Direction::Prefix) };
    Step::last(value, kind, step).finish(kind)
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<T: Native>(mask: u64, value: T) -> T {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        let (inclusive, members) = scan_and_members(mask, value, Kind::Add, Direction::Prefix);
        portable::from_previous(members, inclusive)
    }
}
