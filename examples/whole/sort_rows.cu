// Sorts each of many short rows, in the registers of a tile.

#include "common.hpp"

// A tile takes several rows, to keep more loads in flight.
enum { THREADS = 256, SLOTS = 4 };

// Launch a block of 256 threads for every 32 rows. `columns` is at most 32.
KERNEL(THREADS) sort_rows(const uint32_t *__restrict input, uint32_t rows, uint32_t columns,
                          uint32_t *__restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  // In a wave of 16 or 8, a row takes two or four of each lane's slots.
  const uint32_t lanes = tile_lanes(), parts = 32 / lanes;
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % lanes;
  const uint32_t first = (__gpu_block_id_x() * (THREADS / lanes) + thread / lanes) * (SLOTS / parts);
  const uint64_t start = (uint64_t)first * columns + lane;

  // Lanes beyond a row's end bring the greatest key, which stays there.
  uint32_t keys[SLOTS];
  for (uint32_t s = 0; s < SLOTS; ++s) {
    const uint32_t row = s / parts, column = s % parts * lanes;
    keys[s] = column + lane < columns && first + row < rows ? input[start + (row * columns + column)] : ~0u;
  }
#pragma unroll
  for (uint32_t s = 0; s < SLOTS; ++s) {
    keys[s] = __gpu_tile_sort_u32(keys[s], lanes);
    // Each earlier part of the row keeps the lesser half of its keys and these.
    for (uint32_t earlier = s - s % parts; earlier < s; ++earlier) {
      const uint32_t reversed = __gpu_shuffle_idx_u32(~0ull, lanes - 1 - lane, keys[s], lanes);
      keys[s] = __gpu_tile_sort_u32(greater(keys[earlier], reversed), lanes);
      keys[earlier] = __gpu_tile_sort_u32(lesser(keys[earlier], reversed), lanes);
    }
  }
  for (uint32_t s = 0; s < SLOTS; ++s) {
    const uint32_t row = s / parts, column = s % parts * lanes;
    if (column + lane < columns && first + row < rows)
      output[start + (row * columns + column)] = keys[s];
  }
}
