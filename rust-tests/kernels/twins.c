// The kernels of src/api/twins.rs, with the same bounds checks and with plain loads and stores.

#include "gpuintrin_rs.h"
#include <stddef.h>

#define ALL (~0ull)
#define TWIN(name)                                                             \
  __gpu_kernel void twin_##name(const uint32_t *restrict input,               \
                                size_t inputs, uint32_t *output,               \
                                size_t outputs)

static size_t checked(size_t index, size_t count) {
  if (index >= count)
    __builtin_trap();
  return index;
}

TWIN(scale) {
  size_t index = __gpu_global_id(__GPU_X_DIM);
  if (index < inputs && index < outputs)
    output[index] = input[index] * 3;
}

TWIN(wave_sum) {
  size_t index = __gpu_thread_id_x();
  uint32_t sum = __gpu_lane_add_u32(ALL, input[checked(index, inputs)]);
  output[checked(index, outputs)] = sum;
}

TWIN(neighbours) {
  size_t index = __gpu_global_id(__GPU_X_DIM);
  float value = index < inputs ? (float)input[index] : 0;
  float next = __gpu_shuffle_down_f32(ALL, 1, value, __gpu_num_lanes());
  float most = __gpu_prefix_scan_maxnum_f32(ALL, value);
  if (index < outputs)
    output[index] = __builtin_bit_cast(uint32_t, next + most);
}

TWIN(block_sum) {
  size_t index = __gpu_global_id(__GPU_X_DIM);
  uint32_t sum = __gpu_block_reduce_add_u32(index < inputs ? input[index] : 0);
  if (__gpu_thread_id_x() == 0)
    __atomic_fetch_add(&output[checked(0, outputs)], sum, __ATOMIC_RELAXED);
}

TWIN(reverse) {
  static __gpu_local uint32_t tile[128] __attribute__((loader_uninitialized));
  uint32_t thread = __gpu_thread_id_x();
  size_t index = __gpu_global_id(__GPU_X_DIM);
  uint32_t value = input[checked(index, inputs)];
  tile[checked(thread, 128)] = value;
  __gpu_sync_threads_local();
  output[checked(index, outputs)] = tile[127 - thread];
}
