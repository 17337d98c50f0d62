// Device-wide exclusive sum in a single pass, by decoupled look-back (Merrill and Garland, 2016).
// Each block scans a chunk, publishes its sum, and adds up those of the chunks before it.

#include "common.hpp"

using Words = Vector<uint32_t, 4>;

enum { THREADS = 256, VECTORS = 4, ITEMS = 4 * VECTORS };

// A chunk's state has one of these above a sum, in one word, so that it needs no fence.
enum { NOTHING, OWN_SUM, SUM_SO_FAR };

DEVICE void publish(uint64_t *state, uint64_t status, uint32_t sum) {
  __gpu_atomic_store_u64(state, status << 32 | sum, __GPU_RELAXED, __GPU_SCOPE_DEVICE);
}

// The sum of all earlier chunks. A wave reads as many states at a time as it has lanes.
DEVICE uint32_t look_back(uint64_t *states, uint32_t chunk, uint32_t own_sum) {
  const uint32_t lane = __gpu_lane_id(), lanes = __gpu_num_lanes();
  if (lane == 0)
    publish(&states[chunk], OWN_SUM, own_sum);
  uint32_t before = 0;
  uint64_t complete = 0;
  for (int32_t other = chunk - 1 - lane; !complete; other -= lanes) {
    uint64_t state = (uint64_t)SUM_SO_FAR << 32;
    do
      if (other >= 0)
        state = __gpu_atomic_load_u64(&states[other], __GPU_RELAXED, __GPU_SCOPE_DEVICE);
    while (__gpu_tile_any(state >> 32 == NOTHING, lanes));
    // The nearest sum so far stands for all chunks before it.
    complete = __gpu_tile_ballot(state >> 32 == SUM_SO_FAR, lanes);
    before += __gpu_tile_add_u32(complete & __gpu_lanemask_lt() ? 0 : (uint32_t)state, lanes);
  }
  if (lane == 0)
    publish(&states[chunk], SUM_SO_FAR, before + own_sum);
  return before;
}

// Launch a block of 256 threads for every 4096 values. `count` is a multiple of 4, and sums wrap.
// `*next_chunk` and the `states`, one for each block, start as zeros.
KERNEL(THREADS) scan(const Words *__restrict input, uint32_t count, uint32_t *next_chunk, uint64_t *states,
                     Words *__restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x();

  // Chunks go to blocks in the order in which they start, so none waits for one that has not.
  uint32_t chunk = 0;
  if (thread == 0)
    chunk = __gpu_atomic_add_u32(next_chunk, 1, __GPU_RELAXED, __GPU_SCOPE_DEVICE);
  chunk = __gpu_block_broadcast_u32(chunk, 0);
  const uint32_t first = (chunk * THREADS + thread) * VECTORS;

  uint32_t items[ITEMS], own_sum, before = 0;
  for (int v = 0; v < VECTORS; ++v) {
    Words x = {};
    if (first + v < count / 4)
      x = input[first + v];
    for (int i = 0; i < 4; ++i)
      items[4 * v + i] = x[i];
  }
  __gpu_block_exclusive_scan_items_add_u32(items, ITEMS, &own_sum);

  if (__gpu_wave_id() == 0)
    before = look_back(states, chunk, own_sum);
  before = __gpu_block_broadcast_u32(before, 0);

  for (uint32_t &item : items)
    item += before;
  for (int v = 0; v < VECTORS; ++v)
    if (first + v < count / 4)
      output[first + v] = Words{items[4 * v], items[4 * v + 1], items[4 * v + 2], items[4 * v + 3]};
}
