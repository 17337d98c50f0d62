// Matrix-vector product. A tile takes several rows, which share the vector's loads and one batch of sums.

#include "gpuintrin_rs.h"

typedef float Vector __attribute__((vector_size(16)));

enum { THREADS = 128, ROWS = 4 };

// Launch a block of 128 threads for every 16 rows. `columns` is a multiple of 4.
__gpu_kernel void matvec(const Vector *restrict matrix, const Vector *restrict vector, uint32_t rows,
                         uint32_t columns, float *restrict product) {
  __gpu_assume_block_size(THREADS, 1, 1);
  // A constant, but in SPIR-V, whose waves may be narrower.
  const uint32_t lanes = __builtin_elementwise_min(__gpu_num_lanes(), 32u);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % lanes, width = columns / 4;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / lanes) + thread / lanes) * ROWS;
  if (first >= rows)
    return;

  // In place of a row beyond the end, the first is read again, so that no load waits for a branch.
  const Vector *own = matrix + (uint64_t)first * width;
  uint32_t offsets[ROWS];
  for (uint32_t r = 0; r < ROWS; ++r)
    offsets[r] = r < rows - first ? r * width : 0;

  float sums[ROWS] = {0};
#pragma unroll 4
  for (uint32_t column = lane; column < width; column += lanes) {
    const Vector x = vector[column];
    for (uint32_t r = 0; r < ROWS; ++r) {
      const Vector a = own[offsets[r] + column];
      for (int i = 0; i < 4; ++i)
        sums[r] += a[i] * x[i];
    }
  }
  __gpu_tile_batch_add_f32(sums, ROWS, lanes);

  float sum = sums[0];
  for (uint32_t r = 1; r < ROWS; ++r)
    sum = lane == r ? sums[r] : sum;
  if (lane < ROWS && first + lane < rows)
    product[first + lane] = sum;
}
