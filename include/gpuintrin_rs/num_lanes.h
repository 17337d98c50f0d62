// The part of gpuintrin_rs.h that gives the wave size as a constant. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#if __is_target_arch(amdgcn)
// Clang's macro for the size is gone since 22, but it has this builtin only in wave32.
#if defined(__amdgcn_processor__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define __GPU_NUM_LANES 32
#elif defined(__amdgcn_processor__)
#define __GPU_NUM_LANES 64
#endif

// The driver chooses.
#elif __is_target_arch(spirv64)

// This is CUDA's host pass too.
#elif defined(__NVPTX__)
#define __GPU_NUM_LANES 32

// HIP's host pass parses the device code, for GPUs that it does not know. It gets the largest size.
#elif defined(__HIP__)
#define __GPU_NUM_LANES 64

// On the CPU each launch chooses, unless the build has.
#elif defined(__GPU_RS_ON_CPU)
#ifdef GPUINTRIN_CPU_WAVE_SIZE
#if GPUINTRIN_CPU_WAVE_SIZE == 32
#define __GPU_NUM_LANES 32
#elif GPUINTRIN_CPU_WAVE_SIZE == 64
#define __GPU_NUM_LANES 64
#else
#error "GPUINTRIN_CPU_WAVE_SIZE must be 32 or 64"
#endif
#endif

// OpenMP's host runs the code, with one lane.
#else
#define __GPU_NUM_LANES 1
#endif
