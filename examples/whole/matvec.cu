// Matrix-vector product. A tile takes several rows, which share the vector's loads and one batch of sums.

#include "common.hpp"

using Floats = Vector<float, 4>;

enum { THREADS = 128, ROWS = 4 };

// Launch a block of 128 threads for every 16 rows. `columns` is a multiple of 4.
KERNEL(THREADS) matvec(const Floats *__restrict matrix, const Floats *__restrict vector, uint32_t rows,
                       uint32_t columns, float *__restrict product) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t lanes = tile_lanes();
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % lanes, width = columns / 4;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / lanes) + thread / lanes) * ROWS;

  float sums[ROWS] = {};
#pragma unroll 4
  for (uint32_t column = lane; column < width; column += lanes) {
    const Floats x = vector[column];
    for (uint32_t r = 0; r < ROWS; ++r) {
      // In place of a row beyond the end, the last is read again, so that no load waits for a branch.
      const uint64_t row = lesser(first + r, rows - 1);
      const Floats a = matrix[row * width + column];
      for (int i = 0; i < 4; ++i)
        sums[r] += a[i] * x[i];
    }
  }
  __gpu_tile_batch_add_f32(sums, ROWS, lanes);
  if (lane < ROWS && first + lane < rows)
    product[first + lane] = pick(sums, lane);
}
