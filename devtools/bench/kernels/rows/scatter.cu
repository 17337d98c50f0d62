// The peers of the scatter. A block of 256 threads takes 1,024 pairs.

#include "../whole/kernels.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace groups = cooperative_groups;

template <class AddTo> __device__ void for_each_pair(const Words *keys, const Floats *values, AddTo add_to) {
  const Words key = keys[blockIdx.x * 256 + threadIdx.x];
  const Floats value = values[blockIdx.x * 256 + threadIdx.x];
#pragma unroll
  for (int i = 0; i < 4; ++i)
    add_to(key[i], value[i]);
}

#define SCATTER(name) extern "C" __global__ void name(const Words *__restrict__ keys, const Floats *__restrict__ values, uint32_t, float *bins)

SCATTER(scatter_by_atomics) {
  for_each_pair(keys, values, [=](uint32_t key, float value) { atomicAdd(bins + key, value); });
}

SCATTER(scatter_by_labeled_partition) {
  for_each_pair(keys, values, [=](uint32_t key, float value) {
    const auto group = groups::labeled_partition(groups::tiled_partition<32>(groups::this_thread_block()), key);
    const float sum = groups::reduce(group, value, groups::plus<float>());
    if (group.thread_rank() == 0)
      atomicAdd(bins + key, sum);
  });
}
