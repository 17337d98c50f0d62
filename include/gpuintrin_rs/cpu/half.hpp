// HIP's and CUDA's 16-bit floats, for the CPU launch. The vendors' headers for them include it.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef __GPUINTRIN_RS_CPU_HALF_HPP
#define __GPUINTRIN_RS_CPU_HALF_HPP

#include "../../gpuintrin_rs_cpu.hpp"

// In these templates `_Fraction` is the format's number of fraction bits: 10 for a half, and 7 for a bfloat16.
// Conversions work on the bits, because the compiler's own 16-bit floats need helpers that an older libgcc lacks.
namespace gpuintrin {
constexpr unsigned __infinity_of(int __fraction) { return 0x7FFFu >> __fraction << __fraction; }

// Every operation calls this, and it touches no memory of the kernel's, so it is spared the launch's hooks.
template <int _Fraction, __rounding _Mode>
__attribute__((__noinline__, __nodebug__, __const__, __no_instrument_function__, __no_sanitize__("coverage")))
unsigned short __round_to_16_bits(double __x) noexcept {
  const uint64_t __bits = __builtin_bit_cast(uint64_t, __x), __infinity = __infinity_of(_Fraction);
  const uint64_t __sign = __bits >> 63, __field = __bits >> 52 & 0x7FF;
  if (__field == 0x7FF)
    return static_cast<unsigned short>(__bits << 12 ? 0x7FFF : __sign << 15 | __infinity);
  // The exponent above that of the subnormals. The significand's leading bit adds the missing 1 to it.
  const int __exponent = static_cast<int>(__field) - 1025 + (1 << (14 - _Fraction));
  const int __shift = __exponent >= 0 ? 52 - _Fraction : __exponent < -15 ? 63 : 52 - _Fraction - __exponent;
  const uint64_t __significand = __bits << 12 >> 12 | uint64_t(__field != 0) << 52, __unit = 1ull << __shift;
  const bool __is_outwards = _Mode == (__sign ? __rd : __ru);
  const uint64_t __bias = _Mode == __rn ? __unit / 2 - !(__significand & __unit) : __is_outwards ? __unit - 1 : 0;
  const uint64_t __r = (uint64_t(__exponent > 0 ? __exponent : 0) << _Fraction) + ((__significand + __bias) >> __shift);
  const uint64_t __most = _Mode == __rn || __is_outwards ? __infinity : __infinity - 1;
  return static_cast<unsigned short>(__sign << 15 | (__r < __most ? __r : __most));
}

template <int _Fraction> __GPU_RS_INLINE float __widen(uint32_t __bits) {
  if (_Fraction == 7)
    return __uint_as_float(__bits << 16);
  const uint32_t __rest = __bits & 0x7FFF, __normal = (__rest << 13) + ((__rest < 0x7C00 ? 112u : 224u) << 23);
  const uint32_t __subnormal = __float_as_uint(static_cast<float>(__rest) / (1 << 24));
  return __uint_as_float(__bits >> 15 << 31 | (__rest < 0x400 ? __subnormal : __normal));
}
} // namespace gpuintrin

template <int _Fraction> struct __gpu_rs_raw { unsigned short x; };
template <int _Fraction> struct alignas(4) __gpu_rs_raw2 { unsigned short x, y; };

template <int _Fraction> struct __gpu_rs_half {
  unsigned short __x;

  __gpu_rs_half() = default;
  __GPU_RS_INLINE constexpr __gpu_rs_half(__gpu_rs_raw<_Fraction> __raw) : __x(__raw.x) {}
  template <class _Tp, class = typename gpuintrin::__only_if<__is_arithmetic(_Tp) || __is_enum(_Tp)>::__type>
  __GPU_RS_INLINE __gpu_rs_half(_Tp __value) : __gpu_rs_half(__rounded<gpuintrin::__rn>(+__value)) {}
  __GPU_RS_INLINE operator float() const { return gpuintrin::__widen<_Fraction>(__x); }
  __GPU_RS_INLINE operator __gpu_rs_raw<_Fraction>() const { return {__x}; }

  // For volatile shared memory. As templates, these leave the type trivially copyable.
  __GPU_RS_FUNCTION __gpu_rs_half(const volatile __gpu_rs_half &__other) : __x(__other.__x) {}
  __GPU_RS_FUNCTION void operator=(const __gpu_rs_half &__other) volatile { __x = __other.__x; }
  __GPU_RS_INLINE operator float() const volatile { return gpuintrin::__widen<_Fraction>(__x); }

  static __GPU_RS_INLINE __gpu_rs_half __of_bits(unsigned __bits) {
    return __gpu_rs_raw<_Fraction>{static_cast<unsigned short>(__bits)};
  }
  template <gpuintrin::__rounding _Mode, class _Tp> static __GPU_RS_INLINE __gpu_rs_half __rounded(_Tp __value) {
    using namespace gpuintrin;
    return __of_bits(__round_to_16_bits<_Fraction, _Mode>(__to_double<__to_odd>(__value)));
  }
};

template <int _Fraction> struct alignas(4) __gpu_rs_half2 {
  __gpu_rs_half<_Fraction> x, y;

  __gpu_rs_half2() = default;
  __GPU_RS_INLINE constexpr __gpu_rs_half2(__gpu_rs_half<_Fraction> __a, __gpu_rs_half<_Fraction> __b)
      : x(__a), y(__b) {}
  __GPU_RS_INLINE __gpu_rs_half2(__gpu_rs_raw2<_Fraction> __raw) : x(x.__of_bits(__raw.x)), y(y.__of_bits(__raw.y)) {}
  __GPU_RS_INLINE operator __gpu_rs_raw2<_Fraction>() const { return {x.__x, y.__x}; }
};

typedef __gpu_rs_half<10> __half, half, __nv_half, nv_half;
typedef __gpu_rs_half2<10> __half2, half2, __nv_half2, nv_half2;
typedef __gpu_rs_raw<10> __half_raw;
typedef __gpu_rs_raw2<10> __half2_raw;
typedef __gpu_rs_half<7> __nv_bfloat16, nv_bfloat16, __hip_bfloat16, hip_bfloat16;
typedef __gpu_rs_half2<7> __nv_bfloat162, nv_bfloat162, __hip_bfloat162;
typedef __gpu_rs_raw<7> __nv_bfloat16_raw, __hip_bfloat16_raw;
typedef __gpu_rs_raw2<7> __nv_bfloat162_raw, __hip_bfloat162_raw;

// Lets the library's reductions, scans and sorts take these types.
namespace gpuintrin {
template <int _Fraction> struct __halves<__gpu_rs_half<_Fraction>> {
  typedef __gpu_rs_half<_Fraction> __half_type;
  static const unsigned __parts = 1, __infinity = __infinity_of(_Fraction);
};
template <int _Fraction> struct __halves<__gpu_rs_half2<_Fraction>> : __halves<__gpu_rs_half<_Fraction>> {
  static const unsigned __parts = 2;
};
} // namespace gpuintrin

// The operators deduce both operands, so an expression that mixes in another type is computed in float.
#define __GPU_RS_ANY template <int _Fp> __GPU_RS_INLINE
#define _Hp __gpu_rs_half<_Fp>
#define _Pp __gpu_rs_half2<_Fp>
#define __GPU_RS_ASSIGNMENT(_Tp, __sign)                                                           \
  __GPU_RS_ANY _Tp &operator __sign##=(_Tp &__a, decltype(_Tp()) __b) { return __a = __a __sign __b; }
// A double has so many more bits that rounding its result again is the same as rounding once.
#define __GPU_RS_OPERATOR(__sign)                                                                  \
  __GPU_RS_ANY _Hp operator __sign(_Hp __a, _Hp __b) { return double(__a) __sign double(__b); }    \
  __GPU_RS_ANY _Pp operator __sign(_Pp __a, _Pp __b) { return {__a.x __sign __b.x, __a.y __sign __b.y}; } \
  __GPU_RS_ANY void operator __sign##=(volatile _Hp &__a, decltype(_Hp()) __b) { __a = __a __sign __b; } \
  __GPU_RS_ASSIGNMENT(_Hp, __sign) __GPU_RS_ASSIGNMENT(_Pp, __sign)
#define __GPU_RS_RELATION(__sign)                                                                  \
  __GPU_RS_ANY bool operator __sign(_Hp __a, _Hp __b) { return float(__a) __sign float(__b); }     \
  __GPU_RS_ANY bool operator __sign(_Pp __a, _Pp __b) { return __a.x __sign __b.x && __a.y __sign __b.y; }
#define __GPU_RS_STEP(__sign, __step)                                                              \
  __GPU_RS_ANY _Hp &operator __sign(_Hp &__a) { return __a += __step; }                            \
  __GPU_RS_ANY _Hp operator __sign(_Hp &__a, int) { const _Hp __old = __a; return __sign __a, __old; }
__GPU_RS_OPERATOR(+) __GPU_RS_OPERATOR(-) __GPU_RS_OPERATOR(*) __GPU_RS_OPERATOR(/)
__GPU_RS_RELATION(==) __GPU_RS_RELATION(!=) __GPU_RS_RELATION(<) __GPU_RS_RELATION(<=) __GPU_RS_RELATION(>)
__GPU_RS_RELATION(>=) __GPU_RS_STEP(++, 1) __GPU_RS_STEP(--, -1)
__GPU_RS_ANY _Hp operator+(_Hp __a) { return __a; }
__GPU_RS_ANY _Pp operator+(_Pp __a) { return __a; }
__GPU_RS_ANY _Hp operator-(_Hp __a) { return _Hp::__of_bits(__a.__x ^ 0x8000u); }
__GPU_RS_ANY _Pp operator-(_Pp __a) { return {-__a.x, -__a.y}; }
#undef _Hp
#undef _Pp

// The functions name their types, so that their arguments convert. `_Hp` is a format's type, and `_Pp` is its pair's.
#define __GPU_RS_UNARY(_Hp, _Pp, __one, __two, __value)                                            \
  __GPU_RS_FUNCTION _Hp __one(_Hp __a) { return __value; }                                         \
  __GPU_RS_FUNCTION _Pp __two(_Pp __a) { return {__one<>(__a.x), __one<>(__a.y)}; }
#define __GPU_RS_BINARY(_Hp, _Pp, __name, __suffix, __value)                                       \
  __GPU_RS_FUNCTION _Hp __name##__suffix(_Hp __a, _Hp __b) { return __value; }                     \
  __GPU_RS_FUNCTION _Pp __name##2##__suffix(_Pp __a, _Pp __b) {                                    \
    return {__name##__suffix<>(__a.x, __b.x), __name##__suffix<>(__a.y, __b.y)};                   \
  }
#define __GPU_RS_FMA(_Hp, _Pp, __suffix, __value)                                                  \
  __GPU_RS_FUNCTION _Hp __hfma##__suffix(_Hp __a, _Hp __b, _Hp __c) {                              \
    const _Hp __r = gpuintrin::__odd_sum<gpuintrin::__rn>(double(__a) * double(__b), __c);         \
    return __value;                                                                                \
  }                                                                                                \
  __GPU_RS_FUNCTION _Pp __hfma2##__suffix(_Pp __a, _Pp __b, _Pp __c) {                             \
    return {__hfma##__suffix<>(__a.x, __b.x, __c.x), __hfma##__suffix<>(__a.y, __b.y, __c.y)};     \
  }
#define __GPU_RS_ARITHMETIC(_Hp, _Pp, __name, __sign)                                              \
  __GPU_RS_BINARY(_Hp, _Pp, __name, , __a __sign __b) __GPU_RS_BINARY(_Hp, _Pp, __name, _rn, __a __sign __b) \
  __GPU_RS_BINARY(_Hp, _Pp, __name, _sat, __saturatef<>(__a __sign __b))
// A NaN loses, unless the name says otherwise, and -0 is less than +0.
#define __GPU_RS_EXTREME(_Hp, _Pp, __name, __sign)                                                 \
  __GPU_RS_BINARY(_Hp, _Pp, __name, ,                                                              \
                  __a != __a || __b __sign __a || (__a == __b && __a.__x __sign __b.__x) ? __b : __a) \
  __GPU_RS_BINARY(_Hp, _Pp, __name, _nan, __a != __a || __b != __b ? _Hp::__of_bits(0x7FFF) : __name<>(__a, __b))
#define __GPU_RS_TEST(_Hp, _Pp, __name, __value)                                                   \
  __GPU_RS_FUNCTION bool __h##__name(_Hp __a, _Hp __b) { return __value; }                         \
  __GPU_RS_FUNCTION _Pp __h##__name##2(_Pp __a, _Pp __b) {                                         \
    return {__h##__name<>(__a.x, __b.x), __h##__name<>(__a.y, __b.y)};                             \
  }                                                                                                \
  __GPU_RS_FUNCTION unsigned __h##__name##2_mask(_Pp __a, _Pp __b) {                               \
    return __h##__name<>(__a.x, __b.x) * 0xFFFFu | __h##__name<>(__a.y, __b.y) * 0xFFFF0000u;      \
  }                                                                                                \
  __GPU_RS_FUNCTION bool __hb##__name##2(_Pp __a, _Pp __b) { return __h##__name##2_mask<>(__a, __b) == ~0u; }
// With a NaN, a comparison is false, and its unordered form is true.
#define __GPU_RS_COMPARISON(_Hp, _Pp, __name, __value)                                             \
  __GPU_RS_TEST(_Hp, _Pp, __name, __value) __GPU_RS_TEST(_Hp, _Pp, __name##u, __a != __a || __b != __b || __value)
#define __GPU_RS_MATH(_Hp, _Pp, __name) __GPU_RS_UNARY(_Hp, _Pp, h##__name, h2##__name, __builtin_##__name(__a))
#define __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, __name, _Int)                               \
  __GPU_RS_FUNCTION _Hp __##__name##2##__word##__suffix(_Int __a) { return _Hp::__rounded<_Mode>(__a); } \
  __GPU_RS_FUNCTION _Int __##__word##2##__name##__suffix(_Hp __a) {                                \
    return gpuintrin::__to_integer<_Mode, _Int>(float(__a));                                       \
  }
#define __GPU_RS_CONVERSIONS(__suffix, _Mode, _Hp, __word)                                         \
  __GPU_RS_FUNCTION _Hp __float2##__word##__suffix(float __a) { return _Hp::__rounded<_Mode>(__a); } \
  __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, short, short)                                     \
  __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, ushort, unsigned short)                           \
  __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, int, int)                                         \
  __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, uint, unsigned)                                   \
  __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, ll, long long)                                    \
  __GPU_RS_INTEGER(__suffix, _Mode, _Hp, __word, ull, unsigned long long)
// As on a GPU, a pair's two additions are each atomic, but not together.
#define __GPU_RS_ATOMIC(_Hp, _Pp, __name, __suffix)                                                \
  __GPU_RS_FUNCTION _Hp __name(_Hp *__at, _Hp __a) {                                               \
    unsigned short __old = 0, __seen;                                                              \
    while ((__seen = atomicCAS##__suffix(&__at->__x, __old, (_Hp::__of_bits(__old) + __a).__x)) != __old) \
      __old = __seen;                                                                              \
    return _Hp::__of_bits(__old);                                                                  \
  }                                                                                                \
  __GPU_RS_FUNCTION _Pp __name(_Pp *__at, _Pp __a) { return {__name<>(&__at->x, __a.x), __name<>(&__at->y, __a.y)}; }

#define __GPU_RS_FORMAT(_Hp, _Pp, __word)                                                          \
  __GPU_RS_EACH_MODE(__GPU_RS_CONVERSIONS, _Hp, __word)                                            \
  __GPU_RS_FUNCTION _Hp __float2##__word(float __a) { return __a; }                                \
  __GPU_RS_FUNCTION _Hp __double2##__word(double __a) { return __a; }                              \
  __GPU_RS_FUNCTION float __##__word##2float(_Hp __a) { return __a; }                              \
  __GPU_RS_FUNCTION short __##__word##_as_short(_Hp __a) { return static_cast<short>(__a.__x); }   \
  __GPU_RS_FUNCTION unsigned short __##__word##_as_ushort(_Hp __a) { return __a.__x; }             \
  __GPU_RS_FUNCTION _Hp __short_as_##__word(short __a) { return __builtin_bit_cast(_Hp, __a); }    \
  __GPU_RS_FUNCTION _Hp __ushort_as_##__word(unsigned short __a) { return __builtin_bit_cast(_Hp, __a); } \
  __GPU_RS_FUNCTION _Pp make_##__word##2(_Hp __a, _Hp __b) { return {__a, __b}; }                  \
  __GPU_RS_FUNCTION _Pp __halves2##__word##2(_Hp __a, _Hp __b) { return {__a, __b}; }              \
  __GPU_RS_FUNCTION _Pp __##__word##2##__word##2(_Hp __a) { return {__a, __a}; }                   \
  __GPU_RS_FUNCTION _Pp __float2##__word##2_rn(float __a) { return {__a, __a}; }                   \
  __GPU_RS_FUNCTION _Pp __floats2##__word##2_rn(float __a, float __b) { return {__a, __b}; }       \
  __GPU_RS_FUNCTION _Pp __float22##__word##2_rn(float2 __a) { return {__a.x, __a.y}; }             \
  __GPU_RS_FUNCTION float2 __##__word##22float2(_Pp __a) { return make_float2(__a.x, __a.y); }     \
  __GPU_RS_FUNCTION float __low2float(_Pp __a) { return __a.x; }                                   \
  __GPU_RS_FUNCTION float __high2float(_Pp __a) { return __a.y; }                                  \
  __GPU_RS_FUNCTION _Hp __low2##__word(_Pp __a) { return __a.x; }                                  \
  __GPU_RS_FUNCTION _Hp __high2##__word(_Pp __a) { return __a.y; }                                 \
  __GPU_RS_FUNCTION _Pp __low2##__word##2(_Pp __a) { return {__a.x, __a.x}; }                      \
  __GPU_RS_FUNCTION _Pp __high2##__word##2(_Pp __a) { return {__a.y, __a.y}; }                     \
  __GPU_RS_FUNCTION _Pp __lows2##__word##2(_Pp __a, _Pp __b) { return {__a.x, __b.x}; }            \
  __GPU_RS_FUNCTION _Pp __highs2##__word##2(_Pp __a, _Pp __b) { return {__a.y, __b.y}; }           \
  __GPU_RS_FUNCTION _Pp __lowhigh2highlow(_Pp __a) { return {__a.y, __a.x}; }                      \
  __GPU_RS_FUNCTION _Hp __hdiv(_Hp __a, _Hp __b) { return __a / __b; }                             \
  __GPU_RS_FUNCTION _Pp __h2div(_Pp __a, _Pp __b) { return __a / __b; }                            \
  __GPU_RS_FUNCTION bool __hisnan(_Hp __a) { return __a != __a; }                                  \
  __GPU_RS_FUNCTION _Pp __hisnan2(_Pp __a) { return {__a.x != __a.x, __a.y != __a.y}; }            \
  __GPU_RS_FUNCTION int __hisinf(_Hp __a) { return __builtin_isinf_sign(float(__a)); }             \
  __GPU_RS_ARITHMETIC(_Hp, _Pp, __hadd, +) __GPU_RS_ARITHMETIC(_Hp, _Pp, __hsub, -)                \
  __GPU_RS_ARITHMETIC(_Hp, _Pp, __hmul, *) __GPU_RS_FMA(_Hp, _Pp, , __r)                           \
  __GPU_RS_FMA(_Hp, _Pp, _sat, __saturatef<>(__r)) __GPU_RS_FMA(_Hp, _Pp, _relu, __r <= _Hp() ? _Hp() : __r) \
  __GPU_RS_EXTREME(_Hp, _Pp, __hmin, <) __GPU_RS_EXTREME(_Hp, _Pp, __hmax, >)                      \
  __GPU_RS_COMPARISON(_Hp, _Pp, eq, __a == __b) __GPU_RS_COMPARISON(_Hp, _Pp, ne, __a < __b || __a > __b) \
  __GPU_RS_COMPARISON(_Hp, _Pp, lt, __a < __b) __GPU_RS_COMPARISON(_Hp, _Pp, le, __a <= __b)       \
  __GPU_RS_COMPARISON(_Hp, _Pp, gt, __a > __b) __GPU_RS_COMPARISON(_Hp, _Pp, ge, __a >= __b)       \
  __GPU_RS_UNARY(_Hp, _Pp, __hneg, __hneg2, -__a)                                                  \
  __GPU_RS_UNARY(_Hp, _Pp, __habs, __habs2, _Hp::__of_bits(__a.__x & 0x7FFFu))                     \
  __GPU_RS_UNARY(_Hp, _Pp, hrcp, h2rcp, 1 / double(__a))                                           \
  __GPU_RS_UNARY(_Hp, _Pp, hrsqrt, h2rsqrt, 1 / __builtin_sqrt(__a))                               \
  __GPU_RS_UNARY(_Hp, _Pp, hexp10, h2exp10, __builtin_pow(10, __a))                                \
  __GPU_RS_MATH(_Hp, _Pp, sqrt) __GPU_RS_MATH(_Hp, _Pp, exp) __GPU_RS_MATH(_Hp, _Pp, exp2)         \
  __GPU_RS_MATH(_Hp, _Pp, log) __GPU_RS_MATH(_Hp, _Pp, log2) __GPU_RS_MATH(_Hp, _Pp, log10)        \
  __GPU_RS_MATH(_Hp, _Pp, sin) __GPU_RS_MATH(_Hp, _Pp, cos) __GPU_RS_MATH(_Hp, _Pp, tanh)          \
  __GPU_RS_MATH(_Hp, _Pp, ceil) __GPU_RS_MATH(_Hp, _Pp, floor) __GPU_RS_MATH(_Hp, _Pp, trunc)      \
  __GPU_RS_MATH(_Hp, _Pp, rint) __GPU_RS_ATOMIC(_Hp, _Pp, atomicAdd, )                             \
  __GPU_RS_ATOMIC(_Hp, _Pp, atomicAdd_block, _block) __GPU_RS_ATOMIC(_Hp, _Pp, atomicAdd_system, _system)
__GPU_RS_FORMAT(__half, __half2, half)
__GPU_RS_FORMAT(__nv_bfloat16, __nv_bfloat162, bfloat16)

#undef __GPU_RS_ANY
#undef __GPU_RS_ARITHMETIC
#undef __GPU_RS_ASSIGNMENT
#undef __GPU_RS_ATOMIC
#undef __GPU_RS_BINARY
#undef __GPU_RS_COMPARISON
#undef __GPU_RS_CONVERSIONS
#undef __GPU_RS_EXTREME
#undef __GPU_RS_FMA
#undef __GPU_RS_FORMAT
#undef __GPU_RS_INTEGER
#undef __GPU_RS_MATH
#undef __GPU_RS_OPERATOR
#undef __GPU_RS_RELATION
#undef __GPU_RS_STEP
#undef __GPU_RS_TEST
#undef __GPU_RS_UNARY

#endif
