// The library's side of the CUDA and HIP runtime. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef __GPUINTRIN_RS_RUNTIME_H
#define __GPUINTRIN_RS_RUNTIME_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include "../vectors.hpp"
#define __GPU_RS_OR(__default) = __default
extern "C" {
#else
typedef struct dim3 {
  unsigned x, y, z;
} dim3;
#define __GPU_RS_OR(__default)
#endif

// Without debug information of its own, a wrapper's errors are reported at the line that calls it.
#ifdef __clang__
#define __GPU_RS_CALL static __inline__ __attribute__((__always_inline__, __nodebug__))
#else
#define __GPU_RS_CALL static __inline__
#endif

enum { __GPU_RS_PINNED = 1, __GPU_RS_DEVICE = 2, __GPU_RS_MANAGED = 3 };

// Each `int` result is an error code, which is the same for both vendors.
int __gpu_rs_runtime_result(int __code);
int __gpu_rs_runtime_last_error(int __clears);
int __gpu_rs_runtime_reset(void);
int __gpu_rs_runtime_allocate(void **__start, size_t __size, int __kind);
int __gpu_rs_runtime_free(void *__start);
int __gpu_rs_runtime_pin(void *__start, size_t __size);
int __gpu_rs_runtime_unpin(void *__start);
int __gpu_rs_runtime_copy(void *__to, size_t __pitch, const void *__from, size_t __from_pitch, size_t __width,
                          size_t __height, int __direction, void *__stream);
int __gpu_rs_runtime_fill(void *__to, size_t __pitch, unsigned __value, size_t __element, size_t __width,
                          size_t __height, void *__stream);
int __gpu_rs_runtime_symbol(void **__start, size_t *__size, const void *__symbol);
int __gpu_rs_runtime_copy_symbol(const void *__symbol, size_t __offset, void *__other, size_t __size, int __writes,
                                 void *__stream);
int __gpu_rs_runtime_call(void (*__function)(void *), void *__data, void *__stream);
void *__gpu_rs_runtime_new_graph(void *__original);
int __gpu_rs_runtime_free_graph(void *__graph);
size_t __gpu_rs_runtime_count_nodes(void *__graph);
int __gpu_rs_runtime_run_graph(void *__graph, void *__stream);
void __gpu_rs_runtime_capture(void *__stream_or_event, void *__graph);
void *__gpu_rs_runtime_captured_into(void *__stream_or_event);
void __gpu_rs_runtime_end_capture(void *__graph);
int __gpu_rs_runtime_launch(const void *__kernel, const dim3 *__blocks, const dim3 *__threads, void **__arguments,
                            size_t __shared, void *__stream);
int __gpu_rs_runtime_allow_shared(const void *__kernel, size_t __bytes);
unsigned __gpu_rs_runtime_kind(const void *__at);
int __gpu_rs_runtime_most_threads(const void *__kernel);
unsigned __gpu_rs_runtime_lanes(void);
long long __gpu_rs_runtime_now(void);
size_t __gpu_rs_runtime_capacity(void);
size_t __gpu_rs_runtime_bytes_free(void);

#ifdef __cplusplus
}
#endif
#endif
