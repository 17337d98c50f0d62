//! Reductions and scans for any lanes and any operator, with one shuffle for each level of the
//! pairwise tree.
//!
//! At each level the wave is cut into aligned segments of `size` lanes, paired off as siblings. A lane
//! reads straight from a member of its group in the sibling segment. So no inactive lane has to relay
//! a value, and groups that call at the same time cannot disturb each other.

use bytemuck::NoUninit;

use super::step::{Fold, Goal, Join, Step};
use crate::backend::Backend;
use crate::types::lanes::{self, Direction, Members};
use crate::types::words::map_words;

impl<O> Fold<O> {
    /// Finds the participating lanes with a ballot, and combines level by level. Also returns this lane's group.
    ///
    /// # Safety
    /// The mask contract.
    #[inline(always)]
    pub(super) unsafe fn by_tree<B: Backend, T: NoUninit>(self, mask: u64, value: T) -> (T, Members)
    where
        O: Join<T>,
    {
        // SAFETY: all lanes of `mask` call, by the mask contract.
        let members = self.group::<B>(unsafe { B::ballot(mask, true) }, B::lane_id());
        let result = B::climb(
            members,
            self.width,
            value,
            #[inline(always)]
            |value, size| {
                // SAFETY: the members are the lanes that call.
                let step = unsafe { self.tree_step::<B, T>(members, value, size) };
                self.operator.join::<B>(step)
            },
        );
        (result, members)
    }

    /// Returns the lanes of `mask` that lie in the same aligned group of `width` lanes as `lane`.
    #[inline(always)]
    pub(super) fn group<B: Backend>(&self, mut mask: u64, lane: u32) -> Members {
        if self.width != B::num_lanes() {
            mask &= lanes::first(self.width).wrapping_shl(lane & self.width.wrapping_neg());
        }
        let shuffle_mask = mask;
        Members {
            mask,
            lane,
            shuffle_mask,
        }
    }

    /// Issues the shuffle that joins two sibling segments of `size` lanes, each already reduced or scanned.
    ///
    /// # Safety
    /// The mask contract, for `members.shuffle_mask`. No member has exited, unless any bits are a valid `T`.
    #[inline(always)]
    pub(super) unsafe fn tree_step<B: Backend, T: NoUninit>(
        self,
        members: Members,
        own: T,
        size: u32,
    ) -> Step<T>
    where
        O: Join<T>,
    {
        // In a reduction every member of a segment holds the segment's total. In a scan only the last one does.
        let end = match self.goal {
            Goal::Total => B::TUNING.cheaper_direction,
            Goal::Scan(direction) => direction,
        };
        let (mut source, exists) = B::last_of_sibling(members, size, end);
        let source_is_below = members.lane & size != 0;
        let comes_before = source_is_below == (end == Direction::Prefix);
        let has_source = exists & (self.goal == Goal::Total || comes_before);
        if self.operator.reads_own_lane::<B>() && !has_source {
            source = members.lane;
        }
        // SAFETY: all members call. The words come from a member, or any bits are a valid `T`.
        let fetched = unsafe {
            map_words(own, |word| {
                B::read_lane(members.shuffle_mask, word, source, 2 * size)
            })
        };
        Step {
            own,
            fetched,
            has_source,
            source_is_below,
        }
    }
}
