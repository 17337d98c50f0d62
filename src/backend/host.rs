//! The CPU, where each caller is the only lane of the only block.

use core::sync::atomic::{self, Ordering};

use super::interface::*;
use crate::types::scratch::{Scratch, ScratchSize, USUAL_WAVES, Unit};
use crate::types::{Dim3, Scope};

#[doc(hidden)]
#[macro_export]
macro_rules! __on_gpu {
    ($($item:tt)*) => {};
}

pub(crate) struct Host;

impl Primitives for Host {
    always_inline! {
        fn thread_id() -> Dim3 { Dim3::new(0, 0, 0) }
        fn block_id() -> Dim3 { Self::thread_id() }
        fn num_threads() -> Dim3 { Dim3::new(1, 1, 1) }
        fn num_blocks() -> Dim3 { Self::num_threads() }
        fn num_lanes() -> u32 { 1 }
        fn lane_id() -> u32 { 0 }
        fn running() -> u64 { 1 }
        fn fence(_scope: Scope) { atomic::fence(Ordering::SeqCst) }
        fn is_shared(_pointer: *const u8) -> bool { false }
        fn is_private(_pointer: *const u8) -> bool { false }
        fn clock() -> u64 { Self::steady_clock() }
        fn suspend() { core::hint::spin_loop() }
        unsafe fn ballot(mask: u64, condition: bool) -> u64 { mask & u64::from(condition) }
        unsafe fn read_lane(_mask: u64, word: u32, _lane: u32, _span: u32) -> u32 { word }
        unsafe fn sync_lanes(_mask: u64) {}
        unsafe fn sync_threads() {}
    }

    #[inline(always)]
    fn with_scratch<R>(size: ScratchSize, work: impl FnOnce(Scratch) -> R) -> R {
        let mut largest = [Unit::default(); ScratchSize::Threads.units(USUAL_WAVES)];
        let (start, waves) = (largest.as_mut_ptr(), USUAL_WAVES);
        work(Scratch { start, size, waves })
    }

    #[cfg(unix)]
    #[inline]
    fn steady_clock() -> u64 {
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
    fn steady_clock() -> u64 {
        static READINGS: atomic::AtomicUsize = atomic::AtomicUsize::new(0);
        READINGS.fetch_add(1, Ordering::Relaxed) as u64
    }

    /// There is no kernel to leave, and ending the process quietly would hide that work was skipped.
    #[inline]
    unsafe fn exit() -> ! {
        Self::trap()
    }

    #[inline]
    fn trap() -> ! {
        unsafe extern "C" {
            safe fn abort() -> !;
        }
        abort()
    }
}

impl Derived for Host {
    /// OpenMP runs a kernel here whatever size it was written for.
    #[inline(always)]
    unsafe fn assume_block_size(_: Dim3) {}
}

impl FastPaths for Host {}

impl Codegen for Host {}

impl Atomics for Host {}

impl RustKernels for Host {}

impl CheckerHooks for Host {}
