//! Collectives of a block: each wave reduces or scans its own lanes, and the waves' totals are combined
//! through shared memory.
//!
//! With few waves, every thread reads all totals and combines them itself. With many, the first wave, which
//! is then full, does it for the block. Either way a call has two barriers. Calls can follow each other with no
//! third, because nothing that one reads after its second barrier is written by the next before its first.

mod by_barriers;
mod rake;
mod reduce;
mod scan;
mod slots;
mod two_stages;
mod user_defined;

pub(crate) use reduce::{batch, best_entry, reduce, sync_count};
pub(crate) use scan::{exclusive_sum, exclusive_sum_items, scan, scan_items};
pub(crate) use two_stages::reduce_in;
pub(crate) use user_defined::{broadcast, reduce_with, scan_with};

use crate::backend::Backend;
use crate::types::{Element, OpKind};

#[inline(always)]
fn has_full_waves<B: Backend>() -> bool {
    B::threads_in_block().is_multiple_of(B::num_lanes())
}

/// Whether the block is known to be a single wave, which needs no scratch and no barrier.
#[inline(always)]
fn is_one_wave<B: Backend>() -> bool {
    B::has_assumed_size() && B::num_waves() == 1
}

/// The lanes in this wave, which are fewer than the wave size if it is a block's short last wave.
#[inline(always)]
fn lanes_in_wave<B: Backend>() -> u32 {
    let lanes = B::num_lanes();
    match has_full_waves::<B>() {
        true => lanes,
        false => lanes.min(B::threads_in_block() - B::wave_id() * lanes),
    }
}

/// Combines `totals[..end]` in the order of the pairwise tree. The result is undefined if `end` is 0.
#[inline(always)]
fn combine_before<B: Backend, T: Element, const COUNT: usize>(
    mut totals: [T; COUNT],
    end: u32,
    op: OpKind,
) -> T {
    for level in 0..COUNT.ilog2() {
        for pair in 0..COUNT >> (level + 1) {
            let exists = ((2 * pair as u32 + 1) << level) < end;
            totals[pair] = B::combine_if(exists, totals[2 * pair], op, totals[2 * pair + 1]);
        }
    }
    totals[0]
}
