// Finds where each row of a matrix has its greatest value; the first place wins a tie.
// Launch one block of any size for each row.
//
//   clang -mcpu=gfx942 -O2 argmax.c -o argmax.hsaco $(pkg-config --cflags --libs gpuintrin-rs-amdgcn)

#include <gpuintrin_rs.h>

__gpu_kernel void argmax(const uint32_t *matrix, uint32_t columns, uint32_t *places) {
  const uint32_t *row = matrix + (uint64_t)__gpu_block_id_x() * columns;

  // With the value above its inverted column, one maximum finds both.
  uint64_t best = 0;
  for (uint32_t i = __gpu_thread_id_x(); i < columns; i += __gpu_num_threads_x()) {
    uint64_t candidate = (uint64_t)row[i] << 32 | ~i;
    best = candidate > best ? candidate : best;
  }
  best = __gpu_block_reduce_max_u64(best);

  if (__gpu_thread_id_x() == 0)
    places[__gpu_block_id_x()] = ~(uint32_t)best;
}
