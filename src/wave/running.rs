//! Wave operations among whichever lanes are running the call together.
//!
//! They suit work that is right for any grouping, such as making one atomic update for a wave: an
//! NVIDIA GPU may split lanes that follow the same path, and may do so between two calls. Each
//! function therefore also returns the lanes that took part.
//!
//! ```
//! use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
//! use gpuintrin::{cpu::Launch, grid, op::Add, wave};
//!
//! let total = AtomicU32::new(0);
//! Launch::new(1, 100).run(|| {
//!     let id = grid::thread_id().x;
//!     if id % 2 == 1 {
//!         let sum = wave::running::reduce(id, Add);
//!         if wave::is_first_lane(sum.lanes) {
//!             total.fetch_add(sum.value, Relaxed);
//!         }
//!     }
//! })?;
//! assert_eq!(total.into_inner(), 2500);
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::backend::{Active, CheckerHooks};
use crate::mask::LaneMask;
use crate::op::Operator;
use crate::types::Number;
use crate::wave;

/// A result, and the lanes that contributed to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Outcome<T> {
    /// The lanes that took part.
    pub lanes: LaneMask,
    /// This lane's result.
    pub value: T,
}

/// The lanes that are running `Call`. Use the mask at once, because the lanes may diverge at any later branch.
#[inline(always)]
#[track_caller]
fn lanes_in<Call>(_: Call) -> LaneMask {
    Active::note_caller();
    LaneMask::from_bits(Active::running_for::<Call>())
}

/// [`wave::ballot`] among the running lanes.
#[inline(always)]
#[track_caller]
pub fn ballot(condition: bool) -> Outcome<LaneMask> {
    let lanes = lanes_in(ballot);
    let value = wave::ballot(lanes, condition);
    Outcome { lanes, value }
}

/// [`wave::broadcast`] among the running lanes.
#[inline(always)]
#[track_caller]
pub fn broadcast<T: NoUninit + CheckedBitPattern>(value: T) -> Outcome<T> {
    let lanes = lanes_in(broadcast::<T>);
    let value = wave::broadcast(lanes, value);
    Outcome { lanes, value }
}

/// [`wave::reduce`] among the running lanes.
#[inline(always)]
#[track_caller]
pub fn reduce<T: Number, O: Operator<T>>(value: T, operator: O) -> Outcome<T> {
    let lanes = lanes_in(reduce::<T, O>);
    let value = wave::reduce(lanes, value, operator);
    Outcome { lanes, value }
}

/// [`wave::scan`] among the running lanes.
#[inline(always)]
#[track_caller]
pub fn scan<T: Number, O: Operator<T>>(value: T, operator: O) -> Outcome<T> {
    let lanes = lanes_in(scan::<T, O>);
    let value = wave::scan(lanes, value, operator);
    Outcome { lanes, value }
}
