// The part of gpuintrin_rs.h that gives the wave size as a constant. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// gpuintrin-cpu-cc's device pass only seems to be for NVPTX.
#ifdef __GPU_RS_ON_CPU
// Clang 22 removed its macro for AMDGPU's wave size, but it has this builtin only in wave32.
#elif __is_target_arch(nvptx64) || (__is_target_arch(amdgcn) && defined(__amdgcn_processor__) &&     \
                                  __has_builtin(__builtin_amdgcn_ballot_w32))
#define __GPU_DEVICE_NUM_LANES 32
#elif __is_target_arch(amdgcn) && defined(__amdgcn_processor__)
#define __GPU_DEVICE_NUM_LANES 64
#endif

// A host pass does not know the GPUs' wave size. If the passes disagreed on it, so would the layout of shared types.
#if defined(GPUINTRIN_WAVE_SIZE) && GPUINTRIN_WAVE_SIZE != 32 && GPUINTRIN_WAVE_SIZE != 64
#error "GPUINTRIN_WAVE_SIZE must be 32 or 64"
#elif defined(GPUINTRIN_WAVE_SIZE) && defined(__GPU_DEVICE_NUM_LANES)
#if GPUINTRIN_WAVE_SIZE != __GPU_DEVICE_NUM_LANES
#error "this GPU's waves do not have GPUINTRIN_WAVE_SIZE lanes: build GPUs of different sizes apart, or use __GPU_DEVICE_NUM_LANES"
#endif
#define __GPU_NUM_LANES __GPU_DEVICE_NUM_LANES

#elif defined(__GPU_DEVICE_NUM_LANES) && defined(__HIP__) && !defined(__HIPCC_RTC__) && __GPU_DEVICE_NUM_LANES != 64
// The first overload is an error, which a host function or a type gets. A device function gets the second, since the
// host's 64 does no harm there. Using the macro in `#if` fails with a message that shows the function's name.
extern "C++" {
__attribute__((host, __unavailable__("HIP's host pass takes __GPU_NUM_LANES for 64, but this GPU has 32: add "
                                     "-DGPUINTRIN_WAVE_SIZE=32, or use __GPU_DEVICE_NUM_LANES")))
constexpr int __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(int) { return 32; }
__attribute__((host, device)) constexpr int __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(long) { return 32; }
}
#define __GPU_NUM_LANES __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(0)

#elif defined(__GPU_DEVICE_NUM_LANES) && defined(_OPENMP) && !defined(__HIP__) && !defined(__CUDA__)
// Every use is an error, since a target region's own arrays cannot be told from those that the host maps.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
int __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE(void) __attribute__((__diagnose_if__(
    1, "OpenMP's host takes __GPU_NUM_LANES for 1: add -DGPUINTRIN_WAVE_SIZE=32 or 64, or use __GPU_DEVICE_NUM_LANES", "error")));
#pragma clang diagnostic pop
#define __GPU_NUM_LANES __GPU_NUM_LANES_needs_GPUINTRIN_WAVE_SIZE()

#elif defined(__GPU_DEVICE_NUM_LANES)
#define __GPU_NUM_LANES __GPU_DEVICE_NUM_LANES

// No GPU is named, so the wave size is not known until the link or until the driver compiles the code.
#elif __is_target_arch(amdgcn) || __is_target_arch(spirv64)

// On the CPU each launch chooses its wave size, unless GPUINTRIN_CPU_WAVE_SIZE fixes it.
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

// The remaining cases are host passes.
#elif defined(GPUINTRIN_WAVE_SIZE)
#define __GPU_NUM_LANES GPUINTRIN_WAVE_SIZE
#elif defined(__CUDA__) && !defined(__HIP__)
#define __GPU_NUM_LANES 32
#elif defined(__HIP__)
#define __GPU_NUM_LANES 64
#else
#define __GPU_NUM_LANES 1
#endif
