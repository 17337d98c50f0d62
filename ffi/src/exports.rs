// Generated from ffi/exports.toml. Edit that, and run `make generate`.

use core::ffi::{c_int, c_void};

use gpuintrin::__private::{self as raw, Combine};
use gpuintrin::memory::{self, Scope};
use gpuintrin::{LaneMask, Width, block, grid, op, thread, tile, wave};

use crate::{along, atomic, lanes, with_total};

/// The grid's size in blocks along x, including a partial last block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_blocks_x)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_blocks_x() -> u32 {
    grid::num_blocks().x
}

/// The grid's size in blocks along y, including a partial last block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_blocks_y)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_blocks_y() -> u32 {
    grid::num_blocks().y
}

/// The grid's size in blocks along z, including a partial last block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_blocks_z)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_blocks_z() -> u32 {
    grid::num_blocks().z
}

/// The grid's size in blocks along `dim`, or 1 if there is no such dimension.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_blocks)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_blocks(__dim: c_int) -> u32 {
    along(__dim, grid::num_blocks(), 1)
}

/// This block's position along x.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_id_x)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_block_id_x() -> u32 {
    grid::block_id().x
}

/// This block's position along y.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_id_y)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_block_id_y() -> u32 {
    grid::block_id().y
}

/// This block's position along z.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_id_z)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_block_id_z() -> u32 {
    grid::block_id().z
}

/// This block's position along `dim`, or 0 if there is no such dimension.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_id)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_block_id(__dim: c_int) -> u32 {
    along(__dim, grid::block_id(), 0)
}

/// The launch's block size along x, even in a partial block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_threads_x)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_threads_x() -> u32 {
    grid::num_threads().x
}

/// The launch's block size along y, even in a partial block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_threads_y)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_threads_y() -> u32 {
    grid::num_threads().y
}

/// The launch's block size along z, even in a partial block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_threads_z)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_threads_z() -> u32 {
    grid::num_threads().z
}

/// The launch's block size along `dim`, or 1 if there is no such dimension.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_threads)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_threads(__dim: c_int) -> u32 {
    along(__dim, grid::num_threads(), 1)
}

/// This thread's position in its block along x.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_thread_id_x)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_thread_id_x() -> u32 {
    grid::thread_id().x
}

/// This thread's position in its block along y.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_thread_id_y)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_thread_id_y() -> u32 {
    grid::thread_id().y
}

/// This thread's position in its block along z.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_thread_id_z)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_thread_id_z() -> u32 {
    grid::thread_id().z
}

/// This thread's position in its block along `dim`, or 0 if there is no such dimension.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_thread_id)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_thread_id(__dim: c_int) -> u32 {
    along(__dim, grid::thread_id(), 0)
}

/// This thread's position in the grid along `dim`, or 0 if there is no such dimension.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_global_id)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_global_id(__dim: c_int) -> u64 {
    along(__dim, grid::global_id(), 0)
}

/// This thread's linear index in its block, with x varying fastest. The indices have no gaps, even in a partial block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_flat_thread_id)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_flat_thread_id() -> u32 {
    grid::flat_thread_id()
}

/// This wave's index in its block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_wave_id)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_wave_id() -> u32 {
    grid::wave_id()
}

/// The number of waves in this block, including a partial last wave.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_waves)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_waves() -> u32 {
    grid::num_waves()
}

/// The wave size: 32 or 64 on AMD and NVIDIA, and 4 to 64 in SPIR-V.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_num_lanes)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_num_lanes() -> u32 {
    grid::num_lanes()
}

/// This thread's lane index in its wave.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_id)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lane_id() -> u32 {
    grid::lane_id()
}

/// The mask of the active lanes, which are executing this call together.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_mask)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lane_mask() -> u64 {
    LaneMask::running().bits()
}

/// The index of the lowest lane of `lane_mask`, or all ones if the mask is empty.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_first_lane_id)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_first_lane_id(__lane_mask: u64) -> u64 {
    wave::first_lane(lanes(__lane_mask)).map_or(!0, u64::from)
}

/// Whether this lane is the lowest lane of `lane_mask`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_is_first_in_lane)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_is_first_in_lane(__lane_mask: u64) -> bool {
    wave::is_first_lane(lanes(__lane_mask))
}

/// The mask of the lanes below this one.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lanemask_lt)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lanemask_lt() -> u64 {
    LaneMask::below().bits()
}

/// The mask of this lane and the lanes below it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lanemask_le)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lanemask_le() -> u64 {
    (LaneMask::below() | LaneMask::this_lane()).bits()
}

/// The mask of this lane alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lanemask_eq)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lanemask_eq() -> u64 {
    LaneMask::this_lane().bits()
}

/// The mask of this lane and the wave's lanes above it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lanemask_ge)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lanemask_ge() -> u64 {
    (LaneMask::above() | LaneMask::this_lane()).bits()
}

/// The mask of the wave's lanes above this one.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lanemask_gt)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lanemask_gt() -> u64 {
    LaneMask::above().bits()
}

/// The number of lanes of `mask` below this one, whether they are active or not.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_rank)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lane_rank(__mask: u64) -> u32 {
    lanes(__mask).rank()
}

/// Whether `mask` includes this lane.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_in)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_lane_in(__mask: u64) -> bool {
    lanes(__mask).contains(grid::lane_id())
}

/// The mask of the lanes of `lane_mask` whose `condition` is true.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_ballot)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_ballot(__lane_mask: u64, __condition: bool) -> u64 {
    wave::ballot(lanes(__lane_mask), __condition).bits()
}

/// Whether `condition` is true in any lane of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_any)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_any(__lane_mask: u64, __condition: bool) -> bool {
    wave::any(lanes(__lane_mask), __condition)
}

/// Whether `condition` is true in every lane of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_all)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_all(__lane_mask: u64, __condition: bool) -> bool {
    wave::all(lanes(__lane_mask), __condition)
}

/// The mask of the lanes of `lane_mask` whose `x` equals this lane's.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_any_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_any_u32(__lane_mask: u64, __x: u32) -> u64 {
    wave::match_any(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes of `lane_mask` whose `x` equals this lane's.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_any_u32_impl)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_any_u32_impl(__lane_mask: u64, __x: u32) -> u64 {
    wave::match_any(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes of `lane_mask` whose `x` equals this lane's.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_any_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_any_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::match_any(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes of `lane_mask` whose `x` equals this lane's.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_any_u64_impl)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_any_u64_impl(__lane_mask: u64, __x: u64) -> u64 {
    wave::match_any(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes that take part if they all have the same `x`, and 0 otherwise.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_all_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_all_u32(__lane_mask: u64, __x: u32) -> u64 {
    wave::match_all(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes that take part if they all have the same `x`, and 0 otherwise.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_all_u32_impl)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_all_u32_impl(__lane_mask: u64, __x: u32) -> u64 {
    wave::match_all(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes that take part if they all have the same `x`, and 0 otherwise.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_all_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_all_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::match_all(lanes(__lane_mask), __x).bits()
}

/// The mask of the lanes that take part if they all have the same `x`, and 0 otherwise.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_match_all_u64_impl)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_match_all_u64_impl(__lane_mask: u64, __x: u64) -> u64 {
    wave::match_all(lanes(__lane_mask), __x).bits()
}

/// The `x` of the lowest lane of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_read_first_lane_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_read_first_lane_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::broadcast(lanes(__lane_mask), __x)
}

/// The `x` of the lowest lane of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_read_first_lane_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_read_first_lane_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::broadcast(lanes(__lane_mask), __x)
}

/// The `x` of the lowest lane of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_read_first_lane_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_read_first_lane_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::broadcast(lanes(__lane_mask), __x)
}

/// The `x` of the lowest lane of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_read_first_lane_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_read_first_lane_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::broadcast(lanes(__lane_mask), __x)
}

/// Another name for `__gpu_read_first_lane_u32`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_broadcast)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_broadcast(__lane_mask: u64, __x: u32) -> u32 {
    wave::broadcast(lanes(__lane_mask), __x)
}

/// The `x` of the lane at position `idx % width` in this lane's segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_idx_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_idx_u32(
    __lane_mask: u64,
    __idx: u32,
    __x: u32,
    __width: u32,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        wave::shuffle(
            lanes(__lane_mask),
            __x,
            __idx,
            Width::new_unchecked(__width),
        )
    }
}

/// The `x` of the lane at position `idx % width` in this lane's segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_idx_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_idx_u64(
    __lane_mask: u64,
    __idx: u32,
    __x: u64,
    __width: u32,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        wave::shuffle(
            lanes(__lane_mask),
            __x,
            __idx,
            Width::new_unchecked(__width),
        )
    }
}

/// The `x` of the lane at position `idx % width` in this lane's segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_idx_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_idx_f32(
    __lane_mask: u64,
    __idx: u32,
    __x: f32,
    __width: u32,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        wave::shuffle(
            lanes(__lane_mask),
            __x,
            __idx,
            Width::new_unchecked(__width),
        )
    }
}

/// The `x` of the lane at position `idx % width` in this lane's segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_idx_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_idx_f64(
    __lane_mask: u64,
    __idx: u32,
    __x: f64,
    __width: u32,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        wave::shuffle(
            lanes(__lane_mask),
            __x,
            __idx,
            Width::new_unchecked(__width),
        )
    }
}

/// The `x` of the lane `n` below, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_up_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_up_u32(
    __lane_mask: u64,
    __n: u32,
    __x: u32,
    __width: u32,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_up_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_up_u64(
    __lane_mask: u64,
    __n: u32,
    __x: u64,
    __width: u32,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_up_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_up_f32(
    __lane_mask: u64,
    __n: u32,
    __x: f32,
    __width: u32,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_up_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_up_f64(
    __lane_mask: u64,
    __n: u32,
    __x: f64,
    __width: u32,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_down_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_down_u32(
    __lane_mask: u64,
    __n: u32,
    __x: u32,
    __width: u32,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_down_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_down_u64(
    __lane_mask: u64,
    __n: u32,
    __x: u64,
    __width: u32,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_down_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_down_f32(
    __lane_mask: u64,
    __n: u32,
    __x: f32,
    __width: u32,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_down_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_down_f64(
    __lane_mask: u64,
    __n: u32,
    __x: f64,
    __width: u32,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane whose id is `lane_id ^ n`, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_xor_u32(
    __lane_mask: u64,
    __n: u32,
    __x: u32,
    __width: u32,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_xor(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane whose id is `lane_id ^ n`, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_xor_u64(
    __lane_mask: u64,
    __n: u32,
    __x: u64,
    __width: u32,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_xor(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane whose id is `lane_id ^ n`, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_xor_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_xor_f32(
    __lane_mask: u64,
    __n: u32,
    __x: f32,
    __width: u32,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_xor(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane whose id is `lane_id ^ n`, or this lane's own `x` if that lane is outside the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_shuffle_xor_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_shuffle_xor_f64(
    __lane_mask: u64,
    __n: u32,
    __x: f64,
    __width: u32,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::shuffle_xor(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_up_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_up_u32(
    __lane_mask: u64,
    __n: u32,
    __x: u32,
    __width: u32,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_up_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_up_u64(
    __lane_mask: u64,
    __n: u32,
    __x: u64,
    __width: u32,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_up_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_up_f32(
    __lane_mask: u64,
    __n: u32,
    __x: f32,
    __width: u32,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` below, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_up_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_up_f64(
    __lane_mask: u64,
    __n: u32,
    __x: f64,
    __width: u32,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_up(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_down_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_down_u32(
    __lane_mask: u64,
    __n: u32,
    __x: u32,
    __width: u32,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_down_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_down_u64(
    __lane_mask: u64,
    __n: u32,
    __x: u64,
    __width: u32,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_down_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_down_f32(
    __lane_mask: u64,
    __n: u32,
    __x: f32,
    __width: u32,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The `x` of the lane `n` above, wrapping round within the segment.
///
/// # Safety
/// `width` must be a power of two. `lane_mask` must include this lane, and its other lanes must call too or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_rotate_down_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_rotate_down_f64(
    __lane_mask: u64,
    __n: u32,
    __x: f64,
    __width: u32,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { wave::rotate_down(lanes(__lane_mask), __x, __n, Width::new_unchecked(__width)) }
}

/// The sum of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_add_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_add_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_add_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_add_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The bitwise and of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_and_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::And)
}

/// The bitwise and of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_and_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::And)
}

/// The bitwise or of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_or_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::Or)
}

/// The bitwise or of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_or_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::Or)
}

/// The bitwise exclusive or of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_xor_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::Xor)
}

/// The bitwise exclusive or of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_xor_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::Xor)
}

/// The least value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_min_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_min_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_min_i32(__lane_mask: u64, __x: i32) -> i32 {
    wave::reduce(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_min_i64(__lane_mask: u64, __x: i64) -> i64 {
    wave::reduce(lanes(__lane_mask), __x, op::Min)
}

/// The greatest value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_max_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_max_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_max_i32(__lane_mask: u64, __x: i32) -> i32 {
    wave::reduce(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_max_i64(__lane_mask: u64, __x: i64) -> i64 {
    wave::reduce(lanes(__lane_mask), __x, op::Max)
}

/// The least value, skipping quiet NaNs, of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_minnum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::reduce(lanes(__lane_mask), __x, op::Min)
}

/// The least value, skipping quiet NaNs, of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_minnum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::reduce(lanes(__lane_mask), __x, op::Min)
}

/// The greatest value, skipping quiet NaNs, of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_maxnum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::reduce(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value, skipping quiet NaNs, of `x` over all lanes of `lane_mask`.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_maxnum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::reduce(lanes(__lane_mask), __x, op::Max)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_add_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_add_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_add_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_add_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The bitwise and of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_and_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::And)
}

/// The bitwise and of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_and_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::And)
}

/// The bitwise or of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_or_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::Or)
}

/// The bitwise or of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_or_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::Or)
}

/// The bitwise exclusive or of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_xor_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::Xor)
}

/// The bitwise exclusive or of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_xor_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::Xor)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_min_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_min_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_min_i32(__lane_mask: u64, __x: i32) -> i32 {
    wave::scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_min_i64(__lane_mask: u64, __x: i64) -> i64 {
    wave::scan(lanes(__lane_mask), __x, op::Min)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_max_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_max_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_max_i32(__lane_mask: u64, __x: i32) -> i32 {
    wave::scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_max_i64(__lane_mask: u64, __x: i64) -> i64 {
    wave::scan(lanes(__lane_mask), __x, op::Max)
}

/// The least value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_minnum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_minnum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::scan(lanes(__lane_mask), __x, op::Min)
}

/// The greatest value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_maxnum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` below it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_prefix_scan_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_prefix_scan_maxnum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::scan(lanes(__lane_mask), __x, op::Max)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_add_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_add_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_add_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_add_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Add)
}

/// The bitwise and of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_and_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::And)
}

/// The bitwise and of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_and_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::And)
}

/// The bitwise or of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_or_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Or)
}

/// The bitwise or of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_or_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Or)
}

/// The bitwise exclusive or of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_xor_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Xor)
}

/// The bitwise exclusive or of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_xor_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Xor)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_min_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_min_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_min_i32(__lane_mask: u64, __x: i32) -> i32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_min_i64(__lane_mask: u64, __x: i64) -> i64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Min)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_max_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_max_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_max_i32(__lane_mask: u64, __x: i32) -> i32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_max_i64(__lane_mask: u64, __x: i64) -> i64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Max)
}

/// The least value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_minnum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Min)
}

/// The least value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_minnum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Min)
}

/// The greatest value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_maxnum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Max)
}

/// The greatest value, skipping quiet NaNs, of `x` over this lane and the lanes of `lane_mask` above it.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_suffix_scan_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_suffix_scan_maxnum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::suffix_scan(lanes(__lane_mask), __x, op::Max)
}

/// The sum of `x` over the lanes of `lane_mask` below this one. The first lane gets 0.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_exclusive_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_exclusive_scan_add_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::exclusive_sum(lanes(__lane_mask), __x)
}

/// The sum of `x` over the lanes of `lane_mask` below this one. The first lane gets 0.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_exclusive_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_exclusive_scan_add_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::exclusive_sum(lanes(__lane_mask), __x)
}

/// The sum of `x` over the lanes of `lane_mask` below this one. The first lane gets 0.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_exclusive_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_exclusive_scan_add_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::exclusive_sum(lanes(__lane_mask), __x)
}

/// The sum of `x` over the lanes of `lane_mask` below this one. The first lane gets 0.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_exclusive_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_exclusive_scan_add_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::exclusive_sum(lanes(__lane_mask), __x)
}

/// The name of `__gpu_lane_add_u32` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_sum_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_sum_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_lane_add_u64` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_sum_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_sum_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_lane_add_f32` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_sum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_sum_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_lane_add_f64` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_sum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_sum_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::reduce(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_prefix_scan_add_u32` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_scan_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_scan_u32(__lane_mask: u64, __x: u32) -> u32 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_prefix_scan_add_u64` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_scan_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_scan_u64(__lane_mask: u64, __x: u64) -> u64 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_prefix_scan_add_f32` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_scan_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_scan_f32(__lane_mask: u64, __x: f32) -> f32 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The name of `__gpu_prefix_scan_add_f64` before clang 23.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_lane_scan_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_lane_scan_f64(__lane_mask: u64, __x: f64) -> f64 {
    wave::scan(lanes(__lane_mask), __x, op::Add)
}

/// The sum of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_add_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_add_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_add_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_add_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The bitwise and of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_and_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::And, Width::new_unchecked(__width)) }
}

/// The bitwise and of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_and_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::And, Width::new_unchecked(__width)) }
}

/// The bitwise or of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_or_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Or, Width::new_unchecked(__width)) }
}

/// The bitwise or of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_or_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Or, Width::new_unchecked(__width)) }
}

/// The bitwise exclusive or of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_xor_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Xor, Width::new_unchecked(__width)) }
}

/// The bitwise exclusive or of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_xor_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Xor, Width::new_unchecked(__width)) }
}

/// The least value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_min_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_min_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_min_i32(__x: i32, __width: u32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_min_i64(__x: i64, __width: u32) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_max_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_max_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_max_i32(__x: i32, __width: u32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_max_i64(__x: i64, __width: u32) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The least value, skipping quiet NaNs, of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_minnum_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value, skipping quiet NaNs, of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_minnum_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The greatest value, skipping quiet NaNs, of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_maxnum_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value, skipping quiet NaNs, of `x` over the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_maxnum_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::reduce(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The sum of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_add_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The sum of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_add_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The sum of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_add_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The sum of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_add_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Add, Width::new_unchecked(__width)) }
}

/// The bitwise and of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_and_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::And, Width::new_unchecked(__width)) }
}

/// The bitwise and of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_and_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::And, Width::new_unchecked(__width)) }
}

/// The bitwise or of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_or_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Or, Width::new_unchecked(__width)) }
}

/// The bitwise or of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_or_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Or, Width::new_unchecked(__width)) }
}

/// The bitwise exclusive or of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_xor_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Xor, Width::new_unchecked(__width)) }
}

/// The bitwise exclusive or of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_xor_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Xor, Width::new_unchecked(__width)) }
}

/// The least value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_min_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_min_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_min_i32(__x: i32, __width: u32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_min_i64(__x: i64, __width: u32) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_max_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_max_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_max_i32(__x: i32, __width: u32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_max_i64(__x: i64, __width: u32) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The least value, skipping quiet NaNs, of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_minnum_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The least value, skipping quiet NaNs, of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_minnum_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Min, Width::new_unchecked(__width)) }
}

/// The greatest value, skipping quiet NaNs, of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_maxnum_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The greatest value, skipping quiet NaNs, of `x` over this lane and the tile's lanes below it.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_prefix_scan_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_prefix_scan_maxnum_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::scan(__x, op::Max, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile's lanes below this one. The first lane gets 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_exclusive_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_exclusive_scan_add_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::exclusive_sum(__x, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile's lanes below this one. The first lane gets 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_exclusive_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_exclusive_scan_add_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::exclusive_sum(__x, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile's lanes below this one. The first lane gets 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_exclusive_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_exclusive_scan_add_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::exclusive_sum(__x, Width::new_unchecked(__width)) }
}

/// The sum of `x` over the tile's lanes below this one. The first lane gets 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_exclusive_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_exclusive_scan_add_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::exclusive_sum(__x, Width::new_unchecked(__width)) }
}

/// The mask of the tile's lanes whose `condition` is true, with the tile's first lane in bit 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_ballot)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_ballot(__condition: bool, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::ballot(__condition, Width::new_unchecked(__width)) }
}

/// Whether `condition` is true in any lane of the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_any)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_any(__condition: bool, __width: u32) -> bool {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::any(__condition, Width::new_unchecked(__width)) }
}

/// Whether `condition` is true in every lane of the tile.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_all)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_all(__condition: bool, __width: u32) -> bool {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::all(__condition, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the least `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmin(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the least `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_u64(__x: u64, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmin(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the least `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_i32(__x: i32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmin(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the least `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_i64(__x: i64, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmin(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the least `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_f32(__x: f32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmin(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the least `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_f64(__x: f64, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmin(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the greatest `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmax(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the greatest `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_u64(__x: u64, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmax(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the greatest `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_i32(__x: i32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmax(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the greatest `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_i64(__x: i64, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmax(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the greatest `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_f32(__x: f32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmax(__x, Width::new_unchecked(__width)) }
}

/// The position in the tile of the first lane with the greatest `x`. Quiet NaNs are skipped; if all values are NaN, the result is 0.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_f64(__x: f64, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::argmax(__x, Width::new_unchecked(__width)) }
}

/// Replaces `*value` by the tile's least, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_indexed_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_indexed_u32(
    __value: *mut u32,
    __index: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__value, *__index) =
            tile::argmin_indexed(*__value, *__index, Width::new_unchecked(__width))
    }
}

/// Replaces `*value` by the tile's least, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_indexed_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_indexed_i32(
    __value: *mut i32,
    __index: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__value, *__index) =
            tile::argmin_indexed(*__value, *__index, Width::new_unchecked(__width))
    }
}

/// Replaces `*value` by the tile's least, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmin_indexed_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmin_indexed_f32(
    __value: *mut f32,
    __index: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__value, *__index) =
            tile::argmin_indexed(*__value, *__index, Width::new_unchecked(__width))
    }
}

/// Replaces `*value` by the tile's greatest, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_indexed_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_indexed_u32(
    __value: *mut u32,
    __index: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__value, *__index) =
            tile::argmax_indexed(*__value, *__index, Width::new_unchecked(__width))
    }
}

/// Replaces `*value` by the tile's greatest, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_indexed_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_indexed_i32(
    __value: *mut i32,
    __index: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__value, *__index) =
            tile::argmax_indexed(*__value, *__index, Width::new_unchecked(__width))
    }
}

/// Replaces `*value` by the tile's greatest, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argmax_indexed_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argmax_indexed_f32(
    __value: *mut f32,
    __index: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__value, *__index) =
            tile::argmax_indexed(*__value, *__index, Width::new_unchecked(__width))
    }
}

/// Sorts `x` across the tile, so that the first lane gets the least value. Floats are compared by IEEE's total order.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_u32(__x: u32, __width: u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::sort(__x, Width::new_unchecked(__width)) }
}

/// Sorts `x` across the tile, so that the first lane gets the least value. Floats are compared by IEEE's total order.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_u64(__x: u64, __width: u32) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::sort(__x, Width::new_unchecked(__width)) }
}

/// Sorts `x` across the tile, so that the first lane gets the least value. Floats are compared by IEEE's total order.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_i32(__x: i32, __width: u32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::sort(__x, Width::new_unchecked(__width)) }
}

/// Sorts `x` across the tile, so that the first lane gets the least value. Floats are compared by IEEE's total order.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_i64(__x: i64, __width: u32) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::sort(__x, Width::new_unchecked(__width)) }
}

/// Sorts `x` across the tile, so that the first lane gets the least value. Floats are compared by IEEE's total order.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_f32(__x: f32, __width: u32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::sort(__x, Width::new_unchecked(__width)) }
}

/// Sorts `x` across the tile, so that the first lane gets the least value. Floats are compared by IEEE's total order.
///
/// # Safety
/// `width` must be a power of two. All lanes that have not exited must call with the same width, and no tile may be partly present. For a width of up to 32, either half of a wave64 may call alone.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_f64(__x: f64, __width: u32) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { tile::sort(__x, Width::new_unchecked(__width)) }
}

/// Sorts the tile's key-value pairs in place, by ascending key. Equal keys are ordered by their values.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_by_key_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_by_key_u32(
    __key: *mut u32,
    __value: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__key, *__value) = tile::sort_by_key(*__key, *__value, Width::new_unchecked(__width))
    }
}

/// Sorts the tile's key-value pairs in place, by ascending key. Equal keys are ordered by their values.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_by_key_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_by_key_u64(
    __key: *mut u64,
    __value: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__key, *__value) = tile::sort_by_key(*__key, *__value, Width::new_unchecked(__width))
    }
}

/// Sorts the tile's key-value pairs in place, by ascending key. Equal keys are ordered by their values.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_by_key_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_by_key_i32(
    __key: *mut i32,
    __value: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__key, *__value) = tile::sort_by_key(*__key, *__value, Width::new_unchecked(__width))
    }
}

/// Sorts the tile's key-value pairs in place, by ascending key. Equal keys are ordered by their values.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_by_key_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_by_key_i64(
    __key: *mut i64,
    __value: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__key, *__value) = tile::sort_by_key(*__key, *__value, Width::new_unchecked(__width))
    }
}

/// Sorts the tile's key-value pairs in place, by ascending key. Equal keys are ordered by their values.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_by_key_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_by_key_f32(
    __key: *mut f32,
    __value: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__key, *__value) = tile::sort_by_key(*__key, *__value, Width::new_unchecked(__width))
    }
}

/// Sorts the tile's key-value pairs in place, by ascending key. Equal keys are ordered by their values.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_by_key_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_by_key_f64(
    __key: *mut f64,
    __value: *mut u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        (*__key, *__value) = tile::sort_by_key(*__key, *__value, Width::new_unchecked(__width))
    }
}

/// Replaces each of `count` values by its sum over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_add_u32(__values: *mut u32, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Add, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its sum over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_add_u64(__values: *mut u64, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Add, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its sum over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_add_f32(__values: *mut f32, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Add, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its sum over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_add_f64(__values: *mut f64, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Add, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its least value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_min_u32(__values: *mut u32, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Min, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its least value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_min_u64(__values: *mut u64, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Min, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its least value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_min_i32(__values: *mut i32, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Min, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its least value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_min_i64(__values: *mut i64, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Min, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its greatest value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_max_u32(__values: *mut u32, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Max, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its greatest value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_max_u64(__values: *mut u64, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Max, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its greatest value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_max_i32(__values: *mut i32, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Max, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its greatest value over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_max_i64(__values: *mut i64, __count: u32, __width: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Max, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its least value, skipping quiet NaNs, over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_minnum_f32(
    __values: *mut f32,
    __count: u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Min, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its least value, skipping quiet NaNs, over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_minnum_f64(
    __values: *mut f64,
    __count: u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Min, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its greatest value, skipping quiet NaNs, over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_maxnum_f32(
    __values: *mut f32,
    __count: u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Max, Width::new_unchecked(__width)) }
}

/// Replaces each of `count` values by its greatest value, skipping quiet NaNs, over the tile.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_batch_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_batch_maxnum_f64(
    __values: *mut f64,
    __count: u32,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::tile_batch(__values, __count, op::Max, Width::new_unchecked(__width)) }
}

/// Replaces `*value` by the reduction of the tile's values with `combine`, in the order of the pairwise tree.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_reduce_with)
#[cfg(not(opencl))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_reduce_with(
    __value: *mut c_void,
    __size: u32,
    __combine: Combine,
    __context: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::tile_reduce_with(
            __value,
            __size,
            __combine,
            __context,
            Width::new_unchecked(__width),
        )
    }
}

/// Replaces `*value` by the inclusive scan of the tile's values with `combine`.
///
/// # Safety
/// As for `__gpu_tile_any`. Also, pointers must point to this thread's own values, and all lanes must pass the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_scan_with)
#[cfg(not(opencl))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_scan_with(
    __value: *mut c_void,
    __size: u32,
    __combine: Combine,
    __context: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::tile_scan_with(
            __value,
            __size,
            __combine,
            __context,
            Width::new_unchecked(__width),
        )
    }
}

/// The sum of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_add_u32(__x: u32) -> u32 {
    block::reduce(__x, op::Add)
}

/// The sum of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_add_u64(__x: u64) -> u64 {
    block::reduce(__x, op::Add)
}

/// The sum of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_add_f32(__x: f32) -> f32 {
    block::reduce(__x, op::Add)
}

/// The sum of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_add_f64(__x: f64) -> f64 {
    block::reduce(__x, op::Add)
}

/// The bitwise and of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_and_u32(__x: u32) -> u32 {
    block::reduce(__x, op::And)
}

/// The bitwise and of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_and_u64(__x: u64) -> u64 {
    block::reduce(__x, op::And)
}

/// The bitwise or of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_or_u32(__x: u32) -> u32 {
    block::reduce(__x, op::Or)
}

/// The bitwise or of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_or_u64(__x: u64) -> u64 {
    block::reduce(__x, op::Or)
}

/// The bitwise exclusive or of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_xor_u32(__x: u32) -> u32 {
    block::reduce(__x, op::Xor)
}

/// The bitwise exclusive or of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_xor_u64(__x: u64) -> u64 {
    block::reduce(__x, op::Xor)
}

/// The least value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_min_u32(__x: u32) -> u32 {
    block::reduce(__x, op::Min)
}

/// The least value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_min_u64(__x: u64) -> u64 {
    block::reduce(__x, op::Min)
}

/// The least value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_min_i32(__x: i32) -> i32 {
    block::reduce(__x, op::Min)
}

/// The least value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_min_i64(__x: i64) -> i64 {
    block::reduce(__x, op::Min)
}

/// The greatest value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_max_u32(__x: u32) -> u32 {
    block::reduce(__x, op::Max)
}

/// The greatest value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_max_u64(__x: u64) -> u64 {
    block::reduce(__x, op::Max)
}

/// The greatest value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_max_i32(__x: i32) -> i32 {
    block::reduce(__x, op::Max)
}

/// The greatest value of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_max_i64(__x: i64) -> i64 {
    block::reduce(__x, op::Max)
}

/// The least value, skipping quiet NaNs, of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_minnum_f32(__x: f32) -> f32 {
    block::reduce(__x, op::Min)
}

/// The least value, skipping quiet NaNs, of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_minnum_f64(__x: f64) -> f64 {
    block::reduce(__x, op::Min)
}

/// The greatest value, skipping quiet NaNs, of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_maxnum_f32(__x: f32) -> f32 {
    block::reduce(__x, op::Max)
}

/// The greatest value, skipping quiet NaNs, of `x` over all threads of the block.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_maxnum_f64(__x: f64) -> f64 {
    block::reduce(__x, op::Max)
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_add_u32(__x: u32, __scratch: *mut u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Add, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_add_u64(__x: u64, __scratch: *mut u64) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Add, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_add_f32(__x: f32, __scratch: *mut f32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Add, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_add_f64(__x: f64, __scratch: *mut f64) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Add, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_min_u32(__x: u32, __scratch: *mut u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Min, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_min_u64(__x: u64, __scratch: *mut u64) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Min, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_min_i32(__x: i32, __scratch: *mut i32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Min, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_min_i64(__x: i64, __scratch: *mut i64) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Min, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_max_u32(__x: u32, __scratch: *mut u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Max, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_max_u64(__x: u64, __scratch: *mut u64) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Max, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_max_i32(__x: i32, __scratch: *mut i32) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Max, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_max_i64(__x: i64, __scratch: *mut i64) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Max, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_minnum_f32(__x: f32, __scratch: *mut f32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Min, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_minnum_f64(__x: f64, __scratch: *mut f64) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Min, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_maxnum_f32(__x: f32, __scratch: *mut f32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Max, __scratch) }
}

/// The same, with one barrier and no shared memory of its own. `scratch` has room for a value for each wave.
///
/// # Safety
/// Every thread of the block must make this call, and the block must have one dimension and consist of whole waves. `scratch` is in shared memory, and a barrier must lie between this call and any other use of it.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_in_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_in_maxnum_f64(__x: f64, __scratch: *mut f64) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::reduce_in(__x, op::Max, __scratch) }
}

/// Replaces `*value` by the block's least, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argmin_indexed_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argmin_indexed_u32(__value: *mut u32, __index: *mut u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { (*__value, *__index) = block::argmin_indexed(*__value, *__index) }
}

/// Replaces `*value` by the block's least, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argmin_indexed_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argmin_indexed_i32(__value: *mut i32, __index: *mut u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { (*__value, *__index) = block::argmin_indexed(*__value, *__index) }
}

/// Replaces `*value` by the block's least, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argmin_indexed_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argmin_indexed_f32(__value: *mut f32, __index: *mut u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { (*__value, *__index) = block::argmin_indexed(*__value, *__index) }
}

/// Replaces `*value` by the block's greatest, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argmax_indexed_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argmax_indexed_u32(__value: *mut u32, __index: *mut u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { (*__value, *__index) = block::argmax_indexed(*__value, *__index) }
}

/// Replaces `*value` by the block's greatest, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argmax_indexed_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argmax_indexed_i32(__value: *mut i32, __index: *mut u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { (*__value, *__index) = block::argmax_indexed(*__value, *__index) }
}

/// Replaces `*value` by the block's greatest, and `*index` by the least that comes with such a value. Both zeros count as +0, and quiet NaNs are skipped unless all values are NaN.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argmax_indexed_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argmax_indexed_f32(__value: *mut f32, __index: *mut u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { (*__value, *__index) = block::argmax_indexed(*__value, *__index) }
}

/// The sum of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_add_u32(__x: u32) -> u32 {
    block::scan(__x, op::Add)
}

/// The sum of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_add_u64(__x: u64) -> u64 {
    block::scan(__x, op::Add)
}

/// The sum of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_add_f32(__x: f32) -> f32 {
    block::scan(__x, op::Add)
}

/// The sum of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_add_f64(__x: f64) -> f64 {
    block::scan(__x, op::Add)
}

/// The bitwise and of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_and_u32(__x: u32) -> u32 {
    block::scan(__x, op::And)
}

/// The bitwise and of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_and_u64(__x: u64) -> u64 {
    block::scan(__x, op::And)
}

/// The bitwise or of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_or_u32(__x: u32) -> u32 {
    block::scan(__x, op::Or)
}

/// The bitwise or of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_or_u64(__x: u64) -> u64 {
    block::scan(__x, op::Or)
}

/// The bitwise exclusive or of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_xor_u32(__x: u32) -> u32 {
    block::scan(__x, op::Xor)
}

/// The bitwise exclusive or of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_xor_u64(__x: u64) -> u64 {
    block::scan(__x, op::Xor)
}

/// The least value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_min_u32(__x: u32) -> u32 {
    block::scan(__x, op::Min)
}

/// The least value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_min_u64(__x: u64) -> u64 {
    block::scan(__x, op::Min)
}

/// The least value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_min_i32(__x: i32) -> i32 {
    block::scan(__x, op::Min)
}

/// The least value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_min_i64(__x: i64) -> i64 {
    block::scan(__x, op::Min)
}

/// The greatest value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_max_u32(__x: u32) -> u32 {
    block::scan(__x, op::Max)
}

/// The greatest value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_max_u64(__x: u64) -> u64 {
    block::scan(__x, op::Max)
}

/// The greatest value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_max_i32(__x: i32) -> i32 {
    block::scan(__x, op::Max)
}

/// The greatest value of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_max_i64(__x: i64) -> i64 {
    block::scan(__x, op::Max)
}

/// The least value, skipping quiet NaNs, of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_minnum_f32(__x: f32) -> f32 {
    block::scan(__x, op::Min)
}

/// The least value, skipping quiet NaNs, of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_minnum_f64(__x: f64) -> f64 {
    block::scan(__x, op::Min)
}

/// The greatest value, skipping quiet NaNs, of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_maxnum_f32(__x: f32) -> f32 {
    block::scan(__x, op::Max)
}

/// The greatest value, skipping quiet NaNs, of `x` over this thread and the threads with a lower flat thread id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_maxnum_f64(__x: f64) -> f64 {
    block::scan(__x, op::Max)
}

/// The sum of `x` over the threads before this one. The first thread gets 0. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_add_u32(__x: u32, __total: *mut u32) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(block::exclusive_sum(__x), __total) }
}

/// The sum of `x` over the threads before this one. The first thread gets 0. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_add_u64(__x: u64, __total: *mut u64) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(block::exclusive_sum(__x), __total) }
}

/// The sum of `x` over the threads before this one. The first thread gets 0. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_add_f32(__x: f32, __total: *mut f32) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(block::exclusive_sum(__x), __total) }
}

/// The sum of `x` over the threads before this one. The first thread gets 0. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_add_f64(__x: f64, __total: *mut f64) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(block::exclusive_sum(__x), __total) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_add_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Add) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_add_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Add) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_add_f32(__values: *mut f32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Add) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_add_f64(__values: *mut f64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Add) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_and_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::And) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_and_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::And) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_or_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Or) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_or_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Or) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_xor_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Xor) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_xor_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Xor) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_min_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Min) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_min_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Min) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_min_i32(__values: *mut i32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Min) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_min_i64(__values: *mut i64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Min) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_max_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Max) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_max_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Max) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_max_i32(__values: *mut i32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Max) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_max_i64(__values: *mut i64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Max) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_minnum_f32(__values: *mut f32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Min) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_minnum_f64(__values: *mut f64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Min) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_maxnum_f32(__values: *mut f32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Max) }
}

/// An inclusive scan, in place, of `count` values per thread. Each thread's values follow those of the previous thread.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_items_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_items_maxnum_f64(__values: *mut f64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scan_items(__values, __count, op::Max) }
}

/// An exclusive sum, in place, of `count` values per thread. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_items_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_items_add_u32(
    __values: *mut u32,
    __count: u32,
    __total: *mut u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(((), raw::exclusive_sum_items(__values, __count)), __total) }
}

/// An exclusive sum, in place, of `count` values per thread. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_items_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_items_add_u64(
    __values: *mut u64,
    __count: u32,
    __total: *mut u64,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(((), raw::exclusive_sum_items(__values, __count)), __total) }
}

/// An exclusive sum, in place, of `count` values per thread. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_items_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_items_add_f32(
    __values: *mut f32,
    __count: u32,
    __total: *mut f32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(((), raw::exclusive_sum_items(__values, __count)), __total) }
}

/// An exclusive sum, in place, of `count` values per thread. Unless `total` is null, `*total` gets the block's sum.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_exclusive_scan_items_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_exclusive_scan_items_add_f64(
    __values: *mut f64,
    __count: u32,
    __total: *mut f64,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { with_total(((), raw::exclusive_sum_items(__values, __count)), __total) }
}

/// Replaces each of `count` values by its sum over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_add_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Add) }
}

/// Replaces each of `count` values by its sum over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_add_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Add) }
}

/// Replaces each of `count` values by its sum over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_add_f32(__values: *mut f32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Add) }
}

/// Replaces each of `count` values by its sum over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_add_f64(__values: *mut f64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Add) }
}

/// Replaces each of `count` values by its least value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_min_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Min) }
}

/// Replaces each of `count` values by its least value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_min_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Min) }
}

/// Replaces each of `count` values by its least value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_min_i32(__values: *mut i32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Min) }
}

/// Replaces each of `count` values by its least value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_min_i64(__values: *mut i64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Min) }
}

/// Replaces each of `count` values by its greatest value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_max_u32(__values: *mut u32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Max) }
}

/// Replaces each of `count` values by its greatest value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_max_u64(__values: *mut u64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Max) }
}

/// Replaces each of `count` values by its greatest value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_max_i32(__values: *mut i32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Max) }
}

/// Replaces each of `count` values by its greatest value over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_max_i64(__values: *mut i64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Max) }
}

/// Replaces each of `count` values by its least value, skipping quiet NaNs, over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_minnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_minnum_f32(__values: *mut f32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Min) }
}

/// Replaces each of `count` values by its least value, skipping quiet NaNs, over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_minnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_minnum_f64(__values: *mut f64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Min) }
}

/// Replaces each of `count` values by its greatest value, skipping quiet NaNs, over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_maxnum_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_maxnum_f32(__values: *mut f32, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Max) }
}

/// Replaces each of `count` values by its greatest value, skipping quiet NaNs, over the block.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_batch_maxnum_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_batch_maxnum_f64(__values: *mut f64, __count: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_batch(__values, __count, op::Max) }
}

/// Replaces `*value` by the reduction of the block's values with `combine`, in the order of the pairwise tree.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_reduce_with)
#[cfg(not(opencl))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_reduce_with(
    __value: *mut c_void,
    __size: u32,
    __combine: Combine,
    __context: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_reduce_with(__value, __size, __combine, __context) }
}

/// Replaces `*value` by the inclusive scan of the block's values with `combine`.
///
/// # Safety
/// Every thread of the block must make this call, with pointers to its own values and the same count or size.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scan_with)
#[cfg(not(opencl))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scan_with(
    __value: *mut c_void,
    __size: u32,
    __combine: Combine,
    __context: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::block_scan_with(__value, __size, __combine, __context) }
}

/// The `x` of the thread `flat_thread_id`. All threads must pass the same id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_broadcast_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_broadcast_u32(__x: u32, __flat_thread_id: u32) -> u32 {
    block::broadcast(__x, __flat_thread_id)
}

/// The `x` of the thread `flat_thread_id`. All threads must pass the same id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_broadcast_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_broadcast_u64(__x: u64, __flat_thread_id: u32) -> u64 {
    block::broadcast(__x, __flat_thread_id)
}

/// The `x` of the thread `flat_thread_id`. All threads must pass the same id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_broadcast_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_broadcast_f32(__x: f32, __flat_thread_id: u32) -> f32 {
    block::broadcast(__x, __flat_thread_id)
}

/// The `x` of the thread `flat_thread_id`. All threads must pass the same id.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_broadcast_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_broadcast_f64(__x: f64, __flat_thread_id: u32) -> f64 {
    block::broadcast(__x, __flat_thread_id)
}

/// Lets the compiler assume this block size, and simplify the size queries, ids and block functions that follow.
///
/// # Safety
/// Every block of the launch must have this size, so no block may be partial.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_assume_block_size)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_assume_block_size(__x: u32, __y: u32, __z: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { grid::assume_block_size([__x, __y, __z]) }
}

/// Gives each thread `count` keys of `row` and their positions. From `length` on, they are the key that comes last in `order`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_load_row_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_load_row_u32(
    __keys: *mut u32,
    __positions: *mut u32,
    __count: u32,
    __row: *const u32,
    __length: u32,
    __order: c_int,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Gives each thread `count` keys of `row` and their positions. From `length` on, they are the key that comes last in `order`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_load_row_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_load_row_i32(
    __keys: *mut i32,
    __positions: *mut u32,
    __count: u32,
    __row: *const i32,
    __length: u32,
    __order: c_int,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Gives each thread `count` keys of `row` and their positions. From `length` on, they are the key that comes last in `order`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_load_row_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_load_row_f32(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __row: *const f32,
    __length: u32,
    __order: c_int,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Gives each thread `count` keys of `row` and their positions. From `length` on, they are the key that comes last in `order`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_load_row_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_load_row_u32(
    __keys: *mut u32,
    __positions: *mut u32,
    __count: u32,
    __row: *const u32,
    __length: u32,
    __order: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            None,
        )
    }
}

/// Gives each thread `count` keys of `row` and their positions. From `length` on, they are the key that comes last in `order`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_load_row_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_load_row_i32(
    __keys: *mut i32,
    __positions: *mut u32,
    __count: u32,
    __row: *const i32,
    __length: u32,
    __order: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            None,
        )
    }
}

/// Gives each thread `count` keys of `row` and their positions. From `length` on, they are the key that comes last in `order`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_load_row_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_load_row_f32(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __row: *const f32,
    __length: u32,
    __order: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            None,
        )
    }
}

/// Loads a row of 16-bit floats, each into the upper half of a `float`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_load_row_bf16)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_load_row_bf16(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __row: *const u16,
    __length: u32,
    __order: c_int,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Loads a row of 16-bit floats, each into the upper half of a `float`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_load_row_bf16)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_load_row_bf16(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __row: *const u16,
    __length: u32,
    __order: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::load_row(
            __keys,
            __positions,
            __count,
            raw::elements(__row, __length),
            __order,
            None,
        )
    }
}

/// Sorts the row in ascending order, so that rank `r` is item `r % count` of thread `r / count`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_items_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_items_u32(
    __keys: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::sort_items(
            __keys,
            None,
            __count,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Sorts the row in ascending order, so that rank `r` is item `r % count` of thread `r / count`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_items_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_items_i32(
    __keys: *mut i32,
    __count: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::sort_items(
            __keys,
            None,
            __count,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Sorts the row in ascending order, so that rank `r` is item `r % count` of thread `r / count`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_sort_items_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_sort_items_f32(
    __keys: *mut f32,
    __count: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::sort_items(
            __keys,
            None,
            __count,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Sorts the row in ascending order, so that rank `r` is item `r % count` of thread `r / count`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_sort_items_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_sort_items_u32(
    __keys: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::sort_items(__keys, None, __count, __scratch, None) }
}

/// Sorts the row in ascending order, so that rank `r` is item `r % count` of thread `r / count`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_sort_items_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_sort_items_i32(
    __keys: *mut i32,
    __count: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::sort_items(__keys, None, __count, __scratch, None) }
}

/// Sorts the row in ascending order, so that rank `r` is item `r % count` of thread `r / count`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_sort_items_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_sort_items_f32(
    __keys: *mut f32,
    __count: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::sort_items(__keys, None, __count, __scratch, None) }
}

/// Sorts likewise, and moves each position with its key. Of equal keys, the one with the lower position comes first.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argsort_items_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argsort_items_u32(
    __keys: *mut u32,
    __positions: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::sort_items(
            __keys,
            Some(__positions),
            __count,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Sorts likewise, and moves each position with its key. Of equal keys, the one with the lower position comes first.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argsort_items_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argsort_items_i32(
    __keys: *mut i32,
    __positions: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::sort_items(
            __keys,
            Some(__positions),
            __count,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Sorts likewise, and moves each position with its key. Of equal keys, the one with the lower position comes first.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_argsort_items_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_argsort_items_f32(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::sort_items(
            __keys,
            Some(__positions),
            __count,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Sorts likewise, and moves each position with its key. Of equal keys, the one with the lower position comes first.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argsort_items_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argsort_items_u32(
    __keys: *mut u32,
    __positions: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::sort_items(__keys, Some(__positions), __count, __scratch, None) }
}

/// Sorts likewise, and moves each position with its key. Of equal keys, the one with the lower position comes first.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argsort_items_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argsort_items_i32(
    __keys: *mut i32,
    __positions: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::sort_items(__keys, Some(__positions), __count, __scratch, None) }
}

/// Sorts likewise, and moves each position with its key. Of equal keys, the one with the lower position comes first.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_argsort_items_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_argsort_items_f32(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::sort_items(__keys, Some(__positions), __count, __scratch, None) }
}

/// Finds the `k` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`. NaNs come last.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_top_k_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_top_k_u32(
    __keys: *mut u32,
    __positions: *mut u32,
    __count: u32,
    __k: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::top_k(
            __keys,
            __positions,
            __count,
            __k,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Finds the `k` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`. NaNs come last.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_top_k_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_top_k_i32(
    __keys: *mut i32,
    __positions: *mut u32,
    __count: u32,
    __k: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::top_k(
            __keys,
            __positions,
            __count,
            __k,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Finds the `k` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`. NaNs come last.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_top_k_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_top_k_f32(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __k: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::top_k(
            __keys,
            __positions,
            __count,
            __k,
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Finds the `k` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`. NaNs come last.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_top_k_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_top_k_u32(
    __keys: *mut u32,
    __positions: *mut u32,
    __count: u32,
    __k: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::top_k(__keys, __positions, __count, __k, __scratch, None) }
}

/// Finds the `k` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`. NaNs come last.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_top_k_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_top_k_i32(
    __keys: *mut i32,
    __positions: *mut u32,
    __count: u32,
    __k: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::top_k(__keys, __positions, __count, __k, __scratch, None) }
}

/// Finds the `k` greatest keys and their positions. The `r`-th is item `r / threads` of thread `r % threads`. NaNs come last.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_top_k_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_top_k_f32(
    __keys: *mut f32,
    __positions: *mut u32,
    __count: u32,
    __k: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::top_k(__keys, __positions, __count, __k, __scratch, None) }
}

/// Writes the first `length` ranks that a sort has left in `items` to `row`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_store_row_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_store_row_u32(
    __items: *const u32,
    __count: u32,
    __row: *mut u32,
    __length: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Writes the first `length` ranks that a sort has left in `items` to `row`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_store_row_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_store_row_i32(
    __items: *const i32,
    __count: u32,
    __row: *mut i32,
    __length: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Writes the first `length` ranks that a sort has left in `items` to `row`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_store_row_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_store_row_f32(
    __items: *const f32,
    __count: u32,
    __row: *mut f32,
    __length: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Writes the first `length` ranks that a sort has left in `items` to `row`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_store_row_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_store_row_u32(
    __items: *const u32,
    __count: u32,
    __row: *mut u32,
    __length: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            None,
        )
    }
}

/// Writes the first `length` ranks that a sort has left in `items` to `row`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_store_row_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_store_row_i32(
    __items: *const i32,
    __count: u32,
    __row: *mut i32,
    __length: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            None,
        )
    }
}

/// Writes the first `length` ranks that a sort has left in `items` to `row`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_store_row_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_store_row_f32(
    __items: *const f32,
    __count: u32,
    __row: *mut f32,
    __length: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            None,
        )
    }
}

/// Stores a row of 16-bit floats, each from the upper half of a `float`.
///
/// # Safety
/// As for `__gpu_tile_any`. `scratch` is the tile's own `__GPU_TILE_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count * width`.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_tile_store_row_bf16)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_tile_store_row_bf16(
    __items: *const f32,
    __count: u32,
    __row: *mut u16,
    __length: u32,
    __scratch: *mut c_void,
    __width: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            Some(Width::new_unchecked(__width)),
        )
    }
}

/// Stores a row of 16-bit floats, each from the upper half of a `float`.
///
/// # Safety
/// Every thread of the block must make this call. `scratch` is `__GPU_BLOCK_SCRATCH` bytes of shared memory, aligned to 16. The positions in a row all differ, and are below `count` times the block's threads.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_store_row_bf16)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_store_row_bf16(
    __items: *const f32,
    __count: u32,
    __row: *mut u16,
    __length: u32,
    __scratch: *mut c_void,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe {
        raw::store_row(
            __items,
            __count,
            raw::elements(__row, __length),
            __scratch,
            None,
        )
    }
}

/// Empties a block's cache of `slots` bins.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_begin_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_begin_u32(__cache: *mut c_void, __slots: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache::<u32>(None, __cache, __slots) }
}

/// Empties a block's cache of `slots` bins.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_begin_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_begin_u64(__cache: *mut c_void, __slots: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache::<u64>(None, __cache, __slots) }
}

/// Empties a block's cache of `slots` bins.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_begin_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_begin_f32(__cache: *mut c_void, __slots: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache::<f32>(None, __cache, __slots) }
}

/// Empties a block's cache of `slots` bins.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_begin_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_begin_f64(__cache: *mut c_void, __slots: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache::<f64>(None, __cache, __slots) }
}

/// Adds `x` to `bins[key]`, in the cache if that bin has a slot there, and otherwise atomically.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, bins and cache, or have exited. The block must have begun that cache.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_scatter_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_scatter_add_u32(
    __lane_mask: u64,
    __bins: *mut u32,
    __key: u32,
    __x: u32,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scatter_add(__lane_mask, __bins, __key, __x, __cache, __slots) }
}

/// Adds `x` to `bins[key]`, in the cache if that bin has a slot there, and otherwise atomically.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, bins and cache, or have exited. The block must have begun that cache.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_scatter_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_scatter_add_u64(
    __lane_mask: u64,
    __bins: *mut u64,
    __key: u32,
    __x: u64,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scatter_add(__lane_mask, __bins, __key, __x, __cache, __slots) }
}

/// Adds `x` to `bins[key]`, in the cache if that bin has a slot there, and otherwise atomically.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, bins and cache, or have exited. The block must have begun that cache.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_scatter_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_scatter_add_f32(
    __lane_mask: u64,
    __bins: *mut f32,
    __key: u32,
    __x: f32,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scatter_add(__lane_mask, __bins, __key, __x, __cache, __slots) }
}

/// Adds `x` to `bins[key]`, in the cache if that bin has a slot there, and otherwise atomically.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, bins and cache, or have exited. The block must have begun that cache.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_scatter_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_scatter_add_f64(
    __lane_mask: u64,
    __bins: *mut f64,
    __key: u32,
    __x: f64,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::scatter_add(__lane_mask, __bins, __key, __x, __cache, __slots) }
}

/// Adds the cached sums to `bins` atomically, and leaves the cache empty.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_end_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_end_u32(
    __bins: *mut u32,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache(Some(__bins), __cache, __slots) }
}

/// Adds the cached sums to `bins` atomically, and leaves the cache empty.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_end_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_end_u64(
    __bins: *mut u64,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache(Some(__bins), __cache, __slots) }
}

/// Adds the cached sums to `bins` atomically, and leaves the cache empty.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_end_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_end_f32(
    __bins: *mut f32,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache(Some(__bins), __cache, __slots) }
}

/// Adds the cached sums to `bins` atomically, and leaves the cache empty.
///
/// # Safety
/// Every thread of the block must make this call with the same arguments. `cache` is `__GPU_SCATTER_CACHE` bytes of shared memory, aligned for the type.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_block_scatter_end_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_block_scatter_end_f64(
    __bins: *mut f64,
    __cache: *mut c_void,
    __slots: u32,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { raw::empty_cache(Some(__bins), __cache, __slots) }
}

/// Waits for the lanes of `lane_mask`, and makes their earlier memory accesses visible to each other.
///
/// # Safety
/// `lane_mask` must include this lane. Its other lanes must call with the same mask, or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_sync_lane)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_sync_lane(__lane_mask: u64) {
    wave::sync(lanes(__lane_mask))
}

/// Waits for the block's threads, and makes their earlier memory accesses visible to each other.
///
/// # Safety
/// Every thread of the block must make this call or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_sync_threads)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_sync_threads() {
    block::sync()
}

/// A block barrier that orders only shared memory.
///
/// # Safety
/// Every thread of the block must make this call or have exited.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_sync_threads_local)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_sync_threads_local() {
    block::sync_shared()
}

/// A block barrier that returns the number of threads whose `condition` is true.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_sync_threads_count)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_sync_threads_count(__condition: bool) -> u32 {
    block::sync_count(__condition)
}

/// A block barrier that returns whether `condition` is true in every thread.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_sync_threads_and)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_sync_threads_and(__condition: bool) -> bool {
    block::sync_all(__condition)
}

/// A block barrier that returns whether `condition` is true in any thread.
///
/// # Safety
/// Every thread of the block must make this call.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_sync_threads_or)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_sync_threads_or(__condition: bool) -> bool {
    block::sync_any(__condition)
}

/// A sequentially consistent fence among the threads of the block.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_fence_block)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_fence_block() {
    memory::fence(Scope::Block)
}

/// A sequentially consistent fence among the threads of the GPU.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_fence_device)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_fence_device() {
    memory::fence(Scope::Device)
}

/// A sequentially consistent fence among all GPUs and the host.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_fence_system)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_fence_system() {
    memory::fence(Scope::System)
}

/// Reads `*pointer`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_load_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_load_u32(
    __pointer: *const u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer.cast_mut(), __scope).load(atomic::of_load(__order)) }
}

/// Reads `*pointer`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_load_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_load_u64(
    __pointer: *const u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer.cast_mut(), __scope).load(atomic::of_load(__order)) }
}

/// Reads `*pointer`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_load_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_load_i32(
    __pointer: *const i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer.cast_mut(), __scope).load(atomic::of_load(__order)) }
}

/// Reads `*pointer`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_load_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_load_i64(
    __pointer: *const i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer.cast_mut(), __scope).load(atomic::of_load(__order)) }
}

/// Reads `*pointer`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_load_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_load_f32(
    __pointer: *const f32,
    __order: c_int,
    __scope: c_int,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer.cast_mut(), __scope).load(atomic::of_load(__order)) }
}

/// Reads `*pointer`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_load_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_load_f64(
    __pointer: *const f64,
    __order: c_int,
    __scope: c_int,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer.cast_mut(), __scope).load(atomic::of_load(__order)) }
}

/// Sets `*pointer` to `x`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_store_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_store_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).store(__x, atomic::of_store(__order)) }
}

/// Sets `*pointer` to `x`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_store_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_store_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).store(__x, atomic::of_store(__order)) }
}

/// Sets `*pointer` to `x`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_store_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_store_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).store(__x, atomic::of_store(__order)) }
}

/// Sets `*pointer` to `x`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_store_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_store_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).store(__x, atomic::of_store(__order)) }
}

/// Sets `*pointer` to `x`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_store_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_store_f32(
    __pointer: *mut f32,
    __x: f32,
    __order: c_int,
    __scope: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).store(__x, atomic::of_store(__order)) }
}

/// Sets `*pointer` to `x`.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_store_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_store_f64(
    __pointer: *mut f64,
    __x: f64,
    __order: c_int,
    __scope: c_int,
) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).store(__x, atomic::of_store(__order)) }
}

/// Sets `*pointer` to `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_exchange_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_exchange_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).swap(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_exchange_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_exchange_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).swap(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_exchange_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_exchange_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).swap(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_exchange_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_exchange_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).swap(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_exchange_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_exchange_f32(
    __pointer: *mut f32,
    __x: f32,
    __order: c_int,
    __scope: c_int,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).swap(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_exchange_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_exchange_f64(
    __pointer: *mut f64,
    __x: f64,
    __order: c_int,
    __scope: c_int,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).swap(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to `x` if it has the bits of `expected`, and returns the old value either way.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_compare_exchange_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_compare_exchange_u32(
    __pointer: *mut u32,
    __expected: u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::compare_exchange(atomic::at(__pointer, __scope), __expected, __x, __order) }
}

/// Sets `*pointer` to `x` if it has the bits of `expected`, and returns the old value either way.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_compare_exchange_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_compare_exchange_u64(
    __pointer: *mut u64,
    __expected: u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::compare_exchange(atomic::at(__pointer, __scope), __expected, __x, __order) }
}

/// Sets `*pointer` to `x` if it has the bits of `expected`, and returns the old value either way.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_compare_exchange_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_compare_exchange_i32(
    __pointer: *mut i32,
    __expected: i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::compare_exchange(atomic::at(__pointer, __scope), __expected, __x, __order) }
}

/// Sets `*pointer` to `x` if it has the bits of `expected`, and returns the old value either way.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_compare_exchange_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_compare_exchange_i64(
    __pointer: *mut i64,
    __expected: i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::compare_exchange(atomic::at(__pointer, __scope), __expected, __x, __order) }
}

/// Sets `*pointer` to `x` if it has the bits of `expected`, and returns the old value either way.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_compare_exchange_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_compare_exchange_f32(
    __pointer: *mut f32,
    __expected: f32,
    __x: f32,
    __order: c_int,
    __scope: c_int,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::compare_exchange(atomic::at(__pointer, __scope), __expected, __x, __order) }
}

/// Sets `*pointer` to `x` if it has the bits of `expected`, and returns the old value either way.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_compare_exchange_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_compare_exchange_f64(
    __pointer: *mut f64,
    __expected: f64,
    __x: f64,
    __order: c_int,
    __scope: c_int,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::compare_exchange(atomic::at(__pointer, __scope), __expected, __x, __order) }
}

/// Adds `x` to `*pointer`, and returns the old value. Integers wrap. A GPU may flush a denormal `float` to zero.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_add_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_add_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_add(__x, atomic::of_update(__order)) }
}

/// Adds `x` to `*pointer`, and returns the old value. Integers wrap. A GPU may flush a denormal `float` to zero.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_add_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_add_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_add(__x, atomic::of_update(__order)) }
}

/// Adds `x` to `*pointer`, and returns the old value. Integers wrap. A GPU may flush a denormal `float` to zero.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_add_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_add_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_add(__x, atomic::of_update(__order)) }
}

/// Adds `x` to `*pointer`, and returns the old value. Integers wrap. A GPU may flush a denormal `float` to zero.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_add_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_add_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_add(__x, atomic::of_update(__order)) }
}

/// Adds `x` to `*pointer`, and returns the old value. Integers wrap. A GPU may flush a denormal `float` to zero.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_add_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_add_f32(
    __pointer: *mut f32,
    __x: f32,
    __order: c_int,
    __scope: c_int,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_add(__x, atomic::of_update(__order)) }
}

/// Adds `x` to `*pointer`, and returns the old value. Integers wrap. A GPU may flush a denormal `float` to zero.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_add_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_add_f64(
    __pointer: *mut f64,
    __x: f64,
    __order: c_int,
    __scope: c_int,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_add(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the lesser of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_min_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_min_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_min(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the lesser of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_min_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_min_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_min(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the lesser of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_min_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_min_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_min(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the lesser of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_min_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_min_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_min(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the lesser of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_min_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_min_f32(
    __pointer: *mut f32,
    __x: f32,
    __order: c_int,
    __scope: c_int,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_min(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the lesser of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_min_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_min_f64(
    __pointer: *mut f64,
    __x: f64,
    __order: c_int,
    __scope: c_int,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_min(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the greater of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_max_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_max_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_max(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the greater of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_max_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_max_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_max(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the greater of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_max_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_max_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_max(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the greater of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_max_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_max_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_max(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the greater of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_max_f32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_max_f32(
    __pointer: *mut f32,
    __x: f32,
    __order: c_int,
    __scope: c_int,
) -> f32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_max(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to the greater of itself and `x`, and returns the old value. Floats are compared by IEEE's total order, but an `x` that is NaN changes nothing.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_max_f64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_max_f64(
    __pointer: *mut f64,
    __x: f64,
    __order: c_int,
    __scope: c_int,
) -> f64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_max(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise and with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_and_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_and_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_and(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise and with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_and_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_and_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_and(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise and with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_and_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_and_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_and(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise and with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_and_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_and_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_and(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_or_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_or_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_or(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_or_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_or_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_or(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_or_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_or_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_or(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_or_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_or_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_or(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise exclusive or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_xor_u32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_xor_u32(
    __pointer: *mut u32,
    __x: u32,
    __order: c_int,
    __scope: c_int,
) -> u32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_xor(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise exclusive or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_xor_u64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_xor_u64(
    __pointer: *mut u64,
    __x: u64,
    __order: c_int,
    __scope: c_int,
) -> u64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_xor(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise exclusive or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_xor_i32)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_xor_i32(
    __pointer: *mut i32,
    __x: i32,
    __order: c_int,
    __scope: c_int,
) -> i32 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_xor(__x, atomic::of_update(__order)) }
}

/// Sets `*pointer` to its bitwise exclusive or with `x`, and returns the old value.
///
/// # Safety
/// `pointer` must be aligned, and point to global or shared memory. Threads that use that value at the same time must do so atomically, each within the others' scope.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_atomic_xor_i64)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_atomic_xor_i64(
    __pointer: *mut i64,
    __x: i64,
    __order: c_int,
    __scope: c_int,
) -> i64 {
    // SAFETY: the C caller keeps the contract above.
    unsafe { atomic::at(__pointer, __scope).fetch_xor(__x, atomic::of_update(__order)) }
}

/// Whether `pointer` points into the block's shared memory.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_is_ptr_local)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_is_ptr_local(__pointer: *const c_void) -> bool {
    memory::is_shared(__pointer)
}

/// Whether `pointer` points into this thread's private memory.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_is_ptr_private)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__const__))
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_is_ptr_private(__pointer: *const c_void) -> bool {
    memory::is_private(__pointer)
}

/// The shader clock in cycles. On gfx11 it has only 20 bits.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_clock)
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_clock() -> u64 {
    thread::clock()
}

/// A 64-bit clock with a fixed rate.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_steady_clock)
#[cfg(not(gpuintrin_spirv))]
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_steady_clock() -> u64 {
    thread::steady_clock()
}

/// Pauses briefly so that other waves can run.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_thread_suspend)
#[cfg(not(gpuintrin_spirv))]
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_thread_suspend() {
    thread::suspend()
}

/// Ends this thread. On AMDGPU it ends the whole wave, as clang's function does. On the host it aborts the process.
///
/// # Safety
/// No destructor runs. On AMDGPU, lanes of the wave that do not make this call are stopped too, wherever they are.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_exit)
/// cbindgen:prefix=__GPU_RS_API __attribute__((__noreturn__))
#[cfg(not(gpuintrin_spirv))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_exit() -> ! {
    // SAFETY: the C caller keeps the contract above.
    unsafe { thread::exit() }
}

/// Sets AMDGPU's `m0` register to the first active lane's `value`.
///
/// # Safety
/// The compiler does not know that `m0` changes, so nearby code must not need `m0` for anything else.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_amdgcn_m0_set)
#[cfg(target_arch = "amdgpu")]
#[cfg(not(gpuintrin_spirv))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_amdgcn_m0_set(__value: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { gpuintrin::m0::set(__value) }
}

/// Adds the first active lane's `value` to AMDGPU's `m0` register.
///
/// # Safety
/// The compiler does not know that `m0` changes, so nearby code must not need `m0` for anything else.
/// cbindgen:postfix=__GPU_RS_SYMBOL(__gpu_amdgcn_m0_add)
#[cfg(target_arch = "amdgpu")]
#[cfg(not(gpuintrin_spirv))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpu_amdgcn_m0_add(__value: u32) {
    // SAFETY: the C caller keeps the contract above.
    unsafe { gpuintrin::m0::add(__value) }
}
