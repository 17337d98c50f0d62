//! All cross-lane instructions, behind a guard that keeps LLVM from miscompiling the use of their results.
//!
//! Left to itself, LLVM treats a cross-lane result like any other value. It fuses a DPP move into
//! the next instruction, where the wrong operand may move or no encoding exists. It sinks a
//! `permlane` into a branch that the source lane skips. It copies a `readlane`'s result to the lanes
//! only after a loop, when those that left early have lost theirs. So the instructions are methods of
//! [`Exchange`], which exists only within [`exchange`], and that [pins](pin) its result.

use core::mem::transmute_copy;

use bytemuck::NoUninit;

use super::dpp::ALL;
use super::family::is_wave64;
use crate::types::Element;
use crate::types::words::{map_words, split, zip};

// Clang 19 must either know each of these intrinsics or, as with `permlane32.swap`, see no known name in it.
// `permlane16.swap` is left out: clang 19 would mistake it for `permlane16`, and as inline assembly it would
// need the wait states for any MFMA before it.
intrinsics! {
    #[link_name = "llvm.sideeffect"]
    safe fn side_effect();
    #[link_name = "llvm.amdgcn.ballot.i64"]
    safe fn ballot(condition: bool) -> u64;
    #[link_name = "llvm.amdgcn.readfirstlane.i32"]
    safe fn readfirstlane(word: u32) -> u32;
    #[link_name = "llvm.amdgcn.readlane.i32"]
    safe fn readlane(word: u32, lane: u32) -> u32;
    #[link_name = "llvm.amdgcn.ds.bpermute"]
    safe fn ds_bpermute(byte_address: u32, word: u32) -> u32;
    /// The last four arguments must be constants.
    #[link_name = "llvm.amdgcn.update.dpp.i32"]
    safe fn update_dpp(old: u32, word: u32, control: u32, rows: u32, banks: u32, zero: bool)
    -> u32;
    #[link_name = "llvm.amdgcn.permlane16.i32"]
    safe fn permlane16(old: u32, word: u32, low: u32, high: u32, idle: bool, zero: bool) -> u32;
    #[link_name = "llvm.amdgcn.permlanex16.i32"]
    safe fn permlanex16(old: u32, word: u32, low: u32, high: u32, idle: bool, zero: bool) -> u32;
    #[link_name = "llvm.amdgcn.permlane64.i32"]
    safe fn permlane64(word: u32) -> u32;
    #[allow(improper_ctypes)]
    #[link_name = "llvm.amdgcn.permlane32.swap"]
    safe fn permlane32_swap(first: u32, second: u32, idle: bool, zero: bool) -> (u32, u32);
}

unsafe extern "C" {
    safe fn gpuintrin_pin(word: u32) -> u32;
    safe fn gpuintrin_pin_pair(words: u64) -> u64;
}

/// Ties `value` to a vector register at this point of the program. That takes no instruction, but the
/// compiler forgets where the value came from, and whether the lanes agree on it.
#[inline(always)]
pub(super) fn pin<T: NoUninit>(value: T) -> T {
    // SAFETY: `T` has no padding, and no bit changes.
    unsafe {
        match const { size_of::<T>() == 8 } {
            true => transmute_copy(&gpuintrin_pin_pair(transmute_copy(&value))),
            false => map_words(value, |word| gpuintrin_pin(word)),
        }
    }
}

/// Gives `work` the cross-lane instructions, and pins its result.
#[inline(always)]
pub(super) fn exchange<T: Element>(work: impl FnOnce(Exchange) -> T) -> T {
    pin(work(Exchange(())))
}

// Only the next three results are not pinned, because callers count on a scalar register, as for an "s"
// operand. Nothing fuses with them or moves them. At a loop's exit LLVM 22 can lose them as it can any scalar
// of the user's own. `-disable-adv-copy-opt`, which the build passes, cures both.
//
// Before LLVM 23, a lane whose exit from a loop is decided beforehand leaves ahead of them, unless
// something with a side effect comes first (LLVM PR 207047). That takes no instruction. A pin does
// the same for the other results, since LLVM cannot tell that inline assembly returns.

/// The running lanes whose `condition` is true.
#[inline(always)]
pub(super) fn lanes_where(condition: bool) -> u64 {
    side_effect();
    // At -O0, a wave32 would get undefined bits in the upper half of a 64-bit ballot.
    ballot(condition) & if is_wave64() { !0 } else { 0xFFFF_FFFF }
}

/// The first running lane's `word`.
#[inline(always)]
pub(super) fn first_word(word: u32) -> u32 {
    side_effect();
    readfirstlane(word)
}

/// The `word` of a running `lane`, which is the same in all lanes.
#[inline(always)]
pub(super) fn word_of_lane(word: u32, lane: u32) -> u32 {
    readlane(word, lane)
}

/// Moves a uniform `word` to a scalar register. It does not matter which lanes are running.
#[inline(always)]
pub(super) fn as_scalar(word: u32) -> u32 {
    readfirstlane(word)
}

/// A token that allows cross-lane instructions. A value that they read may fuse with arithmetic inside the
/// [`exchange`], so the other operand must derive from a [pinned](pin) value, and the operation must commute.
#[derive(Clone, Copy)]
pub(super) struct Exchange(());

impl Exchange {
    /// What the DPP `CONTROL` fetches, or 0 where there is no source. A source that is not running
    /// gives 0 only with [`ZERO_FROM_IDLE_LANES`](super::family::ZERO_FROM_IDLE_LANES).
    #[inline(always)]
    pub(super) fn fetch<const CONTROL: u32, T: Element>(self, value: T) -> T {
        self.fetch_in::<CONTROL, ALL, T>(value)
    }

    /// [`Self::fetch`] in `ROWS`, and 0 in the others.
    #[inline(always)]
    pub(super) fn fetch_in<const CONTROL: u32, const ROWS: u32, T: Element>(self, value: T) -> T {
        each_word(value, |word| update_dpp(0, word, CONTROL, ROWS, ALL, true))
    }

    /// What `CONTROL` fetches from a running lane, or `fallback` without a source and outside `ROWS`.
    #[inline(always)]
    pub(super) fn fetch_or<const CONTROL: u32, const ROWS: u32, T: Element>(
        self,
        value: T,
        fallback: T,
    ) -> T {
        zip(fallback, value, |fallback, word| {
            update_dpp(fallback, word, CONTROL, ROWS, ALL, false)
        })
    }

    /// What `CONTROL` fetches from a running lane in `BANKS`, and `others` in the other banks.
    #[inline(always)]
    pub(super) fn fetch_in_banks<const CONTROL: u32, const BANKS: u32>(
        self,
        word: u32,
        others: u32,
    ) -> u32 {
        update_dpp(others, word, CONTROL, ALL, BANKS, false)
    }

    /// The word at the selected position of this lane's row. From gfx10 on.
    #[inline(always)]
    pub(super) fn own_row(self, word: u32, selectors: u64) -> u32 {
        let (low, high) = split(selectors);
        permlane16(0, word, low, high, false, true)
    }

    /// The value at the selected position of the other row in this half of the wave, or 0 if that
    /// lane is not running. From gfx10 on.
    #[inline(always)]
    pub(super) fn other_row<T: Element>(self, value: T, selectors: u64) -> T {
        let (low, high) = split(selectors);
        each_word(value, |word| permlanex16(0, word, low, high, false, true))
    }

    /// The value 32 lanes away. From gfx11 on.
    #[inline(always)]
    pub(super) fn other_half<T: Element>(self, value: T) -> T {
        each_word(value, |word| permlane64(word))
    }

    /// The words at this position of the lower and of the upper half. Only on gfx950.
    #[inline(always)]
    pub(super) fn swap_halves(self, word: u32) -> (u32, u32) {
        permlane32_swap(word, word, false, false)
    }

    /// The value of `lane`, which must be the same in all lanes. The result is undefined unless that lane is
    /// running.
    #[inline(always)]
    pub(super) fn value_of<T: Element>(self, value: T, lane: u32) -> T {
        each_word(value, |word| readlane(word, lane))
    }

    /// The word of `lane`, modulo the lanes that `ds_bpermute` reaches.
    #[inline(always)]
    pub(super) fn permute(self, word: u32, lane: u32) -> u32 {
        ds_bpermute(lane << 2, word)
    }
}

#[inline(always)]
pub(super) fn each_word<T: Element>(value: T, replace: impl Fn(u32) -> u32) -> T {
    zip(value, value, |word, _| replace(word))
}
