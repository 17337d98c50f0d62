// The part of gpuintrin_rs.hpp that converts C++ values for the C functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// The vendors' 16-bit floats are only declared, and are used through their bits, so their headers are not needed.
#if defined(__HIP__) || defined(__CUDA__) || defined(__GPU_RS_NVCC)
struct __half;
struct __half2;
#endif
#if defined(__HIP__)
struct hip_bfloat16;
struct __hip_bfloat16;
struct __hip_bfloat162;
#elif defined(__CUDA__) || defined(__GPU_RS_NVCC)
struct __nv_bfloat16;
struct __nv_bfloat162;
#endif

#ifdef __GPU_RS_NVCC
// nvcc has no built-in 16-bit floats, and PyTorch turns off the casts of CUDA's. So these stand in for the built-in
// types, and call CUDA's functions. Their global argument lets a template find those, even if they are declared later.
template <class> struct __gpu_rs_float {
  float __value;
  __GPU_RS_INLINE operator float() const { return __value; }
};
#define __GPU_RS_CONVERTING(__name, __widen, __round)                                              \
  template <class _Tp> struct __name {                                                             \
    _Tp __value;                                                                                   \
    __name() = default;                                                                            \
    __GPU_RS_INLINE explicit __name(float __x) : __value(__round(__gpu_rs_float<_Tp>{__x})) {}     \
    __GPU_RS_INLINE explicit operator float() const { return __widen(__value); }                   \
  };
__GPU_RS_CONVERTING(__gpu_rs_half, __half2float, __float2half_rn)
__GPU_RS_CONVERTING(__gpu_rs_bfloat16, __bfloat162float, __float2bfloat16_rn)
#undef __GPU_RS_CONVERTING
#endif

namespace gpuintrin {
// For a 16-bit float or a pair of them, the built-in type with the same bits, how many it holds, and an infinity's bits.
template <class _Tp> struct __halves {};

#define __GPU_RS_HALVES(_Tp, _Builtin, _Count, _Infinity)                                          \
  template <> struct __halves<_Tp> {                                                               \
    typedef _Builtin __half_type;                                                                  \
    static const unsigned __parts = _Count, __infinity = _Infinity;                                \
  };

#ifdef __GPU_RS_NVCC
__GPU_RS_HALVES(::__half, __gpu_rs_half<::__half>, 1, 0x7C00)
__GPU_RS_HALVES(::__half2, __gpu_rs_half<::__half>, 2, 0x7C00)
__GPU_RS_HALVES(::__nv_bfloat16, __gpu_rs_bfloat16<::__nv_bfloat16>, 1, 0x7F80)
__GPU_RS_HALVES(::__nv_bfloat162, __gpu_rs_bfloat16<::__nv_bfloat16>, 2, 0x7F80)
#else
// Some hosts that OpenMP supports lack `_Float16` or `__bf16`.
#ifdef __FLT16_MAX__
typedef _Float16 __float16_pair __attribute__((__ext_vector_type__(2)));
typedef _Float16 __float16_vector __attribute__((__vector_size__(4)));
__GPU_RS_HALVES(_Float16, _Float16, 1, 0x7C00)
__GPU_RS_HALVES(__float16_pair, _Float16, 2, 0x7C00)
__GPU_RS_HALVES(__float16_vector, _Float16, 2, 0x7C00)
#endif
#if defined(__AMDGPU__) || defined(__NVPTX__) || defined(__x86_64__) || defined(__aarch64__)
typedef __bf16 __bfloat16_pair __attribute__((__ext_vector_type__(2)));
typedef __bf16 __bfloat16_vector __attribute__((__vector_size__(4)));
__GPU_RS_HALVES(__bf16, __bf16, 1, 0x7F80)
__GPU_RS_HALVES(__bfloat16_pair, __bf16, 2, 0x7F80)
__GPU_RS_HALVES(__bfloat16_vector, __bf16, 2, 0x7F80)
#endif
#if defined(__HIP__) || defined(__CUDA__)
__GPU_RS_HALVES(::__half, _Float16, 1, 0x7C00)
__GPU_RS_HALVES(::__half2, _Float16, 2, 0x7C00)
#endif
#if defined(__HIP__)
__GPU_RS_HALVES(::hip_bfloat16, __bf16, 1, 0x7F80)
__GPU_RS_HALVES(::__hip_bfloat16, __bf16, 1, 0x7F80)
__GPU_RS_HALVES(::__hip_bfloat162, __bf16, 2, 0x7F80)
#elif defined(__CUDA__)
__GPU_RS_HALVES(::__nv_bfloat16, __bf16, 1, 0x7F80)
__GPU_RS_HALVES(::__nv_bfloat162, __bf16, 2, 0x7F80)
#endif
#endif
#undef __GPU_RS_HALVES

// Whether a type may be copied as bytes. Some vendors' pairs may be, although they have their own copy constructors.
template <class _Tp, class = void> struct __is_plain {
  static const bool __value = __is_trivially_copyable(_Tp);
};
template <class _Tp> struct __is_plain<_Tp, decltype(void(__halves<_Tp>::__parts))> {
  static const bool __value = true;
};

// The functions from here on are `noexcept`, because otherwise unoptimised code would need the C++ runtime.
template <class _Part, class _Tp> __GPU_RS_INLINE _Part __part_of(const _Tp &__whole, unsigned __index) noexcept {
  _Part __part;
  const char *__bytes = reinterpret_cast<const char *>(__builtin_addressof(__whole));
  __GPU_RS_MEMCPY(&__part, __bytes + __index * sizeof(_Part), sizeof(_Part));
  return __part;
}

template <class _Part, class _Tp> __GPU_RS_INLINE void __set_part(_Tp &__whole, unsigned __index, _Part __part) noexcept {
  char *__bytes = reinterpret_cast<char *>(__builtin_addressof(__whole));
  __GPU_RS_MEMCPY(__bytes + __index * sizeof(_Part), &__part, sizeof(_Part));
}

// Copies a value to or from the words that carry it between threads.
template <unsigned _Bytes> __GPU_RS_INLINE void __copy_bytes(void *__to, const void *__from) noexcept {
#if defined(__SPIRV__) && !defined(__AMDGPU__)
  // LLVM would turn a plain copy or a loop into integers of 3, 5, 6 or 7 bytes, and then store those as 4 or 8 bytes.
  const unsigned __whole = _Bytes / 4 * 4;
  char *__rest = static_cast<char *>(__to) + __whole;
  const char *__source = static_cast<const char *>(__from) + __whole;
  __GPU_RS_MEMCPY(__to, __from, __whole);
  if (_Bytes % 4 > 0)
    __rest[0] = __source[0];
  if (_Bytes % 4 > 1)
    __rest[1] = __source[1];
  if (_Bytes % 4 > 2)
    __rest[2] = __source[2];
#else
  __GPU_RS_MEMCPY(__to, __from, _Bytes);
#endif
}

template <class _Tp> __GPU_RS_INLINE _Tp __zero() { return _Tp(); }

// The three ways to convert a value, or one half of a pair, to a C function's type and back.

template <class _Tp, class _Cp> struct __converted {
  typedef _Cp __c_type;
  static __GPU_RS_INLINE _Cp __get(const _Tp &__x, unsigned) noexcept { return static_cast<_Cp>(__x); }
  static __GPU_RS_INLINE void __set(_Tp &__x, unsigned, _Cp __c) noexcept { __x = static_cast<_Tp>(__c); }
};

template <class _Tp> struct __widened {
  typedef float __c_type;
  typedef typename __halves<_Tp>::__half_type _Half;
  static __GPU_RS_INLINE float __get(const _Tp &__x, unsigned __index) noexcept {
    return static_cast<float>(gpuintrin::__part_of<_Half>(__x, __index));
  }
  static __GPU_RS_INLINE void __set(_Tp &__x, unsigned __index, float __c) noexcept {
#if defined(__clang__) && __clang_major__ < 19 && !defined(__GPU_RS_NVCC)
    // These clangs truncate to a bfloat16, so round to nearest even first.
    if (__is_same(_Half, __bf16) && __c == __c) {
      const uint32_t __bits = __builtin_bit_cast(uint32_t, __c);
      __c = __builtin_bit_cast(float, (__bits + 0x7FFF + (__bits >> 16 & 1)) & 0xFFFF0000);
    }
#endif
    gpuintrin::__set_part(__x, __index, static_cast<_Half>(__c));
  }
};

// Floats of every format sort by sign and magnitude bits, so shifting the bits up keeps their order and loses none.
template <class _Tp> struct __as_key {
  typedef float __c_type;
  static __GPU_RS_INLINE float __get(const _Tp &__x, unsigned) noexcept {
    return __builtin_bit_cast(float, static_cast<uint32_t>(gpuintrin::__part_of<unsigned short>(__x, 0)) << 16);
  }
  static __GPU_RS_INLINE void __set(_Tp &__x, unsigned, float __c) noexcept {
    gpuintrin::__set_part(__x, 0, static_cast<unsigned short>(__builtin_bit_cast(uint32_t, __c) >> 16));
  }
};

// The same for top-k, which must know a NaN. A half's would look like a number, so the lower bits keep the original.
template <class _Tp, bool _IsBfloat = __halves<_Tp>::__infinity == 0x7F80> struct __as_key_with_nans : __as_key<_Tp> {};
template <class _Tp> struct __as_key_with_nans<_Tp, false> {
  typedef float __c_type;
  static __GPU_RS_INLINE float __get(const _Tp &__x, unsigned) noexcept {
    const uint32_t __bits = gpuintrin::__part_of<unsigned short>(__x, 0);
    return __builtin_bit_cast(float, __bits << 16 | ((__bits & 0x7FFF) > __halves<_Tp>::__infinity ? 0x7FFF0000 : 0) | __bits);
  }
  static __GPU_RS_INLINE void __set(_Tp &__x, unsigned, float __c) noexcept {
    gpuintrin::__set_part(__x, 0, static_cast<unsigned short>(__builtin_bit_cast(uint32_t, __c)));
  }
};

// Converted copies for a C function to change in place. The destructor writes them back at the end of the statement.
template <class _Way, class _Tp, unsigned _Count> struct __copy {
  _Tp *__originals;
  unsigned __part;
  typename _Way::__c_type __c[_Count];

  __GPU_RS_INLINE __copy(_Tp *__values, unsigned __index) noexcept : __originals(__values), __part(__index) {
    __GPU_RS_UNROLL for (unsigned __i = 0; __i < _Count; ++__i)
      __c[__i] = _Way::__get(__originals[__i], __part);
  }
  __copy(const __copy &) = delete;
  __GPU_RS_INLINE ~__copy() {
    __GPU_RS_UNROLL for (unsigned __i = 0; __i < _Count; ++__i)
      _Way::__set(__originals[__i], __part, __c[__i]);
  }
};
} // namespace gpuintrin
