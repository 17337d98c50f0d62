// Sorts each row of a matrix, and says where each key came from. Equal keys keep their order.

#include "rows.hpp"

KERNEL(BLOCK, blocks_with(COUNT > 16 ? 128 : 80))
argsort(const float *__restrict input, uint32_t rows, uint32_t columns, float *__restrict output,
        uint32_t *__restrict order) {
  SHARED Scratch scratch[ROWS];
  const Row row(rows, columns);
  float keys[COUNT];
  uint32_t positions[COUNT];
  team::load_row<THREADS>(keys, positions, input + row.index * columns, row.length);
  team::argsort<THREADS>(keys, positions, scratch[row.slot]);
  team::store_row<THREADS>(keys, output + row.index * columns, row.length, scratch[row.slot]);
  team::store_row<THREADS>(positions, order + row.index * columns, row.length, scratch[row.slot]);
}
