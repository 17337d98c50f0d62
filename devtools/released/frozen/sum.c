// Device-wide sum, at the speed of memory.

#include "gpuintrin_rs.h"

typedef uint32_t Vector __attribute__((vector_size(16)));

// A thread issues this many loads before it waits for the first.
enum { LOADS = 4 };

// Adds values[0] to values[count - 1] to *total, wrapping. `values` is 16-byte aligned, as every
// device allocation is. Any launch is right; 256 threads a block and a few dozen blocks for each
// multiprocessor keep the memory busy.
__gpu_kernel void sum(const uint32_t *restrict values, uint64_t count, uint32_t *total) {
  const Vector *vectors = (const Vector *)values;
  const uint64_t num_vectors = count / 4;
  const uint64_t id = __gpu_global_id(__GPU_X_DIM);
  const uint64_t stride = (uint64_t)__gpu_num_blocks_x() * __gpu_num_threads_x();

  Vector sums = {0};
  uint64_t i = id;
  for (; i + (LOADS - 1) * stride < num_vectors; i += LOADS * stride)
    for (int load = 0; load < LOADS; ++load)
      sums += vectors[i + load * stride];
#pragma nounroll
  for (; i < num_vectors; i += stride)
    sums += vectors[i];
  if (id == 0)
    for (uint64_t rest = count % 4; rest > 0; --rest)
      sums[0] += values[count - rest];

  const uint32_t block_sum = __gpu_block_reduce_add_u32(sums[0] + sums[1] + sums[2] + sums[3]);
  if (__gpu_thread_id_x() == 0)
    __atomic_fetch_add(total, block_sum, __ATOMIC_RELAXED);
}
