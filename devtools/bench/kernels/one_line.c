// SUM is the name of the u32 wave sum, which clang 23 changed.

#include <gpuintrin.h>

__gpu_kernel void sum(uint32_t *o) {
  *o = SUM(__gpu_lane_mask(), o[__gpu_lane_id()]);
}
