// The part of gpuintrin_rs.hpp whose functions take the kernel's shared memory. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

namespace gpuintrin {
enum order { ascending = __GPU_ASCENDING, descending = __GPU_DESCENDING };

// How the keys of a row become those of the C functions, and their type in memory.
template <class _Tp, class = void> struct __row_of {
  static_assert(sizeof(_Tp) == 0, "a row's keys are 32-bit integers, floats or 16-bit floats");
};
template <class _Tp> struct __row_of_words : __converted<_Tp, _Tp> {
  typedef _Tp __element;
  typedef __converted<_Tp, _Tp> __with_nans;
};
template <> struct __row_of<unsigned> : __row_of_words<unsigned> {};
template <> struct __row_of<int> : __row_of_words<int> {};
template <> struct __row_of<float> : __row_of_words<float> {};
template <class _Tp> struct __row_of<_Tp, typename __only_if<__halves<_Tp>::__parts == 1>::__type> : __as_key<_Tp> {
  typedef unsigned short __element;
  typedef __as_key_with_nans<_Tp> __with_nans;
};

// Complementing an integer's bits, or a float's sign, reverses their order.
template <class _Tp, order _Order> struct __in_order {
  typedef typename __row_of<_Tp>::__c_type __c_type;
  static __GPU_RS_INLINE __c_type __flip(__c_type __c) noexcept {
    if (_Order == ascending)
      return __c;
#if defined(__SPIRV__) && !defined(__AMDGPU__)
    // LLVM would make a negation of it, which Intel's runtime for CPUs loses at a barrier.
    volatile
#endif
    const uint32_t __flips = __c_type(1) / 2 == 0 ? ~0u : 1u << 31;
    return __builtin_bit_cast(__c_type, __builtin_bit_cast(uint32_t, __c) ^ __flips);
  }
  static __GPU_RS_INLINE __c_type __get(const _Tp &__x, unsigned) noexcept { return __flip(__row_of<_Tp>::__get(__x, 0)); }
  static __GPU_RS_INLINE void __set(_Tp &__x, unsigned, __c_type __c) noexcept { __row_of<_Tp>::__set(__x, 0, __flip(__c)); }
};

template <unsigned _Threads, unsigned _Count, unsigned long long _Bytes = ~0ull> struct __row {
  static_assert(_Count <= 32, "a thread holds 1 to 32 keys of a row");
  static_assert(_Threads >= 1 && _Threads * _Count <= 4096, "a row has at most 4,096 keys");
  static_assert(_Bytes >= __GPU_RS_SCRATCH(_Count, _Threads), "the scratch is too small: pass a row_scratch, not a pointer");
  static const unsigned __count = _Count;
};

// Overloads for the C functions of a row. The last arguments are a tile's width after a comma, or nothing.
#define __GPU_RS_APPLY(__function, ...) __function(__VA_ARGS__)
#define __GPU_RS_TRANSFERS(__scope, __suffix, _Cp, _Ep, ...)                                       \
  template <unsigned _Threads, unsigned _Count>                                                    \
  __GPU_RS_INLINE void __load(_Cp *__keys, uint32_t *__at, __GPU_RS_TO(const _Ep) __from, uint32_t __length, int __order) { \
    __GPU_RS_APPLY(__gpu_##__scope##_load_row_##__suffix, __keys, __at, _Count, __from, __length, __order __VA_ARGS__); \
  }                                                                                                \
  template <unsigned _Threads, unsigned _Count>                                                    \
  __GPU_RS_INLINE void __store(const _Cp *__items, __GPU_RS_TO(_Ep) __to, uint32_t __length, __GPU_RS_TO(void) __scratch) { \
    __GPU_RS_APPLY(__gpu_##__scope##_store_row_##__suffix, __items, _Count, __to, __length, __scratch __VA_ARGS__); \
  }
#define __GPU_RS_SORTS(__scope, __suffix, _Cp, ...)                                                \
  __GPU_RS_TRANSFERS(__scope, __suffix, _Cp, _Cp, __VA_ARGS__)                                     \
  template <unsigned _Threads, unsigned _Count> __GPU_RS_INLINE void __sort(_Cp *__keys, __GPU_RS_TO(void) __scratch) noexcept { \
    __GPU_RS_APPLY(__gpu_##__scope##_sort_items_##__suffix, __keys, _Count, __scratch __VA_ARGS__); \
  }                                                                                                \
  template <unsigned _Threads, unsigned _Count>                                                    \
  __GPU_RS_INLINE void __argsort(_Cp *__keys, uint32_t *__at, __GPU_RS_TO(void) __scratch) noexcept { \
    __GPU_RS_APPLY(__gpu_##__scope##_argsort_items_##__suffix, __keys, __at, _Count, __scratch __VA_ARGS__); \
  }                                                                                                \
  template <unsigned _Threads, unsigned _Count>                                                    \
  __GPU_RS_INLINE void __top_k(_Cp *__keys, uint32_t *__at, uint32_t __k, __GPU_RS_TO(void) __scratch) noexcept { \
    __GPU_RS_APPLY(__gpu_##__scope##_top_k_##__suffix, __keys, __at, _Count, __k, __scratch __VA_ARGS__); \
  }

// A scratch is a reference to any object of enough bytes.
#define __GPU_RS_SHAPE _Threads, __row<_Threads, _Count, sizeof(_Scratch)>::__count
#define __GPU_RS_SCRATCH_AT (__GPU_RS_TO(void))&__scratch
#define __GPU_RS_ROWS(__scope, __prologue, ...)                                                    \
  namespace __scope {                                                                              \
  __GPU_RS_SORTS(__scope, u32, uint32_t, __VA_ARGS__)                                              \
  __GPU_RS_SORTS(__scope, i32, int32_t, __VA_ARGS__)                                               \
  __GPU_RS_SORTS(__scope, f32, float, __VA_ARGS__)                                                 \
  __GPU_RS_TRANSFERS(__scope, bf16, float, unsigned short, __VA_ARGS__)                            \
                                                                                                   \
  template <unsigned _Threads, unsigned _Count> struct row_scratch {                               \
    alignas(16) char __bytes[__GPU_RS_SCRATCH((__row<_Threads, _Count>::__count), _Threads)];      \
  };                                                                                               \
                                                                                                   \
  template <unsigned _Threads, order _Order = ascending, class _Tp, unsigned _Count> \
  __GPU_RS_INLINE void load_row(_Tp (&__keys)[_Count], uint32_t (&__positions)[_Count], __GPU_RS_TO(const _Tp) __from, uint32_t __length) { \
    __prologue;                                                                                    \
    typename __row_of<_Tp>::__c_type __loaded[_Count];                                             \
    __load<_Threads, __row<_Threads, _Count>::__count>(                                            \
        __loaded, __positions, (__GPU_RS_TO(const typename __row_of<_Tp>::__element))__from, __length, _Order); \
    __GPU_RS_UNROLL for (unsigned __i = 0; __i < _Count; ++__i)                                    \
      __row_of<_Tp>::__set(__keys[__i], 0, __loaded[__i]);                                         \
  }                                                                                                \
                                                                                                   \
  template <unsigned _Threads, order _Order = ascending, class _Tp, unsigned _Count, class _Scratch> \
  __GPU_RS_INLINE void sort(_Tp (&__keys)[_Count], _Scratch &__scratch) {                          \
    __prologue;                                                                                    \
    __sort<__GPU_RS_SHAPE>(__copy<__in_order<_Tp, _Order>, _Tp, _Count>(__keys, 0).__c, __GPU_RS_SCRATCH_AT); \
  }                                                                                                \
                                                                                                   \
  template <unsigned _Threads, order _Order = ascending, class _Tp, unsigned _Count, class _Scratch> \
  __GPU_RS_INLINE void argsort(_Tp (&__keys)[_Count], uint32_t (&__positions)[_Count], _Scratch &__scratch) { \
    __prologue;                                                                                    \
    __argsort<__GPU_RS_SHAPE>(__copy<__in_order<_Tp, _Order>, _Tp, _Count>(__keys, 0).__c, __positions, __GPU_RS_SCRATCH_AT); \
  }                                                                                                \
                                                                                                   \
  template <unsigned _Threads, unsigned _Kept, class _Tp, unsigned _Count, class _Scratch>         \
  __GPU_RS_INLINE void top_k(_Tp (&__keys)[_Count], uint32_t (&__positions)[_Count], _Scratch &__scratch) { \
    __prologue;                                                                                    \
    static_assert(_Kept <= _Threads * _Count, "k is at most the number of keys in the row");       \
    __top_k<__GPU_RS_SHAPE>(__copy<typename __row_of<_Tp>::__with_nans, _Tp, _Count>(__keys, 0).__c, __positions, \
                            _Kept, __GPU_RS_SCRATCH_AT);                                           \
  }                                                                                                \
                                                                                                   \
  template <unsigned _Threads, class _Tp, unsigned _Count, class _Scratch>                         \
  __GPU_RS_INLINE void store_row(const _Tp (&__items)[_Count], __GPU_RS_TO(_Tp) __to, uint32_t __length, _Scratch &__scratch) { \
    __prologue;                                                                                    \
    typename __row_of<_Tp>::__c_type __stored[_Count];                                             \
    __GPU_RS_UNROLL for (unsigned __i = 0; __i < _Count; ++__i)                                    \
      __stored[__i] = __row_of<_Tp>::__get(__items[__i], 0);                                       \
    __store<__GPU_RS_SHAPE>(__stored, (__GPU_RS_TO(typename __row_of<_Tp>::__element))__to, __length, __GPU_RS_SCRATCH_AT); \
  }                                                                                                \
  }

__GPU_RS_ROWS(tile, (void)0, , __tile_width<_Threads>::__value)
__GPU_RS_ROWS(block, __GPU_RS_ASSUME(_Threads, 1, 1), )

template <class, class> struct __same { static const bool __value = false; };
template <class _Tp> struct __same<_Tp, _Tp> { static const bool __value = true; };

namespace block {
template <class _Tp, unsigned _Slots> struct scatter_cache {
  static_assert(_Slots != 0, "a cache has at least one slot");
  typedef _Tp __bin;
  static const unsigned __slots = _Slots;
  alignas(16) char __bytes[__GPU_SCATTER_CACHE(_Slots, _Tp)];
};
} // namespace block

#define __GPU_RS_CACHE(_Tp) template <class _Cache, typename __only_if<__same<typename _Cache::__bin, _Tp>::__value, int>::__type = 0>
#define __GPU_RS_CACHE_AT (__GPU_RS_TO(void))&__cache, _Cache::__slots
#define __GPU_RS_SCATTER(_Tp, _Cp, __suffix)                                                       \
  namespace block {                                                                                \
  __GPU_RS_CACHE(_Tp) __GPU_RS_INLINE void scatter_begin(_Cache &__cache) {                        \
    __GPU_RS_APPLY(__gpu_block_scatter_begin_##__suffix, __GPU_RS_CACHE_AT);                       \
  }                                                                                                \
  __GPU_RS_CACHE(_Tp) __GPU_RS_INLINE void scatter_end(__GPU_RS_TO(_Tp) __bins, _Cache &__cache) { \
    __GPU_RS_APPLY(__gpu_block_scatter_end_##__suffix, (__GPU_RS_TO(_Cp))__bins, __GPU_RS_CACHE_AT); \
  }                                                                                                \
  }                                                                                                \
  __GPU_RS_CACHE(_Tp)                                                                              \
  __GPU_RS_INLINE void scatter_add(uint64_t __lane_mask, __GPU_RS_TO(_Tp) __bins, uint32_t __key, _Tp __x, _Cache &__cache) { \
    __GPU_RS_APPLY(__gpu_scatter_add_##__suffix, __lane_mask, (__GPU_RS_TO(_Cp))__bins, __key, (_Cp)__x, __GPU_RS_CACHE_AT); \
  }
__GPU_RS_SCATTER(unsigned, uint32_t, u32)
__GPU_RS_SCATTER(int, uint32_t, u32)
__GPU_RS_SCATTER(unsigned long long, uint64_t, u64)
__GPU_RS_SCATTER(long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_SCATTER(unsigned long, uint64_t, u64)
__GPU_RS_SCATTER(long, uint64_t, u64)
#endif
__GPU_RS_SCATTER(float, float, f32)
__GPU_RS_SCATTER(double, double, f64)
} // namespace gpuintrin

#undef __GPU_RS_APPLY
#undef __GPU_RS_CACHE
#undef __GPU_RS_CACHE_AT
#undef __GPU_RS_ROWS
#undef __GPU_RS_SCATTER
#undef __GPU_RS_SCRATCH_AT
#undef __GPU_RS_SHAPE
#undef __GPU_RS_SORTS
#undef __GPU_RS_TRANSFERS
