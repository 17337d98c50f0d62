//! Whole operations that a device may do better than the portable algorithm.
//!
//! A fast path declines by returning `fallback(value)`, which runs the portable algorithm. It may decide that
//! at run time, provided that all calling lanes decide alike. Returning an `Option` instead would cost a GPU
//! a second branch.

use crate::types::lanes::{Direction, Participants};
use crate::types::{Element, OpKind, Real};

pub(crate) trait FastPaths {
    /// Reduces each aligned group of `width` lanes, in the order of the pairwise tree.
    ///
    /// # Safety
    /// The participants describe the lanes that call.
    #[inline(always)]
    unsafe fn reduce<T: Element>(
        _: Participants,
        value: T,
        _: OpKind,
        _width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        fallback(value)
    }

    /// Whether [`Self::reduce`] reduces a whole wave with one instruction.
    #[inline(always)]
    fn reduces_at_once<T: Element>(_: OpKind) -> bool {
        false
    }

    /// # Safety
    /// The participants describe the lanes that call.
    #[inline(always)]
    unsafe fn scan<T: Element>(
        _: Participants,
        value: T,
        _: OpKind,
        _: Direction,
        _width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        fallback(value)
    }

    #[inline(always)]
    unsafe fn exclusive_float_sum<T: Element>(
        _mask: u64,
        value: T,
        _width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        fallback(value)
    }

    #[inline(always)]
    unsafe fn match_any<T: Element>(_mask: u64, value: T, fallback: impl FnOnce(T) -> u64) -> u64 {
        fallback(value)
    }

    #[inline(always)]
    unsafe fn match_all<T: Element>(_mask: u64, value: T, fallback: impl FnOnce(T) -> u64) -> u64 {
        fallback(value)
    }

    /// A block barrier that returns the number of threads whose `condition` is true.
    ///
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn sync_threads_count(condition: bool, fallback: impl FnOnce(bool) -> u32) -> u32 {
        fallback(condition)
    }

    /// Returns `2^x * scale`. The power is within 2 ulp, and is flushed to 0 if it is denormal.
    #[inline(always)]
    fn scaled_exp2<F: Real>(x: F, _scale: F, fallback: impl FnOnce(F) -> F) -> F {
        fallback(x)
    }

    /// Returns `log2(x) * scale`. The logarithm is within 1 ulp.
    #[inline(always)]
    fn scaled_log2<F: Real>(x: F, _scale: F, fallback: impl FnOnce(F) -> F) -> F {
        fallback(x)
    }

    /// Returns `1 / sqrt(x)` within 2 ulp.
    #[inline(always)]
    fn rsqrt<F: Real>(x: F, fallback: impl FnOnce(F) -> F) -> F {
        fallback(x)
    }
}
