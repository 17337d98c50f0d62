//! The operations that every back end must implement.

use super::Tuning;
use crate::types::scratch::{Scratch, ScratchSize};
use crate::types::{Dim3, Scope};

pub(crate) trait Primitives {
    const TUNING: Tuning = Tuning::DEFAULT;

    fn thread_id() -> Dim3;
    fn block_id() -> Dim3;
    fn num_threads() -> Dim3;
    fn num_blocks() -> Dim3;
    fn num_lanes() -> u32;
    fn lane_id() -> u32;
    /// The mask of the active lanes.
    fn running() -> u64;
    unsafe fn ballot(mask: u64, condition: bool) -> u64;
    /// Returns the `word` of `lane`. The result is undefined unless that lane and this one lie in the same
    /// aligned group of `span` lanes.
    unsafe fn read_lane(mask: u64, word: u32, lane: u32, span: u32) -> u32;
    unsafe fn sync_lanes(mask: u64);
    /// # Safety
    /// The block contract of [`crate::block`].
    unsafe fn sync_threads();
    /// Lends `work` the block's shared scratch memory of that `size`.
    fn with_scratch<R>(size: ScratchSize, work: impl FnOnce(Scratch) -> R) -> R;
    fn fence(scope: Scope);
    fn is_shared(pointer: *const u8) -> bool;
    fn is_private(pointer: *const u8) -> bool;
    fn clock() -> u64;
    fn steady_clock() -> u64;
    fn suspend();
    /// # Safety
    /// Nothing on this thread's stack needs its destructor to run.
    unsafe fn exit() -> !;
    fn trap() -> !;
}
