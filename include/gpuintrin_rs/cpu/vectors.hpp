// The part of gpuintrin_rs_cpu.hpp with HIP's and CUDA's vector types. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// Host code may include this file alone, so it uses nothing from the other parts.
#ifndef __GPUINTRIN_RS_CPU_VECTORS_HPP
#define __GPUINTRIN_RS_CPU_VECTORS_HPP

typedef unsigned int uint;
typedef unsigned short ushort;

#ifdef __GPU_RS_HIP_VECTORS
typedef unsigned char uchar;
#define __GPU_RS_WRAPPER __attribute__((__always_inline__, __nodebug__)) inline
// HIP's vectors are made from one value for all elements, or from a value of any type for each.
#define __GPU_RS_IN_HIP(__name, _Tp, ...) typedef _Tp __gpu_rs_element; __name() = default; __VA_ARGS__
#define __GPU_RS_MOST_ALIGNED 32
#else
#define __GPU_RS_IN_HIP(...)
#define __GPU_RS_MOST_ALIGNED 16
#endif

#define __GPU_RS_VECTOR4(__name, _Tp, __alignment)                                                 \
  struct alignas(__alignment) __name {                                                             \
    _Tp x, y, z, w;                                                                                \
    __GPU_RS_IN_HIP(__name, _Tp,                                                                   \
      __GPU_RS_WRAPPER constexpr explicit __name(_Tp __x) : x(__x), y(__x), z(__x), w(__x) {}      \
      template <class _Xp, class _Yp, class _Zp, class _Wp>                                        \
      __GPU_RS_WRAPPER constexpr __name(_Xp __x, _Yp __y, _Zp __z, _Wp __w) : x(__x), y(__y), z(__z), w(__w) {}) \
  };                                                                                               \
  constexpr __name make_##__name(_Tp __x, _Tp __y, _Tp __z, _Tp __w) { return {__x, __y, __z, __w}; }
#define __GPU_RS_VECTORS(__name, _Tp)                                                              \
  struct __name##1 {                                                                               \
    _Tp x;                                                                                         \
    __GPU_RS_IN_HIP(__name##1, _Tp, __GPU_RS_WRAPPER constexpr __name##1(_Tp __x) : x(__x) {})     \
  };                                                                                               \
  struct alignas(2 * sizeof(_Tp)) __name##2 {                                                      \
    _Tp x, y;                                                                                      \
    __GPU_RS_IN_HIP(__name##2, _Tp,                                                                \
      __GPU_RS_WRAPPER constexpr explicit __name##2(_Tp __x) : x(__x), y(__x) {}                   \
      template <class _Xp, class _Yp> __GPU_RS_WRAPPER constexpr __name##2(_Xp __x, _Yp __y) : x(__x), y(__y) {}) \
  };                                                                                               \
  struct __name##3 {                                                                               \
    _Tp x, y, z;                                                                                   \
    __GPU_RS_IN_HIP(__name##3, _Tp,                                                                \
      __GPU_RS_WRAPPER constexpr explicit __name##3(_Tp __x) : x(__x), y(__x), z(__x) {}           \
      template <class _Xp, class _Yp, class _Zp>                                                   \
      __GPU_RS_WRAPPER constexpr __name##3(_Xp __x, _Yp __y, _Zp __z) : x(__x), y(__y), z(__z) {}) \
  };                                                                                               \
  constexpr __name##1 make_##__name##1(_Tp __x) { return {__x}; }                                  \
  constexpr __name##2 make_##__name##2(_Tp __x, _Tp __y) { return {__x, __y}; }                    \
  constexpr __name##3 make_##__name##3(_Tp __x, _Tp __y, _Tp __z) { return {__x, __y, __z}; }      \
  __GPU_RS_VECTOR4(__name##4, _Tp, sizeof(_Tp) < 8 ? 4 * sizeof(_Tp) : __GPU_RS_MOST_ALIGNED)
#define __GPU_RS_WIDE_VECTORS(__name, _Tp)                                                         \
  __GPU_RS_VECTORS(__name, _Tp) __GPU_RS_VECTOR4(__name##4_16a, _Tp, 16) __GPU_RS_VECTOR4(__name##4_32a, _Tp, 32)
__GPU_RS_VECTORS(char, signed char)
__GPU_RS_VECTORS(uchar, unsigned char)
__GPU_RS_VECTORS(short, short)
__GPU_RS_VECTORS(ushort, unsigned short)
__GPU_RS_VECTORS(int, int)
__GPU_RS_VECTORS(uint, unsigned)
__GPU_RS_VECTORS(float, float)
__GPU_RS_WIDE_VECTORS(long, long)
__GPU_RS_WIDE_VECTORS(ulong, unsigned long)
__GPU_RS_WIDE_VECTORS(longlong, long long)
__GPU_RS_WIDE_VECTORS(ulonglong, unsigned long long)
__GPU_RS_WIDE_VECTORS(double, double)
#undef __GPU_RS_IN_HIP
#undef __GPU_RS_MOST_ALIGNED
#undef __GPU_RS_VECTOR4
#undef __GPU_RS_VECTORS
#undef __GPU_RS_WIDE_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
  constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#ifdef __GPU_RS_HIP_VECTORS
// HIP's operators. They are templates, so a program's own are chosen before them.
#define __GPU_RS_OF_VECTOR template <class _Vp, class _Tp = typename _Vp::__gpu_rs_element> __GPU_RS_WRAPPER
#define __GPU_RS_EACH(__statement)                                                                 \
  _Tp __x[sizeof(_Vp) / sizeof(_Tp)], __y[sizeof(_Vp) / sizeof(_Tp)];                              \
  __builtin_memcpy(__x, &__a, sizeof __x);                                                         \
  __builtin_memcpy(__y, &__b, sizeof __y);                                                         \
  for (unsigned __i = 0; __i < sizeof(_Vp) / sizeof(_Tp); ++__i)                                   \
    __statement
#define __GPU_RS_OPERATOR(__sign)                                                                  \
  __GPU_RS_OF_VECTOR _Vp operator __sign(_Vp __a, _Vp __b) {                                       \
    __GPU_RS_EACH(__x[__i] = static_cast<_Tp>(__x[__i] __sign __y[__i]));                          \
    return __builtin_bit_cast(_Vp, __x);                                                           \
  }                                                                                                \
  __GPU_RS_OF_VECTOR _Vp operator __sign(_Vp __a, typename _Vp::__gpu_rs_element __b) {            \
    return operator __sign<_Vp>(__a, _Vp(__b));                                                    \
  }                                                                                                \
  __GPU_RS_OF_VECTOR _Vp operator __sign(typename _Vp::__gpu_rs_element __a, _Vp __b) {            \
    return operator __sign<_Vp>(_Vp(__a), __b);                                                    \
  }                                                                                                \
  template <class _Vp, class _Up, class = typename _Vp::__gpu_rs_element>                          \
  __GPU_RS_WRAPPER _Vp &operator __sign##=(_Vp &__a, _Up __b) { return __a = operator __sign<_Vp>(__a, __b); }
__GPU_RS_OPERATOR(+) __GPU_RS_OPERATOR(-) __GPU_RS_OPERATOR(*) __GPU_RS_OPERATOR(/) __GPU_RS_OPERATOR(%)
__GPU_RS_OPERATOR(&) __GPU_RS_OPERATOR(|) __GPU_RS_OPERATOR(^) __GPU_RS_OPERATOR(<<) __GPU_RS_OPERATOR(>>)
__GPU_RS_OF_VECTOR _Vp operator-(_Vp __a) { return operator*<_Vp>(__a, _Vp(static_cast<_Tp>(-1))); }
__GPU_RS_OF_VECTOR _Vp operator~(_Vp __a) { return operator^<_Vp>(__a, _Vp(static_cast<_Tp>(-1))); }
__GPU_RS_OF_VECTOR bool operator==(_Vp __a, _Vp __b) {
  __GPU_RS_EACH(if (__x[__i] != __y[__i]) return false);
  return true;
}
__GPU_RS_OF_VECTOR bool operator!=(_Vp __a, _Vp __b) { return !(__a == __b); }
#undef __GPU_RS_EACH
#undef __GPU_RS_OF_VECTOR
#undef __GPU_RS_OPERATOR
#undef __GPU_RS_WRAPPER
#endif

#endif
