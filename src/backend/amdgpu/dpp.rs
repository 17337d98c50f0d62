//! The controls of DPP and the selectors of `permlane16`, which say what lane each lane reads.
//!
//! A *row* is 16 consecutive lanes and a *bank* four consecutive lanes of a row.

/// Lane `i` of each four reads lane `from[i]` of them.
pub(super) const fn quad_perm(from: [u32; 4]) -> u32 {
    from[0] | from[1] << 2 | from[2] << 4 | from[3] << 6
}

pub(super) const UNMOVED: u32 = quad_perm([0, 1, 2, 3]);
pub(super) const XOR_1: u32 = quad_perm([1, 0, 3, 2]);
pub(super) const XOR_2: u32 = quad_perm([2, 3, 0, 1]);
pub(super) const XOR_3: u32 = quad_perm([3, 2, 1, 0]);
pub(super) const XOR_7: u32 = 0x141;
pub(super) const XOR_15: u32 = 0x140;

// These five act within a row, and take a distance or a lane from 1 to 15 added to them.
pub(super) const FROM_ABOVE: u32 = 0x100;
pub(super) const FROM_BELOW: u32 = 0x110;
pub(super) const ROTATE_FROM_BELOW: u32 = 0x120;
/// Also takes 0. From gfx90a on.
pub(super) const FROM_LANE: u32 = 0x150;
/// From gfx10 on.
pub(super) const FROM_XOR: u32 = 0x160;

// Only on gfx9.
pub(super) const WAVE_FROM_ABOVE: u32 = 0x130;
pub(super) const WAVE_ROTATE_FROM_ABOVE: u32 = 0x134;
pub(super) const WAVE_FROM_BELOW: u32 = 0x138;
pub(super) const WAVE_ROTATE_FROM_BELOW: u32 = 0x13C;
pub(super) const FROM_END_OF_PREVIOUS_ROW: u32 = 0x142;
pub(super) const FROM_LANE_31: u32 = 0x143;

/// Every row, or every bank.
pub(super) const ALL: u32 = 0b1111;
pub(super) const EVEN: u32 = 0b0101;
pub(super) const ODD: u32 = 0b1010;

/// `permlane16`'s selectors, a nibble for each lane of a row, with which each reads its own position.
pub(super) const SAME_POSITION: u64 = 0xFEDC_BA98_7654_3210;

/// The selectors with which every lane reads `position`.
#[inline(always)]
pub(super) const fn everywhere(position: u32) -> u64 {
    position as u64 * 0x1111_1111_1111_1111
}
