// One of each kind of function, in what C, C++, OpenCL C, HIP and CUDA share. probe.rs has the model.

#ifndef PROBE_H
#define PROBE_H

#include <gpuintrin_rs.h>

#if defined(__HIP__) || defined(__CUDA__) || defined(__CUDACC__)
#define DEVICE __attribute__((device))
#define KERNEL extern "C" __attribute__((global))
#define GLOBAL
#elif defined(__OPENCL_C_VERSION__)
#define DEVICE
#define KERNEL __kernel
#define GLOBAL __global
#elif defined(__cplusplus)
#define DEVICE
#define KERNEL extern "C" __gpu_kernel
#else
#define DEVICE
#define KERNEL __gpu_kernel
#endif

#if defined(__SPIRV__) && !defined(GLOBAL)
#define GLOBAL __gpu_global
#elif !defined(GLOBAL)
#define GLOBAL
#endif

#ifdef __CUDACC__
#define COUNT_ONES __popcll
#else
#define COUNT_ONES __builtin_popcountl
#endif

#define FIELDS 7

// A program of two files defines this in the second.
DEVICE uint32_t sum_elsewhere(uint32_t x);

static inline DEVICE void probe(GLOBAL uint32_t *out) {
  uint32_t id = (uint32_t)__gpu_global_id(__GPU_X_DIM), x = id * id + 1, lanes = __gpu_num_lanes();
  uint64_t mask = __gpu_lane_mask();
  out += id * FIELDS;
  out[0] = lanes;
  out[1] = __gpu_num_blocks_x() * 1000 + __gpu_num_threads_x();
#ifdef TWO_FILES
  out[2] = sum_elsewhere(x);
#else
  out[2] = __gpu_lane_add_u32(mask, x);
#endif
  out[3] = __gpu_prefix_scan_add_u32(mask, x);
  out[4] = __gpu_shuffle_idx_u32(mask, __gpu_lane_id() ^ (lanes / 2), x, lanes);
  out[5] = (uint32_t)COUNT_ONES(__gpu_ballot(mask, id % 3 == 0));
  out[6] = __gpu_block_reduce_add_u32(x);
}

#endif
