#include <gpuintrin.h>

__gpu_kernel void sum(uint32_t *o) {
  *o = __gpu_lane_add_u32(__gpu_lane_mask(), o[__gpu_lane_id()]);
}
