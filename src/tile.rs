//! Reductions, scans, votes and sorting within *tiles*: aligned groups of [`Width`] lanes.
//!
//! # The tile contract
//! A result is right only if:
//!
//! - all lanes of the wave that have not exited make the same call, with the same width. For a
//!   width of up to 32, either half of a wave of 64 may also call alone;
//! - each tile has all of its lanes or none: no tile is cut short by exited lanes or by the end of the block.
//!
//! In return a call needs no mask, vote or branch, so it is faster than its counterpart in
//! [`wave`](crate::wave), and independent calls overlap. Every lane gets its tile's result.
//! [Breaking the contract](crate#broken-contracts) is a bug, but is not unsafe.
//!
//! ```
//! use gpuintrin::{Width, cpu::Launch, grid, op::Add, tile};
//!
//! const ROW: Width = Width::of::<4>();
//! Launch::new(1, 24).run(|| {
//!     let column = grid::lane_id() as usize % 4;
//!     let value = [5, 9, 2, 9][column];
//!     assert_eq!(tile::reduce(value, Add, ROW), 25);
//!     assert_eq!(tile::scan(value, Add, ROW), [5, 14, 16, 25][column]);
//!     assert_eq!(tile::exclusive_sum(value, ROW), [0, 5, 14, 16][column]);
//!     assert_eq!(tile::ballot(value == 9, ROW), 0b1010);
//!     assert_eq!(tile::argmax(value, ROW), 1);
//!     assert_eq!(tile::sort(value, ROW), [2, 5, 9, 9][column]);
//! })?;
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::algorithm::tile::{self, WHOLE_TILES};
use crate::algorithm::{batch, user_defined, wave};
use crate::backend::{Active, CheckerHooks, Primitives};
use crate::moved::Moved;
use crate::op::Operator;
use crate::types::by_words::{from_entry, to_entry};
use crate::types::lanes::Direction;
use crate::types::row::Key;
use crate::types::{Items, Number, OpKind, Operand, Packed, Width};

/// Tells the CPU launch that a tile function starts, and returns the number of lanes in a tile.
#[inline(always)]
#[track_caller]
pub(crate) fn lanes_in(width: Width) -> u32 {
    Active::note_caller();
    Active::note_tiles(width);
    width.within(Active::num_lanes())
}

#[inline(always)]
pub(crate) fn position_in(lanes: u32) -> u32 {
    Active::lane_id() & (lanes - 1)
}

/// The tile's lanes whose `condition` is true, with its first lane in bit 0.
#[inline(always)]
#[track_caller]
pub fn ballot(condition: bool, width: Width) -> u64 {
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { tile::ballot::<Active>(condition, lanes_in(width)) }
}

/// Whether `condition` is true in some lane of the tile.
#[inline(always)]
#[track_caller]
pub fn any(condition: bool, width: Width) -> bool {
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { tile::any::<Active>(condition, lanes_in(width)) }
}

/// Whether `condition` is true in every lane of the tile.
#[inline(always)]
#[track_caller]
pub fn all(condition: bool, width: Width) -> bool {
    !any(!condition, width)
}

/// Combines the tile's values. Floats give the bits that [`wave::reduce`](crate::wave::reduce) gives
/// for the same lanes.
#[inline(always)]
#[track_caller]
pub fn reduce<T: Operand, O: Operator<T>>(value: T, _operator: O, width: Width) -> T {
    let width = lanes_in(width);
    value.map_parts(
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |part| unsafe { wave::reduce::<Active, _>(WHOLE_TILES, part, O::KIND, width) },
    )
}

/// A [`reduce`] of each of `values`. The results have the same bits, but on NVIDIA the reductions share shuffles.
///
/// ```
/// use gpuintrin::{Width, cpu::Launch, grid, op::Add, tile};
///
/// Launch::new(1, 8).run(|| {
///     let x = grid::lane_id() as f32;
///     assert_eq!(tile::batch([x, x * x], Add, Width::of::<8>()), [28.0, 140.0]);
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[inline(always)]
#[track_caller]
pub fn batch<T: Operand, O: Operator<T>, const N: usize>(
    values: [T; N],
    _operator: O,
    width: Width,
) -> [T; N] {
    let width = lanes_in(width);
    T::edit_parts(
        values,
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |_, parts| unsafe { batch::reduce::<Active, _>(Items::of(parts), O::KIND, width) },
    )
}

/// [`reduce`] with any type and any associative operator, in the same pairwise tree.
///
/// `combine` gets the totals of two adjacent ranges of lanes, the lower one first, so it need not commute. Some lanes
/// also call it with the operands in another order, and discard the result.
///
/// ```
/// use gpuintrin::{Width, cpu::Launch, grid, tile};
///
/// // A number's digits, and the power of ten that they fill.
/// let append = |[digits, power]: [u32; 2], [more, by]: [u32; 2]| [digits * by + more, power * by];
/// Launch::new(1, 4).run(|| {
///     let (lane, width) = (grid::lane_id(), Width::of::<4>());
///     assert_eq!(tile::reduce_with([lane + 1, 10], append, width)[0], 1234);
///     assert_eq!(tile::scan_with([lane + 1, 10], append, width)[0], [1, 12, 123, 1234][lane as usize]);
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// `combine` must not call wave, tile or block functions.
#[inline(always)]
#[track_caller]
pub fn reduce_with<T: NoUninit + CheckedBitPattern>(
    value: T,
    combine: impl Fn(T, T) -> T,
    width: Width,
) -> T {
    let (value, combine) = (Packed::new(Moved::new(value)), Moved::checking(combine));
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { user_defined::reduce::<Active, _>(value, &combine, lanes_in(width)).unpack() }
        .checked()
}

/// [`scan`] with any type and any associative operator, as in [`reduce_with`].
///
/// `combine` must not call wave, tile or block functions.
#[inline(always)]
#[track_caller]
pub fn scan_with<T: NoUninit + CheckedBitPattern>(
    value: T,
    combine: impl Fn(T, T) -> T,
    width: Width,
) -> T {
    let lanes = lanes_in(width);
    let (value, combine) = (Packed::new(Moved::new(value)), Moved::checking(combine));
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { user_defined::scan::<Active, _>(value, &combine, position_in(lanes), lanes).unpack() }
        .checked()
}

/// Combines this lane's value with those of the tile's lanes below it: an inclusive scan.
#[inline(always)]
#[track_caller]
pub fn scan<T: Operand, O: Operator<T>>(value: T, _operator: O, width: Width) -> T {
    let (from, width) = (Direction::Prefix, lanes_in(width));
    value.map_parts(
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |part| unsafe { wave::scan::<Active, _>(WHOLE_TILES, part, O::KIND, from, width) },
    )
}

/// The sum of the values of the tile's lanes below this one. The first lane gets 0.
#[inline(always)]
#[track_caller]
pub fn exclusive_sum<T: Operand>(value: T, width: Width) -> T {
    let width = lanes_in(width);
    value.map_parts(
        #[inline(always)]
        // SAFETY: a broken contract leads to no bad access; see the crate's docs.
        |part| unsafe { tile::exclusive_sum::<Active, _>(part, width) },
    )
}

/// The position in the tile of the first lane with the least value. Quiet NaNs are skipped, and the result is 0 if all
/// values are NaN.
#[inline(always)]
#[track_caller]
pub fn argmin<T: Number>(value: T, width: Width) -> u32 {
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { tile::position_of::<Active, _>(value.widen(), OpKind::Min, lanes_in(width)) }
}

/// As [`argmin`], for the greatest value.
#[inline(always)]
#[track_caller]
pub fn argmax<T: Number>(value: T, width: Width) -> u32 {
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { tile::position_of::<Active, _>(value.widen(), OpKind::Max, lanes_in(width)) }
}

/// Sorts the tile's keys, so that its first lane gets the least. Floats are in their
/// [total order](f32::total_cmp).
#[inline(always)]
#[track_caller]
pub fn sort<T: Number>(key: T, width: Width) -> T {
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    T::from_key(unsafe { tile::sort::<Active, _>(key.to_key(), None, lanes_in(width)) }.0)
}

/// [`sort`], in which each `value` moves with its key. Equal keys are ordered by their values, so with
/// lane ids for values the sort is stable.
#[inline(always)]
#[track_caller]
pub fn sort_by_key<T: Number>(key: T, value: u32, width: Width) -> (T, u32) {
    let width = lanes_in(width);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    let (key, value) = unsafe { tile::sort::<Active, _>(key.to_key(), Some(value), width) };
    (T::from_key(key), value.unwrap_or_default())
}

/// The tile's greatest `value`, and the least `index` that comes with such a value. Both zeros count as +0. Quiet NaNs
/// are skipped, unless all values are NaN.
///
/// ```
/// use gpuintrin::{Width, cpu::Launch, grid, tile};
///
/// Launch::new(1, 4).run(|| {
///     let (best, at) = [(0.5, 40), (2.0, 31), (2.0, 12), (f32::NAN, 3)][grid::lane_id() as usize];
///     assert_eq!(tile::argmax_indexed(best, at, Width::of::<4>()), (2.0, 12));
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[inline(always)]
#[track_caller]
pub fn argmax_indexed<T: Number + Key>(value: T, index: u32, width: Width) -> (T, u32) {
    best(value, index, OpKind::Max, lanes_in(width))
}

/// As [`argmax_indexed`], for the least value.
#[inline(always)]
#[track_caller]
pub fn argmin_indexed<T: Number + Key>(value: T, index: u32, width: Width) -> (T, u32) {
    best(value, index, OpKind::Min, lanes_in(width))
}

#[inline(always)]
fn best<T: Number>(value: T, index: u32, op: OpKind, lanes: u32) -> (T, u32) {
    let entry = to_entry(value.widen(), index, op);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    let best = unsafe { wave::reduce::<Active, u64>(WHOLE_TILES, entry, OpKind::Max, lanes) };
    let (value, index) = from_entry(best, op);
    (T::narrow(value), index)
}
