// Adds each value to the bin that its key names, where some keys may be far more frequent than others.

#include "common.hpp"

enum { THREADS = 256 };

// Launch a few blocks of 256 threads for each multiprocessor, so that each takes many keys. `count` is a multiple of 4.
KERNEL(THREADS) scatter(const Vector<uint32_t, 4> *__restrict keys, const Vector<float, 4> *__restrict values,
                        uint32_t count, float *bins) {
  __gpu_assume_block_size(THREADS, 1, 1);
  SHARED gpuintrin::block::scatter_cache<float, 4096> cache;
  gpuintrin::block::scatter_begin(cache);
  for (uint32_t first = __gpu_block_id_x() * THREADS; first < count / 4; first += __gpu_num_blocks_x() * THREADS) {
    const uint32_t at = first + __gpu_thread_id_x();
    const uint64_t busy = __gpu_ballot(~0ull, at < count / 4);
    if (at < count / 4) {
      const Vector<uint32_t, 4> key = keys[at];
      const Vector<float, 4> value = values[at];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        gpuintrin::scatter_add(busy, bins, key[i], value[i], cache);
    }
  }
  gpuintrin::block::scatter_end(bins, cache);
}
