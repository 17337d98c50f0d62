// The part of gpuintrin_rs.h before the functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include "version.h"

// nvcc also defines the macros of its host compiler, which may be clang.
#if defined(__CUDACC_RTC__) || (defined(__NVCC__) && defined(__CUDACC__))
#define __GPU_RS_NVCC
#include "nvcc.h"
#else
#include "clang.h"
#endif
#include "limits.h"
#include "width.h"

#define __GPU_X_DIM 0
#define __GPU_Y_DIM 1
#define __GPU_Z_DIM 2

// These have the values of clang's `__ATOMIC_` and `__MEMORY_SCOPE_` macros.
#define __GPU_RELAXED 0
#define __GPU_ACQUIRE 2
#define __GPU_RELEASE 3
#define __GPU_ACQ_REL 4
#define __GPU_SEQ_CST 5
#define __GPU_SCOPE_SYSTEM 0
#define __GPU_SCOPE_DEVICE 1
#define __GPU_SCOPE_BLOCK 2

#define __GPU_ASCENDING 0
#define __GPU_DESCENDING 1

// The bytes of shared memory for one row: a word for each key, and up to 9 more for each thread.
#define __GPU_RS_SCRATCH(__count, __threads)                                                       \
  (((__threads) * (1 + (__count) + ((__count) < 16 ? (__count) / 2 : 8)) + 37) / 32 * 128 +        \
   ((__threads) < 4 ? (__threads) * 16 : 64))
#define __GPU_TILE_SCRATCH(__count, __width) __GPU_RS_SCRATCH(__count, __width)
#define __GPU_BLOCK_SCRATCH(__count, __threads) __GPU_RS_SCRATCH(__count, __threads)
#define __GPU_SCATTER_CACHE(__slots, _Tp) ((__slots) * (sizeof(_Tp) + 4))

// In OpenCL C 1.2 a plain pointer is a private one, which has half the bits of a flat one.
#ifdef __OPENCL_C_VERSION__
#define __GPU_RS_FLAT __attribute__((__opencl_generic__))
#else
#define __GPU_RS_FLAT
#endif

// A user-defined operator. It combines `*lower` with `*upper` and stores the result in `*lower`. Both are aligned to
// 16.
#ifndef __OPENCL_C_VERSION__
typedef void (*__gpu_combine_t)(void *__lower, const void *__upper, void *__context);
#endif

#if defined(__cplusplus) && !defined(__GPU_RS_NVCC)
extern "C" {
#endif
