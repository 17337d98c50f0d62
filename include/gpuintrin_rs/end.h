// The part of gpuintrin_rs.h after the functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#if defined(__cplusplus) && !defined(__GPU_RS_NVCC)
}
#endif

// Without the bitcode, the functions get bodies that the library's build has translated from it.
#ifdef __GPU_RS_HAS_BODIES
#if __has_include(__GPU_RS_BODIES)
#include __GPU_RS_BODIES
#else
#error "this is the header of gpuintrin-rs's source tree, which lacks the generated files: use an installed one"
#endif
#endif

#ifdef __GPU_RS_NVCC
#include "calls.h"
#define __gpu_assume_block_size(...) ((void)(struct __gpu_rs_assumed *)0, __gpu_assume_block_size(__VA_ARGS__))
#else
#ifdef __cplusplus
extern "C" {
#endif

// An attribute after a symbol's `asm` label cannot refer to the parameters, so the checks are declared apart.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
#define __GPU_RS_AT_MOST(__bytes)                                                                  \
  __attribute__((__diagnose_if__(__size > __bytes, "the value may have at most " #__bytes " bytes", "error")))
#include "checks.h"
#pragma clang diagnostic pop
#endif

#if defined(_OPENMP) && defined(__GPU_RS_IS_DEVICE) && !defined(__HIP__) && !defined(__CUDA__)
#include "openmp.h"
#endif

#ifdef __GPU_RS_IS_SPIRV
#include "spirv.h"
#endif

#ifdef __cplusplus
}
#endif
#pragma pop_macro("bool")
#undef __GPU_RS_BYTES_AT
#undef __GPU_RS_CHECKED
#undef __GPU_RS_REFUSE
#undef __GPU_RS_ROW
#endif

#undef __GPU_RS_API
#undef __GPU_RS_AT_MOST
#undef __GPU_RS_BODIES
#undef __GPU_RS_FAMILY
#undef __GPU_RS_FLAT
#undef __GPU_RS_HAS_BODIES
#undef __GPU_RS_IS_AMDGCN
#undef __GPU_RS_IS_DEVICE
#undef __GPU_RS_IS_NVPTX
#undef __GPU_RS_IS_SPIRV
#undef __GPU_RS_SYMBOL
#undef __GPU_RS_VARIANT
#undef __GPU_RS_WIDTH
