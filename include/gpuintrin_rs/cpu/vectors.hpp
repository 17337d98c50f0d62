// The part of gpuintrin_rs_cpu.hpp with HIP's and CUDA's vector types. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#define __GPU_RS_VECTORS(__name, _Tp)                                                              \
  struct alignas(2 * sizeof(_Tp)) __name##2 { _Tp x, y; };                                         \
  struct __name##3 { _Tp x, y, z; };                                                               \
  struct alignas(sizeof(_Tp) < 4 ? 4 * sizeof(_Tp) : 16) __name##4 { _Tp x, y, z, w; };            \
  constexpr __name##2 make_##__name##2(_Tp __x, _Tp __y) { return {__x, __y}; }                    \
  constexpr __name##3 make_##__name##3(_Tp __x, _Tp __y, _Tp __z) { return {__x, __y, __z}; }      \
  constexpr __name##4 make_##__name##4(_Tp __x, _Tp __y, _Tp __z, _Tp __w) { return {__x, __y, __z, __w}; }
__GPU_RS_VECTORS(char, signed char)
__GPU_RS_VECTORS(uchar, unsigned char)
__GPU_RS_VECTORS(short, short)
__GPU_RS_VECTORS(ushort, unsigned short)
__GPU_RS_VECTORS(int, int)
__GPU_RS_VECTORS(uint, unsigned)
__GPU_RS_VECTORS(longlong, long long)
__GPU_RS_VECTORS(ulonglong, unsigned long long)
__GPU_RS_VECTORS(float, float)
__GPU_RS_VECTORS(double, double)
#undef __GPU_RS_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
  constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
