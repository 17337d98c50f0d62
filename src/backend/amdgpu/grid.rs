//! The launch's shape, which the runtime gives in threads and not in blocks.

use core::hint::{assert_unchecked, select_unpredictable};

use super::family::num_lanes;
use super::llvm;
use crate::types::Dim3;

#[inline(always)]
pub(super) fn block_id() -> Dim3 {
    Dim3::new(
        llvm::workgroup_id_x(),
        llvm::workgroup_id_y(),
        llvm::workgroup_id_z(),
    )
}

/// The grid along one dimension. It is given in threads, so a smaller block may follow the whole ones.
/// Aligned so that rustc does not pass it as one integer, whose fields LLVM would not take apart again.
#[repr(align(16))]
struct Extent {
    whole_blocks: u32,
    block_size: u16,
    remainder: u16,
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
pub(super) fn num_threads() -> Dim3 {
    each_extent(|extent, _| extent.block_size.into())
}

#[inline(always)]
pub(super) fn num_blocks() -> Dim3 {
    let is_nonzero = |remainder: u16| match cfg!(gpu_has = "ScalarSubwordLoads") {
        // On these GPUs clang 19 would load the operand of a 16-bit comparison with a vector instruction.
        true => (u32::from(remainder) + 0xffff) >> 16,
        false => u32::from(remainder != 0),
    };
    each_extent(|extent, _| extent.whole_blocks + is_nonzero(extent.remainder))
}

/// Assumes exactly the comparison that [`this_block_size`] makes. LLVM would lose an assumption about that
/// function's result.
///
/// # Safety
/// This block is not partial.
#[inline(always)]
pub(super) unsafe fn assume_whole_block() {
    each_extent(|extent, block| {
        // SAFETY: this block is not partial, by this function's contract.
        unsafe { assert_unchecked(block < extent.whole_blocks) };
        extent.block_size.into()
    });
}

#[inline(always)]
pub(super) fn this_block_size() -> Dim3 {
    // LLVM folds exactly this comparison in a kernel whose blocks are known to be uniform.
    // It would turn a branch here into a vector load at a run-time offset.
    each_extent(|extent, block| {
        let is_whole = block < extent.whole_blocks;
        select_unpredictable(is_whole, extent.block_size, extent.remainder).into()
    })
}

#[inline(always)]
pub(super) fn is_row_of_whole_waves() -> bool {
    let (size, remainder) = (
        num_threads(),
        each_extent(|extent, _| extent.remainder.into()),
    );
    // These pairs lie in memory as two words. Their sum is least if `y` and `z` are 1 and nothing else is set.
    let (first, second) = (size.x | size.y << 16, size.z | remainder.x << 16);
    (first & (!0 << 16 | (num_lanes() - 1))) + second == (1 << 16) + 1
}
