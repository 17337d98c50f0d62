// Generated from ffi/exports.toml by `make generate`. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

template <class _Tp> __GPU_RS_INLINE _Tp read_first_lane(uint64_t __lane_mask, _Tp __x) { __GPU_RS_EACH_WORD(__gpu_read_first_lane_u32(__lane_mask, __word)); }
template <class _Tp> __GPU_RS_INLINE _Tp broadcast(uint64_t __lane_mask, _Tp __x) { __GPU_RS_EACH_WORD(__gpu_broadcast(__lane_mask, __word)); }
template <class _Tp> __GPU_RS_INLINE _Tp shuffle_idx(uint64_t __lane_mask, uint32_t __idx, _Tp __x, uint32_t __width = 64) __GPU_RS_WIDTH { __GPU_RS_EACH_WORD(__gpu_shuffle_idx_u32(__lane_mask, __idx, __word, __width)); }
__GPU_RS_IN_CUDAS_ORDER(shuffle_idx, "idx")
template <class _Tp> __GPU_RS_INLINE _Tp shuffle_up(uint64_t __lane_mask, uint32_t __n, _Tp __x, uint32_t __width = 64) __GPU_RS_WIDTH { __GPU_RS_EACH_WORD(__gpu_shuffle_up_u32(__lane_mask, __n, __word, __width)); }
__GPU_RS_IN_CUDAS_ORDER(shuffle_up, "n")
template <class _Tp> __GPU_RS_INLINE _Tp shuffle_down(uint64_t __lane_mask, uint32_t __n, _Tp __x, uint32_t __width = 64) __GPU_RS_WIDTH { __GPU_RS_EACH_WORD(__gpu_shuffle_down_u32(__lane_mask, __n, __word, __width)); }
__GPU_RS_IN_CUDAS_ORDER(shuffle_down, "n")
template <class _Tp> __GPU_RS_INLINE _Tp shuffle_xor(uint64_t __lane_mask, uint32_t __n, _Tp __x, uint32_t __width = 64) __GPU_RS_WIDTH { __GPU_RS_EACH_WORD(__gpu_shuffle_xor_u32(__lane_mask, __n, __word, __width)); }
__GPU_RS_IN_CUDAS_ORDER(shuffle_xor, "n")
template <class _Tp> __GPU_RS_INLINE _Tp rotate_up(uint64_t __lane_mask, uint32_t __n, _Tp __x, uint32_t __width = 64) __GPU_RS_WIDTH { __GPU_RS_EACH_WORD(__gpu_rotate_up_u32(__lane_mask, __n, __word, __width)); }
__GPU_RS_IN_CUDAS_ORDER(rotate_up, "n")
template <class _Tp> __GPU_RS_INLINE _Tp rotate_down(uint64_t __lane_mask, uint32_t __n, _Tp __x, uint32_t __width = 64) __GPU_RS_WIDTH { __GPU_RS_EACH_WORD(__gpu_rotate_down_u32(__lane_mask, __n, __word, __width)); }
__GPU_RS_IN_CUDAS_ORDER(rotate_down, "n")
namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD uint64_t ballot(bool __condition) __GPU_RS_DOES(return static_cast<uint64_t>(__gpu_tile_ballot(__condition, __tile_width<_Lanes>::__value));) }
namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD bool any(bool __condition) __GPU_RS_DOES(return static_cast<bool>(__gpu_tile_any(__condition, __tile_width<_Lanes>::__value));) }
namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD bool all(bool __condition) __GPU_RS_DOES(return static_cast<bool>(__gpu_tile_all(__condition, __tile_width<_Lanes>::__value));) }

#define __GPU_RS_FOR(_Tp, _Cp, __suffix) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_minnum(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_minnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_min(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_minnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_maxnum(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_maxnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_max(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_maxnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_minnum(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_minnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_min(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_minnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_maxnum(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_maxnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_max(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_maxnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_minnum(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_minnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_min(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_minnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_maxnum(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_maxnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_max(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_maxnum_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_minnum(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_minnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_minnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_maxnum(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_maxnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_maxnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_minnum(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_minnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_min(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_minnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_maxnum(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_maxnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_max(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_maxnum_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_minnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_minnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_minnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_maxnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_maxnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_maxnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_minnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_minnum_##__suffix(static_cast<_Cp>(__x)));) \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_minnum_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_minnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_minnum_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_minnum_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_maxnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_maxnum_##__suffix(static_cast<_Cp>(__x)));) \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_maxnum_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_maxnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_maxnum_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_maxnum_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_minnum(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_minnum_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_minnum_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_maxnum(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_maxnum_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_maxnum_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_minnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_minnum_##__suffix(static_cast<_Cp>(__x)));) \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_minnum_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_minnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_minnum_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_minnum_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_maxnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_maxnum_##__suffix(static_cast<_Cp>(__x)));) \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_maxnum_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_maxnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_maxnum_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_maxnum_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_minnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_minnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_minnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_maxnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_maxnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_maxnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_minnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_minnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_minnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_maxnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_maxnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_maxnum_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) }
__GPU_RS_FOR(float, float, f32)
__GPU_RS_FOR(double, double, f64)
#undef __GPU_RS_FOR

#define __GPU_RS_FOR(_Tp, _Cp, __suffix) \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD void argmin(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_argmin_indexed_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, 1>(&__value, 0).__c, &__index, __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD void argmax(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_argmax_indexed_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, 1>(&__value, 0).__c, &__index, __tile_width<_Lanes>::__value));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD void argmin(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_argmin_indexed_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, 1>(&__value, 0).__c, &__index));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD void argmax(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_argmax_indexed_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, 1>(&__value, 0).__c, &__index));) }
__GPU_RS_FOR(unsigned, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(unsigned long, uint32_t, u32)
#endif
__GPU_RS_FOR(int, int32_t, i32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(long, int32_t, i32)
#endif
__GPU_RS_FOR(float, float, f32)
#undef __GPU_RS_FOR

#define __GPU_RS_FOR(_Tp, _Cp, __suffix) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_and(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_and_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_or(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_or_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_xor(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_xor_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_and(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_and_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_or(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_or_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_xor(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_xor_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_and(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_and_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_or(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_or_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_xor(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_xor_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_and(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_and_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_or(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_or_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_xor(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_xor_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_and(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_and_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_or(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_or_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_xor(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_xor_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_and(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_and_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_and(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_and_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_or(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_or_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_or(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_or_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_xor(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_xor_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_xor(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_xor_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_and(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_and_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_and(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_and_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_or(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_or_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_or(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_or_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_xor(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_xor_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_xor(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_xor_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_and(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_and_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_or(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_or_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_xor(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_xor_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) }
__GPU_RS_FOR(unsigned, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(unsigned long, uint32_t, u32)
#endif
__GPU_RS_FOR(unsigned long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(unsigned long, uint64_t, u64)
#endif
__GPU_RS_FOR(int, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(long, uint32_t, u32)
#endif
__GPU_RS_FOR(long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(long, uint64_t, u64)
#endif
#undef __GPU_RS_FOR

#define __GPU_RS_FOR(_Tp, _Cp, __suffix) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_add(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_add_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_add(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_add_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_add(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_add_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp exclusive_scan_add(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_exclusive_scan_add_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_add(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_add_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_add(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_add_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp exclusive_scan_add(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_exclusive_scan_add_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_add(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_add_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_add(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_add_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_add(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_add_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_add(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_add_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_add(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_add_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_add(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_add_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp exclusive_scan_add(_Tp __x, _Tp &__total) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; __total = __zero<_Tp>(); return static_cast<_Tp>(__gpu_block_exclusive_scan_add_##__suffix(static_cast<_Cp>(__x), __copy<__converted<_Tp, _Cp>, _Tp, 1>(&__total, 0).__c));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_add(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_add_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void exclusive_scan_add(_Tp (&__values)[_Count], _Tp &__total) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; __total = __zero<_Tp>(); return static_cast<void>(__gpu_block_exclusive_scan_items_add_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __copy<__converted<_Tp, _Cp>, _Tp, 1>(&__total, 0).__c));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_add(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_add_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) }
__GPU_RS_FOR(unsigned, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(unsigned long, uint32_t, u32)
#endif
__GPU_RS_FOR(unsigned long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(unsigned long, uint64_t, u64)
#endif
__GPU_RS_FOR(int, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(long, uint32_t, u32)
#endif
__GPU_RS_FOR(long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(long, uint64_t, u64)
#endif
__GPU_RS_FOR(float, float, f32)
__GPU_RS_FOR(double, double, f64)
#undef __GPU_RS_FOR

#define __GPU_RS_FOR(_Tp, _Cp, __suffix) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_min(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_min_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp lane_max(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_lane_max_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_min(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_min_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp prefix_scan_max(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_prefix_scan_max_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_min(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_min_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp suffix_scan_max(uint64_t __lane_mask, _Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_suffix_scan_max_##__suffix(__lane_mask, static_cast<_Cp>(__x)));) \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_min_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_max_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_min(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_min_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp prefix_scan_max(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_prefix_scan_max_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_min_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes, unsigned _Count> __GPU_RS_OVERLOAD void batch_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_batch_max_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count, __tile_width<_Lanes>::__value));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_min_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_min_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_reduce_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_max_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_max_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_min_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x, __GPU_RS_TO(_Tp) __scratch) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_reduce_in_max_##__suffix(static_cast<_Cp>(__x), (__GPU_RS_TO(_Cp))__scratch));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_min_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_min_##__suffix(static_cast<_Cp>(__x)));) } \
  template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp block_scan_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_max_##__suffix(static_cast<_Cp>(__x)));) \
  namespace block { template <__GPU_RS_BLOCK_SIZE> __GPU_RS_OVERLOAD _Tp scan_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<_Tp>(__gpu_block_scan_max_##__suffix(static_cast<_Cp>(__x)));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_min_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void scan_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_scan_items_max_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_min_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count> __GPU_RS_OVERLOAD void batch_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return static_cast<void>(__gpu_block_batch_max_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, _Count>(__values, 0).__c, _Count));) } \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_and(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_and_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_or(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_or_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_xor(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_xor_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));)
__GPU_RS_FOR(unsigned, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(unsigned long, uint32_t, u32)
#endif
__GPU_RS_FOR(unsigned long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(unsigned long, uint64_t, u64)
#endif
__GPU_RS_FOR(int, int32_t, i32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(long, int32_t, i32)
#endif
__GPU_RS_FOR(long long, int64_t, i64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(long, int64_t, i64)
#endif
#undef __GPU_RS_FOR

#define __GPU_RS_FOR(_Tp, _Cp, __suffix) \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD uint32_t argmin(_Tp __x) __GPU_RS_DOES(return static_cast<uint32_t>(__gpu_tile_argmin_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD uint32_t argmax(_Tp __x) __GPU_RS_DOES(return static_cast<uint32_t>(__gpu_tile_argmax_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD _Tp sort(_Tp __x) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_tile_sort_##__suffix(static_cast<_Cp>(__x), __tile_width<_Lanes>::__value));) } \
  namespace tile { template <unsigned _Lanes> __GPU_RS_OVERLOAD void sort_by_key(_Tp &__key, uint32_t &__value) __GPU_RS_DOES(return static_cast<void>(__gpu_tile_sort_by_key_##__suffix(__copy<__converted<_Tp, _Cp>, _Tp, 1>(&__key, 0).__c, &__value, __tile_width<_Lanes>::__value));) } \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_load(const _Tp * __pointer, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_load_##__suffix(reinterpret_cast<const _Cp *>(__pointer), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD void atomic_store(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<void>(__gpu_atomic_store_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_exchange(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_exchange_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_compare_exchange(_Tp * __pointer, _Tp __expected, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_compare_exchange_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__expected), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_add(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_add_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_min(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_min_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));) \
  __GPU_RS_LAZY __GPU_RS_OVERLOAD _Tp atomic_max(_Tp * __pointer, _Tp __x, int __order, int __scope) __GPU_RS_DOES(return static_cast<_Tp>(__gpu_atomic_max_##__suffix(reinterpret_cast<_Cp *>(__pointer), static_cast<_Cp>(__x), __order, __scope));)
__GPU_RS_FOR(unsigned, uint32_t, u32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(unsigned long, uint32_t, u32)
#endif
__GPU_RS_FOR(unsigned long long, uint64_t, u64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(unsigned long, uint64_t, u64)
#endif
__GPU_RS_FOR(int, int32_t, i32)
#if __GPU_RS_LONG_BYTES == 4
__GPU_RS_FOR(long, int32_t, i32)
#endif
__GPU_RS_FOR(long long, int64_t, i64)
#if __GPU_RS_LONG_BYTES == 8
__GPU_RS_FOR(long, int64_t, i64)
#endif
__GPU_RS_FOR(float, float, f32)
__GPU_RS_FOR(double, double, f64)
#undef __GPU_RS_FOR

namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_add(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_add_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_minnum(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_minnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_minnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_maxnum(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_maxnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_maxnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp prefix_scan_add(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_prefix_scan_add_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp prefix_scan_minnum(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_prefix_scan_minnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp prefix_scan_min(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_prefix_scan_minnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp prefix_scan_maxnum(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_prefix_scan_maxnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp prefix_scan_max(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_prefix_scan_maxnum_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp exclusive_scan_add(_Tp __x) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_tile_exclusive_scan_add_f32(__widened<_Tp>::__get(__x, __part), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD uint32_t argmin(_Tp __x) __GPU_RS_DOES(return __gpu_tile_argmin_f32(__widened<_Tp>::__get(__x, 0), __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD uint32_t argmax(_Tp __x) __GPU_RS_DOES(return __gpu_tile_argmax_f32(__widened<_Tp>::__get(__x, 0), __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD void argmin(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(return __gpu_tile_argmin_indexed_f32(__copy<__widened<_Tp>, _Tp, 1>(&__value, 0).__c, &__index, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD void argmax(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(return __gpu_tile_argmax_indexed_f32(__copy<__widened<_Tp>, _Tp, 1>(&__value, 0).__c, &__index, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD _Tp sort(_Tp __x) __GPU_RS_DOES(__as_key<_Tp>::__set(__x, 0, __gpu_tile_sort_f32(__as_key<_Tp>::__get(__x, 0), __tile_width<_Lanes>::__value)); return __x;) }
namespace tile { template <unsigned _Lanes, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD void sort_by_key(_Tp &__key, uint32_t &__value) __GPU_RS_DOES(return __gpu_tile_sort_by_key_f32(__copy<__as_key<_Tp>, _Tp, 1>(&__key, 0).__c, &__value, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_add(_Tp (&__values)[_Count]) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_tile_batch_add_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_minnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_tile_batch_minnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_tile_batch_minnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_maxnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_tile_batch_maxnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count, __tile_width<_Lanes>::__value);) }
namespace tile { template <unsigned _Lanes, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_tile_batch_maxnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count, __tile_width<_Lanes>::__value);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_add(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_reduce_add_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_minnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_reduce_minnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_reduce_minnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_maxnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_reduce_maxnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp reduce_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_reduce_maxnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD void argmin(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return __gpu_block_argmin_indexed_f32(__copy<__widened<_Tp>, _Tp, 1>(&__value, 0).__c, &__index);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type> __GPU_RS_OVERLOAD void argmax(_Tp &__value, uint32_t &__index) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; return __gpu_block_argmax_indexed_f32(__copy<__widened<_Tp>, _Tp, 1>(&__value, 0).__c, &__index);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp scan_add(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_scan_add_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp scan_minnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_scan_minnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp scan_min(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_scan_minnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp scan_maxnum(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_scan_maxnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp scan_max(_Tp __x) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_scan_maxnum_f32(__widened<_Tp>::__get(__x, __part))); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD _Tp exclusive_scan_add(_Tp __x, _Tp &__total) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; __total = __zero<_Tp>(); for (unsigned __part = 0; __part < _Parts; ++__part) __widened<_Tp>::__set(__x, __part, __gpu_block_exclusive_scan_add_f32(__widened<_Tp>::__get(__x, __part), __copy<__widened<_Tp>, _Tp, 1>(&__total, __part).__c)); return __x;) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void scan_add(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_scan_items_add_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void scan_minnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_scan_items_minnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void scan_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_scan_items_minnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void scan_maxnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_scan_items_maxnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void scan_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_scan_items_maxnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void exclusive_scan_add(_Tp (&__values)[_Count], _Tp &__total) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; __total = __zero<_Tp>(); for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_exclusive_scan_items_add_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count, __copy<__widened<_Tp>, _Tp, 1>(&__total, __part).__c);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_add(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_batch_add_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_minnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_batch_minnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_min(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_batch_minnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_maxnum(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_batch_maxnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
namespace block { template <__GPU_RS_BLOCK_SIZE, unsigned _Count, class _Tp, unsigned _Parts = __halves<_Tp>::__parts> __GPU_RS_OVERLOAD void batch_max(_Tp (&__values)[_Count]) __GPU_RS_DOES(__GPU_RS_ASSUME_SIZE; for (unsigned __part = 0; __part < _Parts; ++__part) __gpu_block_batch_maxnum_f32(__copy<__widened<_Tp>, _Tp, _Count>(__values, __part).__c, _Count);) }
