// What these kernels need beside the library, under each compiler. With it, one source builds with nvcc and NVRTC,
// as clang's CUDA and HIP, and as plain C++ for the CPU launch and SPIR-V.

#pragma once

#include "gpuintrin_rs.hpp"

#if defined(__CUDACC__) || defined(__CUDA__) || defined(__HIP__)
#define DEVICE __attribute__((device)) inline
#define SHARED __attribute__((shared))
#else
#define DEVICE inline
#define SHARED static __gpu_local __attribute__((loader_uninitialized))
#endif

// `KERNEL` takes the block's threads and, optionally, how many blocks should fit one of NVIDIA's multiprocessors.
// A `Vector` is loaded and stored by one instruction. The maths needs no library, since the GPUs have instructions for it.
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#include <cuda_fp16.h>
typedef __half Half;
template <class T, int N> struct alignas(N * sizeof(T)) Vector {
  T items[N];
  DEVICE T &operator[](int i) { return items[i]; }
  DEVICE T operator[](int i) const { return items[i]; }
};
#define MATH(name, builtin) name##f
#define KERNEL(...) extern "C" __global__ __launch_bounds__(__VA_ARGS__) void
#else
typedef _Float16 Half;
template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));
#define MATH(name, builtin) __builtin_##builtin
#ifdef __CUDA__
#define KERNEL(...) extern "C" __gpu_kernel __attribute__((launch_bounds(__VA_ARGS__))) void
#elif defined(__AMDGPU__) && !defined(__SPIRV__)
#define FIRST(threads, ...) threads
#define KERNEL(...) extern "C" __gpu_kernel __attribute__((amdgpu_flat_work_group_size(1, FIRST(__VA_ARGS__, )))) void
#else
#define KERNEL(...) extern "C" __gpu_kernel void
#endif
#endif

DEVICE float exponential(float x) { return MATH(exp2, elementwise_exp2)(x * 1.44269504f); }
DEVICE float square_root(float x) { return MATH(sqrt, elementwise_sqrt)(x); }
DEVICE float lesser(float a, float b) { return MATH(fmin, fminf)(a, b); }
DEVICE float greater(float a, float b) { return MATH(fmax, fmaxf)(a, b); }
DEVICE uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
DEVICE uint32_t greater(uint32_t a, uint32_t b) { return a > b ? a : b; }
DEVICE float infinity() { return __builtin_bit_cast(float, 0x7F800000); }

// `values[index]`, which as written would move the array from registers to memory.
template <uint32_t N> DEVICE float pick(const float (&values)[N], uint32_t index) {
  float picked = values[0];
  for (uint32_t i = 1; i < N; ++i) {
    const float value = values[i];
    picked = index == i ? value : picked;
  }
  return picked;
}

// The lanes of a tile: a constant 32, but in SPIR-V, whose waves may have only 16 or 8.
DEVICE uint32_t tile_lanes() { return lesser(__gpu_num_lanes(), 32u); }
