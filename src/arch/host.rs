//! The CPU, where each caller is the only lane of the only block.
//!
//! Functions are `unsafe` only to match the other back ends: here the caller owes nothing.

use core::sync::atomic::{self, Ordering};

use bytemuck::NoUninit;

use crate::Dim3;
use crate::memory::Scope;
use crate::number::Native;
use crate::op::Kind;
use crate::portable::Direction;
use crate::portable::across_waves::Scratch;
pub(crate) use crate::portable::across_waves::sync_threads_count;
use crate::route::Route;

pub(crate) use self::{is_shared as is_private, thread_id as block_id};
pub(crate) use self::{num_threads as num_blocks, steady_clock as clock};
#[cfg(not(cpu))]
pub(crate) use self::{num_threads as this_block_size, sync_threads as sync_threads_shared};

#[inline(always)]
pub(crate) fn note_caller() {}
pub(crate) use note_caller as note_read;

#[inline]
pub(crate) fn thread_id() -> Dim3 {
    Dim3::new(0, 0, 0)
}

#[inline]
pub(crate) fn num_threads() -> Dim3 {
    Dim3::new(1, 1, 1)
}

#[inline]
pub(crate) fn num_lanes() -> u32 {
    1
}

#[inline]
pub(crate) fn lane_id() -> u32 {
    0
}

#[inline]
pub(crate) fn running() -> u64 {
    1
}

/// `mask` less the lanes that are known, without asking them, to take no part.
#[inline]
pub(crate) fn eligible(mask: u64) -> u64 {
    mask & 1
}

/// How many lanes of `mask` are below this one.
#[inline]
pub(crate) fn count_below(_mask: u64) -> u32 {
    0
}

/// The position of the lowest set bit, or junk if there is none.
#[inline]
pub(crate) fn lowest_bit(word: u32) -> u32 {
    word.trailing_zeros()
}

/// The position of the highest set bit, or junk if there is none.
#[inline]
pub(crate) fn highest_bit(word: u32) -> u32 {
    word.leading_zeros() ^ 31
}

/// Returns `value`, which all lanes agree on, in the cheapest kind of register.
#[inline]
pub(crate) fn same_in_wave(value: u32) -> u32 {
    value
}

#[inline]
pub(crate) unsafe fn ballot(mask: u64, condition: bool) -> u64 {
    mask & u64::from(condition)
}

#[inline]
pub(crate) unsafe fn any(mask: u64, condition: bool) -> bool {
    mask & u64::from(condition) != 0
}

#[inline]
pub(crate) unsafe fn broadcast<T: NoUninit>(_mask: u64, value: T) -> T {
    value
}

#[inline]
pub(crate) unsafe fn shuffle<T: NoUninit>(_mask: u64, value: T, _route: Route) -> T {
    value
}

/// The word of `lane`, which is junk or lies in the same aligned run of `span` lanes as this one.
#[inline]
pub(crate) unsafe fn read_lane(_mask: u64, word: u32, _lane: u32, _span: u32) -> u32 {
    word
}

#[inline]
pub(crate) unsafe fn match_any<T: Native>(mask: u64, _value: T) -> u64 {
    mask & 1
}
pub(crate) use match_any as match_all;

#[inline]
pub(crate) unsafe fn reduce<T: Native>(_mask: u64, value: T, _kind: Kind) -> T {
    value
}

#[inline]
pub(crate) unsafe fn scan<T: Native>(_mask: u64, value: T, _kind: Kind, _from: Direction) -> T {
    value
}

#[inline]
pub(crate) unsafe fn exclusive_sum<T: Native>(_mask: u64, _value: T) -> T {
    T::zeroed()
}

#[inline]
pub(crate) unsafe fn sync_lanes(_mask: u64) {}

#[inline]
pub(crate) unsafe fn sync_threads() {}

#[inline]
pub(crate) fn with_scratch<R>(work: impl FnOnce(*mut Scratch) -> R) -> R {
    let mut scratch = Scratch::UNINIT;
    work(&raw mut scratch)
}

#[inline]
pub(crate) fn fence(_scope: Scope) {
    atomic::fence(Ordering::SeqCst);
}

#[inline]
pub(crate) fn is_shared(_pointer: *const u8) -> bool {
    false
}

#[cfg(unix)]
#[inline]
pub(crate) fn steady_clock() -> u64 {
    // SAFETY: zeros are a `timespec`, and the call writes only to that.
    let now = unsafe {
        let mut now: libc::timespec = core::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now);
        now
    };
    (now.tv_sec as u64)
        .wrapping_mul(1_000_000_000)
        .wrapping_add(now.tv_nsec as u64)
}

/// `core` has no clock, so this one counts its readings.
#[cfg(not(unix))]
#[inline]
pub(crate) fn steady_clock() -> u64 {
    static READINGS: atomic::AtomicUsize = atomic::AtomicUsize::new(0);
    READINGS.fetch_add(1, Ordering::Relaxed) as u64
}

#[inline]
pub(crate) fn suspend() {
    core::hint::spin_loop();
}

/// There is no kernel to leave, and ending the process quietly would hide that work was skipped.
#[inline]
pub(crate) unsafe fn exit() -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
