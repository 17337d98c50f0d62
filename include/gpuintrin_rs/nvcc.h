// The part of gpuintrin_rs.h that checks nvcc or NVRTC and picks the GPU. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#error "gpuintrin-rs needs nvcc or NVRTC from CUDA 12.4 or later"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "gpuintrin-rs needs an NVIDIA GPU from sm_70 on: name one, as in -arch=sm_90"
#elif defined(__CUDA_ARCH__)
#define __GPU_RS_IS_NVPTX
#define __GPU_RS_HAS_BODIES
#include "family.h"
#define __GPU_DEVICE_NUM_LANES 32
#endif

#if defined(GPUINTRIN_WAVE_SIZE) && GPUINTRIN_WAVE_SIZE != 32
#error "NVIDIA's waves have 32 lanes, so GPUINTRIN_WAVE_SIZE must be 32"
#endif
#define __GPU_NUM_LANES 32

// NVRTC has no C library. These are the types that libcu++ gives it, so either header may come first.
#ifdef __CUDACC_RTC__
typedef int int32_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#else
#include <stdint.h>
#endif

// nvcc has no address spaces in types. An empty `__gpu_local` would silently put a shared array in global memory.
#define __gpu_generic
#define __gpu_global
#define __gpu_constant
#define __gpu_private
#define __gpu_local __gpu_local_is_only_for_clang_so_write__shared__
#define __gpu_kernel __global__

// The functions are templates, because nvcc then skips the bodies that a file does not call.
#ifdef __GPU_RS_HAS_BODIES
#define __GPU_RS_API template <unsigned = 0> static __device__ __forceinline__
#else
#define __GPU_RS_API template <unsigned = 0> __device__
#endif
#define __GPU_RS_SYMBOL(__name)

// nvcc cannot ask its optimiser whether the block's size is known, so a scope tells the block functions.
// `__gpu_assume_block_size` hides this constant with a type, which an expression may declare any number of times.
enum { __gpu_rs_assumed };
template <unsigned _IsAssumed> __host__ __device__ constexpr unsigned __gpu_rs_is_assumed() { return _IsAssumed; }
template <class> __host__ __device__ constexpr unsigned __gpu_rs_is_assumed() { return 1; }
