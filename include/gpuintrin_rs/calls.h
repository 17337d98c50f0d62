// Generated from ffi/exports.toml by `make generate`. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifdef __GPU_RS_NVCC
#define __gpu_tile_load_row_u32(__keys, __positions, __count, __row, __length, __order, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, __width, __width)), __gpu_tile_load_row_u32(__keys, __positions, __count, __row, __length, __order, __width))
#define __gpu_tile_load_row_i32(__keys, __positions, __count, __row, __length, __order, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, __width, __width)), __gpu_tile_load_row_i32(__keys, __positions, __count, __row, __length, __order, __width))
#define __gpu_tile_load_row_f32(__keys, __positions, __count, __row, __length, __order, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, __width, __width)), __gpu_tile_load_row_f32(__keys, __positions, __count, __row, __length, __order, __width))
#define __gpu_block_load_row_u32(__keys, __positions, __count, __row, __length, __order) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, 1, 1024)), __gpu_block_load_row_u32(__keys, __positions, __count, __row, __length, __order))
#define __gpu_block_load_row_i32(__keys, __positions, __count, __row, __length, __order) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, 1, 1024)), __gpu_block_load_row_i32(__keys, __positions, __count, __row, __length, __order))
#define __gpu_block_load_row_f32(__keys, __positions, __count, __row, __length, __order) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, 1, 1024)), __gpu_block_load_row_f32(__keys, __positions, __count, __row, __length, __order))
#define __gpu_tile_load_row_bf16(__keys, __positions, __count, __row, __length, __order, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, __width, __width)), __gpu_tile_load_row_bf16(__keys, __positions, __count, __row, __length, __order, __width))
#define __gpu_block_load_row_bf16(__keys, __positions, __count, __row, __length, __order) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, (void *)0, 1, 1024)), __gpu_block_load_row_bf16(__keys, __positions, __count, __row, __length, __order))
#define __gpu_tile_sort_items_u32(__keys, __count, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_sort_items_u32(__keys, __count, __scratch, __width))
#define __gpu_tile_sort_items_i32(__keys, __count, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_sort_items_i32(__keys, __count, __scratch, __width))
#define __gpu_tile_sort_items_f32(__keys, __count, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_sort_items_f32(__keys, __count, __scratch, __width))
#define __gpu_block_sort_items_u32(__keys, __count, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_sort_items_u32(__keys, __count, __scratch))
#define __gpu_block_sort_items_i32(__keys, __count, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_sort_items_i32(__keys, __count, __scratch))
#define __gpu_block_sort_items_f32(__keys, __count, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_sort_items_f32(__keys, __count, __scratch))
#define __gpu_tile_argsort_items_u32(__keys, __positions, __count, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_argsort_items_u32(__keys, __positions, __count, __scratch, __width))
#define __gpu_tile_argsort_items_i32(__keys, __positions, __count, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_argsort_items_i32(__keys, __positions, __count, __scratch, __width))
#define __gpu_tile_argsort_items_f32(__keys, __positions, __count, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_argsort_items_f32(__keys, __positions, __count, __scratch, __width))
#define __gpu_block_argsort_items_u32(__keys, __positions, __count, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_argsort_items_u32(__keys, __positions, __count, __scratch))
#define __gpu_block_argsort_items_i32(__keys, __positions, __count, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_argsort_items_i32(__keys, __positions, __count, __scratch))
#define __gpu_block_argsort_items_f32(__keys, __positions, __count, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_argsort_items_f32(__keys, __positions, __count, __scratch))
#define __gpu_tile_top_k_u32(__keys, __positions, __count, __k, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, __k, __scratch, __width, __width)), __gpu_tile_top_k_u32(__keys, __positions, __count, __k, __scratch, __width))
#define __gpu_tile_top_k_i32(__keys, __positions, __count, __k, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, __k, __scratch, __width, __width)), __gpu_tile_top_k_i32(__keys, __positions, __count, __k, __scratch, __width))
#define __gpu_tile_top_k_f32(__keys, __positions, __count, __k, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, __k, __scratch, __width, __width)), __gpu_tile_top_k_f32(__keys, __positions, __count, __k, __scratch, __width))
#define __gpu_block_top_k_u32(__keys, __positions, __count, __k, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, __k, __scratch, 1, 1024)), __gpu_block_top_k_u32(__keys, __positions, __count, __k, __scratch))
#define __gpu_block_top_k_i32(__keys, __positions, __count, __k, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, __k, __scratch, 1, 1024)), __gpu_block_top_k_i32(__keys, __positions, __count, __k, __scratch))
#define __gpu_block_top_k_f32(__keys, __positions, __count, __k, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, __k, __scratch, 1, 1024)), __gpu_block_top_k_f32(__keys, __positions, __count, __k, __scratch))
#define __gpu_tile_store_row_u32(__items, __count, __row, __length, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_store_row_u32(__items, __count, __row, __length, __scratch, __width))
#define __gpu_tile_store_row_i32(__items, __count, __row, __length, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_store_row_i32(__items, __count, __row, __length, __scratch, __width))
#define __gpu_tile_store_row_f32(__items, __count, __row, __length, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_store_row_f32(__items, __count, __row, __length, __scratch, __width))
#define __gpu_block_store_row_u32(__items, __count, __row, __length, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_store_row_u32(__items, __count, __row, __length, __scratch))
#define __gpu_block_store_row_i32(__items, __count, __row, __length, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_store_row_i32(__items, __count, __row, __length, __scratch))
#define __gpu_block_store_row_f32(__items, __count, __row, __length, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_store_row_f32(__items, __count, __row, __length, __scratch))
#define __gpu_tile_store_row_bf16(__items, __count, __row, __length, __scratch, __width) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, __width, __width)), __gpu_tile_store_row_bf16(__items, __count, __row, __length, __scratch, __width))
#define __gpu_block_store_row_bf16(__items, __count, __row, __length, __scratch) (__GPU_RS_CHECKED(__GPU_RS_ROW(__count, 0, __scratch, 1, 1024)), __gpu_block_store_row_bf16(__items, __count, __row, __length, __scratch))
#else
__GPU_RS_API uint32_t __gpu_rs_block_reduce_in_add_u32(uint32_t, uint32_t __gpu_generic *) __asm__("__gpu_block_reduce_in_add_u32_spirv");
#define __gpu_block_reduce_in_add_u32(__x, __scratch) __gpu_rs_block_reduce_in_add_u32(__x, (uint32_t __gpu_generic *)(__scratch))
__GPU_RS_API uint64_t __gpu_rs_block_reduce_in_add_u64(uint64_t, uint64_t __gpu_generic *) __asm__("__gpu_block_reduce_in_add_u64_spirv");
#define __gpu_block_reduce_in_add_u64(__x, __scratch) __gpu_rs_block_reduce_in_add_u64(__x, (uint64_t __gpu_generic *)(__scratch))
__GPU_RS_API float __gpu_rs_block_reduce_in_add_f32(float, float __gpu_generic *) __asm__("__gpu_block_reduce_in_add_f32_spirv");
#define __gpu_block_reduce_in_add_f32(__x, __scratch) __gpu_rs_block_reduce_in_add_f32(__x, (float __gpu_generic *)(__scratch))
__GPU_RS_API double __gpu_rs_block_reduce_in_add_f64(double, double __gpu_generic *) __asm__("__gpu_block_reduce_in_add_f64_spirv");
#define __gpu_block_reduce_in_add_f64(__x, __scratch) __gpu_rs_block_reduce_in_add_f64(__x, (double __gpu_generic *)(__scratch))
__GPU_RS_API uint32_t __gpu_rs_block_reduce_in_min_u32(uint32_t, uint32_t __gpu_generic *) __asm__("__gpu_block_reduce_in_min_u32_spirv");
#define __gpu_block_reduce_in_min_u32(__x, __scratch) __gpu_rs_block_reduce_in_min_u32(__x, (uint32_t __gpu_generic *)(__scratch))
__GPU_RS_API uint64_t __gpu_rs_block_reduce_in_min_u64(uint64_t, uint64_t __gpu_generic *) __asm__("__gpu_block_reduce_in_min_u64_spirv");
#define __gpu_block_reduce_in_min_u64(__x, __scratch) __gpu_rs_block_reduce_in_min_u64(__x, (uint64_t __gpu_generic *)(__scratch))
__GPU_RS_API int32_t __gpu_rs_block_reduce_in_min_i32(int32_t, int32_t __gpu_generic *) __asm__("__gpu_block_reduce_in_min_i32_spirv");
#define __gpu_block_reduce_in_min_i32(__x, __scratch) __gpu_rs_block_reduce_in_min_i32(__x, (int32_t __gpu_generic *)(__scratch))
__GPU_RS_API int64_t __gpu_rs_block_reduce_in_min_i64(int64_t, int64_t __gpu_generic *) __asm__("__gpu_block_reduce_in_min_i64_spirv");
#define __gpu_block_reduce_in_min_i64(__x, __scratch) __gpu_rs_block_reduce_in_min_i64(__x, (int64_t __gpu_generic *)(__scratch))
__GPU_RS_API uint32_t __gpu_rs_block_reduce_in_max_u32(uint32_t, uint32_t __gpu_generic *) __asm__("__gpu_block_reduce_in_max_u32_spirv");
#define __gpu_block_reduce_in_max_u32(__x, __scratch) __gpu_rs_block_reduce_in_max_u32(__x, (uint32_t __gpu_generic *)(__scratch))
__GPU_RS_API uint64_t __gpu_rs_block_reduce_in_max_u64(uint64_t, uint64_t __gpu_generic *) __asm__("__gpu_block_reduce_in_max_u64_spirv");
#define __gpu_block_reduce_in_max_u64(__x, __scratch) __gpu_rs_block_reduce_in_max_u64(__x, (uint64_t __gpu_generic *)(__scratch))
__GPU_RS_API int32_t __gpu_rs_block_reduce_in_max_i32(int32_t, int32_t __gpu_generic *) __asm__("__gpu_block_reduce_in_max_i32_spirv");
#define __gpu_block_reduce_in_max_i32(__x, __scratch) __gpu_rs_block_reduce_in_max_i32(__x, (int32_t __gpu_generic *)(__scratch))
__GPU_RS_API int64_t __gpu_rs_block_reduce_in_max_i64(int64_t, int64_t __gpu_generic *) __asm__("__gpu_block_reduce_in_max_i64_spirv");
#define __gpu_block_reduce_in_max_i64(__x, __scratch) __gpu_rs_block_reduce_in_max_i64(__x, (int64_t __gpu_generic *)(__scratch))
__GPU_RS_API float __gpu_rs_block_reduce_in_minnum_f32(float, float __gpu_generic *) __asm__("__gpu_block_reduce_in_minnum_f32_spirv");
#define __gpu_block_reduce_in_minnum_f32(__x, __scratch) __gpu_rs_block_reduce_in_minnum_f32(__x, (float __gpu_generic *)(__scratch))
__GPU_RS_API double __gpu_rs_block_reduce_in_minnum_f64(double, double __gpu_generic *) __asm__("__gpu_block_reduce_in_minnum_f64_spirv");
#define __gpu_block_reduce_in_minnum_f64(__x, __scratch) __gpu_rs_block_reduce_in_minnum_f64(__x, (double __gpu_generic *)(__scratch))
__GPU_RS_API float __gpu_rs_block_reduce_in_maxnum_f32(float, float __gpu_generic *) __asm__("__gpu_block_reduce_in_maxnum_f32_spirv");
#define __gpu_block_reduce_in_maxnum_f32(__x, __scratch) __gpu_rs_block_reduce_in_maxnum_f32(__x, (float __gpu_generic *)(__scratch))
__GPU_RS_API double __gpu_rs_block_reduce_in_maxnum_f64(double, double __gpu_generic *) __asm__("__gpu_block_reduce_in_maxnum_f64_spirv");
#define __gpu_block_reduce_in_maxnum_f64(__x, __scratch) __gpu_rs_block_reduce_in_maxnum_f64(__x, (double __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_tile_load_row_u32(uint32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const uint32_t __gpu_generic *, uint32_t, int, uint32_t) __asm__("__gpu_tile_load_row_u32_spirv");
#define __gpu_tile_load_row_u32(__keys, __positions, __count, __row, __length, __order, __width) __gpu_rs_tile_load_row_u32((uint32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const uint32_t __gpu_generic *)(__row), __length, __order, __width)
__GPU_RS_API void __gpu_rs_tile_load_row_i32(int32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const int32_t __gpu_generic *, uint32_t, int, uint32_t) __asm__("__gpu_tile_load_row_i32_spirv");
#define __gpu_tile_load_row_i32(__keys, __positions, __count, __row, __length, __order, __width) __gpu_rs_tile_load_row_i32((int32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const int32_t __gpu_generic *)(__row), __length, __order, __width)
__GPU_RS_API void __gpu_rs_tile_load_row_f32(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const float __gpu_generic *, uint32_t, int, uint32_t) __asm__("__gpu_tile_load_row_f32_spirv");
#define __gpu_tile_load_row_f32(__keys, __positions, __count, __row, __length, __order, __width) __gpu_rs_tile_load_row_f32((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const float __gpu_generic *)(__row), __length, __order, __width)
__GPU_RS_API void __gpu_rs_block_load_row_u32(uint32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const uint32_t __gpu_generic *, uint32_t, int) __asm__("__gpu_block_load_row_u32_spirv");
#define __gpu_block_load_row_u32(__keys, __positions, __count, __row, __length, __order) __gpu_rs_block_load_row_u32((uint32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const uint32_t __gpu_generic *)(__row), __length, __order)
__GPU_RS_API void __gpu_rs_block_load_row_i32(int32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const int32_t __gpu_generic *, uint32_t, int) __asm__("__gpu_block_load_row_i32_spirv");
#define __gpu_block_load_row_i32(__keys, __positions, __count, __row, __length, __order) __gpu_rs_block_load_row_i32((int32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const int32_t __gpu_generic *)(__row), __length, __order)
__GPU_RS_API void __gpu_rs_block_load_row_f32(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const float __gpu_generic *, uint32_t, int) __asm__("__gpu_block_load_row_f32_spirv");
#define __gpu_block_load_row_f32(__keys, __positions, __count, __row, __length, __order) __gpu_rs_block_load_row_f32((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const float __gpu_generic *)(__row), __length, __order)
__GPU_RS_API void __gpu_rs_tile_load_row_bf16(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const uint16_t __gpu_generic *, uint32_t, int, uint32_t) __asm__("__gpu_tile_load_row_bf16_spirv");
#define __gpu_tile_load_row_bf16(__keys, __positions, __count, __row, __length, __order, __width) __gpu_rs_tile_load_row_bf16((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const uint16_t __gpu_generic *)(__row), __length, __order, __width)
__GPU_RS_API void __gpu_rs_block_load_row_bf16(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, const uint16_t __gpu_generic *, uint32_t, int) __asm__("__gpu_block_load_row_bf16_spirv");
#define __gpu_block_load_row_bf16(__keys, __positions, __count, __row, __length, __order) __gpu_rs_block_load_row_bf16((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (const uint16_t __gpu_generic *)(__row), __length, __order)
__GPU_RS_API void __gpu_rs_tile_sort_items_u32(uint32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_sort_items_u32_spirv");
#define __gpu_tile_sort_items_u32(__keys, __count, __scratch, __width) __gpu_rs_tile_sort_items_u32((uint32_t __gpu_generic *)(__keys), __count, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_sort_items_i32(int32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_sort_items_i32_spirv");
#define __gpu_tile_sort_items_i32(__keys, __count, __scratch, __width) __gpu_rs_tile_sort_items_i32((int32_t __gpu_generic *)(__keys), __count, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_sort_items_f32(float __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_sort_items_f32_spirv");
#define __gpu_tile_sort_items_f32(__keys, __count, __scratch, __width) __gpu_rs_tile_sort_items_f32((float __gpu_generic *)(__keys), __count, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_block_sort_items_u32(uint32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_sort_items_u32_spirv");
#define __gpu_block_sort_items_u32(__keys, __count, __scratch) __gpu_rs_block_sort_items_u32((uint32_t __gpu_generic *)(__keys), __count, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_sort_items_i32(int32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_sort_items_i32_spirv");
#define __gpu_block_sort_items_i32(__keys, __count, __scratch) __gpu_rs_block_sort_items_i32((int32_t __gpu_generic *)(__keys), __count, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_sort_items_f32(float __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_sort_items_f32_spirv");
#define __gpu_block_sort_items_f32(__keys, __count, __scratch) __gpu_rs_block_sort_items_f32((float __gpu_generic *)(__keys), __count, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_tile_argsort_items_u32(uint32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_argsort_items_u32_spirv");
#define __gpu_tile_argsort_items_u32(__keys, __positions, __count, __scratch, __width) __gpu_rs_tile_argsort_items_u32((uint32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_argsort_items_i32(int32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_argsort_items_i32_spirv");
#define __gpu_tile_argsort_items_i32(__keys, __positions, __count, __scratch, __width) __gpu_rs_tile_argsort_items_i32((int32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_argsort_items_f32(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_argsort_items_f32_spirv");
#define __gpu_tile_argsort_items_f32(__keys, __positions, __count, __scratch, __width) __gpu_rs_tile_argsort_items_f32((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_block_argsort_items_u32(uint32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_argsort_items_u32_spirv");
#define __gpu_block_argsort_items_u32(__keys, __positions, __count, __scratch) __gpu_rs_block_argsort_items_u32((uint32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_argsort_items_i32(int32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_argsort_items_i32_spirv");
#define __gpu_block_argsort_items_i32(__keys, __positions, __count, __scratch) __gpu_rs_block_argsort_items_i32((int32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_argsort_items_f32(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_argsort_items_f32_spirv");
#define __gpu_block_argsort_items_f32(__keys, __positions, __count, __scratch) __gpu_rs_block_argsort_items_f32((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_tile_top_k_u32(uint32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_top_k_u32_spirv");
#define __gpu_tile_top_k_u32(__keys, __positions, __count, __k, __scratch, __width) __gpu_rs_tile_top_k_u32((uint32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, __k, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_top_k_i32(int32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_top_k_i32_spirv");
#define __gpu_tile_top_k_i32(__keys, __positions, __count, __k, __scratch, __width) __gpu_rs_tile_top_k_i32((int32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, __k, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_top_k_f32(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_top_k_f32_spirv");
#define __gpu_tile_top_k_f32(__keys, __positions, __count, __k, __scratch, __width) __gpu_rs_tile_top_k_f32((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, __k, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_block_top_k_u32(uint32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *) __asm__("__gpu_block_top_k_u32_spirv");
#define __gpu_block_top_k_u32(__keys, __positions, __count, __k, __scratch) __gpu_rs_block_top_k_u32((uint32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, __k, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_top_k_i32(int32_t __gpu_generic *, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *) __asm__("__gpu_block_top_k_i32_spirv");
#define __gpu_block_top_k_i32(__keys, __positions, __count, __k, __scratch) __gpu_rs_block_top_k_i32((int32_t __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, __k, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_top_k_f32(float __gpu_generic *, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *) __asm__("__gpu_block_top_k_f32_spirv");
#define __gpu_block_top_k_f32(__keys, __positions, __count, __k, __scratch) __gpu_rs_block_top_k_f32((float __gpu_generic *)(__keys), (uint32_t __gpu_generic *)(__positions), __count, __k, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_tile_store_row_u32(const uint32_t __gpu_generic *, uint32_t, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_store_row_u32_spirv");
#define __gpu_tile_store_row_u32(__items, __count, __row, __length, __scratch, __width) __gpu_rs_tile_store_row_u32((const uint32_t __gpu_generic *)(__items), __count, (uint32_t __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_store_row_i32(const int32_t __gpu_generic *, uint32_t, int32_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_store_row_i32_spirv");
#define __gpu_tile_store_row_i32(__items, __count, __row, __length, __scratch, __width) __gpu_rs_tile_store_row_i32((const int32_t __gpu_generic *)(__items), __count, (int32_t __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_tile_store_row_f32(const float __gpu_generic *, uint32_t, float __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_store_row_f32_spirv");
#define __gpu_tile_store_row_f32(__items, __count, __row, __length, __scratch, __width) __gpu_rs_tile_store_row_f32((const float __gpu_generic *)(__items), __count, (float __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_block_store_row_u32(const uint32_t __gpu_generic *, uint32_t, uint32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_store_row_u32_spirv");
#define __gpu_block_store_row_u32(__items, __count, __row, __length, __scratch) __gpu_rs_block_store_row_u32((const uint32_t __gpu_generic *)(__items), __count, (uint32_t __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_store_row_i32(const int32_t __gpu_generic *, uint32_t, int32_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_store_row_i32_spirv");
#define __gpu_block_store_row_i32(__items, __count, __row, __length, __scratch) __gpu_rs_block_store_row_i32((const int32_t __gpu_generic *)(__items), __count, (int32_t __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_store_row_f32(const float __gpu_generic *, uint32_t, float __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_store_row_f32_spirv");
#define __gpu_block_store_row_f32(__items, __count, __row, __length, __scratch) __gpu_rs_block_store_row_f32((const float __gpu_generic *)(__items), __count, (float __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_tile_store_row_bf16(const float __gpu_generic *, uint32_t, uint16_t __gpu_generic *, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_tile_store_row_bf16_spirv");
#define __gpu_tile_store_row_bf16(__items, __count, __row, __length, __scratch, __width) __gpu_rs_tile_store_row_bf16((const float __gpu_generic *)(__items), __count, (uint16_t __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch), __width)
__GPU_RS_API void __gpu_rs_block_store_row_bf16(const float __gpu_generic *, uint32_t, uint16_t __gpu_generic *, uint32_t, void __gpu_generic *) __asm__("__gpu_block_store_row_bf16_spirv");
#define __gpu_block_store_row_bf16(__items, __count, __row, __length, __scratch) __gpu_rs_block_store_row_bf16((const float __gpu_generic *)(__items), __count, (uint16_t __gpu_generic *)(__row), __length, (void __gpu_generic *)(__scratch))
__GPU_RS_API void __gpu_rs_block_scatter_begin_u32(void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_begin_u32_spirv");
#define __gpu_block_scatter_begin_u32(__cache, __slots) __gpu_rs_block_scatter_begin_u32((void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_begin_u64(void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_begin_u64_spirv");
#define __gpu_block_scatter_begin_u64(__cache, __slots) __gpu_rs_block_scatter_begin_u64((void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_begin_f32(void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_begin_f32_spirv");
#define __gpu_block_scatter_begin_f32(__cache, __slots) __gpu_rs_block_scatter_begin_f32((void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_begin_f64(void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_begin_f64_spirv");
#define __gpu_block_scatter_begin_f64(__cache, __slots) __gpu_rs_block_scatter_begin_f64((void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_scatter_add_u32(uint64_t, uint32_t __gpu_generic *, uint32_t, uint32_t, void __gpu_generic *, uint32_t) __asm__("__gpu_scatter_add_u32_spirv");
#define __gpu_scatter_add_u32(__lane_mask, __bins, __key, __x, __cache, __slots) __gpu_rs_scatter_add_u32(__lane_mask, (uint32_t __gpu_generic *)(__bins), __key, __x, (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_scatter_add_u64(uint64_t, uint64_t __gpu_generic *, uint32_t, uint64_t, void __gpu_generic *, uint32_t) __asm__("__gpu_scatter_add_u64_spirv");
#define __gpu_scatter_add_u64(__lane_mask, __bins, __key, __x, __cache, __slots) __gpu_rs_scatter_add_u64(__lane_mask, (uint64_t __gpu_generic *)(__bins), __key, __x, (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_scatter_add_f32(uint64_t, float __gpu_generic *, uint32_t, float, void __gpu_generic *, uint32_t) __asm__("__gpu_scatter_add_f32_spirv");
#define __gpu_scatter_add_f32(__lane_mask, __bins, __key, __x, __cache, __slots) __gpu_rs_scatter_add_f32(__lane_mask, (float __gpu_generic *)(__bins), __key, __x, (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_scatter_add_f64(uint64_t, double __gpu_generic *, uint32_t, double, void __gpu_generic *, uint32_t) __asm__("__gpu_scatter_add_f64_spirv");
#define __gpu_scatter_add_f64(__lane_mask, __bins, __key, __x, __cache, __slots) __gpu_rs_scatter_add_f64(__lane_mask, (double __gpu_generic *)(__bins), __key, __x, (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_end_u32(uint32_t __gpu_generic *, void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_end_u32_spirv");
#define __gpu_block_scatter_end_u32(__bins, __cache, __slots) __gpu_rs_block_scatter_end_u32((uint32_t __gpu_generic *)(__bins), (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_end_u64(uint64_t __gpu_generic *, void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_end_u64_spirv");
#define __gpu_block_scatter_end_u64(__bins, __cache, __slots) __gpu_rs_block_scatter_end_u64((uint64_t __gpu_generic *)(__bins), (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_end_f32(float __gpu_generic *, void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_end_f32_spirv");
#define __gpu_block_scatter_end_f32(__bins, __cache, __slots) __gpu_rs_block_scatter_end_f32((float __gpu_generic *)(__bins), (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API void __gpu_rs_block_scatter_end_f64(double __gpu_generic *, void __gpu_generic *, uint32_t) __asm__("__gpu_block_scatter_end_f64_spirv");
#define __gpu_block_scatter_end_f64(__bins, __cache, __slots) __gpu_rs_block_scatter_end_f64((double __gpu_generic *)(__bins), (void __gpu_generic *)(__cache), __slots)
__GPU_RS_API uint32_t __gpu_rs_atomic_load_u32(const uint32_t __gpu_generic *, int, int) __asm__("__gpu_atomic_load_u32_spirv");
#define __gpu_atomic_load_u32(__pointer, __order, __scope) __gpu_rs_atomic_load_u32((const uint32_t __gpu_generic *)(__pointer), __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_load_u64(const uint64_t __gpu_generic *, int, int) __asm__("__gpu_atomic_load_u64_spirv");
#define __gpu_atomic_load_u64(__pointer, __order, __scope) __gpu_rs_atomic_load_u64((const uint64_t __gpu_generic *)(__pointer), __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_load_i32(const int32_t __gpu_generic *, int, int) __asm__("__gpu_atomic_load_i32_spirv");
#define __gpu_atomic_load_i32(__pointer, __order, __scope) __gpu_rs_atomic_load_i32((const int32_t __gpu_generic *)(__pointer), __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_load_i64(const int64_t __gpu_generic *, int, int) __asm__("__gpu_atomic_load_i64_spirv");
#define __gpu_atomic_load_i64(__pointer, __order, __scope) __gpu_rs_atomic_load_i64((const int64_t __gpu_generic *)(__pointer), __order, __scope)
__GPU_RS_API float __gpu_rs_atomic_load_f32(const float __gpu_generic *, int, int) __asm__("__gpu_atomic_load_f32_spirv");
#define __gpu_atomic_load_f32(__pointer, __order, __scope) __gpu_rs_atomic_load_f32((const float __gpu_generic *)(__pointer), __order, __scope)
__GPU_RS_API double __gpu_rs_atomic_load_f64(const double __gpu_generic *, int, int) __asm__("__gpu_atomic_load_f64_spirv");
#define __gpu_atomic_load_f64(__pointer, __order, __scope) __gpu_rs_atomic_load_f64((const double __gpu_generic *)(__pointer), __order, __scope)
__GPU_RS_API void __gpu_rs_atomic_store_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_store_u32_spirv");
#define __gpu_atomic_store_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_store_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API void __gpu_rs_atomic_store_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_store_u64_spirv");
#define __gpu_atomic_store_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_store_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API void __gpu_rs_atomic_store_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_store_i32_spirv");
#define __gpu_atomic_store_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_store_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API void __gpu_rs_atomic_store_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_store_i64_spirv");
#define __gpu_atomic_store_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_store_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API void __gpu_rs_atomic_store_f32(float __gpu_generic *, float, int, int) __asm__("__gpu_atomic_store_f32_spirv");
#define __gpu_atomic_store_f32(__pointer, __x, __order, __scope) __gpu_rs_atomic_store_f32((float __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API void __gpu_rs_atomic_store_f64(double __gpu_generic *, double, int, int) __asm__("__gpu_atomic_store_f64_spirv");
#define __gpu_atomic_store_f64(__pointer, __x, __order, __scope) __gpu_rs_atomic_store_f64((double __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_exchange_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_exchange_u32_spirv");
#define __gpu_atomic_exchange_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_exchange_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_exchange_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_exchange_u64_spirv");
#define __gpu_atomic_exchange_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_exchange_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_exchange_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_exchange_i32_spirv");
#define __gpu_atomic_exchange_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_exchange_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_exchange_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_exchange_i64_spirv");
#define __gpu_atomic_exchange_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_exchange_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API float __gpu_rs_atomic_exchange_f32(float __gpu_generic *, float, int, int) __asm__("__gpu_atomic_exchange_f32_spirv");
#define __gpu_atomic_exchange_f32(__pointer, __x, __order, __scope) __gpu_rs_atomic_exchange_f32((float __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API double __gpu_rs_atomic_exchange_f64(double __gpu_generic *, double, int, int) __asm__("__gpu_atomic_exchange_f64_spirv");
#define __gpu_atomic_exchange_f64(__pointer, __x, __order, __scope) __gpu_rs_atomic_exchange_f64((double __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_compare_exchange_u32(uint32_t __gpu_generic *, uint32_t, uint32_t, int, int) __asm__("__gpu_atomic_compare_exchange_u32_spirv");
#define __gpu_atomic_compare_exchange_u32(__pointer, __expected, __x, __order, __scope) __gpu_rs_atomic_compare_exchange_u32((uint32_t __gpu_generic *)(__pointer), __expected, __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_compare_exchange_u64(uint64_t __gpu_generic *, uint64_t, uint64_t, int, int) __asm__("__gpu_atomic_compare_exchange_u64_spirv");
#define __gpu_atomic_compare_exchange_u64(__pointer, __expected, __x, __order, __scope) __gpu_rs_atomic_compare_exchange_u64((uint64_t __gpu_generic *)(__pointer), __expected, __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_compare_exchange_i32(int32_t __gpu_generic *, int32_t, int32_t, int, int) __asm__("__gpu_atomic_compare_exchange_i32_spirv");
#define __gpu_atomic_compare_exchange_i32(__pointer, __expected, __x, __order, __scope) __gpu_rs_atomic_compare_exchange_i32((int32_t __gpu_generic *)(__pointer), __expected, __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_compare_exchange_i64(int64_t __gpu_generic *, int64_t, int64_t, int, int) __asm__("__gpu_atomic_compare_exchange_i64_spirv");
#define __gpu_atomic_compare_exchange_i64(__pointer, __expected, __x, __order, __scope) __gpu_rs_atomic_compare_exchange_i64((int64_t __gpu_generic *)(__pointer), __expected, __x, __order, __scope)
__GPU_RS_API float __gpu_rs_atomic_compare_exchange_f32(float __gpu_generic *, float, float, int, int) __asm__("__gpu_atomic_compare_exchange_f32_spirv");
#define __gpu_atomic_compare_exchange_f32(__pointer, __expected, __x, __order, __scope) __gpu_rs_atomic_compare_exchange_f32((float __gpu_generic *)(__pointer), __expected, __x, __order, __scope)
__GPU_RS_API double __gpu_rs_atomic_compare_exchange_f64(double __gpu_generic *, double, double, int, int) __asm__("__gpu_atomic_compare_exchange_f64_spirv");
#define __gpu_atomic_compare_exchange_f64(__pointer, __expected, __x, __order, __scope) __gpu_rs_atomic_compare_exchange_f64((double __gpu_generic *)(__pointer), __expected, __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_add_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_add_u32_spirv");
#define __gpu_atomic_add_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_add_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_add_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_add_u64_spirv");
#define __gpu_atomic_add_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_add_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_add_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_add_i32_spirv");
#define __gpu_atomic_add_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_add_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_add_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_add_i64_spirv");
#define __gpu_atomic_add_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_add_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API float __gpu_rs_atomic_add_f32(float __gpu_generic *, float, int, int) __asm__("__gpu_atomic_add_f32_spirv");
#define __gpu_atomic_add_f32(__pointer, __x, __order, __scope) __gpu_rs_atomic_add_f32((float __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API double __gpu_rs_atomic_add_f64(double __gpu_generic *, double, int, int) __asm__("__gpu_atomic_add_f64_spirv");
#define __gpu_atomic_add_f64(__pointer, __x, __order, __scope) __gpu_rs_atomic_add_f64((double __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_min_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_min_u32_spirv");
#define __gpu_atomic_min_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_min_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_min_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_min_u64_spirv");
#define __gpu_atomic_min_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_min_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_min_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_min_i32_spirv");
#define __gpu_atomic_min_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_min_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_min_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_min_i64_spirv");
#define __gpu_atomic_min_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_min_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API float __gpu_rs_atomic_min_f32(float __gpu_generic *, float, int, int) __asm__("__gpu_atomic_min_f32_spirv");
#define __gpu_atomic_min_f32(__pointer, __x, __order, __scope) __gpu_rs_atomic_min_f32((float __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API double __gpu_rs_atomic_min_f64(double __gpu_generic *, double, int, int) __asm__("__gpu_atomic_min_f64_spirv");
#define __gpu_atomic_min_f64(__pointer, __x, __order, __scope) __gpu_rs_atomic_min_f64((double __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_max_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_max_u32_spirv");
#define __gpu_atomic_max_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_max_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_max_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_max_u64_spirv");
#define __gpu_atomic_max_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_max_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_max_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_max_i32_spirv");
#define __gpu_atomic_max_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_max_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_max_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_max_i64_spirv");
#define __gpu_atomic_max_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_max_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API float __gpu_rs_atomic_max_f32(float __gpu_generic *, float, int, int) __asm__("__gpu_atomic_max_f32_spirv");
#define __gpu_atomic_max_f32(__pointer, __x, __order, __scope) __gpu_rs_atomic_max_f32((float __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API double __gpu_rs_atomic_max_f64(double __gpu_generic *, double, int, int) __asm__("__gpu_atomic_max_f64_spirv");
#define __gpu_atomic_max_f64(__pointer, __x, __order, __scope) __gpu_rs_atomic_max_f64((double __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_and_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_and_u32_spirv");
#define __gpu_atomic_and_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_and_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_and_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_and_u64_spirv");
#define __gpu_atomic_and_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_and_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_and_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_and_i32_spirv");
#define __gpu_atomic_and_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_and_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_and_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_and_i64_spirv");
#define __gpu_atomic_and_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_and_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_or_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_or_u32_spirv");
#define __gpu_atomic_or_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_or_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_or_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_or_u64_spirv");
#define __gpu_atomic_or_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_or_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_or_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_or_i32_spirv");
#define __gpu_atomic_or_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_or_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_or_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_or_i64_spirv");
#define __gpu_atomic_or_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_or_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint32_t __gpu_rs_atomic_xor_u32(uint32_t __gpu_generic *, uint32_t, int, int) __asm__("__gpu_atomic_xor_u32_spirv");
#define __gpu_atomic_xor_u32(__pointer, __x, __order, __scope) __gpu_rs_atomic_xor_u32((uint32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API uint64_t __gpu_rs_atomic_xor_u64(uint64_t __gpu_generic *, uint64_t, int, int) __asm__("__gpu_atomic_xor_u64_spirv");
#define __gpu_atomic_xor_u64(__pointer, __x, __order, __scope) __gpu_rs_atomic_xor_u64((uint64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int32_t __gpu_rs_atomic_xor_i32(int32_t __gpu_generic *, int32_t, int, int) __asm__("__gpu_atomic_xor_i32_spirv");
#define __gpu_atomic_xor_i32(__pointer, __x, __order, __scope) __gpu_rs_atomic_xor_i32((int32_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API int64_t __gpu_rs_atomic_xor_i64(int64_t __gpu_generic *, int64_t, int, int) __asm__("__gpu_atomic_xor_i64_spirv");
#define __gpu_atomic_xor_i64(__pointer, __x, __order, __scope) __gpu_rs_atomic_xor_i64((int64_t __gpu_generic *)(__pointer), __x, __order, __scope)
__GPU_RS_API bool __gpu_rs_is_ptr_local(const void __gpu_generic *) __asm__("__gpu_is_ptr_local_spirv");
#define __gpu_is_ptr_local(__pointer) __gpu_rs_is_ptr_local((const void __gpu_generic *)(__pointer))
__GPU_RS_API bool __gpu_rs_is_ptr_private(const void __gpu_generic *) __asm__("__gpu_is_ptr_private_spirv");
#define __gpu_is_ptr_private(__pointer) __gpu_rs_is_ptr_private((const void __gpu_generic *)(__pointer))
#endif
