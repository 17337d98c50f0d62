//! Collectives of a block: each wave does its own, and the totals meet in shared memory.
//!
//! With few waves, every thread reads all totals and combines them itself. With many, the first
//! wave, which is then a full one, does it for everybody. Either way a call has two barriers, and
//! nothing that it reads after the second is written by the next call before its first.

mod by_barriers;
mod own;
mod rake;
mod reduce;
mod scan;
mod slots;

pub(crate) use own::{broadcast, reduce_with, scan_with};
pub(crate) use reduce::{batch, reduce, sync_count};
pub(crate) use scan::{exclusive_sum, exclusive_sum_items, scan, scan_items};

use crate::backend::Backend;
use crate::types::{Element, Kind};

/// The pairwise tree over the `totals` before `end`, or junk if there is none.
#[inline(always)]
fn combine_before<B: Backend, T: Element, const COUNT: usize>(
    mut totals: [T; COUNT],
    end: u32,
    kind: Kind,
) -> T {
    for level in 0..COUNT.ilog2() {
        for pair in 0..COUNT >> (level + 1) {
            let exists = ((2 * pair as u32 + 1) << level) < end;
            totals[pair] = B::combine_if(exists, totals[2 * pair], kind, totals[2 * pair + 1]);
        }
    }
    totals[0]
}
