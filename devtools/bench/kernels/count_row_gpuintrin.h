// The counted sort on this library.

#include "count_gpuintrin.h"
#include "count_row.h"

#define BLOCK_ID __gpu_block_id_x()

#define SCRATCH(COUNT, THREADS, TEAMS) \
  static __gpu_local char scratch[TEAMS][__GPU_TILE_SCRATCH(COUNT, THREADS)] __attribute__((loader_uninitialized, aligned(16)))
#define tile(PAIRS, COUNT, THREADS)                                                          \
  SCRATCH(COUNT, THREADS, 128 / THREADS);                                                    \
  PAIRS ? __gpu_tile_argsort_items_f32(keys, columns, COUNT, (void *)scratch[THREAD / THREADS], THREADS) \
        : __gpu_tile_sort_items_f32(keys, COUNT, (void *)scratch[THREAD / THREADS], THREADS)
#define block(PAIRS, COUNT, THREADS)                                            \
  SCRATCH(COUNT, THREADS, 1);                                                   \
  __gpu_assume_block_size(THREADS, 1, 1);                                       \
  PAIRS ? __gpu_block_argsort_items_f32(keys, columns, COUNT, (void *)scratch) \
        : __gpu_block_sort_items_f32(keys, COUNT, (void *)scratch)
