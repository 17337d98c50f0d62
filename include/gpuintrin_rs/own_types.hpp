// The part of gpuintrin_rs.hpp for user-defined types and operators. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

namespace gpuintrin {
// Adapts a C++ operator, passed as the context, to C. It is flattened because a call would put the values on the stack.
template <class _Tp, class _Op>
#if defined(__GPU_RS_NVCC)
__GPU_RS_INLINE
#elif !defined(__GPU_RS_ON_CPU)
__attribute__((__flatten__)) __GPU_RS_INLINE
#endif
void __combine(void *__lower, const void *__upper, void *__context) {
  static_assert(__is_plain<_Tp>::__value, "only a trivially copyable type can change lanes");
  // The C functions align the operands only to 16 bytes, which may be too little for `_Tp`.
  alignas(_Tp) char __operands[2][sizeof(_Tp)];
  __GPU_RS_MEMCPY(__operands[0], __lower, sizeof(_Tp));
  __GPU_RS_MEMCPY(__operands[1], __upper, sizeof(_Tp));
  const _Tp *__values = static_cast<const _Tp *>(static_cast<void *>(__operands));
  const _Tp __result = (*static_cast<_Op *>(__context))(__values[0], __values[1]);
  __GPU_RS_MEMCPY(__lower, __builtin_addressof(__result), sizeof(_Tp));
}

#define __GPU_RS_WITH(__name, __scope, __most, __prologue, ...)                                    \
  __GPU_RS_INLINE _Tp __name(_Tp __x, _Op __op) {                                                  \
    __prologue;                                                                                    \
    static_assert(sizeof(_Tp) <= __most, "a " #__scope " function takes a value of at most " #__most " bytes"); \
    __gpu_##__scope##_##__name(__builtin_addressof(__x), sizeof(_Tp) <= __most ? sizeof(_Tp) : 0,  \
                               __combine<_Tp, _Op>, __VA_ARGS__);                                  \
    return __x;                                                                                    \
  }

namespace tile {
template <unsigned _Lanes, class _Tp, class _Op>
__GPU_RS_WITH(reduce_with, tile, 64, (void)0, __builtin_addressof(__op), __tile_width<_Lanes>::__value)
template <unsigned _Lanes, class _Tp, class _Op>
__GPU_RS_WITH(scan_with, tile, 64, (void)0, __builtin_addressof(__op), __tile_width<_Lanes>::__value)
} // namespace tile

namespace block {
template <__GPU_RS_BLOCK_SIZE, class _Tp, class _Op>
__GPU_RS_WITH(reduce_with, block, 32, __GPU_RS_ASSUME_SIZE, __builtin_addressof(__op))
template <__GPU_RS_BLOCK_SIZE, class _Tp, class _Op>
__GPU_RS_WITH(scan_with, block, 32, __GPU_RS_ASSUME_SIZE, __builtin_addressof(__op))

template <__GPU_RS_BLOCK_SIZE, class _Tp> __GPU_RS_INLINE _Tp broadcast(_Tp __x, uint32_t __flat_thread_id) {
  __GPU_RS_ASSUME_SIZE;
  static_assert(__is_plain<_Tp>::__value, "only a trivially copyable type can change lanes");
  static_assert(sizeof(_Tp) <= 32, "a block function takes a value of at most 32 bytes");
  uint64_t __words[(sizeof(_Tp) + 7) / 8] = {};
  gpuintrin::__copy_bytes<sizeof(_Tp)>(__words, __builtin_addressof(__x));
  for (uint64_t &__word : __words)
    __word = __gpu_block_broadcast_u64(__word, __flat_thread_id);
  gpuintrin::__copy_bytes<sizeof(_Tp)>(__builtin_addressof(__x), __words);
  return __x;
}
} // namespace block
} // namespace gpuintrin

#undef __GPU_RS_WITH
