// Matrix-vector product. A tile takes several rows, which share the vector's loads and one batch of sums.

#include "gpuintrin_rs.h"

typedef float Vector __attribute__((vector_size(16)));

enum { THREADS = 128, LANES = 32, ROWS = 4 };

// Launch a block of 128 threads for every 16 rows. `columns` is a multiple of 4.
__gpu_kernel void matvec(const Vector *restrict matrix, const Vector *restrict vector, uint32_t rows,
                         uint32_t columns, float *restrict product) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % LANES, width = columns / 4;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / LANES) + thread / LANES) * ROWS;

  float sums[ROWS] = {0};
#pragma unroll 4
  for (uint32_t column = lane; column < width; column += LANES) {
    const Vector x = vector[column];
    for (uint32_t r = 0; r < ROWS; ++r) {
      // Beyond the end, the last row is read again, so that no load waits for a branch.
      const uint64_t row = __builtin_elementwise_min(first + r, rows - 1);
      const Vector a = matrix[row * width + column];
      for (int i = 0; i < 4; ++i)
        sums[r] += a[i] * x[i];
    }
  }
  __gpu_tile_batch_add_f32(sums, ROWS, LANES);

  float sum = sums[0];
  for (uint32_t r = 1; r < ROWS; ++r)
    sum = lane == r ? sums[r] : sum;
  if (lane < ROWS && first + lane < rows)
    product[first + lane] = sum;
}
