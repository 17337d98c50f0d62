// Dot products of many pairs of rows of 32 floats, each in a tile of 8 lanes.

#include "common.hpp"

using Floats = Vector<float, 4>;

// A tile takes several pairs, to keep more loads in flight.
enum { THREADS = 256, LANES = 8, ROWS = 4 };

// Launch a block of 256 threads for every 128 rows.
KERNEL(THREADS) dots(const Floats *__restrict left, const Floats *__restrict right, uint32_t rows,
                     float *__restrict products) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % LANES;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / LANES) + thread / LANES) * ROWS;

  float sums[ROWS] = {};
  for (uint32_t r = 0; r < ROWS; ++r) {
    const uint64_t row = lesser(first + r, rows - 1);
    const Floats a = left[row * LANES + lane], b = right[row * LANES + lane];
    for (int i = 0; i < 4; ++i)
      sums[r] += a[i] * b[i];
  }
  gpuintrin::tile::batch_add<LANES>(sums);
  if (lane < ROWS && first + lane < rows)
    products[first + lane] = pick(sums, lane);
}
