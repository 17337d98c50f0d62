// The part of gpuintrin_rs_cpu.hpp with barriers, wave functions and atomics. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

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

// Values match if their bits do.
template <class _Tp> __GPU_RS_INLINE uint64_t __gpu_rs_bits_of(_Tp __x) {
  static_assert(sizeof(_Tp) <= 8, "a match takes a value of at most 8 bytes");
  uint64_t __bits = 0;
  __builtin_memcpy(&__bits, __builtin_addressof(__x), sizeof(_Tp));
  return __bits;
}
template <class _Mask, class _Tp, class _Lanes = typename __gpu_rs_ballot<_Mask>::__type>
__GPU_RS_INLINE _Lanes __match_any_sync(_Mask __mask, _Tp __x) {
  return static_cast<_Lanes>(__gpu_match_any_u64(static_cast<uint64_t>(__mask), __gpu_rs_bits_of(__x)));
}
template <class _Mask, class _Tp, class _Lanes = typename __gpu_rs_ballot<_Mask>::__type>
__GPU_RS_INLINE _Lanes __match_all_sync(_Mask __mask, _Tp __x, int *__are_equal) {
  const uint64_t __lanes = __gpu_match_all_u64(static_cast<uint64_t>(__mask), __gpu_rs_bits_of(__x));
  *__are_equal = __lanes != 0;
  return static_cast<_Lanes>(__lanes);
}
template <class _Tp> __GPU_RS_INLINE unsigned long long __match_any(_Tp __x) {
  return __match_any_sync(__gpu_lane_mask(), __x);
}
template <class _Tp> __GPU_RS_INLINE unsigned long long __match_all(_Tp __x, int *__are_equal) {
  return __match_all_sync(__gpu_lane_mask(), __x, __are_equal);
}

#define __GPU_RS_REDUCE(__name)                                                                    \
  template <class _Tp> __GPU_RS_INLINE auto __reduce_##__name##_sync(uint64_t __mask, _Tp __x)->decltype(+__x) { \
    return gpuintrin::lane_##__name(__mask, __x);                                                  \
  }
__GPU_RS_REDUCE(add) __GPU_RS_REDUCE(min) __GPU_RS_REDUCE(max) __GPU_RS_REDUCE(and) __GPU_RS_REDUCE(or)
__GPU_RS_REDUCE(xor)
#undef __GPU_RS_REDUCE

__GPU_RS_FUNCTION unsigned __lane_id() { return __gpu_lane_id(); }
__GPU_RS_FUNCTION unsigned long long __lanemask_eq() { return __gpu_lanemask_eq(); }
__GPU_RS_FUNCTION unsigned long long __lanemask_lt() { return __gpu_lanemask_lt(); }
__GPU_RS_FUNCTION unsigned long long __lanemask_le() { return __gpu_lanemask_le(); }
__GPU_RS_FUNCTION unsigned long long __lanemask_gt() { return __gpu_lanemask_gt(); }
__GPU_RS_FUNCTION unsigned long long __lanemask_ge() { return __gpu_lanemask_ge(); }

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
    while (!__scoped_atomic_compare_exchange(__at, &__old, &__next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                             __scope));                                            \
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
  __GPU_RS_REPLACE(atomicDec##__suffix, __scope, __old == 0 || __old > __top ? __top : __old - 1,  \
                   decltype(+_Tp()) __top)                                                         \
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

// As on a GPU, the additions of a vector's elements are each atomic, but not together.
__GPU_RS_FUNCTION float2 atomicAdd(float2 *__at, float2 __x) {
  return {atomicAdd(&__at->x, __x.x), atomicAdd(&__at->y, __x.y)};
}
__GPU_RS_FUNCTION float4 atomicAdd(float4 *__at, float4 __x) {
  return {atomicAdd(&__at->x, __x.x), atomicAdd(&__at->y, __x.y), atomicAdd(&__at->z, __x.z),
          atomicAdd(&__at->w, __x.w)};
}
template <class _Tp> __GPU_RS_INLINE _Tp unsafeAtomicAdd(_Tp *__at, decltype(_Tp()) __x) {
  return atomicAdd(__at, __x);
}
template <class _Tp> __GPU_RS_INLINE _Tp safeAtomicAdd(_Tp *__at, decltype(_Tp()) __x) { return atomicAdd(__at, __x); }
__GPU_RS_FUNCTION void atomicAddNoRet(float *__at, float __x) { atomicAdd(__at, __x); }

// A hint for the cache orders nothing, so these are plain accesses.
#define __GPU_RS_LOAD(__name) template <class _Tp> __GPU_RS_INLINE _Tp __name(const _Tp *__at) { return *__at; }
#define __GPU_RS_STORE(__name)                                                                     \
  template <class _Tp> __GPU_RS_INLINE void __name(_Tp *__at, decltype(_Tp()) __x) { *__at = __x; }
__GPU_RS_LOAD(__ldg) __GPU_RS_LOAD(__ldca) __GPU_RS_LOAD(__ldcg) __GPU_RS_LOAD(__ldcs) __GPU_RS_LOAD(__ldlu)
__GPU_RS_LOAD(__ldcv) __GPU_RS_STORE(__stwb) __GPU_RS_STORE(__stcg) __GPU_RS_STORE(__stcs) __GPU_RS_STORE(__stwt)
#undef __GPU_RS_LOAD
#undef __GPU_RS_STORE

__GPU_RS_FUNCTION unsigned __isShared(const void *__at) { return __gpu_is_ptr_local(__at); }
__GPU_RS_FUNCTION unsigned __isLocal(const void *__at) { return __gpu_is_ptr_private(__at); }
__GPU_RS_FUNCTION unsigned __isGlobal(const void *__at) { return !__isShared<>(__at) && !__isLocal<>(__at); }
template <int = 0> unsigned __isConstant(const void *) __GPU_RS_LACKS("separate constant memory");
template <int = 0> size_t __cvta_generic_to_shared(const void *) __GPU_RS_LACKS("addresses for inline PTX");

__GPU_RS_FUNCTION long long clock64() { return static_cast<long long>(__gpu_clock()); }
__GPU_RS_FUNCTION long long wall_clock64() { return static_cast<long long>(__gpu_steady_clock()); }
template <int = 0> [[noreturn]] __GPU_RS_INLINE void __trap() { __builtin_trap(); }
