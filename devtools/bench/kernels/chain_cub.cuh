// The timed loop on CUB, with the least that gives every thread its result, call after call.

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

#define KERNEL extern "C" __global__
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

#include "chain.h"

using cuda::std::is_same_v;

// CUB picks its fast paths by these very types.
using op_add = cuda::std::plus<>;
using op_and = cuda::std::bit_and<>;
using op_or = cuda::std::bit_or<>;
using op_xor = cuda::std::bit_xor<>;
using op_min = cuda::minimum<>;
using op_max = cuda::maximum<>;
struct op_minnum {
  template <class T> __device__ T operator()(T a, T b) const { return fmin(a, b); }
};
struct op_maxnum {
  template <class T> __device__ T operator()(T a, T b) const { return fmax(a, b); }
};

template <class Op, class T> __device__ __forceinline__ T warp_reduce(T x) {
  __shared__ typename cub::WarpReduce<T>::TempStorage unused;
  const T total = cub::WarpReduce<T>(unused).Reduce(x, Op{});
  constexpr bool by_redux =
      (is_same_v<T, u32> || is_same_v<T, i32>) &&
      (is_same_v<Op, op_add> || is_same_v<Op, op_min> || is_same_v<Op, op_max>);
  // CUB promises the result to lane 0 alone, but redux.sync gives it to all.
  return by_redux ? total : __shfl_sync(~0u, total, 0);
}

template <class Op, class T> __device__ __forceinline__ T warp_scan(T x) {
  __shared__ typename cub::WarpScan<T>::TempStorage unused;
  cub::WarpScan<T>(unused).InclusiveScan(x, x, Op{});
  return x;
}

template <class T> __device__ __forceinline__ T warp_exclusive_sum(T x) {
  __shared__ typename cub::WarpScan<T>::TempStorage unused;
  cub::WarpScan<T>(unused).ExclusiveSum(x, x);
  return x;
}

// The broadcast's barrier also frees the storage, and CUB's own barrier guards `total`.
template <int Threads, cub::BlockReduceAlgorithm Algorithm, class T>
__device__ __forceinline__ T block_sum(T x) {
  using Reduce = cub::BlockReduce<T, Threads, Algorithm>;
  __shared__ typename Reduce::TempStorage storage;
  __shared__ T total;
  x = Reduce(storage).Sum(x);
  if (threadIdx.x == 0)
    total = x;
  __syncthreads();
  return total;
}

template <int Threads, cub::BlockScanAlgorithm Algorithm, class T>
__device__ __forceinline__ T block_scan(T x) {
  using Scan = cub::BlockScan<T, Threads, Algorithm>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).InclusiveSum(x, x);
  __syncthreads();
  return x;
}
