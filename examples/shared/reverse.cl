// Shared memory in OpenCL C. The kernels are those of reverse.c.

#include <gpuintrin_rs.h>

static void reverse(__global uint32_t *values, __local uint32_t *tile) {
  tile[__gpu_thread_id_x()] = values[__gpu_global_id(__GPU_X_DIM)];
  __gpu_sync_threads();
  values[__gpu_global_id(__GPU_X_DIM)] = tile[__gpu_num_threads_x() - 1 - __gpu_thread_id_x()];
}

__kernel void reverse_static(__global uint32_t *values) {
  __local uint32_t tile[256];
  reverse(values, tile);
}

// The host gives the size with clSetKernelArg(kernel, 1, bytes, NULL).
__kernel void reverse_dynamic(__global uint32_t *values, __local uint32_t *sized_at_launch) {
  reverse(values, sized_at_launch);
}
