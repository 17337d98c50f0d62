// Generated from tools/targets/src/family.rs by `make generate`. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#if defined(__GPU_RS_IS_SPIRV) && (1)
#define __GPU_RS_FAMILY "_spirv" __GPU_RS_VARIANT
#elif defined(__GPU_RS_IS_NVPTX) && ((defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800))
#define __GPU_RS_FAMILY "_sm80"
#define __GPU_RS_BODIES "bodies/sm80.h"
#elif defined(__GPU_RS_IS_NVPTX) && (!defined(__CUDA_ARCH__) || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700))
#define __GPU_RS_FAMILY "_sm70"
#define __GPU_RS_BODIES "bodies/sm70.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (defined(__GFX12__))
#define __GPU_RS_FAMILY "_gfx12" __GPU_RS_VARIANT
#define __GPU_RS_BODIES "bodies/gfx12.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (defined(__GFX11__))
#define __GPU_RS_FAMILY "_gfx11" __GPU_RS_VARIANT
#define __GPU_RS_BODIES "bodies/gfx11.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (defined(__GFX10__))
#define __GPU_RS_FAMILY "_gfx10" __GPU_RS_VARIANT
#define __GPU_RS_BODIES "bodies/gfx10.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (defined(__gfx950__))
#define __GPU_RS_FAMILY "_gfx950"
#define __GPU_RS_BODIES "bodies/gfx950.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx9_4_generic__))
#define __GPU_RS_FAMILY "_gfx90a"
#define __GPU_RS_BODIES "bodies/gfx90a.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (defined(__GFX9__))
#define __GPU_RS_FAMILY "_gfx9"
#define __GPU_RS_BODIES "bodies/gfx9.h"
#elif defined(__GPU_RS_IS_AMDGCN) && (!defined(__GFX6__) && !defined(__GFX7__) && !defined(__GFX8__))
#define __GPU_RS_FAMILY "_generic"
#define __GPU_RS_BODIES "bodies/generic.h"
#ifdef __amdgcn_processor__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
#pragma clang diagnostic warning "-W#warnings"
#warning "this GPU is newer than gpuintrin-rs, so it gets generic code that has not been tested there"
#pragma clang diagnostic pop
#endif
#elif defined(__GPU_RS_IS_AMDGCN)
#error "gpuintrin-rs needs an AMD GPU from gfx900 on: name one, as in -mcpu=gfx942 or --offload-arch=gfx942"
#elif defined(__GPU_RS_IS_NVPTX)
#error "gpuintrin-rs needs an NVIDIA GPU from sm_70 on: name one, as in -march=sm_90 or --offload-arch=sm_90"
#endif
