// The part of gpuintrin_rs.h that checks the compiler and picks the GPU. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include "oldest_clang.h"

// CUDA and HIP need no bitcode, unless the flags say that it is linked. HIP's amdgcnspirv always needs it.
#if (defined(__HIP__) || defined(__CUDA__)) && !defined(GPUINTRIN_RS_BITCODE)
#if !__is_target_arch(spirv64)
#define __GPU_RS_WITHOUT_BITCODE
#endif
#endif

// A host pass sees its GPU's __AMDGPU__ or __NVPTX__, so only the triple tells the passes apart.
#if !defined(__clang__)
#error "gpuintrin-rs needs clang, or nvcc and a CUDA source, and this compiler is not clang"
#elif defined(__GPU_RS_WITHOUT_BITCODE) && __clang_major__ < 17
#error "gpuintrin-rs needs clang 17 or later for HIP and CUDA"
#elif !defined(__GPU_RS_WITHOUT_BITCODE) && __clang_major__ < 19
#error "gpuintrin-rs needs clang 19 or later for its bitcode"
#elif !defined(__GPU_RS_WITHOUT_BITCODE) && __clang_major__ < __GPU_RS_OLDEST_CLANG
#error "this gpuintrin-rs was installed for a newer clang: run make install with CLANG set to this one"

#elif defined(__GPU_RS_WHOLE_PROGRAM)
#define __GPU_RS_ON_CPU

#elif __clang_major__ == 17 && __is_target_arch(amdgcn) && !defined(__OPTIMIZE__)
#error "unoptimised, clang 17 loses values across any divergent branch: add -O1, or use clang 18 or later"

#elif __is_target_arch(nvptx64) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 && __CUDA_ARCH__ < 750 && \
    (__clang_major__ < 19 ? !__has_builtin(__nvvm_shfl_sync_idx_i32) : !__has_builtin(__nvvm_nanosleep))
// Without a CUDA installation, clang uses the GPU's oldest PTX version, with which its back end would crash.
#error "gpuintrin-rs needs PTX 6.3 or later: add --cuda-feature=+ptx63"

#elif __is_target_arch(amdgcn) || __is_target_arch(nvptx64)
#define __GPU_RS_IS_DEVICE
#if __is_target_arch(amdgcn)
#define __GPU_RS_IS_AMDGCN
#else
#define __GPU_RS_IS_NVPTX
#endif
// Clang 19 needs a variant for each wave size. Later clangs fold the wave size themselves.
#if __clang_major__ > 19 || !__is_target_arch(amdgcn)
#define __GPU_RS_VARIANT ""
#elif __AMDGCN_WAVEFRONT_SIZE__ == 64
#define __GPU_RS_VARIANT "_wave64"
#else
#define __GPU_RS_VARIANT "_wave32"
#endif
// An instruction that a GPU lacks is an error even where it never runs, so the bitcode has each
// function once for each family of GPUs, and the declarations name the right one.
#include "family.h"
#if defined(__GPU_RS_WITHOUT_BITCODE) && defined(__GPU_RS_FAMILY)
#define __GPU_RS_HAS_BODIES
#endif

// HIP's amdgcnspirv, which is compiled for a GPU only when the program runs.
#elif __is_target_arch(spirv64) && defined(__AMDGPU__) && !defined(GPUINTRIN_RS_AMDGCNSPIRV)
#error "amdgcnspirv has bitcode of its own: use the flags of gpuintrin-rs-amdgcnspirv in place of gpuintrin-rs-hip's"
#elif __is_target_arch(spirv64) && defined(__AMDGPU__)
#define __GPU_RS_IS_DEVICE
#define __GPU_RS_FAMILY "_generic_spirv"

#elif __is_target_arch(spirv64) && __clang_major__ < 22
#error "gpuintrin-rs needs clang 22 or later for SPIR-V"
#elif __is_target_arch(spirv64) && (defined(__HIP__) || defined(__CUDA__) || defined(_OPENMP) || defined(__SYCL_DEVICE_ONLY__))
#error "for this SPIR-V, gpuintrin-rs has only C, C++ and OpenCL C; HIP can use --offload-arch=amdgcnspirv"
#elif __is_target_arch(spirv64)
#define __GPU_RS_IS_DEVICE
#define __GPU_RS_IS_SPIRV
// OpenCL 1 has no partial blocks and cannot query the enqueued block size, so it gets the variant `_whole`. In C, a
// plain pointer is a private one, which needs the variant `_private`.
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ < 200 && !__is_target_vendor(intel)
#define __GPU_RS_VARIANT "_whole"
#elif defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__) || __is_target_vendor(intel)
#define __GPU_RS_VARIANT ""
#else
#define __GPU_RS_VARIANT "_private"
#endif
#include "family.h"

#elif __is_target_arch(nvptx) || __is_target_arch(spirv32) ||                                      \
    !(defined(__HIP__) || defined(__CUDA__) || defined(_OPENMP) || defined(GPUINTRIN_RS_CPU))
// Without this, a forgotten --target would quietly give the host's single lane.
#error "gpuintrin-rs needs --target=amdgcn-amd-amdhsa or --target=nvptx64-nvidia-cuda, or HIP, CUDA or -fopenmp for one of those GPUs, or --target=spirv64, or the flags of gpuintrin-rs-cpu"

#elif defined(GPUINTRIN_RS_CPU) && !defined(__HIP__) && !defined(__CUDA__)
#define __GPU_RS_ON_CPU
#endif

// The bodies protect themselves.
#if defined(__GPU_RS_FAMILY) && !defined(__GPU_RS_HAS_BODIES)
#include "remedies.h"
#endif

#undef __GPU_RS_OLDEST_CLANG
#undef __GPU_RS_WITHOUT_BITCODE
