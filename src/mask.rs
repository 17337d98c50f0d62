//! Sets of lanes.

use core::fmt;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::backend::{Active, CheckerHooks, Derived, Primitives};
use crate::types::lanes;

/// A set of the lanes of one wave: bit `n` stands for lane `n`.
///
/// ```
/// use gpuintrin::LaneMask;
///
/// let lanes = LaneMask::from_bits(1 << 40 | 1 << 43);
/// assert_eq!((lanes.count(), lanes.first()), (2, Some(40)));
/// assert!(lanes.lanes().eq([40, 43]));
/// assert!(lanes.contains(43) && !(!lanes).contains(43));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct LaneMask(u64);

// SAFETY: a transparent `u64`, of which every value is a mask.
unsafe impl bytemuck::Zeroable for LaneMask {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for LaneMask {}

impl LaneMask {
    /// Every lane. Lanes that the wave does not have, or that have exited, never take part.
    pub const ALL: Self = Self(!0);
    /// No lane.
    pub const EMPTY: Self = Self(0);

    /// The lanes whose bits are set.
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// One bit for each lane.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The lanes that are running this call together.
    ///
    /// An NVIDIA GPU may split lanes that follow the same path, so this can be fewer than the
    /// source suggests. Where that matters, take a [`ballot`](crate::wave::ballot) before the branch.
    #[inline(always)]
    #[track_caller]
    pub fn running() -> Self {
        Active::note_caller();
        Self(Active::running())
    }

    /// This lane alone.
    #[inline(always)]
    pub fn this_lane() -> Self {
        Self(1_u64.wrapping_shl(Active::lane_id()))
    }

    /// The lanes below this one.
    #[inline(always)]
    pub fn below() -> Self {
        Self(Active::lanes_below()).in_wave()
    }

    /// The wave's lanes above this one.
    #[inline(always)]
    pub fn above() -> Self {
        Self((!1_u64).wrapping_shl(Active::lane_id())).in_wave()
    }

    #[inline(always)]
    fn in_wave(self) -> Self {
        Self(self.0 & lanes::first(Active::num_lanes()))
    }

    /// Whether the set names `lane`.
    #[inline(always)]
    pub const fn contains(self, lane: u32) -> bool {
        lane < 64 && self.0 >> lane & 1 != 0
    }

    /// Whether the set names no lane.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many lanes the set names.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The lowest lane in the set.
    #[inline(always)]
    pub const fn first(self) -> Option<u32> {
        // Counting first leaves a select, where LLVM would keep a branch around the count.
        match self.0.trailing_zeros() {
            u64::BITS => None,
            lane => Some(lane),
        }
    }

    /// The highest lane in the set.
    #[inline(always)]
    pub const fn last(self) -> Option<u32> {
        self.0.checked_ilog2()
    }

    /// The lanes in the set, from the lowest up.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = u32> + Clone {
        lanes::each(self.0)
    }

    /// How many of the set's lanes are below this lane. That is this lane's index in a stream compaction.
    #[inline(always)]
    pub fn rank(self) -> u32 {
        Active::count_below(self.0)
    }
}

macro_rules! set_operators {
    ($($operator:ident::$method:ident, $assign:ident::$assign_method:ident;)*) => {$(
        impl $operator for LaneMask {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
        impl $assign for LaneMask {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}
set_operators! {
    BitAnd::bitand, BitAndAssign::bitand_assign;
    BitOr::bitor, BitOrAssign::bitor_assign;
    BitXor::bitxor, BitXorAssign::bitxor_assign;
}

impl Not for LaneMask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl fmt::Debug for LaneMask {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "LaneMask({:#x})", self.0)
    }
}
