// The part of gpuintrin_rs_cpu.hpp with the types of lane masks. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// A mask has 32 bits in CUDA and 64 in HIP. Where the code does not show which it is, this type stands
// for an unsigned integer with as many bits as the wave has lanes.
enum __gpu_rs_lanes : unsigned long long {};

template <class _Tp> __GPU_RS_INLINE __gpu_rs_lanes __gpu_rs_to_lanes(_Tp __x) {
  return static_cast<__gpu_rs_lanes>(static_cast<unsigned long long>(__x) & ~0ull >> (64 - __gpu_num_lanes()));
}

// The type of a ballot. CUDA's masks are `unsigned`, and HIP takes only 64-bit ones.
template <class _Mask, bool = sizeof(_Mask) == 8 && !__is_enum(_Mask)> struct __gpu_rs_ballot {
  typedef __gpu_rs_lanes __type;
};
template <class _Mask> struct __gpu_rs_ballot<_Mask, true> {
  typedef unsigned long long __type;
};
template <> struct __gpu_rs_ballot<unsigned> {
  typedef unsigned __type;
};

// Enables an operator, with the type `_Result`, if one operand is such a mask and the other is a mask or an integer of
// up to 32 bits. With a wider integer the arithmetic is 64-bit in CUDA too, so the built-in operator is right.
template <class _Tp> constexpr bool __gpu_rs_is_narrow() {
  return __is_same(_Tp, __gpu_rs_lanes) || (__is_integral(_Tp) && sizeof(_Tp) <= 4);
}
template <class _Tp, class _Up, class _Result,
          bool = (__is_same(_Tp, __gpu_rs_lanes) && __gpu_rs_is_narrow<_Up>()) ||
                 (__is_same(_Up, __gpu_rs_lanes) && __gpu_rs_is_narrow<_Tp>())>
struct __gpu_rs_of_lanes {};
template <class _Tp, class _Up, class _Result> struct __gpu_rs_of_lanes<_Tp, _Up, _Result, true> {
  typedef _Result __type;
};

#define __GPU_RS_BITS(__x) static_cast<unsigned long long>(__x)
__GPU_RS_INLINE __gpu_rs_lanes operator~(__gpu_rs_lanes __x) { return __gpu_rs_to_lanes(~__GPU_RS_BITS(__x)); }
__GPU_RS_INLINE __gpu_rs_lanes operator-(__gpu_rs_lanes __x) { return __gpu_rs_to_lanes(-__GPU_RS_BITS(__x)); }

#define __GPU_RS_COMPARISON(__sign)                                                                \
  template <class _Tp, class _Up>                                                                  \
  __GPU_RS_INLINE typename __gpu_rs_of_lanes<_Tp, _Up, bool>::__type operator __sign(_Tp __a, _Up __b) { \
    return __GPU_RS_BITS(__gpu_rs_to_lanes(__a)) __sign __GPU_RS_BITS(__gpu_rs_to_lanes(__b));     \
  }
#define __GPU_RS_ARITHMETIC(__sign)                                                                \
  template <class _Tp, class _Up>                                                                  \
  __GPU_RS_INLINE typename __gpu_rs_of_lanes<_Tp, _Up, __gpu_rs_lanes>::__type operator __sign(_Tp __a, _Up __b) { \
    return __gpu_rs_to_lanes(__GPU_RS_BITS(__a) __sign __GPU_RS_BITS(__b));                        \
  }                                                                                                \
  template <class _Tp> __GPU_RS_INLINE __gpu_rs_lanes &operator __sign##=(__gpu_rs_lanes &__a, _Tp __b) { \
    return __a = __gpu_rs_to_lanes(__GPU_RS_BITS(__a) __sign __GPU_RS_BITS(__b));                  \
  }
__GPU_RS_COMPARISON(==)
__GPU_RS_COMPARISON(!=)
__GPU_RS_ARITHMETIC(&)
__GPU_RS_ARITHMETIC(|)
__GPU_RS_ARITHMETIC(^)
__GPU_RS_ARITHMETIC(+)
__GPU_RS_ARITHMETIC(-)
__GPU_RS_ARITHMETIC(<<)
__GPU_RS_ARITHMETIC(>>)
#undef __GPU_RS_ARITHMETIC
#undef __GPU_RS_BITS
#undef __GPU_RS_COMPARISON
