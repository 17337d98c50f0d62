// HIP's and CUDA's complex numbers, for the CPU launch. The vendors' headers for them include it.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef __GPUINTRIN_RS_CPU_COMPLEX_HPP
#define __GPUINTRIN_RS_CPU_COMPLEX_HPP

#include "../../gpuintrin_rs_cpu.hpp"

// `__v` is the vendor's prefix, and `__f` is the suffix of the functions for float.
#define __GPU_RS_COMPLEX(__v, __Kind, __f, _Tp, _Cp)                                               \
  typedef _Cp __v##__Kind##Complex;                                                                \
  __GPU_RS_FUNCTION _Cp make_##__v##__Kind##Complex(_Tp __x, _Tp __y) { return {__x, __y}; }       \
  __GPU_RS_FUNCTION _Tp __v##Creal##__f(_Cp __a) { return __a.x; }                                 \
  __GPU_RS_FUNCTION _Tp __v##Cimag##__f(_Cp __a) { return __a.y; }                                 \
  __GPU_RS_FUNCTION _Tp __v##Cabs##__f(_Cp __a) { return __builtin_hypot##__f(__a.x, __a.y); }     \
  __GPU_RS_FUNCTION _Cp __v##Conj##__f(_Cp __a) { return {__a.x, -__a.y}; }                        \
  __GPU_RS_FUNCTION _Cp __v##Cadd##__f(_Cp __a, _Cp __b) { return {__a.x + __b.x, __a.y + __b.y}; } \
  __GPU_RS_FUNCTION _Cp __v##Csub##__f(_Cp __a, _Cp __b) { return {__a.x - __b.x, __a.y - __b.y}; } \
  __GPU_RS_FUNCTION _Cp __v##Cmul##__f(_Cp __a, _Cp __b) {                                         \
    return {__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x};                         \
  }                                                                                                \
  __GPU_RS_FUNCTION _Cp __v##Cfma##__f(_Cp __a, _Cp __b, _Cp __c) {                                \
    return __v##Cadd##__f<>(__v##Cmul##__f<>(__a, __b), __c);                                      \
  }                                                                                                \
  __GPU_RS_FUNCTION _Cp __v##Cdiv##__f(_Cp __a, _Cp __b) {                                         \
    /* Scaling both operands keeps the squares from overflowing. */                                \
    const _Tp __s = __builtin_fabs##__f(__b.x) + __builtin_fabs##__f(__b.y), __x = __b.x / __s, __y = __b.y / __s; \
    const _Cp __p = __v##Cmul##__f<>({__a.x / __s, __a.y / __s}, {__x, -__y});                     \
    return {__p.x / (__x * __x + __y * __y), __p.y / (__x * __x + __y * __y)};                     \
  }
#define __GPU_RS_VENDOR(__v)                                                                       \
  __GPU_RS_COMPLEX(__v, Float, f, float, float2)                                                   \
  __GPU_RS_COMPLEX(__v, Double, , double, double2)                                                 \
  typedef float2 __v##Complex;                                                                     \
  __GPU_RS_FUNCTION float2 make_##__v##Complex(float __x, float __y) { return {__x, __y}; }        \
  __GPU_RS_FUNCTION double2 __v##ComplexFloatToDouble(float2 __a) { return {__a.x, __a.y}; }       \
  __GPU_RS_FUNCTION float2 __v##ComplexDoubleToFloat(double2 __a) { return {float(__a.x), float(__a.y)}; }
__GPU_RS_VENDOR(cu)
__GPU_RS_VENDOR(hip)
#undef __GPU_RS_COMPLEX
#undef __GPU_RS_VENDOR

#endif
