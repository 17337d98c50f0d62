// The part of gpuintrin_rs_cpu.hpp with HIP's and CUDA's keywords and variables. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#define __forceinline__ inline __attribute__((__always_inline__))
#define __align__(__bytes) __attribute__((__aligned__(__bytes)))

// gpuintrin-cpu-cc gives the other keywords their real meaning.
#ifndef __GPU_RS_WHOLE_PROGRAM
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

// `thread_local` is the only specifier that makes a local variable static and may also follow `extern`.
// AddressSanitizer puts no redzones between such variables, so a large alignment makes the gaps instead.
#if __has_feature(address_sanitizer)
#define __shared__ thread_local __attribute__((__section__(".gpuintrin.tls_shared"), __aligned__(65536)))
#else
#define __shared__ thread_local __attribute__((__section__(".gpuintrin.tls_shared")))
#endif
#endif

// The launch sets this before it resumes each thread, so within a thread it is constant.
struct __gpu_rs_position {
  uint3 __thread_id, __block_id;
  dim3 __num_threads, __num_blocks;
  int __num_lanes;
};
extern "C" __device__ const __gpu_rs_position __gpu_rs_cpu_position;

// These are variables and not macros, so that a debugger can print them and host code can reuse their names.
__attribute__((__used__)) static __device__ const uint3 &threadIdx = __gpu_rs_cpu_position.__thread_id;
__attribute__((__used__)) static __device__ const uint3 &blockIdx = __gpu_rs_cpu_position.__block_id;
__attribute__((__used__)) static __device__ const dim3 &blockDim = __gpu_rs_cpu_position.__num_threads;
__attribute__((__used__)) static __device__ const dim3 &gridDim = __gpu_rs_cpu_position.__num_blocks;
#ifdef __GPU_NUM_LANES
constexpr int warpSize = __GPU_NUM_LANES;
#else
__attribute__((__used__)) static __device__ const int &warpSize = __gpu_rs_cpu_position.__num_lanes;
#endif
