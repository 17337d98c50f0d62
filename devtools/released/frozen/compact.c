// Stream compaction: copies the positive values of an array, in their order.
//
// Each block owns one contiguous chunk. Launch `count_kept` and then `compact` with the same shape.

#include "gpuintrin_rs.h"

static _Bool keep(int32_t value) { return value > 0; }

// Where the chunk of `block` starts, which is where the one before it ends.
static uint32_t chunk_start(uint32_t block, uint32_t count) {
  const uint64_t start = (uint64_t)block * (count / __gpu_num_blocks_x() + 1);
  return start < count ? start : count;
}

// Writes how many values each block keeps. Their sum is the length of the output.
__gpu_kernel void count_kept(const int32_t *values, uint32_t count, uint32_t *kept_by_block) {
  const uint32_t block = __gpu_block_id_x(), thread = __gpu_thread_id_x();
  const uint32_t end = chunk_start(block + 1, count);

  uint32_t kept = 0;
  for (uint64_t i = (uint64_t)chunk_start(block, count) + thread; i < end; i += __gpu_num_threads_x())
    kept += keep(values[i]);
  kept = __gpu_block_reduce_add_u32(kept);
  if (thread == 0)
    kept_by_block[block] = kept;
}

__gpu_kernel void compact(const int32_t *values, uint32_t count, const uint32_t *kept_by_block,
                          int32_t *output) {
  const uint32_t block = __gpu_block_id_x(), thread = __gpu_thread_id_x();
  const uint32_t end = chunk_start(block + 1, count);

  // This block writes after all that the earlier ones keep.
  uint32_t earlier = 0;
  for (uint32_t other = thread; other < block; other += __gpu_num_threads_x())
    earlier += kept_by_block[other];
  output += __gpu_block_reduce_add_u32(earlier);

  // Block collectives need every thread, so those past the end stay in the loop and keep nothing.
  for (uint64_t tile = chunk_start(block, count); tile < end; tile += __gpu_num_threads_x()) {
    const int32_t value = tile + thread < end ? values[tile + thread] : 0;
    const _Bool kept = tile + thread < end && keep(value);
    const uint32_t kept_so_far = __gpu_block_scan_add_u32(kept);
    if (kept)
      output[kept_so_far - 1] = value;
    output += __gpu_sync_threads_count(kept);
  }
}
