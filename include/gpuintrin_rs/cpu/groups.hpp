// HIP's and CUDA's cooperative groups, for the CPU launch. The vendors' headers for them include it.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef __GPUINTRIN_RS_CPU_GROUPS_HPP
#define __GPUINTRIN_RS_CPU_GROUPS_HPP

#include "../../gpuintrin_rs_cpu.hpp"

// The tiles of one wave may diverge, which `gpuintrin::tile` does not allow. So every group calls with its own mask.
namespace cooperative_groups {
#include "wide_tiles.hpp"

class thread_group {
public:
  // The group's lanes. Without any, it is a tile of `__threads`, or the block if that is 0 too.
  uint64_t __mask;
  unsigned __threads;
  static constexpr bool __is_wide_tile = false;

  __GPU_RS_INLINE explicit thread_group(uint64_t __lanes, unsigned __size = 0) : __mask(__lanes), __threads(__size) {}
  __GPU_RS_INLINE unsigned thread_rank() const {
    return __mask ? __gpu_lane_rank(__mask) : __gpu_flat_thread_id() % size();
  }
  __GPU_RS_INLINE unsigned size() const {
    return __mask ? unsigned(__popcll(__mask)) : __threads ? __threads : __block_size();
  }
  __GPU_RS_INLINE unsigned num_threads() const { return size(); }
  __GPU_RS_INLINE bool is_valid() const { return true; }
  __GPU_RS_INLINE void sync() const {
    __mask ? __gpu_sync_lane(__mask) : __threads ? __sync_waves(__threads) : __gpu_sync_threads();
  }

  static __GPU_RS_INLINE unsigned __block_size() {
    return __gpu_num_threads_x() * __gpu_num_threads_y() * __gpu_num_threads_z();
  }
  __GPU_RS_INLINE unsigned __lane_of(unsigned __rank) const { return __fns64<>(__mask, 0, int(__rank) + 1); }

  // The lanes of this thread's part, when the group is split by rank into parts of `size` threads.
  __GPU_RS_INLINE uint64_t __part(unsigned __size) const {
    if (__size == 0 || (__size & (__size - 1)) || __size > __gpu_num_lanes()) {
      __builtin_printf("a tile's size must be a power of two of at most %u, not %u\n", __gpu_num_lanes(), __size);
      __builtin_trap();
    }
    if (!__mask)
      return ~0ull >> (64 - __size) << (__gpu_lane_id() & -__size);
    const unsigned __first = thread_rank() & -__size, __end = __lane_of(__first + __size);
    return __mask & ~0ull << __lane_of(__first) & (__end < 64 ? (1ull << __end) - 1 : ~0ull);
  }
};

class thread_block : public thread_group {
public:
  __GPU_RS_INLINE thread_block() : thread_group(0) {}
  static __GPU_RS_INLINE unsigned thread_rank() { return __gpu_flat_thread_id(); }
  static __GPU_RS_INLINE unsigned size() { return __block_size(); }
  static __GPU_RS_INLINE unsigned num_threads() { return __block_size(); }
  static __GPU_RS_INLINE void sync() { __gpu_sync_threads(); }
  static __GPU_RS_INLINE dim3 group_index() { return {__gpu_block_id(0), __gpu_block_id(1), __gpu_block_id(2)}; }
  static __GPU_RS_INLINE dim3 thread_index() { return {__gpu_thread_id(0), __gpu_thread_id(1), __gpu_thread_id(2)}; }
  static __GPU_RS_INLINE dim3 group_dim() { return {__gpu_num_threads(0), __gpu_num_threads(1), __gpu_num_threads(2)}; }
  static __GPU_RS_INLINE dim3 dim_threads() { return group_dim(); }
};

#define __GPU_RS_NO_GRID_SYNC __GPU_RS_LACKS("barrier for a grid, because it runs one block after another")
class grid_group {
public:
  static __GPU_RS_INLINE dim3 block_index() { return thread_block::group_index(); }
  static __GPU_RS_INLINE dim3 dim_blocks() { return {__gpu_num_blocks(0), __gpu_num_blocks(1), __gpu_num_blocks(2)}; }
  static __GPU_RS_INLINE dim3 group_dim() { return dim_blocks(); }
  static __GPU_RS_INLINE unsigned long long num_blocks() {
    return 1ull * __gpu_num_blocks(0) * __gpu_num_blocks(1) * __gpu_num_blocks(2);
  }
  static __GPU_RS_INLINE unsigned long long block_rank() {
    return (1ull * __gpu_block_id(2) * __gpu_num_blocks(1) + __gpu_block_id(1)) * __gpu_num_blocks(0) +
           __gpu_block_id(0);
  }
  static __GPU_RS_INLINE unsigned long long size() { return num_blocks() * thread_block::size(); }
  static __GPU_RS_INLINE unsigned long long num_threads() { return size(); }
  static __GPU_RS_INLINE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  // Whether the grid can synchronise.
  static __GPU_RS_INLINE bool is_valid() { return false; }
  void sync() const __GPU_RS_NO_GRID_SYNC;
};
void sync(const grid_group &) __GPU_RS_NO_GRID_SYNC;
#undef __GPU_RS_NO_GRID_SYNC
void this_multi_grid() __GPU_RS_LACKS("launches on several devices");
void this_cluster() __GPU_RS_LACKS("clusters, because it runs one block after another");

// A group within one wave. Its ballots have the type `_Ballot`, and one bit for each rank.
template <class _Ballot> class __wave_group : public thread_group {
  unsigned __meta_rank, __meta_size;

  __GPU_RS_INLINE _Ballot __by_rank(uint64_t __lanes) const {
    uint64_t __ranks = 0;
    for (; __lanes; __lanes &= __lanes - 1)
      __ranks |= 1ull << __popcll(__mask & ((__lanes & -__lanes) - 1));
    return static_cast<_Ballot>(__ranks);
  }

public:
  __GPU_RS_INLINE __wave_group(uint64_t __lanes, unsigned __rank, unsigned __count)
      : thread_group(__lanes), __meta_rank(__rank), __meta_size(__count) {}
  __GPU_RS_INLINE __wave_group(const thread_group &__parent, unsigned __size)
      : thread_group(__parent.__part(__size)), __meta_rank(__parent.thread_rank() / __size),
        __meta_size((__parent.size() + __size - 1) / __size) {}
  __GPU_RS_INLINE unsigned meta_group_rank() const { return __meta_rank; }
  __GPU_RS_INLINE unsigned meta_group_size() const { return __meta_size; }
  __GPU_RS_INLINE void sync() const { __gpu_sync_lane(__mask); }
  __GPU_RS_INLINE int any(int __p) const { return __gpu_any(__mask, __p); }
  __GPU_RS_INLINE int all(int __p) const { return __gpu_all(__mask, __p); }
  __GPU_RS_INLINE _Ballot ballot(int __p) const { return __by_rank(__gpu_ballot(__mask, __p)); }
  template <class _Tp> __GPU_RS_INLINE _Ballot match_any(_Tp __x) const {
    return __by_rank(__match_any_sync(__mask, __x));
  }
  template <class _Tp> __GPU_RS_INLINE _Ballot match_all(_Tp __x, int &__are_equal) const {
    return __by_rank(__match_all_sync(__mask, __x, &__are_equal));
  }
};

class coalesced_group : public __wave_group<__gpu_rs_lanes> {
public:
  __GPU_RS_INLINE explicit coalesced_group(__wave_group __group) : __wave_group(__group) {}
  template <class _Tp> __GPU_RS_INLINE _Tp shfl(_Tp __x, unsigned __rank) const {
    return gpuintrin::shuffle_idx(__mask, __lane_of(__rank % size()), __x);
  }
  template <class _Tp> __GPU_RS_INLINE _Tp shfl_up(_Tp __x, unsigned __n) const {
    return shfl(__x, thread_rank() - (__n <= thread_rank() ? __n : 0));
  }
  template <class _Tp> __GPU_RS_INLINE _Tp shfl_down(_Tp __x, unsigned __n) const {
    return shfl(__x, thread_rank() + (__n < size() - thread_rank() ? __n : 0));
  }
};

// The widest tile within a wave. A CUDA program has waves of 32, unless it is built for others.
#if defined(__GPU_RS_CUDA_ARCH) && !(defined(GPUINTRIN_CPU_WAVE_SIZE) && GPUINTRIN_CPU_WAVE_SIZE == 64)
constexpr unsigned __widest_tile = 32;
#else
constexpr unsigned __widest_tile = 64;
#endif
template <unsigned = 1024> struct block_tile_memory {};

template <bool _IsWide> struct __tile_ballot { typedef unsigned __type; };
template <> struct __tile_ballot<true> { typedef unsigned long long __type; };

template <unsigned _Size, bool = (gpuintrin::__tile_width<_Size>::__value > __widest_tile)>
class __tile : public __wave_group<typename __tile_ballot<(_Size > 32)>::__type> {
public:
  __GPU_RS_INLINE explicit __tile(const thread_group &__parent) : __tile::__wave_group(__parent, _Size) {}
#define __GPU_RS_SHUFFLE(__name)                                                                   \
  template <class _Tp> __GPU_RS_INLINE _Tp __name(_Tp __x, unsigned __n) const {                   \
    return ::__##__name##_sync(this->__mask, __x, __n, _Size);                                     \
  }
  __GPU_RS_SHUFFLE(shfl) __GPU_RS_SHUFFLE(shfl_up) __GPU_RS_SHUFFLE(shfl_down) __GPU_RS_SHUFFLE(shfl_xor)
#undef __GPU_RS_SHUFFLE
};

template <unsigned _Size> class __tile<_Size, true> : public thread_group {
  unsigned __parents_size;

public:
  static constexpr bool __is_wide_tile = true;

  __GPU_RS_INLINE explicit __tile(const thread_group &__parent)
      : thread_group(0, _Size), __parents_size(__parent.size()) {
    static_assert(_Size <= 1024, "a tile has at most 1024 threads");
    if (__parents_size % _Size != 0) {
      __builtin_printf("tiles of %u cannot divide a group of %u threads\n", _Size, __parents_size);
      __builtin_trap();
    }
  }
  __GPU_RS_INLINE unsigned meta_group_rank() const { return __gpu_flat_thread_id() % __parents_size / _Size; }
  __GPU_RS_INLINE unsigned meta_group_size() const { return __parents_size / _Size; }
  template <class _Tp> __GPU_RS_INLINE _Tp shfl(_Tp __x, unsigned __rank) const {
    return cooperative_groups::__shuffle_between_waves(_Size, __rank, __x);
  }
  template <class _Tp> __GPU_RS_INLINE _Tp shfl_up(_Tp __x, unsigned __n) const {
    return shfl(__x, thread_rank() - (__n <= thread_rank() ? __n : 0));
  }
  __GPU_RS_INLINE int any(int __p) const {
    return reduce(*this, __p != 0, [](bool __a, bool __b) { return __a || __b; });
  }
  __GPU_RS_INLINE int all(int __p) const { return !any(!__p); }
};

template <unsigned _Size, class _Parent = void> class thread_block_tile : public thread_block_tile<_Size> {
public:
  __GPU_RS_INLINE explicit thread_block_tile(const thread_group &__parent) : thread_block_tile<_Size>(__parent) {}
};

template <unsigned _Size> class thread_block_tile<_Size, void> : public __tile<_Size> {
public:
  __GPU_RS_INLINE explicit thread_block_tile(const thread_group &__parent) : __tile<_Size>(__parent) {}
  static __GPU_RS_INLINE unsigned thread_rank() { return __gpu_flat_thread_id() % _Size; }
  static __GPU_RS_INLINE constexpr unsigned size() { return _Size; }
  static __GPU_RS_INLINE constexpr unsigned num_threads() { return _Size; }
};

__GPU_RS_INLINE grid_group this_grid() { return {}; }
__GPU_RS_INLINE thread_block this_thread_block() { return {}; }
template <unsigned _Size> __GPU_RS_INLINE thread_block this_thread_block(block_tile_memory<_Size> &) { return {}; }
__GPU_RS_INLINE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }
__GPU_RS_INLINE coalesced_group coalesced_threads() { return coalesced_group({__gpu_lane_mask(), 0, 1}); }

template <unsigned _Size, class _Parent>
__GPU_RS_INLINE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &__parent) {
  static_assert(!__is_same(_Parent, coalesced_group), "split a coalesced group with tiled_partition(group, size)");
  return thread_block_tile<_Size, _Parent>(__parent);
}
__GPU_RS_INLINE coalesced_group tiled_partition(const thread_group &__parent, unsigned __size) {
  return coalesced_group({__parent, __size});
}

// The parts are ranked by their first lanes.
template <class _Ballot, class _Tp>
__GPU_RS_INLINE coalesced_group labeled_partition(const __wave_group<_Ballot> &__parent, _Tp __label) {
  const uint64_t __lanes = __match_any_sync(__parent.__mask, __label);
  const uint64_t __firsts = __gpu_ballot(__parent.__mask, __gpu_lane_rank(__lanes) == 0);
  const unsigned __rank = unsigned(__popcll(__firsts & ((__lanes & -__lanes) - 1)));
  return coalesced_group({__lanes, __rank, unsigned(__popcll(__firsts))});
}
template <class _Ballot>
__GPU_RS_INLINE coalesced_group binary_partition(const __wave_group<_Ballot> &__parent, bool __p) {
  const coalesced_group __part = cooperative_groups::labeled_partition(__parent, __p);
  return coalesced_group({__part.__mask, __p && __part.meta_group_size() == 2, __part.meta_group_size()});
}

template <class _Group> __GPU_RS_INLINE void sync(const _Group &__g) { __g.sync(); }
template <class _Group> __GPU_RS_INLINE auto group_size(const _Group &__g) -> decltype(__g.size()) {
  return __g.size();
}
template <class _Group> __GPU_RS_INLINE auto thread_rank(const _Group &__g) -> decltype(__g.thread_rank()) {
  return __g.thread_rank();
}

// The library's user-defined operators need whole waves, so with a mask they get a Kogge-Stone scan.
template <class _Group, class _Tp, class _Op>
__GPU_RS_INLINE _Tp inclusive_scan(const _Group &__g, _Tp __x, _Op __op) {
  for (unsigned __n = 1; __n < __g.size(); __n *= 2) {
    const _Tp __lower = __g.shfl_up(__x, __n);
    if (__g.thread_rank() >= __n)
      __x = __op(__lower, __x);
  }
  return __x;
}
template <class _Group, class _Tp, class _Op> __GPU_RS_INLINE _Tp reduce(const _Group &__g, _Tp __x, _Op __op) {
  return __g.shfl(cooperative_groups::inclusive_scan(__g, __x, __op), __g.size() - 1);
}

template <class _Group, class _Tp>
using __if_in_library = typename gpuintrin::__only_if<__is_arithmetic(_Tp) && !_Group::__is_wide_tile>::__type;

// Defines an operator, and leaves its reductions and scans of numbers within a wave to the library.
#define __GPU_RS_OPERATOR(__name, __ours, __value)                                                 \
  template <class _Tp> struct __name {                                                             \
    __GPU_RS_INLINE _Tp operator()(_Tp __a, _Tp __b) const { return static_cast<_Tp>(__value); }   \
  };                                                                                               \
  template <class _Group, class _Tp, class = __if_in_library<_Group, _Tp>>                         \
  __GPU_RS_INLINE _Tp reduce(const _Group &__g, _Tp __x, __name<_Tp>) {                            \
    return static_cast<_Tp>(gpuintrin::lane_##__ours(__lanes_of(__g), __x));                       \
  }                                                                                                \
  template <class _Group, class _Tp, class = __if_in_library<_Group, _Tp>>                         \
  __GPU_RS_INLINE _Tp inclusive_scan(const _Group &__g, _Tp __x, __name<_Tp>) {                    \
    return static_cast<_Tp>(gpuintrin::prefix_scan_##__ours(__lanes_of(__g), __x));                \
  }
template <class _Ballot> __GPU_RS_INLINE uint64_t __lanes_of(const __wave_group<_Ballot> &__g) { return __g.__mask; }
uint64_t __lanes_of(const thread_group &) __GPU_RS_LACKS("reductions or scans of blocks or untyped groups");
__GPU_RS_OPERATOR(plus, add, __a + __b)
__GPU_RS_OPERATOR(less, min, __b < __a ? __b : __a)
__GPU_RS_OPERATOR(greater, max, __a < __b ? __b : __a)
__GPU_RS_OPERATOR(bit_and, and, __a & __b)
__GPU_RS_OPERATOR(bit_or, or, __a | __b)
__GPU_RS_OPERATOR(bit_xor, xor, __a ^ __b)
#undef __GPU_RS_OPERATOR

template <class _Group, class _Tp> __GPU_RS_INLINE _Tp inclusive_scan(const _Group &__g, _Tp __x) {
  return cooperative_groups::inclusive_scan(__g, __x, plus<_Tp>());
}
// Rank 0 gets a zero, whatever the operator is.
template <class _Group, class _Tp, class _Op = plus<_Tp>>
__GPU_RS_INLINE _Tp exclusive_scan(const _Group &__g, _Tp __x, _Op __op = _Op()) {
  const _Tp __lower = __g.shfl_up(cooperative_groups::inclusive_scan(__g, __x, __op), 1);
  return __g.thread_rank() == 0 ? _Tp() : __lower;
}

template <class _Group, class _Call, class... _Arguments>
__GPU_RS_INLINE void invoke_one(const _Group &__g, _Call &&__call, _Arguments &&...__arguments) {
  if (__g.thread_rank() == 0)
    __call(static_cast<_Arguments &&>(__arguments)...);
}
template <class _Group, class _Call, class... _Arguments>
__GPU_RS_INLINE auto invoke_one_broadcast(const _Group &__g, _Call &&__call, _Arguments &&...__arguments)
    -> __decay(decltype(__call(static_cast<_Arguments &&>(__arguments)...))) {
  typedef __decay(decltype(__call(static_cast<_Arguments &&>(__arguments)...))) _Tp;
  return __g.shfl(__g.thread_rank() == 0 ? __call(static_cast<_Arguments &&>(__arguments)...) : _Tp(), 0);
}

// Each thread copies its share at once, and waiting is a barrier. So a read of another's share before that is a race.
template <class _Group>
__GPU_RS_INLINE void memcpy_async(const _Group &__g, void *__to, const void *__from, size_t __n) {
  const size_t __start = __n * __g.thread_rank() / __g.size(), __end = __n * (__g.thread_rank() + 1) / __g.size();
  __builtin_memcpy(static_cast<char *>(__to) + __start, static_cast<const char *>(__from) + __start, __end - __start);
}
template <class _Group, class _Tp>
__GPU_RS_INLINE void memcpy_async(const _Group &__g, _Tp *__to, size_t __room, const _Tp *__from, size_t __count) {
  cooperative_groups::memcpy_async(__g, __to, __from, (__room < __count ? __room : __count) * sizeof(_Tp));
}
template <class _Group> __GPU_RS_INLINE void wait(const _Group &__g) { __g.sync(); }
template <unsigned _Stages, class _Group> __GPU_RS_INLINE void wait_prior(const _Group &__g) { __g.sync(); }
} // namespace cooperative_groups

#endif
