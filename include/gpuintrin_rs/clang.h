// The part of gpuintrin_rs.h with the attributes and the types for clang. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// Clang's <gpuintrin.h> declares the same names. Defining its include guard makes a later include of it empty. If it
// came first, one fatal warning spares the user an error for each name.
#ifdef __GPUINTRIN_H
#pragma clang diagnostic fatal "-W#warnings"
#warning "include gpuintrin_rs.h before clang's <gpuintrin.h>, or put include/gpuintrin_rs/compat on -I"
#endif
#define __GPUINTRIN_H
// The same goes for clang's header for this vendor. The other vendors' headers still report the wrong target.
#if defined(__AMDGPU__)
#define __AMDGPUINTRIN_H
#elif defined(__NVPTX__)
#define __NVPTXINTRIN_H
#elif defined(__SPIRV__)
#define __SPIRVINTRIN_H
#endif

#include "target.h"
#ifdef __clang__
#include "num_lanes.h"
#endif

// Before version 7, hipRTC declares these types itself, and its 64-bit ones are not the C library's.
#if !defined(__HIPCC_RTC__) || HIP_VERSION_MAJOR >= 7
#include <stdint.h>
#else
typedef unsigned short uint16_t;
#endif

// Clang warns when the bitcode's triple or data layout differs from its own. That is harmless here: a host pass links
// the bitcode but uses none of it, and NVPTX's layout has only gained entries since clang 19. The warning has no source
// location, so it must stay off for the whole file.
#if defined(__clang__) && (defined(__NVPTX__) || defined(__SPIRV__) || defined(__HIP__) || defined(_OPENMP))
#pragma clang diagnostic ignored "-Wlinker-warnings"
#endif

#ifdef __GPU_RS_ON_CPU
#include "cpu_memory.h"
#elif defined(__GPU_RS_IS_SPIRV)
#define __gpu_private __attribute__((__address_space__(0)))
#define __gpu_global __attribute__((__address_space__(1)))
#define __gpu_constant __attribute__((__address_space__(2)))
#define __gpu_local __attribute__((__address_space__(3)))
#define __gpu_generic __attribute__((__address_space__(4)))
#else
// A host pass gets these address spaces too, so that both passes mangle a C++ name alike.
#define __gpu_generic __attribute__((__address_space__(0)))
#define __gpu_global __attribute__((__address_space__(1)))
#define __gpu_local __attribute__((__address_space__(3)))
#define __gpu_constant __attribute__((__address_space__(4)))
#define __gpu_private __attribute__((__address_space__(5)))
#endif

// The host has no kernels. After an #error in target.h, this also prevents further errors.
#if defined(__HIP__) || defined(__CUDA__)
#define __gpu_kernel __attribute__((global))
#elif !defined(__GPU_RS_FAMILY)
#define __gpu_kernel
#elif __has_attribute(__device_kernel__)
#define __gpu_kernel __attribute__((__device_kernel__, __visibility__("protected")))
#elif defined(__NVPTX__)
#define __gpu_kernel __attribute__((__nvptx_kernel__, __visibility__("protected")))
#else
#define __gpu_kernel __attribute__((__amdgpu_kernel__, __visibility__("protected")))
#endif

// The host's symbols have no suffix.
#if defined(__GPU_RS_HAS_BODIES)
#define __GPU_RS_SYMBOL(__name)
#elif defined(__GPU_RS_FAMILY)
#define __GPU_RS_SYMBOL(__name) __asm__(#__name __GPU_RS_FAMILY)
#else
#define __GPU_RS_SYMBOL(__name) __asm__(#__name)
#endif

#ifdef __GPU_RS_HAS_BODIES
#define __GPU_RS_API static inline __attribute__((device, __convergent__, __nothrow__))
#elif defined(__HIP__) || defined(__CUDA__)
#define __GPU_RS_API __attribute__((device, __convergent__, __nothrow__))
#elif defined(__clang__)
#define __GPU_RS_API __attribute__((__convergent__, __nothrow__))
#else
#define __GPU_RS_API
#endif

#pragma push_macro("bool")
#undef bool
#if !defined(__cplusplus) && !defined(__OPENCL_C_VERSION__) && __STDC_VERSION__ < 202311L
#define bool _Bool
#endif
