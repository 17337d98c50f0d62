//! AMDGPU, from gfx900 on.
//!
//! One build serves a family of GPUs in both wave sizes. The wave size is a value that the user's
//! compiler folds, so the code for either size must compile for the other too.

mod collective;
mod dpp;
mod exchange;
mod fixed_shuffle;
mod llvm;
pub mod m0;
mod shuffle;

use bytemuck::NoUninit;

pub(crate) use self::collective::{
    exclusive_sum, last_of_sibling, reduce, reduce_without_gaps, scan, scan_without_gaps,
};
pub(crate) use self::exchange::first_word as same_in_wave;
use self::exchange::{exchange, first_word, lanes_where};
pub(crate) use self::shuffle::{read_lane, shuffle};
use crate::Dim3;
use crate::memory::Scope;
use crate::number::Native;
pub(crate) use crate::portable::across_waves::sync_threads_count;
use crate::words::{map_words, split};

/// Only wave64; DPP can shift the whole wave and broadcast to later rows; no `permlane16`.
const IS_GFX9: bool = cfg!(any(
    gpu_family = "gfx9",
    gpu_family = "gfx90a",
    gpu_family = "gfx950"
));
const HAS_ROW_SHARE: bool = !cfg!(gpu_family = "gfx9");
const HAS_PERMLANE_SWAP: bool = cfg!(gpu_family = "gfx950");
const HAS_PERMLANE64: bool = cfg!(any(gpu_family = "gfx11", gpu_family = "gfx12"));

#[inline(always)]
pub(crate) fn thread_id() -> Dim3 {
    Dim3::new(
        llvm::workitem_id_x(),
        llvm::workitem_id_y(),
        llvm::workitem_id_z(),
    )
}

#[inline(always)]
pub(crate) fn block_id() -> Dim3 {
    Dim3::new(
        llvm::workgroup_id_x(),
        llvm::workgroup_id_y(),
        llvm::workgroup_id_z(),
    )
}

/// The grid along one dimension. It is given in threads, so a smaller block may follow the whole ones.
struct Extent {
    whole_blocks: u32,
    block_size: u32,
    remainder: u32,
}

/// Applies `measure` to each dimension's extent and this block's position in it.
#[inline(always)]
fn each_extent(measure: impl Fn(Extent, u32) -> u32) -> Dim3 {
    // SAFETY: the dimensions are 0, 1 and 2.
    let extent = |dim| unsafe {
        Extent {
            whole_blocks: llvm::gpuintrin_whole_blocks(dim),
            block_size: llvm::gpuintrin_block_size(dim),
            remainder: llvm::gpuintrin_remainder(dim),
        }
    };
    let Dim3 { x, y, z } = block_id();
    Dim3::new(
        measure(extent(0), x),
        measure(extent(1), y),
        measure(extent(2), z),
    )
}

#[inline(always)]
pub(crate) fn num_threads() -> Dim3 {
    each_extent(|extent, _| extent.block_size)
}

#[inline(always)]
pub(crate) fn num_blocks() -> Dim3 {
    each_extent(|extent, _| extent.whole_blocks + u32::from(extent.remainder != 0))
}

#[inline(always)]
pub(crate) fn this_block_size() -> Dim3 {
    // LLVM folds exactly this comparison in a kernel whose blocks are known to be uniform.
    each_extent(|extent, block| match block < extent.whole_blocks {
        true => extent.block_size,
        false => extent.remainder,
    })
}

#[inline(always)]
fn is_wave64() -> bool {
    IS_GFX9 || llvm::wavefrontsize() == 64
}

/// Whether `ds_bpermute` reaches only its own half of the wave.
#[inline(always)]
fn has_split_permute() -> bool {
    cfg!(any(gpu_family = "gfx10", gpu_family = "gfx11")) && is_wave64()
}

#[inline(always)]
pub(crate) fn num_lanes() -> u32 {
    if is_wave64() { 64 } else { 32 }
}

#[inline(always)]
pub(crate) fn count_below(mask: u64) -> u32 {
    let (low, high) = split(mask);
    llvm::mbcnt_hi(high, llvm::mbcnt_lo(low, 0))
}

#[inline(always)]
pub(crate) fn lane_id() -> u32 {
    count_below(!0)
}

#[inline(always)]
pub(crate) fn highest_bit(word: u32) -> u32 {
    (word | 1).ilog2()
}

#[inline(always)]
pub(crate) fn running() -> u64 {
    lanes_where(true)
}

#[inline(always)]
pub(crate) fn eligible(mask: u64) -> u64 {
    mask & running()
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn ballot(mask: u64, condition: bool) -> u64 {
    mask & lanes_where(condition)
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn any(mask: u64, condition: bool) -> bool {
    mask & lanes_where(condition) != 0
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn broadcast<T: NoUninit>(_mask: u64, value: T) -> T {
    // SAFETY: all words come from one lane's valid value.
    unsafe { map_words(value, first_word) }
}

/// Whether the running lanes are one group. It folds to `true` for all ones.
#[inline(always)]
fn is_one_group(mask: u64) -> bool {
    let misses_a_lane = if is_wave64() {
        running() & !mask != 0
    } else {
        running() as u32 & !(mask as u32) != 0
    };
    lanes_where(misses_a_lane) == 0
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn match_any<T: Native>(mask: u64, value: T) -> u64 {
    // One round for each distinct value. All lanes stay in the loop to its end, because LLVM does
    // not promise which lanes a ballot sees in a loop that they leave one by one.
    exchange(
        #[inline(always)]
        |lanes| {
            let (mut unmatched, mut matches) = (running(), 0);
            loop {
                let candidate = lanes.value_of(value, unmatched.trailing_zeros());
                let is_same = candidate.to_raw() == value.to_raw();
                let same = lanes_where(is_same);
                matches = if is_same { same } else { matches };
                unmatched ^= same;
                if unmatched == 0 {
                    return matches & mask;
                }
            }
        },
    )
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn match_all<T: Native>(mask: u64, value: T) -> u64 {
    let members = eligible(mask);
    // SAFETY: the caller owes the mask contract, and any bits are a number.
    let first = unsafe {
        if is_one_group(mask) {
            broadcast(mask, value)
        } else {
            map_words(value, |word| {
                read_lane(mask, word, members.trailing_zeros(), 64)
            })
        }
    };
    if mask & lanes_where(first.to_raw() != value.to_raw()) == 0 {
        members
    } else {
        0
    }
}

/// # Safety
/// The mask contract.
#[inline(always)]
pub(crate) unsafe fn sync_lanes(_mask: u64) {
    llvm::gpuintrin_release_wave();
    llvm::wave_barrier();
    llvm::gpuintrin_acquire_wave();
}

/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn sync_threads() {
    llvm::gpuintrin_release_block();
    // SAFETY: the caller owes the block contract.
    unsafe { llvm::s_barrier() };
    llvm::gpuintrin_acquire_block();
}

/// # Safety
/// The block contract.
#[inline(always)]
pub(crate) unsafe fn sync_threads_shared() {
    llvm::gpuintrin_release_shared();
    // SAFETY: the caller owes the block contract.
    unsafe { llvm::s_barrier() };
    llvm::gpuintrin_acquire_shared();
}

#[inline(always)]
pub(crate) fn fence(scope: Scope) {
    match scope {
        Scope::Block => llvm::gpuintrin_fence_block(),
        Scope::Device => llvm::gpuintrin_fence_device(),
        Scope::System => llvm::gpuintrin_fence_system(),
    }
}

#[inline(always)]
pub(crate) fn is_shared(pointer: *const u8) -> bool {
    llvm::is_shared(pointer)
}

#[inline(always)]
pub(crate) fn is_private(pointer: *const u8) -> bool {
    llvm::is_private(pointer)
}

#[inline(always)]
pub(crate) fn clock() -> u64 {
    llvm::readcyclecounter()
}

#[inline(always)]
pub(crate) fn steady_clock() -> u64 {
    llvm::readsteadycounter()
}

#[inline(always)]
pub(crate) fn suspend() {
    llvm::s_sleep(2);
}

/// # Safety
/// No destructor is owed.
#[inline(always)]
pub(crate) unsafe fn exit() -> ! {
    // SAFETY: the caller owes the same.
    unsafe { llvm::endpgm() }
}
