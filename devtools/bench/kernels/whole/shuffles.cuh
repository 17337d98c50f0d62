// Hand-written collectives. Each is called once in a kernel, and so has no barrier
// to guard its shared memory for a next call.

#include "kernels.cuh"

__device__ float partner(float x, int distance) { return __shfl_xor_sync(ALL, x, distance); }

__device__ Moments partner(Moments x, int distance) {
  return {partner(x.count, distance), partner(x.mean, distance), partner(x.squares, distance)};
}

template <int LANES = 32, class T, class Op> __device__ T butterfly(T x, Op op) {
#pragma unroll
  for (int distance = LANES / 2; distance > 0; distance /= 2)
    x = op(x, partner(x, distance));
  return x;
}

// Each warp's result, in shared memory.
template <int THREADS, class T, class Op> __device__ const T *of_warps(T x, Op op) {
  alignas(16) __shared__ T totals[THREADS / 32];
  x = butterfly(x, op);
  if (threadIdx.x % 32 == 0)
    totals[threadIdx.x / 32] = x;
  __syncthreads();
  return totals;
}

struct Loops {
  template <int LANES>
  static __device__ void store_sums(float (&sums)[ROWS], float *to, uint32_t first, uint32_t rows) {
    const uint32_t lane = threadIdx.x % LANES;
    float sum = 0;
    for (uint32_t r = 0; r < ROWS; ++r) {
      const float of_row = butterfly<LANES>(sums[r], Add{});
      sum = lane == r ? of_row : sum;
    }
    if (lane < ROWS && first + lane < rows)
      to[first + lane] = sum;
  }
  template <class Op> static __device__ float reduce(float x, Op op) { return butterfly(x, op); }
  template <class Op> static __device__ void reduce_each(float (&values)[ROWS], Op op) {
    for (float &value : values)
      value = butterfly(value, op);
  }
  // Bitonic, with every run ascending: a merge starts with the mirror image.
  static __device__ uint32_t sort(uint32_t key) {
#pragma unroll
    for (int half = 1; half < 32; half *= 2)
#pragma unroll
      for (int distance = half; distance > 0; distance /= 2) {
        const uint32_t other = __shfl_xor_sync(ALL, key, distance == half ? 2 * half - 1 : distance);
        key = threadIdx.x & distance ? max(key, other) : min(key, other);
      }
    return key;
  }
};

// Integers in the order of the floats. It is its own inverse.
__device__ int ordered(int bits) { return bits ^ (bits >> 31 & INT32_MAX); }

// `redux.sync` finds the maxima.
struct Redux {
  static __device__ float reduce(float x, Add op) { return butterfly(x, op); }
  static __device__ float reduce(float x, Max) {
    return __int_as_float(ordered(__reduce_max_sync(ALL, ordered(__float_as_int(x)))));
  }
  template <class Op> static __device__ void reduce_each(float (&values)[ROWS], Op op) {
    for (float &value : values)
      value = reduce(value, op);
  }
};

// Every thread combines the warps' totals, or scans them.
struct EveryThread {
  template <int THREADS, class T, class Op> static __device__ T block_reduce(T x, Op op) {
    const T *totals = of_warps<THREADS>(x, op);
    x = totals[0];
    for (int warp = 1; warp < THREADS / 32; ++warp)
      x = op(x, totals[warp]);
    return x;
  }
  static __device__ uint32_t first_lane_sum(uint32_t x) { return __reduce_add_sync(ALL, x); }
  template <int THREADS, class Before>
  static __device__ void exclusive_sum(uint32_t (&items)[ITEMS], Before look_back) {
    alignas(16) __shared__ uint32_t totals[THREADS / 32], before_block;
    const uint32_t lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    uint32_t own = 0;
    for (uint32_t item : items)
      own += item;
    uint32_t scanned = own;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
      const uint32_t below = __shfl_up_sync(ALL, scanned, distance);
      scanned += lane >= distance ? below : 0;
    }
    if (lane == 31)
      totals[warp] = scanned;
    __syncthreads();
    uint32_t before = scanned - own, total = 0;
    for (uint32_t other = 0; other < THREADS / 32; ++other) {
      before += other < warp ? totals[other] : 0;
      total += totals[other];
    }
    if (warp == 0)
      before_block = look_back(total);
    __syncthreads();
    before += before_block;
    for (uint32_t &item : items)
      item = cuda::std::exchange(before, before + item);
  }
};

struct EveryWarp {
  template <int THREADS, class T, class Op> static __device__ T block_reduce(T x, Op op) {
    return butterfly<THREADS / 32>(of_warps<THREADS>(x, op)[threadIdx.x % (THREADS / 32)], op);
  }
};

struct FirstWarp {
  template <int THREADS, class T, class Op> static __device__ T block_reduce(T x, Op op) {
    const T *totals = of_warps<THREADS>(x, op);
    if (threadIdx.x < 32)
      x = butterfly<THREADS / 32>(totals[threadIdx.x % (THREADS / 32)], op);
    return from_first_thread(x);
  }
};
