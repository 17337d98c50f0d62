//! Plain operations that a back end may spell differently, to get better code from its compiler or to avoid a
//! compiler bug. No override changes a result.

use core::ptr;

use bytemuck::NoUninit;

use super::Primitives;
use crate::types::lanes::Members;
use crate::types::{Element, OpKind};

pub(crate) trait Codegen: Primitives {
    /// Whether the kernel has called [`assume_block_size`](super::Derived::assume_block_size) before this
    /// point, so that branches on the block's size cost nothing.
    #[inline(always)]
    fn has_assumed_size() -> bool {
        false
    }

    /// Calls `step` with each index below `count`. A constant `count` of up to `MOST`, which is at most 16,
    /// should be unrolled in full.
    #[inline(always)]
    fn repeat<const MOST: u32>(count: u32, mut step: impl FnMut(u32)) {
        for index in 0..count {
            step(index);
        }
    }

    /// Calls `step` with each index below `count`. A GPU's compiler should unroll the loop in full if it knows `count`.
    #[inline(always)]
    fn unrolled(count: u32, mut step: impl FnMut(u32)) {
        for index in 0..count {
            step(index);
        }
    }

    /// A word that [`Self::order`] and [`Self::keep`] need. It is fetched once for many steps.
    #[inline(always)]
    fn orderer() -> u32 {
        0
    }

    /// Returns the lesser word and the greater. The `index` lets neighbouring steps use different instructions.
    #[inline(always)]
    fn order(_orderer: u32, a: u32, b: u32, _index: u32) -> (u32, u32) {
        (a.min(b), a.max(b))
    }

    /// Returns the greater word if `is_upper`, and otherwise the lesser.
    #[inline(always)]
    fn keep(_orderer: u32, own: u32, other: u32, is_upper: bool) -> u32 {
        if (own > other) != is_upper {
            other
        } else {
            own
        }
    }

    /// Adds `bit` to `marks` if `x >= bound`.
    #[inline(always)]
    fn mark_if_at_least(marks: u32, bit: u32, x: f32, bound: f32) -> u32 {
        if x >= bound { marks + bit } else { marks }
    }

    /// Passes `value` through `level` with the sizes 1, 2, 4 and so on below `width`. It may stop early, once
    /// all members lie within one aligned group of that size.
    #[inline(always)]
    fn climb<T: NoUninit>(_: Members, width: u32, mut value: T, level: impl Fn(T, u32) -> T) -> T {
        for height in 0..width.trailing_zeros() {
            value = level(value, 1 << height);
        }
        value
    }

    /// Returns `left.combine(op, right)` if `condition` holds, and otherwise `left`.
    #[inline(always)]
    fn combine_if<T: Element>(condition: bool, left: T, op: OpKind, right: T) -> T {
        let combined = left.combine(op, right);
        if condition { combined } else { left }
    }

    /// Whether a lane that has no source should shuffle from itself, for [`Self::combine_fetched`]. Selecting
    /// the source lane is off the critical path, whereas selecting between two results is on it.
    #[inline(always)]
    fn reads_own_lane<T: Element>(op: OpKind) -> bool {
        op.is_idempotent()
    }

    /// [`Self::combine_if`] for a value that was shuffled as [`Self::reads_own_lane`] asks.
    #[inline(always)]
    fn combine_fetched<T: Element>(has_source: bool, own: T, op: OpKind, fetched: T) -> T {
        Self::combine_if(has_source || op.is_idempotent(), own, op, fetched)
    }

    /// Tells the compiler that the wave is converged here.
    ///
    /// # Safety
    /// Every lane that has not exited calls.
    #[inline(always)]
    unsafe fn note_whole_wave() {}

    /// Returns the user's `value` such that the compiler cannot merge the library's bit operations with
    /// those that made it. LLVM 23 miscompiles `half << 16 | constant` for AMDGPU (LLVM PR 220843).
    #[inline(always)]
    fn opaque<T: Element>(value: T) -> T {
        value
    }

    /// Returns `word` such that the compiler cannot merge its uses or its making with those in another branch. nvcc
    /// would merge a vector's loads with unaligned ones, and then load single words in both branches.
    #[inline(always)]
    fn distinct(word: u32) -> u32 {
        word
    }

    /// For the condition of a trap. It may also be true because it holds in another lane.
    #[inline(always)]
    fn in_any_running_lane(condition: bool) -> bool {
        condition
    }

    /// Returns `value`, which may be a part of a wider value of the user's, in a form that the compiler
    /// stores correctly.
    #[inline(always)]
    fn for_store<T: Element>(value: T) -> T {
        value
    }

    /// Copies a value from C, of at most 64 bytes.
    ///
    /// # Safety
    /// Both pointers are valid for `size` bytes, and do not overlap.
    #[inline(always)]
    unsafe fn copy(from: *const u8, to: *mut u8, size: u32) {
        // SAFETY: both ranges are valid and disjoint, by this function's contract.
        unsafe { ptr::copy_nonoverlapping(from, to, size as usize) }
    }

    /// [`Primitives::lane_id`] for a cold path. Nothing computed from it should be hoisted into the hot path.
    #[inline(always)]
    fn cold_lane_id() -> u32 {
        Self::lane_id()
    }
}
