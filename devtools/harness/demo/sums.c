// The kernels that the demo compiles with this library's header and with clang's.

#include <gpuintrin.h>

__gpu_kernel void sum_of_wave(uint32_t *values) {
  const uint32_t t = __gpu_thread_id_x();
  values[t] = __gpu_lane_sum_u32(__gpu_lane_mask(), values[t]);
}

__gpu_kernel void sum_of_half(uint32_t *values) {
  const uint32_t t = __gpu_thread_id_x(), half = __gpu_num_lanes() / 2;
  const uint64_t own_half = ((1ull << half) - 1) << (t / half * half);
  values[t] = __gpu_lane_sum_u32(own_half, values[t]);
}
