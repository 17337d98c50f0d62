// Shared memory in CUDA and HIP. The kernels are those of reverse.c.

#include <gpuintrin_rs.h>

static __device__ void reverse(uint32_t *values, uint32_t *tile) {
  tile[__gpu_thread_id_x()] = values[__gpu_global_id(__GPU_X_DIM)];
  __gpu_sync_threads();
  values[__gpu_global_id(__GPU_X_DIM)] = tile[__gpu_num_threads_x() - 1 - __gpu_thread_id_x()];
}

extern "C" __global__ void reverse_static(uint32_t *values) {
  __shared__ uint32_t tile[256];
  reverse(values, tile);
}

extern "C" __global__ void reverse_dynamic(uint32_t *values) {
  extern __shared__ uint32_t sized_at_launch[];
  reverse(values, sized_at_launch);
}
