// The part of gpuintrin_rs_cpu.hpp with HIP's and CUDA's functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include <math.h>

// Without debug information of its own, a wrapper's errors are reported at the line that calls it.
#define __GPU_RS_INLINE __attribute__((__always_inline__, __nodebug__)) inline

#include "masks.hpp"

__GPU_RS_INLINE void __syncthreads() { __gpu_sync_threads(); }
__GPU_RS_INLINE int __syncthreads_count(int __p) { return static_cast<int>(__gpu_sync_threads_count(__p)); }
__GPU_RS_INLINE int __syncthreads_and(int __p) { return __gpu_sync_threads_and(__p); }
__GPU_RS_INLINE int __syncthreads_or(int __p) { return __gpu_sync_threads_or(__p); }
__GPU_RS_INLINE void __syncwarp(uint64_t __mask = ~0ull) { __gpu_sync_lane(__mask); }
__GPU_RS_INLINE void __threadfence_block() { __gpu_fence_block(); }
__GPU_RS_INLINE void __threadfence() { __gpu_fence_device(); }
__GPU_RS_INLINE void __threadfence_system() { __gpu_fence_system(); }
__GPU_RS_INLINE void __nanosleep(unsigned) { __gpu_thread_suspend(); }

// CUDA's form and HIP's 64-bit form. Our <hip/hip_runtime.h> defines `__activemask` as the second.
__GPU_RS_INLINE __gpu_rs_lanes __activemask() { return __gpu_rs_to_lanes(__gpu_lane_mask()); }
__GPU_RS_INLINE unsigned long long __gpu_rs_hip_activemask() { return __gpu_lane_mask(); }
template <class _Mask> __GPU_RS_INLINE typename __gpu_rs_ballot<_Mask>::__type __ballot_sync(_Mask __mask, int __p) {
  return static_cast<typename __gpu_rs_ballot<_Mask>::__type>(__gpu_ballot(static_cast<uint64_t>(__mask), __p));
}
__GPU_RS_INLINE int __any_sync(uint64_t __mask, int __p) { return __gpu_any(__mask, __p); }
__GPU_RS_INLINE int __all_sync(uint64_t __mask, int __p) { return __gpu_all(__mask, __p); }

// HIP's forms without a mask act on the running lanes.
__GPU_RS_INLINE unsigned long long __ballot(int __p) { return __gpu_ballot(__gpu_lane_mask(), __p); }
__GPU_RS_INLINE int __any(int __p) { return __gpu_any(__gpu_lane_mask(), __p); }
__GPU_RS_INLINE int __all(int __p) { return __gpu_all(__gpu_lane_mask(), __p); }

#define __GPU_RS_SHUFFLE(__theirs, __ours)                                                         \
  template <class _Tp>                                                                             \
  __GPU_RS_INLINE _Tp __theirs##_sync(uint64_t __mask, _Tp __x, unsigned __n, unsigned __width = 64) { \
    return gpuintrin::__ours(__mask, __n, __x, __width);                                           \
  }                                                                                                \
  template <class _Tp> __GPU_RS_INLINE _Tp __theirs(_Tp __x, unsigned __n, unsigned __width = 64) { \
    return __theirs##_sync(__gpu_lane_mask(), __x, __n, __width);                                  \
  }
__GPU_RS_SHUFFLE(__shfl, shuffle_idx)
__GPU_RS_SHUFFLE(__shfl_up, shuffle_up)
__GPU_RS_SHUFFLE(__shfl_down, shuffle_down)
__GPU_RS_SHUFFLE(__shfl_xor, shuffle_xor)
#undef __GPU_RS_SHUFFLE

// Lets the other threads run now and then, in case this one is spinning until they write.
extern "C" void __gpu_rs_cpu_count_read(void);

// `decltype(+_Tp())` makes the pointer alone decide the type, so the value converts as with the vendors' overloads.
#define __GPU_RS_ATOMIC(__name, __builtin, __scope)                                                \
  template <class _Tp> __GPU_RS_INLINE _Tp __name(_Tp *__at, decltype(+_Tp()) __x) {               \
    __gpu_rs_cpu_count_read();                                                                     \
    return __builtin(__at, __x, __ATOMIC_RELAXED, __scope);                                        \
  }
#define __GPU_RS_REPLACE(__name, __scope, __new, ...)                                              \
  template <class _Tp> __GPU_RS_INLINE _Tp __name(_Tp *__at, __VA_ARGS__) {                        \
    __gpu_rs_cpu_count_read();                                                                     \
    _Tp __old, __next;                                                                             \
    __scoped_atomic_load(__at, &__old, __ATOMIC_RELAXED, __scope);                                 \
    do                                                                                             \
      __next = static_cast<_Tp>(__new);                                                            \
    while (!__scoped_atomic_compare_exchange(__at, &__old, &__next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __scope)); \
    return __old;                                                                                  \
  }
#define __GPU_RS_ATOMICS(__suffix, __scope)                                                        \
  __GPU_RS_ATOMIC(atomicAdd##__suffix, __scoped_atomic_fetch_add, __scope)                         \
  __GPU_RS_ATOMIC(atomicSub##__suffix, __scoped_atomic_fetch_sub, __scope)                         \
  __GPU_RS_ATOMIC(atomicMin##__suffix, __scoped_atomic_fetch_min, __scope)                         \
  __GPU_RS_ATOMIC(atomicMax##__suffix, __scoped_atomic_fetch_max, __scope)                         \
  __GPU_RS_ATOMIC(atomicAnd##__suffix, __scoped_atomic_fetch_and, __scope)                         \
  __GPU_RS_ATOMIC(atomicOr##__suffix, __scoped_atomic_fetch_or, __scope)                           \
  __GPU_RS_ATOMIC(atomicXor##__suffix, __scoped_atomic_fetch_xor, __scope)                         \
  __GPU_RS_REPLACE(atomicExch##__suffix, __scope, __x, decltype(+_Tp()) __x)                       \
  __GPU_RS_REPLACE(atomicInc##__suffix, __scope, __old >= __top ? 0 : __old + 1, decltype(+_Tp()) __top) \
  __GPU_RS_REPLACE(atomicDec##__suffix, __scope, __old == 0 || __old > __top ? __top : __old - 1, decltype(+_Tp()) __top) \
  template <class _Tp>                                                                             \
  __GPU_RS_INLINE _Tp atomicCAS##__suffix(_Tp *__at, decltype(+_Tp()) __expected, decltype(+_Tp()) __x) { \
    __gpu_rs_cpu_count_read();                                                                     \
    _Tp __old = static_cast<_Tp>(__expected), __next = static_cast<_Tp>(__x);                      \
    __scoped_atomic_compare_exchange(__at, &__old, &__next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __scope); \
    return __old;                                                                                  \
  }
__GPU_RS_ATOMICS(, __MEMORY_SCOPE_DEVICE)
__GPU_RS_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
__GPU_RS_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)
#undef __GPU_RS_ATOMIC
#undef __GPU_RS_ATOMICS
#undef __GPU_RS_REPLACE

template <class _Tp> __GPU_RS_INLINE _Tp __ldg(const _Tp *__at) { return *__at; }
__GPU_RS_INLINE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__GPU_RS_INLINE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__GPU_RS_INLINE int __ffs(int __x) { return __builtin_ffs(__x); }
__GPU_RS_INLINE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__GPU_RS_INLINE int __clz(unsigned __x) { return __builtin_clzg(__x, 32); }
__GPU_RS_INLINE int __clzll(unsigned long long __x) { return __builtin_clzg(__x, 64); }
__GPU_RS_INLINE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__GPU_RS_INLINE int __float_as_int(float __x) { return __builtin_bit_cast(int, __x); }
__GPU_RS_INLINE unsigned __float_as_uint(float __x) { return __builtin_bit_cast(unsigned, __x); }
__GPU_RS_INLINE float __int_as_float(int __x) { return __builtin_bit_cast(float, __x); }
__GPU_RS_INLINE float __uint_as_float(unsigned __x) { return __builtin_bit_cast(float, __x); }
__GPU_RS_INLINE long long __double_as_longlong(double __x) { return __builtin_bit_cast(long long, __x); }
__GPU_RS_INLINE double __longlong_as_double(long long __x) { return __builtin_bit_cast(double, __x); }
// The C library may declare these names without defining them, so they need C linkage.
extern "C" {
__GPU_RS_INLINE float rsqrtf(float __x) noexcept { return 1 / sqrtf(__x); }
__GPU_RS_INLINE float __expf(float __x) noexcept { return expf(__x); }
__GPU_RS_INLINE float __logf(float __x) noexcept { return logf(__x); }
}

// Like the vendors' `min` and `max`, these take mixed types and skip NaNs. Where `std`'s also match, those are chosen.
#define __GPU_RS_EXTREME(__name, __beats)                                                          \
  template <class _Tp, class _Up> __GPU_RS_INLINE auto __name(_Tp __a, _Up __b)->decltype(__a + __b) { \
    const auto __x = static_cast<decltype(__a + __b)>(__a), __y = static_cast<decltype(__a + __b)>(__b); \
    return __builtin_isnan(static_cast<double>(__x)) || __y __beats __x ? __y : __x;               \
  }
__GPU_RS_EXTREME(min, <)
__GPU_RS_EXTREME(max, >)
#undef __GPU_RS_EXTREME

#undef __GPU_RS_INLINE
