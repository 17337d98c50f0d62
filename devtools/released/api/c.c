// The released C names, each with its type. It is compiled as C and as C++.

#include <gpuintrin.h>
#include <gpuintrin_rs.h>

#ifndef __cplusplus
#define bool _Bool
#endif

typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;
typedef float f32;
typedef double f64;

// Taking the address checks the type, and asks the library for the definition.
#define HAS(Result, name, ...)                                                                     \
  __attribute__((used)) static Result (*const has_##name)(__VA_ARGS__) = __gpu_##name;

#define UNSIGNED(each, name) each(name, u32) each(name, u64)
#define INTEGERS(each, name) UNSIGNED(each, name) each(name, i32) each(name, i64)
#define FLOATS(each, name) each(name, f32) each(name, f64)
#define NUMBERS(each, name) UNSIGNED(each, name) FLOATS(each, name)
#define OPERATORS(each, name)                                                                      \
  NUMBERS(each, name##_add)                                                                        \
  UNSIGNED(each, name##_and) UNSIGNED(each, name##_or) UNSIGNED(each, name##_xor)                  \
  INTEGERS(each, name##_min) INTEGERS(each, name##_max)                                            \
  FLOATS(each, name##_minnum) FLOATS(each, name##_maxnum)

#define AXES(name)                                                                                 \
  HAS(u32, name, int) HAS(u32, name##_x, void) HAS(u32, name##_y, void) HAS(u32, name##_z, void)
#define MATCH(name, T) HAS(u64, name##_##T, u64, T) HAS(u64, name##_##T##_impl, u64, T)
#define SHUFFLE(name, T) HAS(T, name##_##T, u64, u32, T, u32)
#define WAVE(name, T) HAS(T, name##_##T, u64, T)
#define BLOCK(name, T) HAS(T, name##_##T, T)

AXES(num_blocks) AXES(block_id) AXES(num_threads) AXES(thread_id)
HAS(u64, global_id, int) HAS(u32, flat_thread_id, void)
HAS(u32, wave_id, void) HAS(u32, num_waves, void) HAS(u32, num_lanes, void) HAS(u32, lane_id, void)

HAS(u64, lane_mask, void) HAS(u64, first_lane_id, u64) HAS(bool, is_first_in_lane, u64)
HAS(u64, lanemask_lt, void) HAS(u64, lanemask_le, void) HAS(u64, lanemask_eq, void)
HAS(u64, lanemask_ge, void) HAS(u64, lanemask_gt, void)
HAS(u32, lane_rank, u64) HAS(bool, lane_in, u64)

HAS(u64, ballot, u64, bool) HAS(bool, any, u64, bool) HAS(bool, all, u64, bool)
UNSIGNED(MATCH, match_any) UNSIGNED(MATCH, match_all)

NUMBERS(WAVE, read_first_lane) HAS(u32, broadcast, u64, u32)
NUMBERS(SHUFFLE, shuffle_idx) NUMBERS(SHUFFLE, shuffle_xor)
NUMBERS(SHUFFLE, shuffle_up) NUMBERS(SHUFFLE, shuffle_down)
NUMBERS(SHUFFLE, rotate_up) NUMBERS(SHUFFLE, rotate_down)

OPERATORS(WAVE, lane) OPERATORS(WAVE, prefix_scan) OPERATORS(WAVE, suffix_scan)
NUMBERS(WAVE, exclusive_scan_add) NUMBERS(WAVE, lane_sum) NUMBERS(WAVE, lane_scan)
OPERATORS(BLOCK, block_reduce) NUMBERS(BLOCK, block_scan_add)

HAS(void, sync_lane, u64) HAS(void, sync_threads, void) HAS(void, sync_threads_local, void)
HAS(u32, sync_threads_count, bool) HAS(bool, sync_threads_and, bool) HAS(bool, sync_threads_or, bool)
HAS(void, fence_block, void) HAS(void, fence_device, void) HAS(void, fence_system, void)

HAS(bool, is_ptr_local, const void *) HAS(bool, is_ptr_private, const void *)
HAS(u64, clock, void) HAS(u64, steady_clock, void)
HAS(void, thread_suspend, void) HAS(void, exit, void)
#ifdef __AMDGPU__
HAS(void, amdgcn_m0_set, u32) HAS(void, amdgcn_m0_add, u32)
#endif

__attribute__((noreturn)) void never_returns(void) { __gpu_exit(); }

#if !defined(__GPU_X_DIM) || __GPU_X_DIM != 0 || __GPU_Y_DIM != 1 || __GPU_Z_DIM != 2
#error "a dimension has changed its number"
#endif

#define SPACE(name, number)                                                                        \
  extern __gpu_##name int *points_to_##name;                                                       \
  extern __attribute__((address_space(number))) int *points_to_##name;

SPACE(generic, 0) SPACE(global, 1) SPACE(local, 3) SPACE(constant, 4) SPACE(private, 5)

__gpu_kernel void kernel(void) {}
