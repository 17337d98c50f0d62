// gpuintrin-rs for C++11 and later, HIP and CUDA: gpuintrin_rs.h's functions without type suffixes.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// `gpuintrin::NAME` calls `__gpu_NAME_T`, `gpuintrin::tile::NAME<WIDTH>` calls `__gpu_tile_NAME_T`, and
// `gpuintrin::block::NAME` calls `__gpu_block_NAME_T`. The contracts are the same. No standard header is needed.

#ifndef __GPUINTRIN_RS_HPP
#define __GPUINTRIN_RS_HPP

#include "gpuintrin_rs.h"

#ifndef __cplusplus
#error "gpuintrin_rs.hpp is for C++; in C, include gpuintrin_rs.h"
#else

// The wrappers must be inlined, or the library would not see that a distance or a width is constant.
#if defined(__HIP__) || defined(__CUDA__)
#define __GPU_RS_INLINE __attribute__((device, __always_inline__)) inline
#elif defined(__GPU_RS_ON_CPU)
// Without debug information of its own, a wrapper's errors are reported at the line that calls it.
#define __GPU_RS_INLINE __attribute__((__always_inline__, __nodebug__)) inline
#else
#define __GPU_RS_INLINE __attribute__((__always_inline__)) inline
#endif

#include "gpuintrin_rs/values.hpp"
#include "gpuintrin_rs/width.h"

// Moves a value of any trivially copyable type between lanes, as 32-bit words.
#define __GPU_RS_EACH_WORD(call)                                                                   \
  static_assert(__is_plain<_Tp>::__value, "only a trivially copyable type can change lanes");      \
  uint32_t __words[(sizeof(_Tp) + 3) / 4] = {};                                                    \
  gpuintrin::__copy_bytes<sizeof(_Tp)>(__words, __builtin_addressof(__x));                         \
  for (uint32_t & __word : __words)                                                                \
    __word = call;                                                                                 \
  gpuintrin::__copy_bytes<sizeof(_Tp)>(__builtin_addressof(__x), __words);                         \
  return __x

// CUDA's shuffles take the value before the distance. This warns of that order where it shows: for a float distance.
#define __GPU_RS_IN_CUDAS_ORDER(__name, __index)                                                   \
  template <class _Tp, class _Np, class = typename __only_if<__is_floating_point(_Np)>::__type>         \
  __attribute__((__deprecated__("the order is (lane_mask, " __index ", x), unlike CUDA's")))       \
  __GPU_RS_INLINE _Tp __name(uint64_t __lane_mask, _Np __n, _Tp __x, uint32_t __width = 64) {      \
    return __name(__lane_mask, static_cast<uint32_t>(__n), __x, __width);                          \
  }

namespace gpuintrin {
template <bool> struct __only_if {};
template <> struct __only_if<true> {
  typedef void __type;
};

template <unsigned _Lanes> struct __tile_width {
  static_assert(_Lanes != 0 && (_Lanes & (_Lanes - 1)) == 0, "a tile's width is a power of two");
  static const unsigned __value = _Lanes;
};

// Reductions and scans promote narrower integers to int, as any other arithmetic does.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
#include "gpuintrin_rs/overloads.hpp"
#pragma clang diagnostic pop
} // namespace gpuintrin

#include "gpuintrin_rs/own_types.hpp"

#undef __GPU_RS_EACH_WORD
#undef __GPU_RS_INLINE
#undef __GPU_RS_IN_CUDAS_ORDER
#undef __GPU_RS_WIDTH

#endif
#endif
