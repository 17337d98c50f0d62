// Sorts each of many short rows, in the registers of a tile.

#include "gpuintrin_rs.h"

// A tile takes several rows, to keep more loads in flight. A wave must hold it, which only in SPIR-V it may not.
enum { THREADS = 256, LANES = 32, ROWS = 4 };

// Launch a block of 256 threads for every 32 rows. `columns` is at most 32.
__gpu_kernel void sort_rows(const uint32_t *restrict input, uint32_t rows, uint32_t columns,
                            uint32_t *restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % LANES;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / LANES) + thread / LANES) * ROWS;
  const uint64_t start = (uint64_t)first * columns + lane;

  // Lanes beyond a row's end bring the greatest key, which stays there.
  uint32_t keys[ROWS];
  for (uint32_t r = 0; r < ROWS; ++r)
    keys[r] = lane < columns && first + r < rows ? input[start + r * columns] : UINT32_MAX;
#pragma unroll
  for (int r = 0; r < ROWS; ++r)
    keys[r] = __gpu_tile_sort_u32(keys[r], LANES);
  for (uint32_t r = 0; r < ROWS; ++r)
    if (lane < columns && first + r < rows)
      output[start + r * columns] = keys[r];
}
