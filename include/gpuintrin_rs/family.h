// Generated from tools/targets/src/family.rs by `make generate`. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#if __is_target_arch(spirv64) && (defined(__GPU_RS_IS_SPIRV))
#define __GPU_RS_FAMILY "_spirv" __GPU_RS_VARIANT
#elif __is_target_arch(nvptx64) && ((defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800))
#define __GPU_RS_FAMILY "_sm80"
#elif __is_target_arch(nvptx64) && (!defined(__CUDA_ARCH__) || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700))
#define __GPU_RS_FAMILY "_sm70"
#elif __is_target_arch(amdgcn) && (defined(__GFX12__))
#define __GPU_RS_FAMILY "_gfx12" __GPU_RS_VARIANT
#elif __is_target_arch(amdgcn) && (defined(__GFX11__))
#define __GPU_RS_FAMILY "_gfx11" __GPU_RS_VARIANT
#elif __is_target_arch(amdgcn) && (defined(__GFX10__))
#define __GPU_RS_FAMILY "_gfx10" __GPU_RS_VARIANT
#elif __is_target_arch(amdgcn) && (defined(__gfx950__))
#define __GPU_RS_FAMILY "_gfx950"
#elif __is_target_arch(amdgcn) && (defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx9_4_generic__))
#define __GPU_RS_FAMILY "_gfx90a"
#elif __is_target_arch(amdgcn) && (defined(__GFX9__))
#define __GPU_RS_FAMILY "_gfx9"
#elif __is_target_arch(amdgcn) && (!defined(__GFX6__) && !defined(__GFX7__) && !defined(__GFX8__))
#define __GPU_RS_FAMILY "_generic"
#ifdef __amdgcn_processor__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
#pragma clang diagnostic warning "-W#warnings"
#warning "this GPU is newer than gpuintrin-rs, so it gets generic code that has not been tested there"
#pragma clang diagnostic pop
#endif
#elif __is_target_arch(amdgcn)
#error "gpuintrin-rs needs an AMD GPU from gfx900 on: name one, as in -mcpu=gfx942 or --offload-arch=gfx942"
#elif __is_target_arch(nvptx64)
#error "gpuintrin-rs needs an NVIDIA GPU from sm_70 on: name one, as in -march=sm_90 or --offload-arch=sm_90"
#endif
