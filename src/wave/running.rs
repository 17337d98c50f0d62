//! Safe wave operations among whichever lanes are running the call together.
//!
//! They suit work that is right for any grouping, such as making one atomic update for a wave: an
//! NVIDIA GPU may split lanes that follow the same path, and may do so between two calls. Each
//! function therefore also returns the lanes that took part.

use bytemuck::NoUninit;

use crate::op::Operator;
use crate::{LaneMask, Number, wave};

/// The lanes that took part, and [`wave::ballot`] among them.
#[inline(always)]
#[track_caller]
pub fn ballot(condition: bool) -> (LaneMask, LaneMask) {
    let lanes = LaneMask::running();
    // SAFETY: nothing lies between reading the mask and using it, so all its lanes call.
    (lanes, unsafe { wave::ballot(lanes, condition) })
}

/// The lanes that took part, and [`wave::broadcast`] among them.
#[inline(always)]
#[track_caller]
pub fn broadcast<T: NoUninit>(value: T) -> (LaneMask, T) {
    let lanes = LaneMask::running();
    // SAFETY: as in `ballot`.
    (lanes, unsafe { wave::broadcast(lanes, value) })
}

/// The lanes that took part, and [`wave::reduce`] among them.
#[inline(always)]
#[track_caller]
pub fn reduce<T: Number>(value: T, operator: impl Operator<T>) -> (LaneMask, T) {
    let lanes = LaneMask::running();
    // SAFETY: as in `ballot`.
    (lanes, unsafe { wave::reduce(lanes, value, operator) })
}

/// The lanes that took part, and [`wave::scan`] among them.
#[inline(always)]
#[track_caller]
pub fn scan<T: Number>(value: T, operator: impl Operator<T>) -> (LaneMask, T) {
    let lanes = LaneMask::running();
    // SAFETY: as in `ballot`.
    (lanes, unsafe { wave::scan(lanes, value, operator) })
}
