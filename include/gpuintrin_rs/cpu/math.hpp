// The part of gpuintrin_rs_cpu.hpp with the math functions that the C library lacks. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include <math.h>

namespace gpuintrin {
constexpr double __pi = 3.14159265358979323846, __root_of_pi = 1.77245385090551602730;
constexpr double __root_of_2 = 1.41421356237309504880;

// Reducing the argument first is exact, and keeps the zeros exact.
__GPU_RS_FUNCTION double __sin_pi(double __x) {
  const double __r = __builtin_remainder(__x, 2), __s = __builtin_fabs(__r);
  const double __y = __builtin_sin(__pi * (__s > 0.5 ? 1 - __s : __s));
  return __builtin_copysign(__y, __y == 0 ? __x : __r);
}
__GPU_RS_FUNCTION double __cos_pi(double __x) {
  return __builtin_sin(__pi * (0.5 - __builtin_fabs(__builtin_remainder(__x, 2))));
}

// exp(x * x) * erfc(x). Where erfc would underflow, the asymptotic series converges in a few terms.
__GPU_RS_FUNCTION double __scaled_erfc(double __x) {
  const double __square = __x * __x;
  if (__x < -27)
    return __builtin_inf();
  if (__x < 26)
    return __builtin_exp(__square) * (1 + __builtin_fma(__x, __x, -__square)) * __builtin_erfc(__x);
  double __series = 1;
  for (int __odd = 15; __odd > 0; __odd -= 2)
    __series = 1 - __odd * __series / (2 * __square);
  return __series / __root_of_pi / __x;
}

// The x with erf(x) = y and erfc(|x|) = tail, by Newton's method on whichever of the two is known more precisely.
__GPU_RS_FUNCTION double __inverse_erf(double __y, double __tail) {
  if (!(__tail > 0))
    return __tail == 0 ? __y * __builtin_inf() : __builtin_nan("");
  double __x = __tail > 0.5 ? __builtin_fabs(__y) : __builtin_sqrt(-__builtin_log(__tail));
  for (int __step = 0; __step < 6; ++__step) {
    const double __scale = __tail > 0.5 ? __builtin_exp(__x * __x) : __scaled_erfc(__x);
    const double __miss = __tail > 0.5 ? __builtin_fabs(__y) - __builtin_erf(__x)
                                       : __builtin_log(__scale) - __builtin_fma(__x, __x, __builtin_log(__tail));
    __x += __miss * __scale * __root_of_pi / 2;
  }
  return __builtin_copysign(__x, __y);
}
__GPU_RS_FUNCTION double __inverse_erfc(double __y) { return __inverse_erf(1 - __y, __y > 1 ? 2 - __y : __y); }

template <class _Tp> __GPU_RS_INLINE double __length(int __count, const _Tp *__values) {
  double __total = 0;
  for (int __i = 0; __i < __count; ++__i)
    __total = __builtin_hypot(__total, __values[__i]);
  return __total;
}
__GPU_RS_FUNCTION double __length(double __a, double __b, double __c, double __d) {
  return __builtin_hypot(__builtin_hypot(__a, __b), __builtin_hypot(__c, __d));
}
} // namespace gpuintrin

// Defines a function for double, and for float with and without the suffix `f`. All of them compute in double. As in
// <cmath>, the overload for float takes only floats, so that a call with integers or mixed types is not ambiguous.
#define __GPU_RS_MATH(__name, __parameters, __value)                                               \
  __GPU_RS_FUNCTION double __name(__parameters(double)) { return __value; }                        \
  __GPU_RS_FUNCTION float __name##f(__parameters(float)) { return static_cast<float>(__value); }   \
  template <class _Tp, class = typename gpuintrin::__only_if<__is_same(_Tp, float)>::__type>       \
  __GPU_RS_INLINE float __name(__parameters(_Tp)) { return static_cast<float>(__value); }
#define __GPU_RS_1(_Tp) _Tp __x
#define __GPU_RS_2(_Tp) _Tp __x, _Tp __y
#define __GPU_RS_3(_Tp) _Tp __x, _Tp __y, _Tp __z
#define __GPU_RS_4(_Tp) _Tp __x, _Tp __y, _Tp __z, _Tp __w
#define __GPU_RS_ARRAY(_Tp) int __count, const _Tp *__values
__GPU_RS_MATH(rsqrt, __GPU_RS_1, 1 / __builtin_sqrt(__x))
__GPU_RS_MATH(rcbrt, __GPU_RS_1, 1 / __builtin_cbrt(__x))
__GPU_RS_MATH(sinpi, __GPU_RS_1, gpuintrin::__sin_pi(__x))
__GPU_RS_MATH(cospi, __GPU_RS_1, gpuintrin::__cos_pi(__x))
__GPU_RS_MATH(erfcx, __GPU_RS_1, gpuintrin::__scaled_erfc(__x))
__GPU_RS_MATH(erfinv, __GPU_RS_1, gpuintrin::__inverse_erf(__x, 1 - __builtin_fabs(__x)))
__GPU_RS_MATH(erfcinv, __GPU_RS_1, gpuintrin::__inverse_erfc(__x))
__GPU_RS_MATH(normcdf, __GPU_RS_1, __builtin_erfc(-__x / gpuintrin::__root_of_2) / 2)
__GPU_RS_MATH(normcdfinv, __GPU_RS_1, 0 - gpuintrin::__root_of_2 * gpuintrin::__inverse_erfc(2.0 * __x))
__GPU_RS_MATH(fdivide, __GPU_RS_2, __x / __y)
__GPU_RS_MATH(rhypot, __GPU_RS_2, 1 / __builtin_hypot(__x, __y))
__GPU_RS_MATH(norm3d, __GPU_RS_3, gpuintrin::__length(__x, __y, __z, 0))
__GPU_RS_MATH(rnorm3d, __GPU_RS_3, 1 / gpuintrin::__length(__x, __y, __z, 0))
__GPU_RS_MATH(norm4d, __GPU_RS_4, gpuintrin::__length(__x, __y, __z, __w))
__GPU_RS_MATH(rnorm4d, __GPU_RS_4, 1 / gpuintrin::__length(__x, __y, __z, __w))
__GPU_RS_MATH(norm, __GPU_RS_ARRAY, gpuintrin::__length(__count, __values))
__GPU_RS_MATH(rnorm, __GPU_RS_ARRAY, 1 / gpuintrin::__length(__count, __values))
#define __GPU_RS_BOTH(_Tp, __name, __first, __second)                                              \
  __GPU_RS_FUNCTION void __name(_Tp __x, _Tp *__sine, _Tp *__cosine) {                             \
    *__sine = __first(__x), *__cosine = __second(__x);                                             \
  }
__GPU_RS_BOTH(double, sincospi, sinpi, cospi)
__GPU_RS_BOTH(float, sincospi, sinpi, cospi)
__GPU_RS_BOTH(float, sincospif, sinpi, cospi)
__GPU_RS_BOTH(float, sincos, __builtin_sinf, __builtin_cosf)
#undef __GPU_RS_1
#undef __GPU_RS_2
#undef __GPU_RS_3
#undef __GPU_RS_4
#undef __GPU_RS_ARRAY
#undef __GPU_RS_BOTH
#undef __GPU_RS_MATH
template <int = 0> double cyl_bessel_i0(double) __GPU_RS_LACKS("modified Bessel functions");
template <int = 0> double cyl_bessel_i1(double) __GPU_RS_LACKS("modified Bessel functions");
template <int = 0> float cyl_bessel_i0f(float) __GPU_RS_LACKS("modified Bessel functions");
template <int = 0> float cyl_bessel_i1f(float) __GPU_RS_LACKS("modified Bessel functions");

// The GPU's fast approximations are as precise as the C library here. That library may declare these names without
// defining them, so they need C linkage.
extern "C" {
__GPU_RS_INLINE float __expf(float __x) noexcept { return __builtin_expf(__x); }
__GPU_RS_INLINE float __exp10f(float __x) noexcept { return __builtin_powf(10, __x); }
__GPU_RS_INLINE float __logf(float __x) noexcept { return __builtin_logf(__x); }
__GPU_RS_INLINE float __log2f(float __x) noexcept { return __builtin_log2f(__x); }
__GPU_RS_INLINE float __log10f(float __x) noexcept { return __builtin_log10f(__x); }
__GPU_RS_INLINE float __powf(float __x, float __y) noexcept { return __builtin_powf(__x, __y); }
__GPU_RS_INLINE float __sinf(float __x) noexcept { return __builtin_sinf(__x); }
__GPU_RS_INLINE float __cosf(float __x) noexcept { return __builtin_cosf(__x); }
__GPU_RS_INLINE float __tanf(float __x) noexcept { return __builtin_tanf(__x); }
__GPU_RS_INLINE float __tanhf(float __x) noexcept { return __builtin_tanhf(__x); }
__GPU_RS_INLINE void __sincosf(float __x, float *__sine, float *__cosine) noexcept { sincos<>(__x, __sine, __cosine); }
}
__GPU_RS_FUNCTION float __fdividef(float __x, float __y) { return __x / __y; }
__GPU_RS_FUNCTION float __frsqrt_rn(float __x) { return rsqrtf<>(__x); }
__GPU_RS_FUNCTION float __saturatef(float __x) { return __x > 1 ? 1 : __x > 0 ? __x : 0; }

__GPU_RS_INLINE int __float_as_int(float __x) { return __builtin_bit_cast(int, __x); }
__GPU_RS_INLINE unsigned __float_as_uint(float __x) { return __builtin_bit_cast(unsigned, __x); }
__GPU_RS_INLINE float __int_as_float(int __x) { return __builtin_bit_cast(float, __x); }
__GPU_RS_INLINE float __uint_as_float(unsigned __x) { return __builtin_bit_cast(float, __x); }
__GPU_RS_INLINE long long __double_as_longlong(double __x) { return __builtin_bit_cast(long long, __x); }
__GPU_RS_INLINE double __longlong_as_double(long long __x) { return __builtin_bit_cast(double, __x); }
__GPU_RS_FUNCTION int __double2hiint(double __x) { return static_cast<int>(__double_as_longlong(__x) >> 32); }
__GPU_RS_FUNCTION int __double2loint(double __x) { return static_cast<int>(__double_as_longlong(__x)); }
__GPU_RS_FUNCTION double __hiloint2double(int __high, int __low) {
  return __builtin_bit_cast(double, static_cast<uint64_t>(__high) << 32 | static_cast<uint32_t>(__low));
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
