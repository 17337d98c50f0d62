//! Clocks, and pausing or ending a thread.

use crate::backend::{Active, CheckerHooks, Primitives};

/// The shader clock in cycles, for short intervals within one wave.
///
/// On gfx11 it has only 20 bits, so it wraps after about a million cycles. On a CPU it is [`steady_clock`].
#[inline(always)]
pub fn clock() -> u64 {
    Active::clock()
}

/// A 64-bit clock with a fixed rate: the device's timestamp frequency on AMDGPU, else nanoseconds.
#[inline(always)]
pub fn steady_clock() -> u64 {
    Active::steady_clock()
}

/// Pauses briefly so that other waves can run. Call it in a loop that waits for one of them.
#[inline(always)]
#[track_caller]
pub fn suspend() {
    Active::note_caller();
    Active::suspend();
}

/// Ends this thread, and on AMDGPU its whole wave. Outside a launch it aborts.
///
/// To end only some lanes on every GPU, return from the kernel.
///
/// # Safety
/// No destructor runs, so nothing on this thread's stack may depend on one. On AMDGPU the wave's
/// other lanes stop wherever they are, unless all of them call.
#[inline(always)]
#[track_caller]
pub unsafe fn exit() -> ! {
    Active::note_caller();
    // SAFETY: nothing on the stack needs its destructor, by this function's contract.
    unsafe { Active::exit() }
}
