// The part of gpuintrin_rs_cpu.hpp with HIP's and CUDA's keywords, types and variables. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __forceinline__ inline __attribute__((__always_inline__))
#define __launch_bounds__(...)
#define __align__(__bytes) __attribute__((__aligned__(__bytes)))

// `thread_local` is the only specifier that makes a local variable static and may also follow `extern`.
// AddressSanitizer puts no redzones between such variables, so a large alignment makes the gaps instead.
#if __has_feature(address_sanitizer)
#define __shared__ thread_local __attribute__((__section__(".gpuintrin.tls_shared"), __aligned__(65536)))
#else
#define __shared__ thread_local __attribute__((__section__(".gpuintrin.tls_shared")))
#endif

#define __GPU_RS_VECTORS(__name, _Tp)                                                              \
  struct alignas(2 * sizeof(_Tp)) __name##2 { _Tp x, y; };                                         \
  struct __name##3 { _Tp x, y, z; };                                                               \
  struct alignas(sizeof(_Tp) < 4 ? 4 * sizeof(_Tp) : 16) __name##4 { _Tp x, y, z, w; };            \
  constexpr __name##2 make_##__name##2(_Tp __x, _Tp __y) { return {__x, __y}; }                    \
  constexpr __name##3 make_##__name##3(_Tp __x, _Tp __y, _Tp __z) { return {__x, __y, __z}; }      \
  constexpr __name##4 make_##__name##4(_Tp __x, _Tp __y, _Tp __z, _Tp __w) { return {__x, __y, __z, __w}; }
__GPU_RS_VECTORS(char, signed char)
__GPU_RS_VECTORS(uchar, unsigned char)
__GPU_RS_VECTORS(short, short)
__GPU_RS_VECTORS(ushort, unsigned short)
__GPU_RS_VECTORS(int, int)
__GPU_RS_VECTORS(uint, unsigned)
__GPU_RS_VECTORS(longlong, long long)
__GPU_RS_VECTORS(ulonglong, unsigned long long)
__GPU_RS_VECTORS(float, float)
__GPU_RS_VECTORS(double, double)
#undef __GPU_RS_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
  constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// The launch sets this before it resumes each thread, so within a thread it is constant.
struct __gpu_rs_position {
  uint3 __thread_id, __block_id;
  dim3 __num_threads, __num_blocks;
  int __num_lanes;
};
extern "C" const __gpu_rs_position __gpu_rs_cpu_position;

// These are variables and not macros, so that a debugger can print them and host code can reuse their names.
__attribute__((__used__)) static const uint3 &threadIdx = __gpu_rs_cpu_position.__thread_id;
__attribute__((__used__)) static const uint3 &blockIdx = __gpu_rs_cpu_position.__block_id;
__attribute__((__used__)) static const dim3 &blockDim = __gpu_rs_cpu_position.__num_threads;
__attribute__((__used__)) static const dim3 &gridDim = __gpu_rs_cpu_position.__num_blocks;
#ifdef __GPU_NUM_LANES
constexpr int warpSize = __GPU_NUM_LANES;
#else
__attribute__((__used__)) static const int &warpSize = __gpu_rs_cpu_position.__num_lanes;
#endif
