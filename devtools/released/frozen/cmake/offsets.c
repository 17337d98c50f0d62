// Turns the sizes of any number of items into the offsets that pack them. Launch one block.

#include <gpuintrin_rs.h>

__gpu_kernel void offsets(const uint32_t *sizes, uint32_t count, uint32_t *starts) {
  uint32_t packed = 0;
  for (uint32_t first = 0; first < count; first += __gpu_num_threads_x()) {
    uint32_t i = first + __gpu_thread_id_x();
    uint32_t size = i < count ? sizes[i] : 0;
    uint32_t end = packed + __gpu_block_scan_add_u32(size);
    if (i < count)
      starts[i] = end - size;
    packed += __gpu_block_reduce_add_u32(size);
  }
}
