// Sorts each row of a matrix.

#include "rows.hpp"

KERNEL(BLOCK, blocks_with(64))
sort(const float *__restrict input, uint32_t rows, uint32_t columns, float *__restrict output) {
  SHARED Scratch scratch[ROWS];
  const Row row(rows, columns);
  float keys[COUNT];
  uint32_t positions[COUNT];
  team::load_row<THREADS>(keys, positions, input + row.index * columns, row.length);
  team::sort<THREADS>(keys, scratch[row.slot]);
  team::store_row<THREADS>(keys, output + row.index * columns, row.length, scratch[row.slot]);
}
