// Shared memory in C and C++. Each block reverses its own part of `values`.

#include <gpuintrin_rs.h>

static void reverse(uint32_t *values, __gpu_local uint32_t *tile) {
  tile[__gpu_thread_id_x()] = values[__gpu_global_id(__GPU_X_DIM)];
  __gpu_sync_threads();
  values[__gpu_global_id(__GPU_X_DIM)] = tile[__gpu_num_threads_x() - 1 - __gpu_thread_id_x()];
}

#ifdef __cplusplus
extern "C" {
#endif

// Launch blocks of up to 256 threads.
__gpu_kernel void reverse_static(uint32_t *values) {
  // Shared memory cannot start as zeros, which C otherwise promises of a static.
  static __gpu_local uint32_t tile[256] __attribute__((loader_uninitialized));
  reverse(values, tile);
}

// Launch with 4 bytes of dynamic shared memory for each thread of a block.
__gpu_kernel void reverse_dynamic(uint32_t *values) {
  extern __gpu_local uint32_t sized_at_launch[];
  reverse(values, sized_at_launch);
}

#ifdef __cplusplus
}
#endif
