//! Block reductions and scans: each wave does its own, and the totals meet in shared memory.
//!
//! With few waves, every thread reads all totals and combines them itself. With many, the first
//! wave, which is then a full one, does it for everybody. Either way a call has two barriers, and
//! nothing that it reads after the second is written by the next call before its first.

use core::mem::MaybeUninit;

use super::step::combine_if;
use crate::number::Native;
use crate::op::Kind;
use crate::{arch, grid};

/// 1024 threads in waves of 32.
const MAX_WAVES: usize = 32;

/// The shared memory of all block collectives, whatever their type.
#[repr(C, align(16))]
pub(crate) struct Scratch {
    totals: MaybeUninit<[u64; MAX_WAVES]>,
    results: MaybeUninit<[u64; MAX_WAVES]>,
}

impl Scratch {
    /// Slots are read before they are written, and then ignored, so they must hold some value.
    /// A GPU's shared memory always does, and cannot be given one.
    pub(crate) const UNINIT: Self = {
        let slots = if cfg!(gpu) {
            MaybeUninit::uninit()
        } else {
            MaybeUninit::zeroed()
        };
        Self {
            totals: slots,
            results: slots,
        }
    };
}

/// The memory that a collective's barriers must order.
#[derive(Clone, Copy)]
enum Barrier {
    Shared,
    #[cfg_attr(target_arch = "nvptx64", allow(dead_code))]
    All,
}

impl Barrier {
    /// # Safety
    /// The block contract.
    #[inline(always)]
    unsafe fn wait(self) {
        // SAFETY: all threads call.
        unsafe {
            match self {
                Self::Shared => arch::sync_threads_shared(),
                Self::All => arch::sync_threads(),
            }
        }
    }
}

/// One of the two arrays of [`Scratch`], seen as a `T` for each wave.
#[derive(Clone, Copy)]
struct Slots<T>(*mut T);

/// The first slots, aligned so that they load together.
#[repr(C, align(16))]
struct First<T, const COUNT: usize>([T; COUNT]);

impl<T: Native> Slots<T> {
    /// The totals and the results.
    ///
    /// # Safety
    /// `scratch` is valid.
    #[inline(always)]
    unsafe fn of(scratch: *mut Scratch) -> (Self, Self) {
        // SAFETY: `scratch` is valid.
        let (totals, results) =
            unsafe { (&raw mut (*scratch).totals, &raw mut (*scratch).results) };
        (Self(totals.cast()), Self(results.cast()))
    }

    /// # Safety
    /// `index` is below [`MAX_WAVES`], and no other thread uses the slot before the next barrier.
    #[inline(always)]
    unsafe fn write(self, index: u32, value: T) {
        // SAFETY: a block has at most `MAX_WAVES`.
        unsafe { self.0.add(index as usize).write(value) }
    }

    /// # Safety
    /// `index` is below [`MAX_WAVES`], and no thread is writing to the slot.
    #[inline(always)]
    unsafe fn read(self, index: u32) -> T {
        // SAFETY: a block has at most `MAX_WAVES`, and any bits are a number.
        unsafe { self.0.add(index as usize).read() }
    }

    /// # Safety
    /// No thread is writing to these slots.
    #[inline(always)]
    unsafe fn first<const COUNT: usize>(self) -> [T; COUNT] {
        // SAFETY: the scratch is aligned and large enough, and any bits are a number.
        unsafe { self.0.cast::<First<T, COUNT>>().read().0 }
    }
}

/// The pairwise tree over the `totals` before `end`, or junk if there is none.
#[inline(always)]
fn combine_before<T: Native, const COUNT: usize>(
    mut totals: [T; COUNT],
    end: u32,
    kind: Kind,
) -> T {
    for level in 0..COUNT.ilog2() {
        for pair in 0..COUNT >> (level + 1) {
            let exists = ((2 * pair as u32 + 1) << level) < end;
            totals[pair] = combine_if(exists, totals[2 * pair], kind, totals[2 * pair + 1]);
        }
    }
    totals[0]
}

/// Reduces each wave, then the waves' totals.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(value: T, kind: Kind) -> T {
    let size = arch::this_block_size();
    let all_full = (size.x * size.y * size.z).is_multiple_of(grid::num_lanes());
    // SAFETY: all threads call, so a wave has no gaps.
    unsafe {
        reduce_totals(
            reduce_without_gaps(value, kind, all_full),
            kind,
            Barrier::Shared,
        )
    }
}

/// Combines one value from each wave, which all its lanes hold.
///
/// # Safety
/// The block contract.
#[inline(always)]
unsafe fn reduce_totals<T: Native>(of_wave: T, kind: Kind, barrier: Barrier) -> T {
    let (lane, wave, waves) = (grid::lane_id(), grid::wave_id(), grid::num_waves());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    arch::with_scratch(
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            if lane == 0 {
                totals.write(wave, of_wave);
            }
            barrier.wait();
            if waves <= 4 {
                let totals = totals.first::<4>();
                Barrier::Shared.wait();
                return combine_before(totals, waves, kind);
            }
            if wave == 0 {
                let result = if waves <= 8 {
                    // The first five totals exist for certain.
                    combine_before(totals.first::<8>(), waves.max(5), kind)
                } else {
                    let total = if lane < waves {
                        totals.read(lane)
                    } else {
                        T::identity(kind)
                    };
                    reduce_without_gaps(total, kind, true)
                };
                if lane == 0 {
                    results.write(0, result);
                }
            }
            Barrier::Shared.wait();
            results.read(0)
        },
    )
}

/// Scans each wave, then adds what comes before it.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(value: T, kind: Kind) -> T {
    let (lane, wave, waves) = (grid::lane_id(), grid::wave_id(), grid::num_waves());
    // SAFETY: all threads call, so a wave has no gaps.
    let in_wave = unsafe { scan_without_gaps(value, kind) };
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    let before = arch::with_scratch(
        #[inline(always)]
        |scratch| unsafe {
            let (totals, results) = Slots::of(scratch);
            // A short wave writes nothing, but it is the last, whose total nobody needs.
            if lane == grid::num_lanes() - 1 {
                totals.write(wave, in_wave);
            }
            Barrier::Shared.wait();
            if waves <= 4 {
                let totals = totals.first::<4>();
                Barrier::Shared.wait();
                return combine_before(totals, wave % 4, kind);
            }
            if waves <= 8 {
                let totals = totals.first::<8>();
                Barrier::Shared.wait();
                return combine_before(totals, wave % 8, kind);
            }
            if wave == 0 {
                // The junk beyond the last total reaches only results that nobody reads.
                let scanned = scan_without_gaps(totals.read(lane % MAX_WAVES as u32), kind);
                if lane < MAX_WAVES as u32 {
                    results.write(lane, scanned);
                }
            }
            Barrier::Shared.wait();
            results.read(wave.saturating_sub(1))
        },
    );
    combine_if(wave != 0, in_wave, kind, before)
}

#[cfg(gpu)]
use arch::{reduce_without_gaps, scan_without_gaps};

/// # Safety
/// All lanes of the wave call, though it may be short.
#[cfg(not(gpu))]
#[inline(always)]
unsafe fn reduce_without_gaps<T: Native>(value: T, kind: Kind, _is_full: bool) -> T {
    // SAFETY: the caller owes the same.
    unsafe { arch::reduce(!0, value, kind) }
}

/// # Safety
/// All lanes of the wave call, though it may be short.
#[cfg(not(gpu))]
#[inline(always)]
unsafe fn scan_without_gaps<T: Native>(value: T, kind: Kind) -> T {
    // SAFETY: the caller owes the same.
    unsafe { arch::scan(!0, value, kind, super::Direction::Prefix) }
}

/// A full barrier that counts the true conditions, where the hardware has none.
///
/// # Safety
/// The block contract.
#[cfg(not(target_arch = "nvptx64"))]
#[inline(always)]
pub(crate) unsafe fn sync_threads_count(condition: bool) -> u32 {
    // SAFETY: all threads call, so all lanes of each wave do.
    unsafe {
        reduce_totals(
            arch::ballot(!0, condition).count_ones(),
            Kind::Add,
            Barrier::All,
        )
    }
}
