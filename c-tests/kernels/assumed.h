// A kernel that assumes its block size, and writes every value that the compiler may derive from it.

#define POSITIONS(name, x, y, z)                                               \
  __gpu_kernel void name(u32 *out) {                                           \
    __gpu_assume_block_size(x, y, z);                                          \
    out += 16 * slot_3d();                                                     \
    for (int dim = 0; dim < 3; ++dim) {                                        \
      *out++ = __gpu_num_threads(dim);                                         \
      *out++ = __gpu_thread_id(dim);                                           \
      *out++ = __gpu_global_id(dim);                                           \
      *out++ = __gpu_num_blocks(dim);                                          \
    }                                                                          \
    *out++ = __gpu_flat_thread_id();                                           \
    *out++ = __gpu_lane_id();                                                  \
    *out++ = __gpu_wave_id();                                                  \
    *out++ = __gpu_num_waves();                                                \
  }
