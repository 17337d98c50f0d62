//! Votes, shuffles, reductions and scans among the lanes of a wave.
//!
//! # The mask contract
//! Each function here takes the [`LaneMask`] of the lanes that take part. Its result is right only if:
//!
//! - the mask names the calling lane;
//! - every other lane that it names makes the same call with the same mask, or has exited.
//!
//! Any set works, and disjoint groups may call at once, each with its own mask and its own result. So [`LaneMask::ALL`]
//! is right wherever no lane has branched away. [Breaking the contract](crate#broken-contracts) is a bug, but is not
//! unsafe. The functions of [`running`] need no mask.
//!
//! ```
//! use gpuintrin::{LaneMask, cpu::Launch, grid, op::Add, wave};
//!
//! Launch::new(1, 32).run(|| {
//!     let lane = grid::lane_id();
//!     let few = wave::ballot(LaneMask::ALL, [0, 3, 5].contains(&lane));
//!     if few.contains(lane) {
//!         let sum = wave::scan(few, 1_u8 << few.rank(), Add);
//!         assert_eq!(sum, [1, 3, 7][few.rank() as usize]);
//!     }
//! })?;
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```
//!
//! # Shuffles
//! A shuffle moves any type without padding, bit for bit. A lane whose source lane does not take part gets unspecified
//! bits, and panics if those are no valid `T`.
//!
//! ```
//! use gpuintrin::{LaneMask, Width, cpu::Launch, grid, wave};
//!
//! Launch::new(1, 32).run(|| {
//!     let (all, eight) = (LaneMask::ALL, Width::of::<8>());
//!     let colour = [grid::lane_id() as u8; 3];
//!     let moved = [
//!         wave::shuffle(all, colour, 1, eight),
//!         wave::shuffle_up(all, colour, 1, eight),
//!         wave::shuffle_down(all, colour, 1, eight),
//!         wave::rotate_down(all, colour, 1, eight),
//!     ];
//!     if grid::lane_id() == 15 {
//!         assert_eq!(moved, [[9; 3], [14; 3], [15; 3], [8; 3]]);
//!     }
//! })?;
//! # Ok::<(), gpuintrin::cpu::Error>(())
//! ```
//!
//! A type with padding does not compile:
//!
//! ```compile_fail,E0277
//! # use gpuintrin::{LaneMask, Width, wave};
//! wave::shuffle(LaneMask::ALL, (1_u8, 2_u32), 0, Width::WAVE);
//! ```

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::algorithm::{matching, wave};
use crate::backend::{Active, CheckerHooks, Derived, Primitives, RustKernels};
use crate::mask::LaneMask;
use crate::moved::Moved;
use crate::op::Operator;
use crate::types::events::Barrier;
use crate::types::lanes::{Direction, Participants};
use crate::types::{Number, OpKind, Pattern, Route, Width};

pub mod running;

/// Starts a function of the lanes of `mask`, and returns its bits.
#[inline(always)]
#[track_caller]
fn start(mask: LaneMask) -> u64 {
    Active::note_caller();
    Active::require_own_lane(mask.bits());
    mask.bits()
}

/// The lanes of `mask` whose `condition` is true.
#[inline(always)]
#[track_caller]
pub fn ballot(mask: LaneMask, condition: bool) -> LaneMask {
    let mask = start(mask);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    LaneMask::from_bits(unsafe { Active::ballot(mask, condition) })
}

/// Whether `condition` is true in some lane of `mask`.
#[inline(always)]
#[track_caller]
pub fn any(mask: LaneMask, condition: bool) -> bool {
    let mask = start(mask);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { Active::any(mask, condition) }
}

/// Whether `condition` is true in every lane of `mask`.
#[inline(always)]
#[track_caller]
pub fn all(mask: LaneMask, condition: bool) -> bool {
    !any(mask, !condition)
}

/// The lowest lane of `mask`. Unlike [`LaneMask::first`], on AMDGPU it skips lanes that are not running, as every
/// function here does. If the mask names exactly the calling lanes, as one from [`ballot`] or [`running`] can, the
/// result is the same on every GPU.
#[inline(always)]
pub fn first_lane(mask: LaneMask) -> Option<u32> {
    let lanes = Active::eligible(mask.bits());
    (lanes != 0).then(|| Active::lowest_lane(lanes))
}

/// Whether this lane is the [`first_lane`] of `mask`.
#[inline(always)]
pub fn is_first_lane(mask: LaneMask) -> bool {
    first_lane(mask) == Some(Active::lane_id())
}

/// Waits for the lanes of `mask`, and makes their earlier memory accesses visible to each other.
#[inline(always)]
#[track_caller]
pub fn sync(mask: LaneMask) {
    let mask = start(mask);
    Active::note_barrier(Barrier::Lanes);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { Active::sync_lanes(mask) }
}

/// Gives every lane of `mask` the `value` of the lowest one, bit for bit.
///
/// On AMDGPU, disjoint groups are served one after another. For many small groups, a [`shuffle`] from each group's
/// [`first_lane`] is faster.
#[inline(always)]
#[track_caller]
pub fn broadcast<T: NoUninit + CheckedBitPattern>(mask: LaneMask, value: T) -> T {
    let mask = start(mask);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { Active::broadcast(mask, Moved::new(value)) }.checked()
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* $name:ident($n:ident): $pattern:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $name<T: NoUninit + CheckedBitPattern>(mask: LaneMask, value: T, $n: u32, width: Width) -> T {
            let mask = start(mask);
            Active::note_shuffle(width);
            let route = Route::new(Pattern::$pattern, $n, width, Active::num_lanes());
            // SAFETY: a broken contract leads to no bad access; see the crate's docs.
            unsafe { Active::shuffle(mask, Moved::new(value), route) }.checked()
        }
    )*};
}

shuffles! {
    /// The `value` of lane `index` of this lane's segment. The index wraps within the segment.
    shuffle(index): Index;
    /// The `value` of the lane `distance` below, or this lane's own if that leaves the segment.
    shuffle_up(distance): Up;
    /// The `value` of the lane `distance` above, or this lane's own if that leaves the segment.
    shuffle_down(distance): Down;
    /// The `value` of lane `lane_id ^ bits`, or this lane's own if that leaves the segment.
    shuffle_xor(bits): Xor;
    /// The `value` of the lane `distance` below, wrapping round within the segment.
    rotate_up(distance): RotateUp;
    /// The `value` of the lane `distance` above, wrapping round within the segment.
    rotate_down(distance): RotateDown;
}

/// The lanes of `mask` whose `value` has the same bits as this lane's.
///
/// ```
/// use gpuintrin::{LaneMask, cpu::Launch, grid, op::Add, wave};
///
/// // Lanes with the same key form a group, and each group makes its own sum.
/// Launch::new(1, 6).run(|| {
///     let key = grid::lane_id() % 2;
///     let sum = wave::reduce(wave::match_any(LaneMask::ALL, key), grid::lane_id(), Add);
///     assert_eq!(sum, if key == 0 { 0 + 2 + 4 } else { 1 + 3 + 5 });
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[inline(always)]
#[track_caller]
pub fn match_any<T: Number>(mask: LaneMask, value: T) -> LaneMask {
    let mask = start(mask);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    LaneMask::from_bits(unsafe { matching::any::<Active, _>(mask, value.to_key()) })
}

/// The lanes that take part if all their values have the same bits, else no lane.
#[inline(always)]
#[track_caller]
pub fn match_all<T: Number>(mask: LaneMask, value: T) -> LaneMask {
    let mask = start(mask);
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    LaneMask::from_bits(unsafe { matching::all::<Active, _>(mask, value.to_key()) })
}

/// Combines the values of all lanes of `mask`, and gives each the result.
///
/// Floats combine as the pairwise tree over lane ids (0 with 1, 2 with 3, then those pairs, and so
/// on), so the same lanes and values give the same bits on every GPU.
///
/// The type must be a [`Number`] that suits the operator:
///
/// ```compile_fail,E0277
/// # use gpuintrin::{LaneMask, op, wave};
/// wave::reduce(LaneMask::ALL, 1.0_f32, op::Xor);
/// ```
///
/// ```compile_fail,E0277
/// # use gpuintrin::{LaneMask, op, wave};
/// wave::reduce(LaneMask::ALL, 1_u128, op::Add);
/// ```
#[inline(always)]
#[track_caller]
pub fn reduce<T: Number, O: Operator<T>>(mask: LaneMask, value: T, _operator: O) -> T {
    let mask = start(mask);
    let (participants, width) = (Participants::Named(mask), Active::num_lanes());
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    T::narrow(unsafe { wave::reduce::<Active, _>(participants, value.widen(), O::KIND, width) })
}

/// [`reduce`] with any type and any associative operator, in the same pairwise tree.
///
/// `combine` gets the value of the lower lanes first, so it need not be commutative. It sees only
/// values of lanes that take part.
///
/// ```
/// use gpuintrin::{LaneMask, cpu::Launch, grid, wave};
///
/// // The highest score, and the first lane that has it.
/// Launch::new(1, 32).run(|| {
///     let own = [grid::lane_id() % 10, grid::lane_id()];
///     let better = |lower: [u32; 2], upper: [u32; 2]| if upper[0] > lower[0] { upper } else { lower };
///     assert_eq!(wave::reduce_with(LaneMask::ALL, own, better), [9, 9]);
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// `combine` must not call wave, tile or block functions.
#[inline(always)]
#[track_caller]
pub fn reduce_with<T: NoUninit + CheckedBitPattern>(
    mask: LaneMask,
    value: T,
    combine: impl Fn(T, T) -> T,
) -> T {
    let mask = start(mask);
    let (value, combine) = (Moved::new(value), Moved::checking(combine));
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    unsafe { wave::reduce_with::<Active, _>(mask, value, combine, Active::num_lanes()) }.checked()
}

/// Combines this lane's value with those of the lanes of `mask` below it: an inclusive scan.
///
/// Lanes 0, 3 and 5 holding 1, 2 and 4 get 1, 3 and 7 from [`Add`](crate::op::Add). Floats round
/// the same way on each run, but not on each GPU.
#[inline(always)]
#[track_caller]
pub fn scan<T: Number, O: Operator<T>>(mask: LaneMask, value: T, _operator: O) -> T {
    scan_from(mask, value, O::KIND, Direction::Prefix)
}

/// [`scan`] from the other end: this lane's value and those of the lanes of `mask` above it.
#[inline(always)]
#[track_caller]
pub fn suffix_scan<T: Number, O: Operator<T>>(mask: LaneMask, value: T, _operator: O) -> T {
    scan_from(mask, value, O::KIND, Direction::Suffix)
}

/// The sum of the values of the lanes of `mask` below this one. The first lane gets 0.
#[inline(always)]
#[track_caller]
pub fn exclusive_sum<T: Number>(mask: LaneMask, value: T) -> T {
    let mask = start(mask);
    let width = Active::num_lanes();
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    T::narrow(unsafe { wave::exclusive_sum::<Active, _>(mask, value.widen(), width) })
}

#[inline(always)]
#[track_caller]
fn scan_from<T: Number>(mask: LaneMask, value: T, op: OpKind, from: Direction) -> T {
    let mask = start(mask);
    let (participants, width) = (Participants::Named(mask), Active::num_lanes());
    // SAFETY: a broken contract leads to no bad access; see the crate's docs.
    T::narrow(unsafe { wave::scan::<Active, _>(participants, value.widen(), op, from, width) })
}
