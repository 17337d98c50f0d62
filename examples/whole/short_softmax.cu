// Softmax of short rows, as in attention. A tile keeps several in registers, and reduces in batches.

#include "common.hpp"

using Floats = Vector<float, 4>;

enum { THREADS = 256, SLOTS = 4 };

// Launch a block of 256 threads for every 32 rows. `columns` is a multiple of 4, and at most 128.
// An input of -infinity masks its column out.
KERNEL(THREADS) short_softmax(const Floats *__restrict input, uint32_t rows, uint32_t columns,
                              Floats *__restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  // In a wave of 16 or 8, a row takes two or four of each lane's slots.
  const uint32_t lanes = tile_lanes(), parts = 32 / lanes;
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % lanes, width = columns / 4;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / lanes) + thread / lanes) * (SLOTS / parts);
  const uint64_t start = (uint64_t)first * width + lane;

  Floats x[SLOTS];
  for (uint32_t s = 0; s < SLOTS; ++s) {
    const uint32_t row = s / parts, column = s % parts * lanes;
    x[s] = Floats{-infinity(), -infinity(), -infinity(), -infinity()};
    if (column + lane < width && first + row < rows)
      x[s] = input[start + (row * width + column)];
  }

  float maxima[SLOTS], sums[SLOTS];
  for (int s = 0; s < SLOTS; ++s)
    maxima[s] = greater(greater(x[s][0], x[s][1]), greater(x[s][2], x[s][3]));
  __gpu_tile_batch_maxnum_f32(maxima, SLOTS, lanes);

  for (uint32_t s = 0; s < SLOTS; ++s) {
    float max = maxima[s];
    for (uint32_t part = 1; part < parts; ++part)
      max = greater(max, maxima[s ^ part]);
    for (int i = 0; i < 4; ++i)
      x[s][i] = exponential(x[s][i] - max);
    sums[s] = (x[s][0] + x[s][1]) + (x[s][2] + x[s][3]);
  }
  __gpu_tile_batch_add_f32(sums, SLOTS, lanes);

  for (uint32_t s = 0; s < SLOTS; ++s) {
    const uint32_t row = s / parts, column = s % parts * lanes;
    float sum = sums[s];
    for (uint32_t part = 1; part < parts; ++part)
      sum += sums[s ^ part];
    if (column + lane < width && first + row < rows) {
      for (int i = 0; i < 4; ++i)
        x[s][i] *= 1 / sum;
      output[start + (row * width + column)] = x[s];
    }
  }
}
