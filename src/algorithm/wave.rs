//! Reductions and scans within each aligned group of `width` lanes. `width` is a power of two up to the wave size.
//!
//! The back end's fast path comes first. Where it declines, the butterfly or the tree does the work.

use bytemuck::NoUninit;

use super::step::{Fold, Goal};
use crate::backend::Backend;
use crate::types::lanes::{Direction, Members, Participants};
use crate::types::words::map_words;
use crate::types::{Element, OpKind};

/// Evaluates `$call` with the constant `$OP` set to the discriminant of `$op`.
#[cfg(gpuintrin_library)]
macro_rules! with_operator {
    ($OP:ident = $op:expr, $call:expr) => {
        with_operator!($OP = $op, $call, Add Min Max And Or Xor)
    };
    ($OP:ident = $op:expr, $call:expr, $($kind:ident)*) => {
        match $op {
            $(OpKind::$kind => {
                const $OP: usize = OpKind::$kind as usize;
                $call
            })*
        }
    };
}

/// # Safety
/// `participants` describes the lanes that call.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: Element>(
    participants: Participants,
    value: T,
    op: OpKind,
    width: u32,
) -> T {
    // SAFETY: `participants` describes the lanes that call, by this function's contract.
    unsafe {
        match participants {
            #[cfg(gpuintrin_library)]
            Participants::All { is_full } => {
                with_operator!(OP = op, reduce_all::<B, T, OP>(is_full, value, width))
            }
            _ => reduce_here::<B, T>(participants, value, op, width),
        }
    }
}

/// # Safety
/// `participants` describes the lanes that call.
#[inline(always)]
unsafe fn reduce_here<B: Backend, T: Element>(
    participants: Participants,
    value: T,
    op: OpKind,
    width: u32,
) -> T {
    // SAFETY: `participants` describes the lanes that call, by this function's contract.
    unsafe {
        B::reduce(
            participants,
            value,
            op,
            width,
            #[inline(always)]
            |value| by_shuffles::<B, T>(Fold::new(op, Goal::Total, width), participants, value).0,
        )
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn reduce_with<B: Backend, T: NoUninit>(
    mask: u64,
    value: T,
    combine: impl Fn(T, T) -> T,
    width: u32,
) -> T {
    // SAFETY: all lanes of `mask` call, by the mask contract.
    unsafe { Fold::new(&combine, Goal::Total, width).by_tree::<B, T>(mask, value) }.0
}

/// # Safety
/// `participants` describes the lanes that call.
#[inline(always)]
pub(crate) unsafe fn scan<B: Backend, T: Element>(
    participants: Participants,
    value: T,
    op: OpKind,
    from: Direction,
    width: u32,
) -> T {
    // SAFETY: `participants` describes the lanes that call, by this function's contract.
    unsafe {
        match (participants, from) {
            #[cfg(gpuintrin_library)]
            (Participants::All { is_full }, Direction::Prefix) => {
                with_operator!(OP = op, scan_all::<B, T, OP>(is_full, value, width))
            }
            _ => scan_here::<B, T>(participants, value, op, from, width),
        }
    }
}

// In the C library, all tile and block functions share these two. The operator is a constant even there, so that the
// translator sees which DPP moves fuse with it.
subroutine! {
    #[cfg(gpuintrin_library)]
    unsafe fn reduce_all<B: Backend, T: Element, const OP: usize>(is_full: bool, value: T, width: u32) -> T {
        // SAFETY: all lanes call, as they do for `reduce`.
        unsafe { reduce_here::<B, T>(Participants::All { is_full }, value, OpKind::ALL[OP], width) }
    }
}

subroutine! {
    #[cfg(gpuintrin_library)]
    unsafe fn scan_all<B: Backend, T: Element, const OP: usize>(is_full: bool, value: T, width: u32) -> T {
        let (participants, from) = (Participants::All { is_full }, Direction::Prefix);
        // SAFETY: all lanes call, as they do for `scan`.
        unsafe { scan_here::<B, T>(participants, value, OpKind::ALL[OP], from, width) }
    }
}

/// # Safety
/// `participants` describes the lanes that call.
#[inline(always)]
unsafe fn scan_here<B: Backend, T: Element>(
    participants: Participants,
    value: T,
    op: OpKind,
    from: Direction,
    width: u32,
) -> T {
    // SAFETY: `participants` describes the lanes that call, by this function's contract.
    unsafe {
        B::scan(
            participants,
            value,
            op,
            from,
            width,
            #[inline(always)]
            |value| {
                by_shuffles::<B, T>(Fold::new(op, Goal::Scan(from), width), participants, value).0
            },
        )
    }
}

/// The sum of the members below this lane.
///
/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn exclusive_sum<B: Backend, T: Element>(mask: u64, value: T, width: u32) -> T {
    let (participants, from) = (Participants::Named(mask), Direction::Prefix);
    // SAFETY: all lanes of `mask` call, by the mask contract, and any bits are a valid number.
    unsafe {
        if const { !T::FORMAT.is_float() }
            && let Some(sum) = scan::<B, T>(participants, value, OpKind::Add, from, width)
                .without(OpKind::Add, value)
        {
            return sum;
        }
        B::exclusive_float_sum(
            mask,
            value,
            width,
            #[inline(always)]
            |value| {
                let scan = Fold::new(OpKind::Add, Goal::Scan(from), width);
                let (inclusive, members) = by_shuffles::<B, T>(scan, participants, value);
                let below = members.mask & B::lanes_below();
                let previous = B::highest_lane(below);
                let sum = map_words(inclusive, |word| {
                    B::read_lane(members.shuffle_mask, word, previous, 64)
                });
                if below != 0 { sum } else { T::zeroed() }
            },
        )
    }
}

/// The portable algorithm. If the participants are named by a mask, it also returns this lane's group.
///
/// # Safety
/// `participants` describes the lanes that call.
#[inline(always)]
unsafe fn by_shuffles<B: Backend, T: Element>(
    fold: Fold<OpKind>,
    participants: Participants,
    value: T,
) -> (T, Members) {
    // SAFETY: `participants` describes the lanes that call, by this function's contract.
    unsafe {
        if const { B::TUNING.overlaps_ballot }
            || const { B::TUNING.tiles_use_butterfly }
                && matches!(participants, Participants::All { is_full: true })
        {
            fold.eagerly::<B, T>(participants, value)
        } else {
            fold.by_tree::<B, T>(participants.mask(), value)
        }
    }
}
