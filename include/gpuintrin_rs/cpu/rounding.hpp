// The part of gpuintrin_rs_cpu.hpp with arithmetic and conversions in each rounding mode. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// The CPU always rounds to nearest. Each function finds the sign of that rounding's error, and corrects the result.
namespace gpuintrin {
// The vendors' modes: to nearest, to zero, up and down. A value that is rounded to odd can be rounded again, to a
// format with at least two bits fewer, as if it were exact.
enum __rounding { __rn, __rz, __ru, __rd, __to_odd };

// Rounds the exact value `nearest + error`. Only the error's sign matters, and a NaN counts as no error.
template <__rounding _Mode, class _Bits, class _Tp> __GPU_RS_INLINE _Tp __correct(_Tp __nearest, double __error) {
  if (_Mode == __rn || !(__error < 0 || __error > 0))
    return __nearest;
  const _Bits __bits = __builtin_bit_cast(_Bits, __nearest);
  const bool __is_outwards = (__error < 0) == (__bits < 0);
  const bool __moves = _Mode == __to_odd ? !(__bits & 1) : _Mode == __rz ? !__is_outwards
                                                                         : (_Mode == __ru) == (__error > 0);
  return __builtin_bit_cast(_Tp, static_cast<_Bits>(__bits + (!__moves ? 0 : __is_outwards ? 1 : -1)));
}

template <__rounding _Mode> __GPU_RS_INLINE float __to_float(double __x) {
  return __correct<_Mode, int32_t>(static_cast<float>(__x), __x - static_cast<float>(__x));
}

template <__rounding _Mode> __GPU_RS_INLINE double __sum(double __a, double __b) {
  // Only rounding down makes an exact zero negative.
  const double __s = _Mode == __rd ? -(-__a - __b) : __a + __b;
  const double __error = __builtin_fabs(__a) < __builtin_fabs(__b) ? __a - (__s - __b) : __b - (__s - __a);
  return __correct<_Mode, int64_t>(__s, __error);
}

// Products, quotients and roots find their error from scaled operands, so that it cannot underflow.
template <__rounding _Mode> __GPU_RS_INLINE double __product(double __a, double __b) {
  int __i = 0, __j = 0;
  const double __p = __a * __b, __x = __builtin_frexp(__a, &__i), __y = __builtin_frexp(__b, &__j);
  return __correct<_Mode, int64_t>(__p, __builtin_fma(__x, __y, -__builtin_ldexp(__p, -__i - __j)));
}

template <__rounding _Mode> __GPU_RS_INLINE double __quotient(double __a, double __b) {
  int __i = 0, __j = 0;
  const double __q = __a / __b, __x = __builtin_frexp(__a, &__i), __y = __builtin_frexp(__b, &__j);
  return __correct<_Mode, int64_t>(__q, __builtin_fma(-__builtin_ldexp(__q, __j - __i), __y, __x) * __y);
}

template <__rounding _Mode> __GPU_RS_INLINE double __root(double __a) {
  const double __r = __builtin_sqrt(__a), __scale = __a < 1 ? 1ull << 63 : 1, __s = __r * __scale;
  return __correct<_Mode, int64_t>(__r, __builtin_fma(-__s, __s, __a * __scale * __scale));
}

// A sum, for rounding to a narrower format. Negating twice gives an exact zero the sign that `_Mode` asks for.
template <__rounding _Mode> __GPU_RS_INLINE double __odd_sum(double __a, double __b) {
  return _Mode == __rd ? -__sum<__to_odd>(-__a, -__b) : __sum<__to_odd>(__a, __b);
}

template <__rounding _Mode, class _Tp> __GPU_RS_INLINE double __to_double(_Tp __x) {
  if (sizeof(_Tp) < 8 || __is_floating_point(_Tp))
    return static_cast<double>(__x);
  const int64_t __low = static_cast<uint32_t>(__x);
  return __x == 0 ? 0 : __sum<_Mode>(static_cast<double>(__x - __low), static_cast<double>(__low));
}

// Saturates. A NaN gives 0, or the highest bit alone if either type has 64 bits, as on NVIDIA.
template <__rounding _Mode, class _Int, class _Tp> __GPU_RS_INLINE _Int __to_integer(_Tp __x) {
  const uint64_t __high = 1ull << (8 * sizeof(_Int) - 1);
  const _Int __least = static_cast<_Int>(_Int(-1) < 0 ? __high : 0), __most = static_cast<_Int>(~__least);
  const double __r = _Mode == __rn ? __builtin_rint(__x) : _Mode == __rz ? __builtin_trunc(__x)
                   : _Mode == __ru ? __builtin_ceil(__x) : __builtin_floor(__x);
  if (__r != __r)
    return static_cast<_Int>(sizeof(_Int) == 8 || sizeof(_Tp) == 8 ? __high : 0);
  return __r <= static_cast<double>(__least) ? __least : __r >= static_cast<double>(__most) ? __most : _Int(__r);
}
} // namespace gpuintrin

#define __GPU_RS_EACH_MODE(__macro, ...)                                                           \
  __macro(_rn, gpuintrin::__rn, __VA_ARGS__) __macro(_rz, gpuintrin::__rz, __VA_ARGS__)            \
  __macro(_ru, gpuintrin::__ru, __VA_ARGS__) __macro(_rd, gpuintrin::__rd, __VA_ARGS__)

// The GPU never fuses these operations with others.
#define __GPU_RS_ROUNDED(__suffix, _Mode, _Tp, __name, __nearest, __directed, ...)                 \
  __GPU_RS_FUNCTION _Tp __name##__suffix(__VA_ARGS__) {                                            \
    _Pragma("clang fp contract(off)") using namespace gpuintrin;                                   \
    constexpr __rounding _Mp = _Mode;                                                              \
    return _Mp == __rn ? __nearest : __directed;                                                   \
  }
#define __GPU_RS_MODES(...) __GPU_RS_EACH_MODE(__GPU_RS_ROUNDED, __VA_ARGS__)
// In double, a product of floats is exact, and a quotient or a root is close enough to round again.
__GPU_RS_MODES(float, __fadd, __a + __b, __to_float<_Mp>(__odd_sum<_Mp>(__a, __b)), float __a, float __b)
__GPU_RS_MODES(float, __fsub, __a - __b, __to_float<_Mp>(__odd_sum<_Mp>(__a, -__b)), float __a, float __b)
__GPU_RS_MODES(float, __fmul, __a * __b, __to_float<_Mp>(double(__a) * __b), float __a, float __b)
__GPU_RS_MODES(float, __fdiv, __a / __b, __to_float<_Mp>(double(__a) / __b), float __a, float __b)
__GPU_RS_MODES(float, __frcp, 1 / __a, __to_float<_Mp>(1.0 / __a), float __a)
__GPU_RS_MODES(float, __fsqrt, __builtin_sqrtf(__a), __to_float<_Mp>(__builtin_sqrt(__a)), float __a)
__GPU_RS_MODES(float, __fmaf, __builtin_fmaf(__a, __b, __c), __to_float<_Mp>(__odd_sum<_Mp>(double(__a) * __b, __c)),
               float __a, float __b, float __c)
__GPU_RS_MODES(float, __double2float, static_cast<float>(__a), __to_float<_Mp>(__a), double __a)
__GPU_RS_MODES(double, __dadd, __a + __b, __sum<_Mp>(__a, __b), double __a, double __b)
__GPU_RS_MODES(double, __dsub, __a - __b, __sum<_Mp>(__a, -__b), double __a, double __b)
__GPU_RS_MODES(double, __dmul, __a * __b, __product<_Mp>(__a, __b), double __a, double __b)
__GPU_RS_MODES(double, __ddiv, __a / __b, __quotient<_Mp>(__a, __b), double __a, double __b)
__GPU_RS_MODES(double, __drcp, 1 / __a, __quotient<_Mp>(1, __a), double __a)
__GPU_RS_MODES(double, __dsqrt, __builtin_sqrt(__a), __root<_Mp>(__a), double __a)
__GPU_RS_FUNCTION double __fma_rn(double __a, double __b, double __c) { return __builtin_fma(__a, __b, __c); }
template <int = 0> double __fma_rz(double, double, double) __GPU_RS_LACKS("directed rounding of a double's fma");
template <int = 0> double __fma_ru(double, double, double) __GPU_RS_LACKS("directed rounding of a double's fma");
template <int = 0> double __fma_rd(double, double, double) __GPU_RS_LACKS("directed rounding of a double's fma");
#undef __GPU_RS_MODES
#undef __GPU_RS_ROUNDED

#define __GPU_RS_CONVERSIONS(__suffix, _Mode, __name, _Int)                                        \
  __GPU_RS_FUNCTION _Int __float2##__name##__suffix(float __x) { return gpuintrin::__to_integer<_Mode, _Int>(__x); } \
  __GPU_RS_FUNCTION _Int __double2##__name##__suffix(double __x) { return gpuintrin::__to_integer<_Mode, _Int>(__x); } \
  __GPU_RS_FUNCTION double __##__name##2double##__suffix(_Int __x) { return gpuintrin::__to_double<_Mode>(__x); } \
  __GPU_RS_FUNCTION float __##__name##2float##__suffix(_Int __x) {                                 \
    return gpuintrin::__to_float<_Mode>(gpuintrin::__to_double<gpuintrin::__to_odd>(__x));         \
  }
__GPU_RS_EACH_MODE(__GPU_RS_CONVERSIONS, int, int)
__GPU_RS_EACH_MODE(__GPU_RS_CONVERSIONS, uint, unsigned)
__GPU_RS_EACH_MODE(__GPU_RS_CONVERSIONS, ll, long long)
__GPU_RS_EACH_MODE(__GPU_RS_CONVERSIONS, ull, unsigned long long)
#undef __GPU_RS_CONVERSIONS
