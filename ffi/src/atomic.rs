//! Converts C's orders and scopes, which have the numbers of clang's `__ATOMIC_` and `__MEMORY_SCOPE_` macros.
//!
//! A number that is unknown, or an order that the operation cannot have, gets the strongest meaning.

use core::ffi::c_int;
use core::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};

use gpuintrin::memory::Scope;
use gpuintrin::{__private as raw, HasScopedAtomic, ScopedAtomic};

/// # Safety
/// `pointer` is valid and aligned while the result lives, and is accessed only atomically meanwhile.
#[inline(always)]
pub unsafe fn at<'a, T: HasScopedAtomic>(pointer: *mut T, scope: c_int) -> ScopedAtomic<'a, T> {
    let scope = match scope {
        2 => Scope::Block,
        1 => Scope::Device,
        _ => Scope::System,
    };
    // SAFETY: the pointer is valid, aligned and accessed only atomically, by this function's contract.
    unsafe { raw::atomic(pointer, scope) }
}

#[inline(always)]
pub fn of_update(order: c_int) -> Ordering {
    match order {
        0 => Relaxed,
        1 | 2 => Acquire,
        3 => Release,
        4 => AcqRel,
        _ => SeqCst,
    }
}

#[inline(always)]
pub fn of_load(order: c_int) -> Ordering {
    match order {
        0 => Relaxed,
        1 | 2 => Acquire,
        _ => SeqCst,
    }
}

#[inline(always)]
pub fn of_store(order: c_int) -> Ordering {
    match order {
        0 => Relaxed,
        3 => Release,
        _ => SeqCst,
    }
}

/// Returns the old value. A failure acquires if a success would.
#[inline(always)]
pub fn compare_exchange<T: HasScopedAtomic>(
    atomic: ScopedAtomic<T>,
    expected: T,
    new: T,
    order: c_int,
) -> T {
    let failure = match of_update(order) {
        Relaxed | Release => Relaxed,
        Acquire | AcqRel => Acquire,
        _ => SeqCst,
    };
    let (Ok(old) | Err(old)) = atomic.compare_exchange(expected, new, of_update(order), failure);
    old
}
