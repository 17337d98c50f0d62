// The KEPT greatest keys of each row of a matrix, greatest first, and their columns. A row has at least that many.

#ifndef COUNT
#define COUNT 4
#define THREADS 64
#define KEPT 20
#endif

#include "rows.hpp"

KERNEL(BLOCK, blocks_with(64))
top_k(const float *__restrict input, uint32_t rows, uint32_t columns, float *__restrict output,
      uint32_t *__restrict order) {
  SHARED Scratch scratch[ROWS];
  const Row row(rows, columns);
  float keys[COUNT];
  uint32_t positions[COUNT];
  team::load_row<THREADS, gpuintrin::descending>(keys, positions, input + row.index * columns, row.length);
  team::top_k<THREADS, KEPT>(keys, positions, scratch[row.slot]);
#pragma unroll
  for (uint32_t item = 0; item * THREADS < KEPT; ++item) {
    const uint32_t rank = item * THREADS + row.thread;
    if (rank < KEPT && row.length != 0)
      output[row.index * KEPT + rank] = keys[item], order[row.index * KEPT + rank] = positions[item];
  }
}
