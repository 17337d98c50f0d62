// gpuintrin-rs for C++11 and later, HIP and CUDA: gpuintrin_rs.h's functions without type suffixes.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// `gpuintrin::NAME` calls `__gpu_NAME_T` and has its contract. No standard header is needed.

#ifndef __GPUINTRIN_RS_HPP
#define __GPUINTRIN_RS_HPP

#include "gpuintrin_rs.h"

#ifndef __cplusplus
#error "gpuintrin_rs.hpp is for C++; in C, include gpuintrin_rs.h"
#else

// A call left standing would hide constant distances and widths from the library.
#if defined(__HIP__) || defined(__CUDA__)
#define __GPU_RS_INLINE __attribute__((device, __always_inline__)) inline
#else
#define __GPU_RS_INLINE __attribute__((__always_inline__)) inline
#endif

namespace gpuintrin {

// Moving values, of any trivially copyable type, as 32-bit words.
#define __GPU_RS_EACH_WORD(call)                                                                   \
  static_assert(__is_trivially_copyable(_Tp), "only a trivially copyable type can change lanes");  \
  uint32_t __words[(sizeof(_Tp) + 3) / 4] = {};                                                    \
  __builtin_memcpy(__words, __builtin_addressof(__x), sizeof(_Tp));                                \
  for (uint32_t & __word : __words)                                                                \
    __word = call;                                                                                 \
  __builtin_memcpy(static_cast<void *>(__builtin_addressof(__x)), __words, sizeof(_Tp));           \
  return __x

template <class _Tp> __GPU_RS_INLINE _Tp read_first_lane(uint64_t __lane_mask, _Tp __x) {
  __GPU_RS_EACH_WORD(__gpu_read_first_lane_u32(__lane_mask, __word));
}

template <class _Tp> __GPU_RS_INLINE _Tp broadcast(uint64_t __lane_mask, _Tp __x) {
  __GPU_RS_EACH_WORD(__gpu_broadcast(__lane_mask, __word));
}

// The default width means the whole wave, whatever its size.
#define __GPU_RS_SHUFFLE(name)                                                                     \
  template <class _Tp>                                                                             \
  __GPU_RS_INLINE _Tp name(uint64_t __lane_mask, uint32_t __n, _Tp __x, uint32_t __width = 64) {   \
    __GPU_RS_EACH_WORD(__gpu_##name##_u32(__lane_mask, __n, __word, __width));                     \
  }

__GPU_RS_SHUFFLE(shuffle_idx)
__GPU_RS_SHUFFLE(shuffle_up)
__GPU_RS_SHUFFLE(shuffle_down)
__GPU_RS_SHUFFLE(shuffle_xor)
__GPU_RS_SHUFFLE(rotate_up)
__GPU_RS_SHUFFLE(rotate_down)

// Reductions and scans. Narrower integers are promoted to int, as in any other arithmetic.
#define __GPU_RS_WAVE(name, type, suffix, c_type)                                                  \
  __GPU_RS_INLINE type name(uint64_t __lane_mask, type __x) {                                      \
    return static_cast<type>(__gpu_##name##_##suffix(__lane_mask, static_cast<c_type>(__x)));      \
  }
#define __GPU_RS_BLOCK(name, type, suffix, c_type)                                                 \
  __GPU_RS_INLINE type name(type __x) {                                                            \
    return static_cast<type>(__gpu_##name##_##suffix(static_cast<c_type>(__x)));                   \
  }

#if __SIZEOF_LONG__ == 8
#define __GPU_RS_LONG(define, name, type, sign, stem) define(name, type, sign##64, stem##64_t)
#else
#define __GPU_RS_LONG(define, name, type, sign, stem) define(name, type, sign##32, stem##32_t)
#endif

// `sign` and `stem` say what signed types go to: only min and max have signed functions.
#define __GPU_RS_INTEGERS(define, name, sign, stem)                                                \
  define(name, int, sign##32, stem##32_t)                                                          \
  define(name, unsigned, u32, uint32_t)                                                            \
  define(name, long long, sign##64, stem##64_t)                                                    \
  define(name, unsigned long long, u64, uint64_t)                                                  \
  __GPU_RS_LONG(define, name, long, sign, stem)                                                    \
  __GPU_RS_LONG(define, name, unsigned long, u, uint)
#define __GPU_RS_BITS(define, name) __GPU_RS_INTEGERS(define, name, u, uint)
#define __GPU_RS_ORDERED(define, name) __GPU_RS_INTEGERS(define, name, i, int)
#define __GPU_RS_FLOATS(define, name) define(name, float, f32, float) define(name, double, f64, double)
#define __GPU_RS_NUMBERS(define, name) __GPU_RS_BITS(define, name) __GPU_RS_FLOATS(define, name)

#define __GPU_RS_OPERATORS(define, family)                                                         \
  __GPU_RS_NUMBERS(define, family##_add)                                                           \
  __GPU_RS_BITS(define, family##_and)                                                              \
  __GPU_RS_BITS(define, family##_or)                                                               \
  __GPU_RS_BITS(define, family##_xor)                                                              \
  __GPU_RS_ORDERED(define, family##_min)                                                           \
  __GPU_RS_ORDERED(define, family##_max)                                                           \
  __GPU_RS_FLOATS(define, family##_minnum)                                                         \
  __GPU_RS_FLOATS(define, family##_maxnum)

__GPU_RS_OPERATORS(__GPU_RS_WAVE, lane)
__GPU_RS_OPERATORS(__GPU_RS_WAVE, prefix_scan)
__GPU_RS_OPERATORS(__GPU_RS_WAVE, suffix_scan)
__GPU_RS_NUMBERS(__GPU_RS_WAVE, exclusive_scan_add)
__GPU_RS_OPERATORS(__GPU_RS_BLOCK, block_reduce)
__GPU_RS_NUMBERS(__GPU_RS_BLOCK, block_scan_add)

} // namespace gpuintrin

#undef __GPU_RS_BITS
#undef __GPU_RS_BLOCK
#undef __GPU_RS_EACH_WORD
#undef __GPU_RS_FLOATS
#undef __GPU_RS_INLINE
#undef __GPU_RS_INTEGERS
#undef __GPU_RS_LONG
#undef __GPU_RS_NUMBERS
#undef __GPU_RS_OPERATORS
#undef __GPU_RS_ORDERED
#undef __GPU_RS_SHUFFLE
#undef __GPU_RS_WAVE

#endif
#endif
