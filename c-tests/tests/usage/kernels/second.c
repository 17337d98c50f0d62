#include "probe.h"

DEVICE uint32_t sum_elsewhere(uint32_t x) { return __gpu_lane_add_u32(__gpu_lane_mask(), x); }

// Both files' kernels use the block functions' shared memory.
KERNEL void second(GLOBAL uint32_t *out) { probe(out); }
