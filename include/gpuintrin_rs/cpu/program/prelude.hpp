// What gpuintrin-cpu-cc includes before a CUDA or HIP source, in both passes. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Clang compiles the device pass as CUDA and the host pass as HIP, whichever language the source is in.

#pragma GCC system_header
#define __GPU_RS_WHOLE_PROGRAM

#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#ifdef __GPU_RS_CUDA_ARCH
#define __CUDA_ARCH__ __GPU_RS_CUDA_ARCH
#else
#define __HIP_DEVICE_COMPILE__ 1
// Programs tell the wave size from this.
#if __GPU_RS_HIP_LANES == 64
#define __GFX9__ 1
#endif
#endif
// In this pass clang has a builtin of that name.
#define __syncthreads __gpu_rs_syncthreads
#endif
#undef __AMDGCN__
#undef __AMDGCN_WAVEFRONT_SIZE
#undef __AMDGCN_WAVEFRONT_SIZE__
#undef __AMDGPU__
#undef __CUDA__
#undef __HIP__
#undef __HIPCC__
#undef __NVPTX__
#undef __PTX__
#ifdef __GPU_RS_CUDA_ARCH
#define __CUDACC__
#else
#define __GPU_RS_HIP_VECTORS
#endif

#ifdef __GPU_RS_LIST_LAUNCHES
#define __global__ __attribute__((global, diagnose_if(true, "", "error")))
#else
// Both passes must have the same instances of a kernel, and the host's would leave out those in dead code.
#define __global__ __attribute__((global, used))
#endif
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#if __is_target_arch(nvptx64)
#define __managed__ __device__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __launch_bounds__(...)
#define __managed__ __attribute__((managed))
#endif

// The C library's functions that device code may call. They come first, so that `std` gets them too.
extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(__SIZE_TYPE__);
__device__ void free(void *);
__device__ void *memcpy(void *, const void *, __SIZE_TYPE__);
__device__ void *memset(void *, int, __SIZE_TYPE__);
__device__ int abs(int);
__device__ long labs(long);
__device__ long long llabs(long long);
__device__ long clock();
__device__ __attribute__((__noreturn__)) void abort();
__device__ __attribute__((__noreturn__)) void __assert_fail(const char *, const char *, unsigned, const char *);
}
namespace std {
__device__ inline long abs(long __x) { return __builtin_labs(__x); }
__device__ inline long long abs(long long __x) { return __builtin_llabs(__x); }
} // namespace std

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// Device code gets all of <math.h>, but must not get what that includes, since other headers declare it again.
#include <limits>
#include <type_traits>
#if __has_include(<bits/stl_algobase.h>)
#include <bits/stl_algobase.h>
#endif

#pragma clang force_cuda_host_device begin
#include "../../../gpuintrin_rs_cpu.hpp"
#pragma clang force_cuda_host_device end
#include <new>

// Clang turns a launch into calls of these. The device pass only looks their names up.
extern "C" {
int __hipPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);
int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
__host__ __device__ int cudaLaunchDevice(void *, void *, dim3, dim3, unsigned = 0, void * = 0);
__host__ __device__ void *cudaGetParameterBuffer(size_t, size_t);
#ifdef __GPU_RS_CUDA_ARCH
int hipLaunchKernel(const void *, dim3, dim3, void **, size_t, void *);
#endif
}

#ifdef __GPU_RS_CUDA_ARCH
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include "cuda.h"
#else
#define __HIP__ 1
#define __HIPCC__ 1
#define __AMDGCN_WAVEFRONT_SIZE __GPU_RS_HIP_LANES
#define __AMDGCN_WAVEFRONT_SIZE__ __GPU_RS_HIP_LANES
#include "hip.h"
#endif
