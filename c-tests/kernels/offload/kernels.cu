// Runs the kernel that its argument names, and prints each thread's sum or report. The kernels mix the
// library with NVIDIA's own functions and types.

#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gpuintrin_rs.hpp>

#include "checks/halves.hpp"
#include "checks/numbers.hpp"
#include "checks/own_types.hpp"
#include "checks/rows.hpp"

constexpr unsigned BLOCKS = 2, THREADS = 128, ALL = BLOCKS * THREADS;

__device__ unsigned sums[ALL];

__global__ void block() {
  __shared__ __half ids[THREADS];
  ids[threadIdx.x] = __uint2half_rn(blockIdx.x * blockDim.x + threadIdx.x);
  cooperative_groups::this_thread_block().sync();
  float id = __half2float(ids[THREADS - 1 - __gpu_thread_id_x()]);
  sums[__gpu_global_id(__GPU_X_DIM)] = unsigned(gpuintrin::block_reduce_add(id));
}

__global__ void wave() {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  // Two shuffles with the same neighbour bring the id back.
  __half2 pair = gpuintrin::shuffle_xor(~0u, 1, __floats2half2_rn(0, float(id)));
  __nv_bfloat162 other = gpuintrin::shuffle_xor(~0u, 1, __floats2bfloat162_rn(__high2float(pair), 0));
  id = unsigned(__low2float(other));
  unsigned odd = __ballot_sync(~0u, id & 1);
  unsigned half = gpuintrin::lane_add(id & 1 ? odd : ~odd, id);
  atomicAdd(&sums[id], half + __shfl_xor_sync(~0u, half, 1));
}

__global__ void numbers() { sums[__gpu_global_id(__GPU_X_DIM)] = checks::numbers(); }
__global__ void own_types() { sums[__gpu_global_id(__GPU_X_DIM)] = checks::own_types(); }
__global__ void halves() {
  sums[__gpu_global_id(__GPU_X_DIM)] = checks::halves<__half, __half2, __nv_bfloat16, __nv_bfloat162>();
}
__global__ void rows() {
  unsigned *own = &sums[blockIdx.x * THREADS];
  own[threadIdx.x] = checks::rows<__half, __half2, __nv_bfloat16, __nv_bfloat162>(own);
}

int main(int count, char **arguments) {
#define CHOICE(name)                                                                               \
  if (count == 2 && !std::strcmp(arguments[1], #name))                                             \
  name<<<BLOCKS, THREADS>>>()
  CHOICE(block);
  CHOICE(wave);
  CHOICE(numbers);
  CHOICE(own_types);
  CHOICE(halves);
  CHOICE(rows);
  static unsigned copy[ALL];
  if (cudaError_t error = cudaMemcpyFromSymbol(copy, sums, sizeof(copy))) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  for (unsigned sum : copy)
    std::printf("%u\n", sum);
}
