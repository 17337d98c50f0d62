// Dot products of many pairs of rows of 32 floats, each in a tile of 8 lanes.

#include "gpuintrin_rs.h"

typedef float Vector __attribute__((vector_size(16)));

// A tile takes several pairs, to keep more loads in flight.
enum { THREADS = 256, LANES = 8, ROWS = 4 };

// Launch a block of 256 threads for every 128 rows.
__gpu_kernel void dots(const Vector *restrict left, const Vector *restrict right, uint32_t rows,
                       float *restrict products) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % LANES;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / LANES) + thread / LANES) * ROWS;

  float sums[ROWS] = {0};
  for (uint32_t r = 0; r < ROWS; ++r) {
    const uint64_t row = __builtin_elementwise_min(first + r, rows - 1);
    const Vector a = left[row * LANES + lane], b = right[row * LANES + lane];
    for (int i = 0; i < 4; ++i)
      sums[r] += a[i] * b[i];
  }
  __gpu_tile_batch_add_f32(sums, ROWS, LANES);

  float sum = sums[0];
  for (uint32_t r = 1; r < ROWS; ++r)
    sum = lane == r ? sums[r] : sum;
  if (lane < ROWS && first + lane < rows)
    products[first + lane] = sum;
}
