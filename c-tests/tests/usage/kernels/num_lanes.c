// Uses the wave size where only a constant will do. The test defines LANES as the expected size.

#include "probe.h"

#if __GPU_NUM_LANES != LANES
#error "__GPU_NUM_LANES is wrong"
#endif

#ifdef __cplusplus
template <int Size> struct Wave {
  char lanes[Size];
};
typedef Wave<__GPU_NUM_LANES> wave;
#else
typedef char wave[__GPU_NUM_LANES];
#endif

// An offloading pass only parses this file, and would need a runtime for a kernel.
#if !defined(__HIP__) && !defined(__CUDA__) && !defined(_OPENMP)
KERNEL void sizes(GLOBAL uint32_t *out) {
  out[0] = sizeof(wave);
  out[1] = __gpu_num_lanes();
}
#endif
