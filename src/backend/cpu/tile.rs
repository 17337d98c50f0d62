//! Checking the tile contract.

use std::format;

use super::error::ErrorKind;
use super::thread::Thread;
use crate::types::lanes;

/// Waits for the whole wave, which finds any lane that has branched away.
pub(super) fn check(thread: &Thread, width: u32) {
    let group = thread.exchange(!0, width.into());
    let first = group.members.trailing_zeros();
    let agreed = thread.word_of(group, first);
    if agreed != u64::from(width) {
        let message = format!("passed the width {width}, but lane {first} passed {agreed}");
        thread.fail(ErrorKind::BrokenTile, message);
    }
    let absent = lanes::first(width) << (thread.lane & !(width - 1)) & !group.members;
    if let Some(lane) = lanes::each(absent).next() {
        let message = format!(
            "its tile of {width} lanes lacks lane {lane}, which has exited or lies beyond the block"
        );
        thread.fail(ErrorKind::BrokenTile, message);
    }
}
