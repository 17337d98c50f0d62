// Kernels written for HIP and CUDA. With no argument, the program runs the correct ones. An argument
// names a kernel with a bug.

#include <gpuintrin_rs_cpu.hpp>

#include <algorithm>
#include <assert.h>
#include <atomic>
#include <cuda_runtime.h>
#include <future>
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <string>
#include <vector>

using gpuintrin::cpu::run;
using gpuintrin::cpu::shape;

struct Blank {
  __device__ Blank() {}
  int value;
};

template <class Number> __global__ void __launch_bounds__(256) transpose(const Number *__restrict__ in, Number *out) {
  __shared__ Number tile[8][8];
  static __shared__ Blank blank;
  const dim3 at = threadIdx;
  const unsigned start = (blockIdx.z * gridDim.x + blockIdx.x) * blockDim.x * blockDim.y;
  tile[at.y][at.x] = __ldg(&in[start + at.y * 8 + at.x]);
  if (at.x + at.y == 0)
    blank.value = 1;
  __syncthreads();
  out[start + at.y * 8 + at.x] = tile[at.x][at.y] * static_cast<Number>(blank.value);
}

__global__ void waves() {
  const unsigned lanes = static_cast<unsigned>(warpSize), lane = threadIdx.x % lanes;
  assert(__shfl_sync(~0ull, lane, 3) == 3 && __shfl(0.5 * lane, 1, 8) == 0.5 * (lane / 8 * 8 + 1));
  assert(__shfl_up_sync(~0ull, lane, 2) == (lane < 2 ? lane : lane - 2));
  assert(__shfl_down(lane, 1) == min(lane + 1, warpSize - 1));
  assert(__shfl_xor_sync(~0ull, make_float2(1, float(lane)), 1).y == float(lane ^ 1));
  assert(__ballot_sync(~0ull, lane == 4) == 16 && __any(lane == 4) && !__all_sync(~0ull, lane != 4));
  if (lane % 2 == 1)
    assert(__popcll(__ballot(1)) == warpSize / 2 && __ffsll(static_cast<long long>(__activemask())) == 2);
  assert(__syncthreads_count(lane == 0) == 128 / warpSize && __syncthreads_or(lane == 0) && !__syncthreads_and(lane == 0));
  assert(gpuintrin::block::reduce_with(lane, [](unsigned a, unsigned b) { return max(a, b); }) == lanes - 1);
  assert(__clz(0) == 32 && __clzll(1) == 63 && __brev(1) == 1u << 31 && __popc(7) == 3 && __ffs(8) == 4);
  assert(__float_as_uint(::rsqrtf(4)) == 0x3f000000 && min(NAN, 2) == 2 && ::__logf(::__expf(0)) == 0);
  static_assert(__is_same(decltype(::__activemask()), unsigned long long), "HIP's header is included");
}

struct Totals {
  float sum;
  int least, greatest, down, lock, guarded;
  unsigned all, any, odd, rising, falling;
  unsigned long long swapped;
};

__global__ void atomics(Totals *totals) {
  const int id = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&totals->sum, 0.5);
  atomicSub_system(&totals->down, 1);
  atomicMin(&totals->least, id - 7);
  atomicMax(&totals->greatest, id);
  atomicAnd(&totals->all, id == 9 ? ~4u : ~0u);
  atomicOr(&totals->any, 1u << id % 3);
  atomicXor(&totals->odd, id == 9 ? 5 : 2);
  atomicInc(&totals->rising, 9);
  atomicDec(&totals->falling, 9);
  atomicExch(&totals->swapped, 1ull << 40);
  // The holder waits, so another thread finds the lock taken.
  if (id % 64 < 2) {
    while (atomicCAS(&totals->lock, 0, 1) != 0)
      ;
    __threadfence();
    __nanosleep(1);
    totals->guarded += 1;
    __threadfence();
    atomicExch(&totals->lock, 0);
  }
}

GPUINTRIN_CPU_EXTERN_SHARED(scratch);

template <class Number> __global__ void rotate(Number *out) {
  extern __shared__ __align__(16) unsigned char scratch[];
  Number *values = reinterpret_cast<Number *>(scratch);
  values[threadIdx.x] = threadIdx.x; // past_dynamic
  __syncwarp();
  out[threadIdx.x] = values[(threadIdx.x + 1) % 32];
}

__global__ void past_static(int *out) {
  __shared__ int first[1024], second[1024];
  first[threadIdx.x] = second[threadIdx.x + 1] = 1; // past_static
  __syncthreads();
  out[threadIdx.x] = first[threadIdx.x] + second[threadIdx.x];
}

__global__ void block_scope(int *count) {
  atomicAdd_block(count, 1); // block_scope
}

__global__ void early_total(float *sum) {
  atomicAdd(sum, 1); // early_total_first
  sum[1 + threadIdx.x] = *sum; // early_total
}

__device__ __forceinline__ float wave_sum(float x) {
  return gpuintrin::lane_add(0xffffffff, x); // cuda_mask
}

__global__ void cuda_mask(float *out) { out[threadIdx.x] = wave_sum(1); }

static void run_right_kernels(unsigned wave_size) {
  const auto in = [&](gpuintrin_cpu_launch launch) {
    launch.wave_size = wave_size;
    launch.seed = wave_size;
    return launch;
  };
  std::vector<double> values(256), results(256);
  for (unsigned i = 0; i < 256; ++i)
    values[i] = i;
  dim3 gridDim(2, 1, 2), blockDim(8, 8);
  assert(run(in(shape(gridDim, blockDim)), transpose<double>, values.data(), results.data()) == 0);
  assert(results[192 + 1] == 192 + 8);
  assert(run(in(shape(2, 128)), waves) == 0);
  assert(run(in(shape(1, 32, 256)), rotate<double>, results.data()) == 0 && results[3] == 4);

  Totals totals = {0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0};
  assert(run(in(shape(2, 128)), atomics, &totals) == 0);
  assert(totals.sum == 128 && totals.down == -256 && totals.least == -7 && totals.greatest == 255);
  assert(totals.all == 3 && totals.any == 7 && totals.odd == 7 && totals.rising == 6 && totals.falling == 4);
  assert(totals.swapped == 1ull << 40 && totals.guarded == 8);
}

int main(int count, char **arguments) {
  const std::string name = count > 1 ? arguments[1] : "";
  std::vector<int> numbers(1024);
  std::vector<float> floats(1024);
  gpuintrin_cpu_launch wide = shape(1, 64);
  wide.wave_size = 64;
  if (name.empty()) {
    run_right_kernels(32);
    std::async(std::launch::async, run_right_kernels, 64).get();
    return 0;
  }
  return name == "past_static"    ? run(shape(1, 1024), past_static, numbers.data())
         : name == "past_dynamic" ? run(shape(1, 32, 124), rotate<float>, floats.data())
         : name == "block_scope"  ? run(shape(2, 32), block_scope, numbers.data())
         : name == "early_total"  ? run(shape(1, 32), early_total, floats.data())
                                  : run(wide, cuda_mask, floats.data());
}
