// Softmax of short rows, as in attention. A tile keeps several in registers, and reduces in batches.

#include "gpuintrin_rs.h"

typedef float Vector __attribute__((vector_size(16)));

// A wave must hold a tile, which only in SPIR-V it may not.
enum { THREADS = 256, LANES = 32, ROWS = 4 };

// Both vendors have an instruction for 2^x, so no maths library is needed.
static float exponential(float x) { return __builtin_elementwise_exp2(x * 1.44269504f); }

// Launch a block of 256 threads for every 32 rows. `columns` is a multiple of 4, and at most 128.
// An input of -infinity masks its column out.
__gpu_kernel void short_softmax(const Vector *restrict input, uint32_t rows, uint32_t columns,
                                Vector *restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % LANES, width = columns / 4;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / LANES) + thread / LANES) * ROWS;
  const uint64_t start = (uint64_t)first * width + lane;

  Vector x[ROWS];
  for (uint32_t r = 0; r < ROWS; ++r) {
    x[r] = (Vector){0} - __builtin_inff();
    if (lane < width && first + r < rows)
      x[r] = input[start + r * width];
  }

  float maxima[ROWS], sums[ROWS];
  for (int r = 0; r < ROWS; ++r)
    maxima[r] = __builtin_fmaxf(__builtin_fmaxf(x[r][0], x[r][1]), __builtin_fmaxf(x[r][2], x[r][3]));
  __gpu_tile_batch_maxnum_f32(maxima, ROWS, LANES);

  for (int r = 0; r < ROWS; ++r) {
    for (int i = 0; i < 4; ++i)
      x[r][i] = exponential(x[r][i] - maxima[r]);
    sums[r] = (x[r][0] + x[r][1]) + (x[r][2] + x[r][3]);
  }
  __gpu_tile_batch_add_f32(sums, ROWS, LANES);

  for (uint32_t r = 0; r < ROWS; ++r)
    if (lane < width && first + r < rows)
      output[start + r * width] = x[r] * (1 / sums[r]);
}
