// gpuintrin-rs for C++11 and later, CUDA and HIP: gpuintrin_rs.h's functions without type suffixes.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// `gpuintrin::NAME` calls `__gpu_NAME_T`, `gpuintrin::tile::NAME<WIDTH>` calls `__gpu_tile_NAME_T`, and
// `gpuintrin::block::NAME<THREADS>` calls `__gpu_block_NAME_T`. The contracts are the same. No standard header is needed.

#ifndef __GPUINTRIN_RS_HPP
#define __GPUINTRIN_RS_HPP

#include "gpuintrin_rs.h"

#ifndef __cplusplus
#error "gpuintrin_rs.hpp is for C++; in C, include gpuintrin_rs.h"
#else

// The wrappers must be inlined, or the library would not see that a distance or a width is constant.
#if defined(__GPU_RS_NVCC)
#define __GPU_RS_INLINE __device__ __forceinline__
#elif defined(__HIP__) || defined(__CUDA__)
#define __GPU_RS_INLINE __attribute__((device, __always_inline__)) inline
#elif defined(__GPU_RS_ON_CPU)
// Without debug information of its own, a wrapper's errors are reported at the line that calls it.
#define __GPU_RS_INLINE __attribute__((__always_inline__, __nodebug__)) inline
#else
#define __GPU_RS_INLINE __attribute__((__always_inline__)) inline
#endif

// Without the bitcode, a wrapper that is no template would instantiate its C function, whether it is called or not.
#if defined(__GPU_RS_NVCC) || ((defined(__HIP__) || defined(__CUDA__)) && !defined(GPUINTRIN_RS_BITCODE))
#define __GPU_RS_LAZY template <int = 0>
#else
#define __GPU_RS_LAZY
#endif

// nvcc's host pass would spend a sixth of the header's time on the bodies of the overloads, which it cannot call.
#if defined(__GPU_RS_NVCC) && !defined(__CUDA_ARCH__)
#define __GPU_RS_OVERLOAD __device__
#define __GPU_RS_DOES(...) ;
#else
#define __GPU_RS_OVERLOAD __GPU_RS_INLINE
#define __GPU_RS_DOES(...) { __VA_ARGS__ }
#endif

#ifdef __GPU_RS_NVCC
#define __GPU_RS_MEMCPY memcpy
#define __GPU_RS_IS_FLOAT(_Tp) __is_float<_Tp>::__value
#else
#define __GPU_RS_MEMCPY __builtin_memcpy
#define __GPU_RS_IS_FLOAT(_Tp) __is_floating_point(_Tp)
#endif

// Where a loop over an array stays rolled, the array goes to the stack.
#if defined(__GPU_RS_NVCC) && !defined(__CUDA_ARCH__)
#define __GPU_RS_UNROLL
#else
#define __GPU_RS_UNROLL _Pragma("unroll")
#endif

// A pointer to shared or global memory.
#ifdef __GPU_RS_HAS_PRIVATE_POINTERS
#define __GPU_RS_TO(_Tp) _Tp __gpu_generic *
#else
#define __GPU_RS_TO(_Tp) _Tp *
#endif

// NVRTC and MSVC do not say it.
#if defined(__SIZEOF_LONG__)
#define __GPU_RS_LONG_BYTES __SIZEOF_LONG__
#elif defined(__LP64__)
#define __GPU_RS_LONG_BYTES 8
#else
#define __GPU_RS_LONG_BYTES 4
#endif

// A block function's first template arguments are the block's size, or 0 if that is not stated. nvcc reads the enumerator.
#define __GPU_RS_BLOCK_SIZE unsigned _SizeX = 0, unsigned _SizeY = 1, unsigned _SizeZ = 1
#define __GPU_RS_ASSUME_SIZE __GPU_RS_ASSUME(_SizeX, _SizeY, _SizeZ)
#define __GPU_RS_ASSUME(_SizeX, _SizeY, _SizeZ)                                                    \
  enum { __gpu_rs_assumed = _SizeX != 0 };                                                         \
  gpuintrin::__assume_size<_SizeX, _SizeY, _SizeZ>()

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
  template <class _Tp, class _Np, class = typename __only_if<__GPU_RS_IS_FLOAT(_Np)>::__type>      \
  __attribute__((__deprecated__("the order is (lane_mask, " __index ", x), unlike CUDA's")))       \
  __GPU_RS_INLINE _Tp __name(uint64_t __lane_mask, _Np __n, _Tp __x, uint32_t __width = 64) {      \
    return __name(__lane_mask, static_cast<uint32_t>(__n), __x, __width);                          \
  }

namespace gpuintrin {
template <bool, class = void> struct __only_if {};
template <class _Tp> struct __only_if<true, _Tp> {
  typedef _Tp __type;
};

template <unsigned _Lanes> struct __tile_width {
  static_assert(_Lanes != 0 && (_Lanes & (_Lanes - 1)) == 0, "a tile's width is a power of two");
  static const unsigned __value = _Lanes;
};

template <unsigned _SizeX, unsigned _SizeY, unsigned _SizeZ> __GPU_RS_INLINE void __assume_size() noexcept {
  static_assert(_SizeY != 0 && _SizeZ != 0 && 1ull * _SizeX * _SizeY * _SizeZ <= 1024, "a block has 1 to 1024 threads");
  // The brackets keep nvcc's macro from declaring a type.
  if (_SizeX != 0)
    (__gpu_assume_block_size)(_SizeX, _SizeY, _SizeZ);
}

// Reductions and scans promote narrower integers to int, as any other arithmetic does.
#ifdef __GPU_RS_NVCC
template <class> struct __is_float { static const bool __value = false; };
template <> struct __is_float<float> { static const bool __value = true; };
template <> struct __is_float<double> { static const bool __value = true; };
#include "gpuintrin_rs/overloads.hpp"
#else
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
#include "gpuintrin_rs/overloads.hpp"
#pragma clang diagnostic pop
#endif
} // namespace gpuintrin

#include "gpuintrin_rs/own_types.hpp"
#include "gpuintrin_rs/scratch.hpp"

#undef __GPU_RS_ASSUME
#undef __GPU_RS_ASSUME_SIZE
#undef __GPU_RS_BLOCK_SIZE
#undef __GPU_RS_DOES
#undef __GPU_RS_EACH_WORD
#undef __GPU_RS_INLINE
#undef __GPU_RS_IN_CUDAS_ORDER
#undef __GPU_RS_IS_FLOAT
#undef __GPU_RS_LAZY
#undef __GPU_RS_LONG_BYTES
#undef __GPU_RS_MEMCPY
#undef __GPU_RS_OVERLOAD
#undef __GPU_RS_TO
#undef __GPU_RS_UNROLL
#undef __GPU_RS_WIDTH

#endif
#endif
