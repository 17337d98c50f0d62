//! The second half of a block reduction or scan: combining the waves' totals in shared memory.
//!
//! With few waves, every thread reads all totals and combines them itself. With many, the first
//! wave, which is then a full one, does it for everybody. Either way a call has two barriers, and
//! nothing that it reads after the second is written by the next call before its first.

use core::mem::MaybeUninit;

use super::Direction;
use crate::number::Native;
use crate::op::Kind;
use crate::{arch, grid};

/// 1024 threads in waves of 32.
const MAX_WAVES: usize = 32;

/// The most waves whose totals every thread combines itself.
const FEW_WAVES: u32 = 8;

/// The shared memory of all block collectives, whatever their type.
#[repr(C, align(16))]
pub(crate) struct Scratch {
    totals: MaybeUninit<[u64; MAX_WAVES]>,
    results: MaybeUninit<[u64; MAX_WAVES]>,
}

impl Scratch {
    pub(crate) const UNINIT: Self = Self {
        totals: MaybeUninit::uninit(),
        results: MaybeUninit::uninit(),
    };
}

/// The memory that a collective's barriers must order.
#[derive(Clone, Copy)]
pub(crate) enum Barrier {
    Shared,
    #[cfg_attr(target_arch = "nvptx64", allow(dead_code))]
    All,
}

impl Barrier {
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

/// Four slots, aligned so that they load together.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Quad<T: Copy>([MaybeUninit<T>; 4]);

impl<T: Native> Slots<T> {
    /// The totals and the results.
    #[inline(always)]
    unsafe fn of(scratch: *mut Scratch) -> (Self, Self) {
        // SAFETY: `scratch` is valid.
        let (totals, results) =
            unsafe { (&raw mut (*scratch).totals, &raw mut (*scratch).results) };
        (Self(totals.cast()), Self(results.cast()))
    }

    #[inline(always)]
    unsafe fn write(self, index: u32, value: T) {
        // SAFETY: a block has at most `MAX_WAVES`.
        unsafe { self.0.add(index as usize).write(value) }
    }

    #[inline(always)]
    unsafe fn read(self, index: u32) -> T {
        // SAFETY: the caller has seen the slot written.
        unsafe { self.0.add(index as usize).read() }
    }

    /// The pairwise tree over the four slots from `first`, less those from `end` on.
    #[inline(always)]
    unsafe fn combine_quad(self, first: u32, end: u32, kind: Kind) -> T {
        // SAFETY: `first` is a small multiple of four.
        let Quad(quad) = unsafe { self.0.add(first as usize).cast::<Quad<T>>().read() };
        let slot = |index: u32| match first + index < end {
            // SAFETY: the caller has seen the slots before `end` written.
            true => unsafe { quad[index as usize].assume_init() },
            false => T::identity(kind),
        };
        let (lower, upper) = (
            slot(0).combine(kind, slot(1)),
            slot(2).combine(kind, slot(3)),
        );
        lower.combine(kind, upper)
    }

    /// The pairwise tree over the slots before `end`, in a block of few waves.
    #[inline(always)]
    unsafe fn combine_few(self, end: u32, waves: u32, kind: Kind) -> T {
        // SAFETY: the caller has seen the slots before `end` written.
        unsafe {
            let first = self.combine_quad(0, end, kind);
            if waves <= 4 {
                first
            } else {
                first.combine(kind, self.combine_quad(4, end, kind))
            }
        }
    }

    /// The slot with this lane's number, or the identity from `end` on.
    #[inline(always)]
    unsafe fn of_this_lane(self, end: u32, kind: Kind) -> T {
        let lane = arch::lane_id();
        // SAFETY: the caller has seen the slots before `end` written.
        if lane < end {
            unsafe { self.read(lane) }
        } else {
            T::identity(kind)
        }
    }
}

/// Combines one value from each wave, which all its lanes hold.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn reduce<T: Native>(of_wave: T, kind: Kind, barrier: Barrier) -> T {
    let (lane, wave, waves) = (grid::lane_id(), grid::wave_id(), grid::num_waves());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    arch::with_scratch(|scratch| unsafe {
        let (totals, results) = Slots::of(scratch);
        if lane == 0 {
            totals.write(wave, of_wave);
        }
        barrier.wait();
        if waves <= FEW_WAVES {
            let result = totals.combine_few(waves, waves, kind);
            Barrier::Shared.wait();
            return result;
        }
        if wave == 0 {
            let result = arch::reduce(!0, totals.of_this_lane(waves, kind), kind);
            if lane == 0 {
                results.write(0, result);
            }
        }
        Barrier::Shared.wait();
        results.read(0)
    })
}

/// Extends each wave's inclusive scan to the block.
///
/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn scan<T: Native>(in_wave: T, kind: Kind) -> T {
    let (lane, wave, waves) = (grid::lane_id(), grid::wave_id(), grid::num_waves());
    // SAFETY: all threads call, and a barrier lies between each write and the reads of it.
    let before = arch::with_scratch(|scratch| unsafe {
        let (totals, results) = Slots::of(scratch);
        // A short wave writes nothing, but it is the last, whose total nobody needs.
        if lane == grid::num_lanes() - 1 {
            totals.write(wave, in_wave);
        }
        Barrier::Shared.wait();
        if waves <= FEW_WAVES {
            let before = totals.combine_few(wave, waves, kind);
            Barrier::Shared.wait();
            return before;
        }
        if wave == 0 {
            // Lane `n` works out what comes before wave `n`.
            let previous = lane.wrapping_sub(1);
            let total = if previous < waves - 1 {
                totals.read(previous)
            } else {
                T::identity(kind)
            };
            let before = arch::scan(!0, total, kind, Direction::Prefix);
            if lane < waves {
                results.write(lane, before);
            }
        }
        Barrier::Shared.wait();
        results.read(wave)
    });
    before.combine(kind, in_wave)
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
        reduce(
            arch::ballot(!0, condition).count_ones(),
            Kind::Add,
            Barrier::All,
        )
    }
}
