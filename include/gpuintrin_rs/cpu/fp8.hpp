// HIP's and CUDA's 8-bit floats, for the CPU launch. The vendors' headers for them include it.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef __GPUINTRIN_RS_CPU_FP8_HPP
#define __GPUINTRIN_RS_CPU_FP8_HPP

#include "half.hpp"

typedef unsigned char __nv_fp8_storage_t, __hip_fp8_storage_t;
typedef enum { __NV_NOSAT, __NV_SATFINITE, __HIP_NOSAT = 0, __HIP_SATFINITE } __nv_saturation_t, __hip_saturation_t;
// AMD's FNUZ formats have one more in their bias, no infinity, and a NaN in place of -0.
typedef enum {
  __NV_E4M3, __NV_E5M2, __HIP_E4M3 = 0, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ
} __nv_fp8_interpretation_t, __hip_fp8_interpretation_t;

namespace gpuintrin {
constexpr int __fraction_of_fp8(int __format) { return 3 - __format % 2; }
constexpr int __least_exponent_of_fp8(int __format) { return (__format % 2 ? -14 : -6) - __format / 2; }
constexpr int __largest_fp8(int __format) { return __format == 0 ? 0x7E : __format == 1 ? 0x7B : 0x7F; }

__GPU_RS_INLINE float __widen_fp8(int __bits, int __format) {
  const int __fraction = __fraction_of_fp8(__format), __rest = __bits & 0x7F;
  const int __step = __rest >> __fraction ? (__rest >> __fraction) - 1 : 0;
  const int __scale = __least_exponent_of_fp8(__format) + __step - __fraction;
  float __size = __builtin_ldexpf(static_cast<float>(__rest - (__step << __fraction)), __scale);
  if (__format > 1 ? __bits == 0x80 : __rest > __largest_fp8(__format))
    __size = __rest == 0x7C ? __builtin_inff() : __builtin_nanf("");
  return __bits >> 7 ? -__size : __size;
}
} // namespace gpuintrin

__GPU_RS_INLINE unsigned char __nv_cvt_double_to_fp8(double __x, int __saturates, int __format) {
  using namespace gpuintrin;
  const int __fraction = __fraction_of_fp8(__format), __least = __least_exponent_of_fp8(__format);
  const int __sign = __builtin_signbit(__x) ? 0x80 : 0, __nan = __format > 1 ? 0x80 : 0x7F;
  if (__builtin_isnan(__x) || (__format > 1 && __builtin_isinf(__x)))
    return static_cast<unsigned char>(__nan);
  // Every format overflows below this cap.
  const double __size = __builtin_fmin(__builtin_fabs(__x), 1 << 20);
  const int __exponent = __builtin_ilogb(__builtin_fmax(__size, __builtin_ldexp(1, __least)));
  const int __units = static_cast<int>(__builtin_rint(__builtin_ldexp(__size, __fraction - __exponent)));
  const int __rest = ((__exponent - __least) << __fraction) + __units, __most = __largest_fp8(__format);
  if (__rest > __most)
    return static_cast<unsigned char>(__saturates ? __sign | __most : __format == 1 ? __sign | 0x7C : __nan);
  return static_cast<unsigned char>(__format > 1 && __rest == 0 ? 0 : __sign | __rest);
}
__GPU_RS_INLINE __half_raw __nv_cvt_fp8_to_halfraw(unsigned char __bits, int __format) {
  return __half(gpuintrin::__widen_fp8(__bits, __format));
}
#define __nv_cvt_float_to_fp8 __nv_cvt_double_to_fp8
#define __hip_cvt_float_to_fp8 __nv_cvt_double_to_fp8
#define __hip_cvt_double_to_fp8 __nv_cvt_double_to_fp8
#define __hip_cvt_fp8_to_halfraw __nv_cvt_fp8_to_halfraw

template <int _Format> struct __gpu_rs_fp8 {
  unsigned char __x;
  __gpu_rs_fp8() = default;
  __GPU_RS_INLINE __gpu_rs_fp8(double __value) : __x(__nv_cvt_double_to_fp8(__value, true, _Format)) {}
  __GPU_RS_INLINE operator float() const { return gpuintrin::__widen_fp8(__x, _Format); }
};

// Two or four values, with the first in the low byte.
template <int _Format, class _Bits, class _Floats> struct __gpu_rs_fp8s {
  _Bits __x;
  __gpu_rs_fp8s() = default;
  __GPU_RS_INLINE explicit __gpu_rs_fp8s(_Floats __values) : __x(0) {
    for (unsigned __i = 0; __i < sizeof __x; ++__i)
      __x = static_cast<_Bits>(__x | _Bits(__gpu_rs_fp8<_Format>((&__values.x)[__i]).__x) << 8 * __i);
  }
  template <int _Fraction>
  __GPU_RS_INLINE __gpu_rs_fp8s(__gpu_rs_half2<_Fraction> __low, __gpu_rs_half2<_Fraction> __high)
      : __gpu_rs_fp8s(_Floats{__low.x, __low.y, __high.x, __high.y}) {}
  __GPU_RS_INLINE operator _Floats() const {
    _Floats __values;
    for (unsigned __i = 0; __i < sizeof __x; ++__i)
      (&__values.x)[__i] = gpuintrin::__widen_fp8(__x >> 8 * __i & 0xFF, _Format);
    return __values;
  }
};

#define __GPU_RS_FP8(__vendor, __name, __format)                                                   \
  typedef __gpu_rs_fp8<__format> __vendor##_fp8_##__name;                                          \
  typedef __gpu_rs_fp8s<__format, unsigned short, float2> __vendor##_fp8x2_##__name;               \
  typedef __gpu_rs_fp8s<__format, unsigned, float4> __vendor##_fp8x4_##__name;
__GPU_RS_FP8(__nv, e4m3, 0)
__GPU_RS_FP8(__nv, e5m2, 1)
__GPU_RS_FP8(__hip, e4m3, 0)
__GPU_RS_FP8(__hip, e5m2, 1)
__GPU_RS_FP8(__hip, e4m3_fnuz, 2)
__GPU_RS_FP8(__hip, e5m2_fnuz, 3)
#undef __GPU_RS_FP8

#endif
