// The part of gpuintrin_rs.h before the functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include <stdint.h>

// An instruction that a GPU lacks is an error even where it never runs, so the bitcode has each
// function once for each family of GPUs, and the declarations name the right one.
#if defined(__gfx950__)
#define __GPU_RS_FAMILY "_gfx950"
#elif defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx9_4_generic__)
#define __GPU_RS_FAMILY "_gfx90a"
#elif defined(__GFX9__)
#define __GPU_RS_FAMILY "_gfx9"
#elif defined(__GFX10__)
#define __GPU_RS_FAMILY "_gfx10"
#elif defined(__GFX11__)
#define __GPU_RS_FAMILY "_gfx11"
#elif defined(__GFX12__)
#define __GPU_RS_FAMILY "_gfx12"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define __GPU_RS_FAMILY "_sm80"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define __GPU_RS_FAMILY "_sm70"
#else
#define __GPU_RS_FAMILY ""
#endif

#define __GPU_RS_SYMBOL(name) __asm__(#name __GPU_RS_FAMILY)
#define __GPU_RS_API __attribute__((__convergent__, __nothrow__))

#define __GPU_X_DIM 0
#define __GPU_Y_DIM 1
#define __GPU_Z_DIM 2

#define __gpu_generic __attribute__((address_space(0)))
#define __gpu_global __attribute__((address_space(1)))
#define __gpu_local __attribute__((address_space(3)))
#define __gpu_constant __attribute__((address_space(4)))
#define __gpu_private __attribute__((address_space(5)))

#if __has_attribute(device_kernel)
#define __gpu_kernel __attribute__((device_kernel, visibility("protected")))
#elif defined(__NVPTX__)
#define __gpu_kernel __attribute__((nvptx_kernel, visibility("protected")))
#else
#define __gpu_kernel __attribute__((amdgpu_kernel, visibility("protected")))
#endif

#ifdef __cplusplus
extern "C" {
#else
#pragma push_macro("bool")
#undef bool
#define bool _Bool
#endif
