// The part of gpuintrin_rs.h that gives the wave size as a constant. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// Clang's macro for AMDGPU's size is gone since 22, but it has this builtin only in wave32.
#if __is_target_arch(nvptx64) || (__is_target_arch(amdgcn) && defined(__amdgcn_processor__) &&     \
                                  __has_builtin(__builtin_amdgcn_ballot_w32))
#define __GPU_DEVICE_NUM_LANES 32
#elif __is_target_arch(amdgcn) && defined(__amdgcn_processor__)
#define __GPU_DEVICE_NUM_LANES 64
#endif

// A host pass does not know its GPUs. If its size differed from theirs, so would the layout of shared types.
#if defined(GPUINTRIN_WAVE_SIZE) && GPUINTRIN_WAVE_SIZE != 32 && GPUINTRIN_WAVE_SIZE != 64
#error "GPUINTRIN_WAVE_SIZE must be 32 or 64"
#elif defined(GPUINTRIN_WAVE_SIZE) && defined(__GPU_DEVICE_NUM_LANES)
#if GPUINTRIN_WAVE_SIZE != __GPU_DEVICE_NUM_LANES
#error "this GPU's waves do not have GPUINTRIN_WAVE_SIZE lanes: build GPUs of different sizes apart, or use __GPU_DEVICE_NUM_LANES"
#endif
#define __GPU_NUM_LANES __GPU_DEVICE_NUM_LANES

#elif defined(__GPU_DEVICE_NUM_LANES) && defined(__HIP__) && !defined(__HIPCC_RTC__) && __GPU_DEVICE_NUM_LANES != 64
// Only a device function gets the second overload, and the host's 64 is harmless there. `#if` names the function.
extern "C++" {
__attribute__((host, __unavailable__("HIP's host pass takes __GPU_NUM_LANES for 64, but this GPU has 32: add "
                                     "-DGPUINTRIN_WAVE_SIZE=32, or use __GPU_DEVICE_NUM_LANES")))
constexpr int __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(int) { return 32; }
__attribute__((host, device)) constexpr int __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(long) { return 32; }
}
#define __GPU_NUM_LANES __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(0)

#elif defined(__GPU_DEVICE_NUM_LANES) && defined(_OPENMP) && !defined(__HIP__) && !defined(__CUDA__)
// Nothing tells a target region's own arrays from those that the host maps.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
int __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(void) __attribute__((__diagnose_if__(
    1, "OpenMP's host takes __GPU_NUM_LANES for 1: add -DGPUINTRIN_WAVE_SIZE=32 or 64, or use __GPU_DEVICE_NUM_LANES", "error")));
#pragma clang diagnostic pop
#define __GPU_NUM_LANES __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE()

#elif defined(__GPU_DEVICE_NUM_LANES)
#define __GPU_NUM_LANES __GPU_DEVICE_NUM_LANES

// The link or the driver chooses.
#elif __is_target_arch(amdgcn) || __is_target_arch(spirv64)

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
#define __GPU_DEVICE_NUM_LANES __GPU_NUM_LANES
#endif

// The host passes.
#elif defined(GPUINTRIN_WAVE_SIZE)
#define __GPU_NUM_LANES GPUINTRIN_WAVE_SIZE
#elif defined(__CUDA__) && !defined(__HIP__)
#define __GPU_NUM_LANES 32
#elif defined(__HIP__)
#define __GPU_NUM_LANES 64
#else
#define __GPU_NUM_LANES 1
#endif
