//! NVPTX, from sm_70 on. Masks lose their upper half here.

mod collective;
mod combine;
mod guards;
mod llvm;

use core::arch::asm;

use bytemuck::NoUninit;

pub(crate) use self::collective::{
    exclusive_sum, reduce, reduce_without_gaps, scan, scan_without_gaps,
};
pub(crate) use self::combine::{combine_if, combine_unless_own};
use self::guards::{A, B, C, bitwise, differing_by_lane, in_use};
pub(crate) use self::{num_threads as this_block_size, sync_threads as sync_threads_shared};
use crate::Dim3;
use crate::arch::gpu::is_constant;
use crate::memory::Scope;
use crate::number::Native;
use crate::route::{Pattern, Route};
use crate::words::map_words;

/// The last operand of a `shfl` that may read any lane.
const UP_TO_LAST_LANE: u32 = 31;

#[inline(always)]
pub(crate) fn thread_id() -> Dim3 {
    Dim3::new(llvm::tid_x(), llvm::tid_y(), llvm::tid_z())
}

#[inline(always)]
pub(crate) fn block_id() -> Dim3 {
    Dim3::new(llvm::ctaid_x(), llvm::ctaid_y(), llvm::ctaid_z())
}

#[inline(always)]
pub(crate) fn num_threads() -> Dim3 {
    Dim3::new(llvm::ntid_x(), llvm::ntid_y(), llvm::ntid_z())
}

#[inline(always)]
pub(crate) fn num_blocks() -> Dim3 {
    Dim3::new(llvm::nctaid_x(), llvm::nctaid_y(), llvm::nctaid_z())
}

#[inline(always)]
pub(crate) fn num_lanes() -> u32 {
    32
}

#[inline(always)]
pub(crate) fn lane_id() -> u32 {
    llvm::laneid()
}

#[inline(always)]
pub(crate) fn running() -> u64 {
    llvm::activemask().into()
}

/// A lane that is not running now may still be on its way to the call.
#[inline(always)]
pub(crate) fn eligible(mask: u64) -> u64 {
    mask & 0xFFFF_FFFF
}

#[inline(always)]
pub(crate) fn count_below(mask: u64) -> u32 {
    (mask as u32 & llvm::lanemask_lt()).count_ones()
}

#[inline(always)]
pub(crate) fn lowest_bit(word: u32) -> u32 {
    match is_constant(word) {
        true => word.trailing_zeros(),
        false => bitwise::<{ !A & B }>(word, word.wrapping_sub(1), 0).count_ones(),
    }
}

#[inline(always)]
pub(crate) fn lowest_lane(mask: u64) -> u32 {
    lowest_bit(mask as u32)
}

#[inline(always)]
pub(crate) fn lanes_below() -> u64 {
    llvm::lanemask_lt().into()
}

#[inline(always)]
pub(crate) fn start_of_sibling(lane: u32, size: u32) -> u32 {
    bitwise::<{ (A ^ B) & C }>(lane, size, size.wrapping_neg())
}

#[inline(always)]
pub(crate) fn highest_bit(word: u32) -> u32 {
    31_u32.wrapping_sub(word.leading_zeros())
}

/// 0, in a form that ptxas folds only late. A shared address with this added stays in a register;
/// a plain one is worked out again after each barrier, from a slow special register.
#[inline(always)]
pub(super) fn hidden_zero() -> usize {
    let lane: u32;
    // SAFETY: only reads a register.
    unsafe {
        asm!("mov.u32 {0}, %laneid;", "and.b32 {0}, {0}, 32;", out(reg32) lane, options(pure, nomem, nostack))
    };
    // Repeating the mask tells LLVM that the address keeps its alignment.
    (lane & 32) as usize
}

#[inline(always)]
pub(crate) fn same_in_wave(value: u32) -> u32 {
    value
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn ballot(mask: u64, condition: bool) -> u64 {
    // SAFETY: the caller owes the mask contract.
    unsafe { llvm::vote_ballot(mask as u32, condition) }.into()
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn any(mask: u64, condition: bool) -> bool {
    // SAFETY: the caller owes the mask contract.
    unsafe { llvm::vote_any(mask as u32, condition) }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn read_lane(mask: u64, word: u32, lane: u32, _span: u32) -> u32 {
    // SAFETY: the caller owes the mask contract.
    unsafe { llvm::shfl_idx(mask as u32, word, lane, UP_TO_LAST_LANE) }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn broadcast<T: NoUninit>(mask: u64, value: T) -> T {
    // SAFETY: the caller owes the mask contract, and all words come from one member's valid value.
    unsafe {
        // The lowest lane of the mask may have exited.
        let first = lowest_bit(ballot(mask, true) as u32);
        map_words(value, |word| read_lane(mask, word, first, 32))
    }
}

/// # Safety
/// The mask contract, and the result is a valid `T`.
#[inline(always)]
pub(crate) unsafe fn shuffle<T: NoUninit>(mask: u64, value: T, route: Route) -> T {
    let Route { pattern, n, width } = route;
    let (mask, segment) = (mask as u32, 32_u32.wrapping_sub(width) << 8);
    let bounds = segment | UP_TO_LAST_LANE;
    // The hardware takes distances modulo 32, and lets xor read an earlier segment.
    let distance = if n < width { n } else { 0 };
    // SAFETY: the caller owes the same.
    unsafe {
        map_words(value, |word| match pattern {
            Pattern::Index => llvm::shfl_idx(mask, word, n, bounds),
            Pattern::Up => llvm::shfl_up(mask, word, distance, differing_by_lane(segment)),
            Pattern::Down => llvm::shfl_down(mask, word, distance, differing_by_lane(bounds)),
            Pattern::Xor => llvm::shfl_bfly(mask, word, distance, differing_by_lane(bounds)),
            Pattern::RotateUp => llvm::shfl_idx(mask, word, lane_id().wrapping_sub(n), bounds),
            Pattern::RotateDown => llvm::shfl_idx(mask, word, lane_id().wrapping_add(n), bounds),
        })
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn match_any<T: Native>(mask: u64, value: T) -> u64 {
    let mask = mask as u32;
    // SAFETY: the caller owes the mask contract.
    let matches = unsafe {
        match T::IS_WIDE {
            true => llvm::match_any_64(mask, value.to_raw()),
            false => llvm::match_any_32(mask, value.to_raw() as u32),
        }
    };
    in_use(mask, matches).into()
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn match_all<T: Native>(mask: u64, value: T) -> u64 {
    let (mask, bits) = (mask as u32, value.to_raw());
    let agreeing: u32;
    // SAFETY: the caller owes the mask contract.
    unsafe {
        if T::IS_WIDE {
            asm!("match.all.sync.b64 {}, {}, {};", out(reg32) agreeing, in(reg64) bits, in(reg32) mask, options(nomem, nostack));
        } else {
            asm!("match.all.sync.b32 {}, {}, {};", out(reg32) agreeing, in(reg32) bits as u32, in(reg32) mask, options(nomem, nostack));
        }
        // The ballot leaves out any named lane that has exited.
        ballot(mask.into(), in_use(mask, agreeing) != 0)
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn sync_lanes(mask: u64) {
    // SAFETY: the caller owes the mask contract.
    unsafe { llvm::bar_warp_sync(mask as u32) }
}

/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn sync_threads() {
    // SAFETY: the caller owes the block contract.
    unsafe { asm!("bar.sync 0;", options(nostack)) }
}

/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn sync_threads_count(condition: bool) -> u32 {
    let count;
    // SAFETY: the caller owes the block contract.
    unsafe {
        asm!(
            "{{ .reg .pred condition;",
            "setp.ne.u32 condition, {1}, 0;",
            "bar.red.popc.u32 {0}, 0, condition; }}",
            out(reg32) count,
            in(reg32) u32::from(condition),
            options(nostack),
        );
    }
    count
}

#[inline(always)]
pub(crate) fn fence(scope: Scope) {
    match scope {
        Scope::Block => llvm::membar_cta(),
        Scope::Device => llvm::membar_gl(),
        Scope::System => llvm::membar_sys(),
    }
}

#[inline(always)]
pub(crate) fn is_shared(pointer: *const u8) -> bool {
    llvm::isspacep_shared(pointer)
}

#[inline(always)]
pub(crate) fn is_private(pointer: *const u8) -> bool {
    llvm::isspacep_local(pointer)
}

#[inline(always)]
pub(crate) fn clock() -> u64 {
    llvm::clock64()
}

#[inline(always)]
pub(crate) fn steady_clock() -> u64 {
    let nanoseconds;
    // SAFETY: only reads a register.
    unsafe { asm!("mov.u64 {}, %globaltimer;", out(reg64) nanoseconds, options(nomem, nostack)) };
    nanoseconds
}

#[inline(always)]
pub(crate) fn suspend() {
    llvm::nanosleep(64);
}

/// # Safety
/// No destructor is owed.
#[inline(always)]
pub(crate) unsafe fn exit() -> ! {
    // SAFETY: the caller owes the same.
    unsafe { asm!("exit;", options(noreturn, nostack)) }
}
