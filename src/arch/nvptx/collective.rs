//! Reductions and scans: `redux.sync` where it applies, else shuffles.

use core::arch::asm;
use core::cell::Cell;

use super::{UP_TO_LAST_LANE, ballot, llvm};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::{self, Direction, Members, by_words};
use crate::words::map_words;

const FULL: u32 = !0;

#[inline(always)]
unsafe fn redux(mask: u32, word: u32, kind: Kind, class: Class) -> u32 {
    // SAFETY: the caller owes the mask contract.
    unsafe {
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
    }
}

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

/// `left.combine(kind, right)` if `condition` holds, else `left`.
#[inline(always)]
pub(crate) fn combine_if<T: Native>(condition: bool, left: T, kind: Kind, right: T) -> T {
    // LLVM would select the operand first, which adds an instruction to the chain of each step.
    // The explicit rounding also stops the caller's multiplication from fusing into a sum.
    macro_rules! predicated {
        ($instruction:literal, $class:ident, $bits:ty) => {{
            let mut result = left.to_raw() as $bits;
            // SAFETY: plain arithmetic.
            unsafe {
                asm!(
                    "{{ .reg .pred condition; setp.ne.u32 condition, {2}, 0;",
                    concat!("@condition ", $instruction, " {0}, {0}, {1}; }}"),
                    inout($class) result,
                    in($class) right.to_raw() as $bits,
                    in(reg32) u32::from(condition),
                    options(pure, nomem, nostack),
                );
            }
            T::from_raw(result.into())
        }};
    }
    match (kind, T::CLASS, T::IS_WIDE) {
        (Kind::Add, Class::Float, false) => predicated!("add.rn.f32", reg32, u32),
        (Kind::Add, Class::Float, true) => predicated!("add.rn.f64", reg64, u64),
        (Kind::Add, _, false) => predicated!("add.u32", reg32, u32),
        (Kind::Add, _, true) => predicated!("add.u64", reg64, u64),
        (Kind::Xor, _, false) => predicated!("xor.b32", reg32, u32),
        (Kind::Xor, _, true) => predicated!("xor.b64", reg64, u64),
        _ if condition => left.combine(kind, right),
        _ => left,
    }
}

/// A step whose shuffle has been issued, but whose result is not needed yet.
#[derive(Clone, Copy)]
struct Step<T> {
    own: T,
    /// The lane's own value if there is no source.
    fetched: T,
    has_source: bool,
}

impl<T: Native> Step<T> {
    #[inline(always)]
    fn finish(self, kind: Kind) -> T {
        combine_if(
            self.has_source || kind.is_idempotent(),
            self.own,
            kind,
            self.fetched,
        )
    }

    /// Runs the five levels of a full wave, but for the last one's arithmetic.
    #[inline(always)]
    fn last(value: T, kind: Kind, step: impl Fn(T, u32) -> Self) -> Self {
        let before = (0..4).fold(value, |value, level| step(value, 1 << level).finish(kind));
        step(before, 16)
    }
}

/// The lanes of a mask that turned out to name some that have exited.
#[inline(always)]
fn survivors(mask: u64) -> Members {
    core::hint::cold_path();
    let lane: u32;
    // A fresh lane id, so that nothing of this rare path is moved up into the usual one.
    // SAFETY: only reads a register.
    unsafe { asm!("mov.u32 {}, %laneid;", out(reg32) lane, options(nomem, nostack)) };
    Members {
        mask,
        lane: lane % 32,
    }
}

/// Runs `full` if the mask is full, else `tree` with the mask.
///
/// A mask may name lanes that have exited, which only a vote can tell. So that nothing waits for
/// the vote, the work starts as if there were none, and is done again if there are.
#[inline(always)]
unsafe fn speculate<T: Native>(
    mask: u64,
    kind: Kind,
    full: impl FnOnce() -> Step<T>,
    tree: impl Fn(Members) -> T,
) -> T {
    let mask = u64::from(mask as u32);
    if mask != FULL.into() {
        // SAFETY: the caller owes the mask contract.
        let members = unsafe { ballot(mask, true) };
        let result = tree(mask.into());
        return if members == mask {
            result
        } else {
            tree(survivors(members))
        };
    }
    // SAFETY: as above.
    let members = unsafe { ballot(FULL.into(), true) };
    let mut last = full();
    // The branch goes here, where the wave is waiting for its last shuffle anyway.
    if members != FULL.into() {
        (last.own, last.fetched) = (tree(survivors(members)), T::identity(kind));
    }
    last.finish(kind)
}

#[inline(always)]
fn has_redux<T: Native>(kind: Kind) -> bool {
    cfg!(gpu_family = "sm80") && (T::CLASS != Class::Float || kind != Kind::Add)
}

/// All 32 lanes must call.
#[inline(always)]
unsafe fn butterfly<T: Native>(value: T, kind: Kind) -> Step<T> {
    Step::last(value, kind, |own, bits| Step {
        own,
        // SAFETY: all lanes call, and any bits are a number.
        fetched: unsafe {
            map_words(own, |word| {
                llvm::shfl_bfly(FULL, word, bits, UP_TO_LAST_LANE)
            })
        },
        has_source: true,
    })
}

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
    }
}

/// All 32 lanes must call, which spares the vote.
#[inline(always)]
pub(crate) unsafe fn reduce_full_wave<T: Native>(value: T, kind: Kind) -> T {
    // SAFETY: all lanes call.
    unsafe {
        match has_redux::<T>(kind) {
            true => reduce_by_redux(FULL, value, kind),
            false => butterfly(value, kind).finish(kind),
        }
    }
}

/// Fetches from the lane `distance` nearer to where the scan starts. All 32 lanes must call.
#[inline(always)]
unsafe fn from_earlier<T: Native>(own: T, distance: u32, direction: Direction) -> Step<T> {
    let in_range = Cell::new(0);
    macro_rules! shuffle {
        ($mode:literal, $word:expr, $bound:literal) => {{
            let (fetched, flag): (u32, u32);
            asm!(
                "{{ .reg .pred in_range;",
                concat!("shfl.sync.", $mode, ".b32 {0}|in_range, {2}, {3}, ", $bound, ", -1;"),
                "selp.u32 {1}, 1, 0, in_range; }}",
                out(reg32) fetched,
                out(reg32) flag,
                in(reg32) $word,
                in(reg32) distance,
                options(nomem, nostack),
            );
            in_range.set(flag);
            fetched
        }};
    }
    // SAFETY: all lanes call, and any bits are a number.
    let fetched = unsafe {
        map_words(own, |word| match direction {
            Direction::Prefix => shuffle!("up", word, 0),
            Direction::Suffix => shuffle!("down", word, 31),
        })
    };
    let has_source = in_range.get() != 0;
    Step {
        own,
        fetched,
        has_source,
    }
}

#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(mask: u64, value: T, kind: Kind, direction: Direction) -> T {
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
#[inline(always)]
pub(crate) unsafe fn scan_without_gaps<T: Native>(value: T, kind: Kind) -> T {
    // SAFETY: all lanes call.
    let step = |own, distance| unsafe { from_earlier(own, distance, Direction::Prefix) };
    Step::last(value, kind, step).finish(kind)
}

#[inline(always)]
pub(crate) unsafe fn exclusive_sum<T: Native>(mask: u64, value: T) -> T {
    // SAFETY: the caller owes the mask contract.
    unsafe {
        let full = || {
            let inclusive = scan_without_gaps(value, Kind::Add);
            let previous = from_earlier(inclusive, 1, Direction::Prefix);
            // Adding the identity copies, and leaves the first lane its +0.0.
            let own = if previous.has_source {
                T::identity(Kind::Add)
            } else {
                T::zeroed()
            };
            Step { own, ..previous }
        };
        speculate(
            mask,
            Kind::Add,
            full,
            #[inline(always)]
            |members| portable::exclusive_sum(members, value),
        )
    }
}
