// The functions that take the kernel's shared memory, in what C++ adds to them: descending order, 16-bit floats and
// signed bins.

#pragma once

#include "halves.hpp"

#if defined(__CUDACC__) || defined(__HIP__) || defined(__CUDA__)
#define SHARED static __attribute__((shared))
#else
#define SHARED static __gpu_local __attribute__((loader_uninitialized))
#endif

namespace checks {
// Keys that rise with `n`, from negative ones on.
template <class T> struct Rising {
  static INLINE T key(uint32_t n) { return T(int(n) - 5); }
};
template <class T, int Digits> struct RisingHalves {
  static INLINE T key(uint32_t n) { return Halves<T, Digits>::from_bits(Halves<T, Digits>::encode(int(n) - 5)); }
};

template <class T> INLINE bool same_bits(const T &a, const T &b) {
  return Halves<T, 8>::bits_of(a) == Halves<T, 8>::bits_of(b);
}

// Tiles of 4 lanes hold 8 keys. The row has only 7, with ties.
template <class T, class Keys> struct TileRows {
  static INLINE T at(uint32_t position) { return Keys::key(0x3919407u >> 4 * position & 15); }
  static INLINE uint32_t descending(uint32_t rank) { return 0x71462053u >> 4 * rank & 15; }

  // `nan` has the bits of the least positive NaN, or is 0 for an integer.
  static INLINE bool check(uint32_t nan) {
    SHARED tile::row_scratch<4, 2> scratches[32];
    SHARED uint32_t memory[32][8];
    auto &scratch = ((tile::row_scratch<4, 2> *)scratches)[id() / 4];
    T *row = (T *)((uint32_t(*)[8])memory)[id() / 4], keys[2];
    uint32_t lane = id() % 4, positions[2];
    row[lane] = at(lane), row[lane + 4] = at(lane + 4);
    __gpu_sync_threads();
    tile::load_row<4, gpuintrin::descending>(keys, positions, row, 7);
    tile::argsort<4, gpuintrin::descending>(keys, positions, scratch);
    bool right = positions[0] == descending(2 * lane) && positions[1] == descending(2 * lane + 1);
    __gpu_sync_threads();
    tile::store_row<4>(keys, row, 7, scratch);
    __gpu_sync_threads();
    right &= same_bits(row[lane], at(descending(lane))) && same_bits(row[7], at(7));

    // A NaN in place of the greatest key comes last, and an infinity after it takes its rank.
    const auto key = [=](uint32_t position) {
      return nan && (position == 3 || position == 4) ? Halves<T, 8>::from_bits(nan + 3 - position) : at(position);
    };
    keys[0] = key(lane), keys[1] = key(lane + 4);
    positions[0] = lane, positions[1] = lane + 4;
    tile::top_k<4, 4>(keys, positions, scratch);
    const uint32_t wanted = nan && lane == 0 ? 4 : descending(lane);
    right &= positions[0] == wanted && same_bits(keys[0], key(wanted));

    T best = at(lane + 3);
    uint32_t index = 9 - lane;
    tile::argmax<4>(best, index);
    return right && same_bits(best, at(3)) && index == 7;
  }
};

INLINE bool block_row() {
  SHARED block::row_scratch<128, 2> scratch;
  float keys[] = {Rising<float>::key(id() * 37 % 256), Rising<float>::key((id() + 128) * 37 % 256)};
  block::sort<128, gpuintrin::descending>(keys, *(block::row_scratch<128, 2> *)&scratch);
  uint32_t index = id();
  block::argmin(keys[1], index);
  return keys[0] == Rising<float>::key(255 - 2 * id()) && keys[1] == -5 && index == 127;
}

INLINE bool reduction() {
  SHARED long long scratch[32];
  return same(block::reduce_min((long long)id() - 9, (long long *)scratch), -9ll);
}

// `bins` is global memory, with a word for each thread.
INLINE bool scatter(int *bins) {
  typedef block::scatter_cache<int, 3> Cache;
  SHARED Cache memory;
  Cache &cache = *(Cache *)&memory;
  bins[id()] = 0;
  __gpu_sync_threads();
  block::scatter_begin(cache);
  gpuintrin::scatter_add(~0ull, bins, id() % 8, -int(id()), cache);
  block::scatter_end(bins, cache);
  __gpu_sync_threads();
  return bins[id()] == (id() < 8 ? -int(16 * id() + 960) : 0);
}

// For a block of 128. It takes the types of `halves`.
template <class Half, class, class Brain, class, int BrainDigits = 8> INLINE uint32_t rows(uint32_t *bins) {
  __gpu_assume_block_size(128, 1, 1);
  return report(TileRows<int, Rising<int>>::check(0),
                TileRows<Half, RisingHalves<Half, 11>>::check(Halves<Half, 11>::marked(0)),
                TileRows<Brain, RisingHalves<Brain, BrainDigits>>::check(Halves<Brain, BrainDigits>::marked(0)),
                block_row(), reduction(), scatter((int *)bins));
}
} // namespace checks
