// What the checks of gpuintrin::tile and gpuintrin::block share. Each thread works out its own
// results with a plain loop, in a block along x. They run in the interpreter and, as CUDA, on a card.

#pragma once

#include <gpuintrin_rs.hpp>

#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#define INLINE __device__ __forceinline__
#define __builtin_clz __clz
#define __builtin_memcpy memcpy
#elif defined(__HIP__) || defined(__CUDA__)
#define INLINE __attribute__((device, always_inline)) inline
#else
#define INLINE __attribute__((always_inline)) inline
#endif

namespace checks {
namespace tile = gpuintrin::tile;
namespace block = gpuintrin::block;

// The top bit, and a bit for each check that failed.
INLINE uint32_t report() { return 1u << 31; }
template <class... Rest> INLINE uint32_t report(bool right, Rest... rest) {
  return report() | report(rest...) << 1 | !right;
}

INLINE uint32_t id() { return __gpu_thread_id_x(); }
INLINE uint32_t threads() { return __gpu_num_threads_x(); }

// Threads or items, from `first` up to `end`.
struct Range {
  uint32_t first, end;

  template <class Value, class Op> INLINE auto fold(Value value, Op op) const -> decltype(value(0u)) {
    auto result = value(first);
#pragma unroll 1
    for (uint32_t i = first + 1; i < end; i++)
      result = op(result, value(i));
    return result;
  }

  template <class Value> INLINE auto sum(Value value) const -> decltype(value(0u)) {
    using T = decltype(value(0u));
    return first == end ? T(0) : fold(value, [](T a, T b) { return a + b; });
  }

  template <class Value> INLINE auto least(Value value) const -> decltype(value(0u)) {
    using T = decltype(value(0u));
    return fold(value, [](T a, T b) { return b < a ? b : a; });
  }

  template <class Value> INLINE auto most(Value value) const -> decltype(value(0u)) {
    using T = decltype(value(0u));
    return fold(value, [](T a, T b) { return b > a ? b : a; });
  }

  INLINE Range below_me() const { return {first, id()}; }
  INLINE Range up_to_me() const { return {first, id() + 1}; }
};

INLINE Range my_block() { return {0, threads()}; }
INLINE Range my_tile(uint32_t width) {
  width = width < __gpu_num_lanes() ? width : __gpu_num_lanes();
  return {id() / width * width, (id() / width + 1) * width};
}

INLINE uint32_t noise(uint32_t i) { return (i + 1) * (i + 7) * 2654435761u >> 12; }

// A call compiles only if the library's result has the same type as the expected one.
template <class T> INLINE bool same(T found, T expected) { return found == expected; }
} // namespace checks
