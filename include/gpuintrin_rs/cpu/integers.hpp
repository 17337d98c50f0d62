// The part of gpuintrin_rs_cpu.hpp with the integer intrinsics. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

__GPU_RS_INLINE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__GPU_RS_INLINE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__GPU_RS_INLINE int __ffs(int __x) { return __builtin_ffs(__x); }
__GPU_RS_INLINE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__GPU_RS_INLINE int __clz(unsigned __x) { return __builtin_clzg(__x, 32); }
__GPU_RS_INLINE int __clzll(unsigned long long __x) { return __builtin_clzg(__x, 64); }
__GPU_RS_INLINE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__GPU_RS_FUNCTION unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }

#define __GPU_RS_BINARY(_Tp, __name, __value)                                                      \
  __GPU_RS_FUNCTION _Tp __name(_Tp __a, _Tp __b) { return static_cast<_Tp>(__value); }
__GPU_RS_BINARY(int, __mul24, int64_t(int(unsigned(__a) << 8) >> 8) * (int(unsigned(__b) << 8) >> 8))
__GPU_RS_BINARY(unsigned, __umul24, (__a & 0xFFFFFF) * (__b & 0xFFFFFF))
__GPU_RS_BINARY(int, __mulhi, int64_t(__a) * __b >> 32)
__GPU_RS_BINARY(unsigned, __umulhi, uint64_t(__a) * __b >> 32)
__GPU_RS_BINARY(long long, __mul64hi, __int128_t(__a) * __b >> 64)
__GPU_RS_BINARY(unsigned long long, __umul64hi, __uint128_t(__a) * __b >> 64)
__GPU_RS_BINARY(int, __hadd, (int64_t(__a) + __b) >> 1)
__GPU_RS_BINARY(int, __rhadd, (int64_t(__a) + __b + 1) >> 1)
__GPU_RS_BINARY(unsigned, __uhadd, (uint64_t(__a) + __b) >> 1)
__GPU_RS_BINARY(unsigned, __urhadd, (uint64_t(__a) + __b + 1) >> 1)
// Only CUDA has these, so a HIP program may use their names for variables.
#ifndef __GPU_RS_HIP_VECTORS
__GPU_RS_BINARY(unsigned, umin, __a < __b ? __a : __b)
__GPU_RS_BINARY(unsigned, umax, __a > __b ? __a : __b)
__GPU_RS_BINARY(long long, llmin, __a < __b ? __a : __b)
__GPU_RS_BINARY(long long, llmax, __a > __b ? __a : __b)
__GPU_RS_BINARY(unsigned long long, ullmin, __a < __b ? __a : __b)
__GPU_RS_BINARY(unsigned long long, ullmax, __a > __b ? __a : __b)
#endif
#undef __GPU_RS_BINARY

#define __GPU_RS_TERNARY(_Tp, __name, __value)                                                     \
  __GPU_RS_FUNCTION unsigned __name(_Tp __a, _Tp __b, unsigned __c) { return static_cast<unsigned>(__value); }
__GPU_RS_TERNARY(int, __sad, __builtin_llabs(int64_t(__a) - __b) + __c)
__GPU_RS_TERNARY(unsigned, __usad, __builtin_llabs(int64_t(__a) - __b) + __c)
__GPU_RS_TERNARY(unsigned, __funnelshift_l, (uint64_t(__b) << 32 | __a) << __c % 32 >> 32)
__GPU_RS_TERNARY(unsigned, __funnelshift_lc, (uint64_t(__b) << 32 | __a) << (__c < 32 ? __c : 32) >> 32)
__GPU_RS_TERNARY(unsigned, __funnelshift_r, (uint64_t(__b) << 32 | __a) >> __c % 32)
__GPU_RS_TERNARY(unsigned, __funnelshift_rc, (uint64_t(__b) << 32 | __a) >> (__c < 32 ? __c : 32))
__GPU_RS_TERNARY(unsigned, __bitextract_u32, __c % 32 ? __a >> __b % 32 & ~0u >> (32 - __c % 32) : 0)
#undef __GPU_RS_TERNARY

__GPU_RS_FUNCTION unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __selector) {
  unsigned __result = 0;
  for (int __i = 0; __i < 4; ++__i)
    __result |= unsigned((uint64_t(__high) << 32 | __low) >> 8 * (__selector >> 4 * __i & 7) & 0xFF) << 8 * __i;
  return __result;
}

// The position of the `offset`-th set bit, counting up or down from `base` itself, or all ones if there is none.
__GPU_RS_FUNCTION unsigned __fns64(uint64_t __mask, unsigned __base, int __offset) {
  if (__offset == 0)
    return __base < 64 && __mask >> __base & 1 ? __base : ~0u;
  for (const int __step = __offset < 0 ? -1 : 1; __base < 64; __base += static_cast<unsigned>(__step))
    if (__mask >> __base & 1 && (__offset -= __step) == 0)
      return __base;
  return ~0u;
}
__GPU_RS_FUNCTION unsigned __fns(unsigned __mask, unsigned __base, int __n) { return __fns64<>(__mask, __base, __n); }
__GPU_RS_FUNCTION unsigned __fns32(unsigned __mask, unsigned __base, int __n) { return __fns<>(__mask, __base, __n); }

// Runs `statement` for each pair of elements `x` and `y`, of the type `_Ep`, that are packed in `a` and `b`.
#define __GPU_RS_EACH(_Ep, __statement)                                                            \
  for (unsigned __shift = 0; __shift < 32; __shift += 8 * sizeof(_Ep)) {                           \
    __attribute__((__unused__)) const int __x = _Ep(__a >> __shift), __y = _Ep(__b >> __shift);    \
    __attribute__((__unused__)) const int __ones = (1 << 8 * sizeof(_Ep)) - 1;                     \
    __statement;                                                                                   \
  }
#define __GPU_RS_DOT(_Tp, _Ep, _Vp)                                                                \
  __GPU_RS_FUNCTION _Tp __dp4a(_Tp __a, _Tp __b, _Tp __c) {                                        \
    __GPU_RS_EACH(_Ep, __c = _Tp(unsigned(__c) + unsigned(__x * __y)))                             \
    return __c;                                                                                    \
  }                                                                                                \
  __GPU_RS_FUNCTION _Tp __dp4a(_Vp __a, _Vp __b, _Tp __c) {                                        \
    return __dp4a<>(__builtin_bit_cast(_Tp, __a), __builtin_bit_cast(_Tp, __b), __c);              \
  }
__GPU_RS_DOT(int, int8_t, char4)
__GPU_RS_DOT(unsigned, uint8_t, uchar4)

#define __GPU_RS_PACKED(__name, _Ep, __value, __position, ...)                                     \
  __GPU_RS_FUNCTION unsigned __name(unsigned __a, unsigned __b __VA_ARGS__) {                      \
    unsigned __result = 0;                                                                         \
    __GPU_RS_EACH(_Ep, __result += unsigned((__value) & __ones) << (__position))                   \
    return __result;                                                                               \
  }
// The suffix is the number of elements, and `_Int` is `int` or `uint`.
#define __GPU_RS_SIMD(__name, _Int, ...)                                                           \
  __GPU_RS_PACKED(__name##2, _Int##16_t, __VA_ARGS__) __GPU_RS_PACKED(__name##4, _Int##8_t, __VA_ARGS__)
#define __GPU_RS_SIGNS(__name, ...)                                                                \
  __GPU_RS_SIMD(__name##s, int, __VA_ARGS__) __GPU_RS_SIMD(__name##u, uint, __VA_ARGS__)
#define __GPU_RS_COMPARISON(__name, __sign)                                                        \
  __GPU_RS_SIGNS(__vcmp##__name, -(__x __sign __y), __shift, )                                     \
  __GPU_RS_SIGNS(__vset##__name, +(__x __sign __y), __shift, )
#define __GPU_RS_SIGNED(__value) min(max(__value, ~__ones / 2), __ones / 2)
__GPU_RS_SIMD(__vabs, int, __builtin_abs(__x), __shift, = 0)
__GPU_RS_SIMD(__vabsss, int, __GPU_RS_SIGNED(__builtin_abs(__x)), __shift, = 0)
__GPU_RS_SIMD(__vneg, int, -__x, __shift, = 0)
__GPU_RS_SIMD(__vnegss, int, __GPU_RS_SIGNED(-__x), __shift, = 0)
__GPU_RS_SIMD(__vadd, int, __x + __y, __shift, )
__GPU_RS_SIMD(__vaddss, int, __GPU_RS_SIGNED(__x + __y), __shift, )
__GPU_RS_SIMD(__vaddus, uint, min(__x + __y, __ones), __shift, )
__GPU_RS_SIMD(__vsub, int, __x - __y, __shift, )
__GPU_RS_SIMD(__vsubss, int, __GPU_RS_SIGNED(__x - __y), __shift, )
__GPU_RS_SIMD(__vsubus, uint, max(__x - __y, 0), __shift, )
__GPU_RS_SIMD(__vhaddu, uint, (__x + __y) >> 1, __shift, )
__GPU_RS_SIMD(__vcmpeq, int, -(__x == __y), __shift, )
__GPU_RS_SIMD(__vcmpne, int, -(__x != __y), __shift, )
__GPU_RS_SIMD(__vseteq, int, +(__x == __y), __shift, )
__GPU_RS_SIMD(__vsetne, int, +(__x != __y), __shift, )
__GPU_RS_SIGNS(__vavg, (__x + __y + (__x + __y >= 0)) >> 1, __shift, )
__GPU_RS_SIGNS(__vmin, min(__x, __y), __shift, )
__GPU_RS_SIGNS(__vmax, max(__x, __y), __shift, )
__GPU_RS_SIGNS(__vabsdiff, __builtin_abs(__x - __y), __shift, )
__GPU_RS_SIGNS(__vsad, __builtin_abs(__x - __y), 0, )
__GPU_RS_COMPARISON(lt, <) __GPU_RS_COMPARISON(le, <=) __GPU_RS_COMPARISON(gt, >) __GPU_RS_COMPARISON(ge, >=)
#undef __GPU_RS_COMPARISON
#undef __GPU_RS_DOT
#undef __GPU_RS_EACH
#undef __GPU_RS_PACKED
#undef __GPU_RS_SIGNED
#undef __GPU_RS_SIGNS
#undef __GPU_RS_SIMD
