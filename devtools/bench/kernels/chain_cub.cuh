// The timed loop on CUB, with the least that gives every thread its result, call after call.

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_bitonic_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_reduce_batched.cuh>
#include <cub/warp/warp_scan.cuh>

#include "chain_cuda.cuh"

template <class Op, int Width, class T> INLINED T tile_reduce(T x) {
  using cuda::std::is_same_v;
  __shared__ typename cub::WarpReduce<T, Width>::TempStorage unused;
  const T total = cub::WarpReduce<T, Width>(unused).Reduce(x, Op{});
  constexpr bool is_bitwise = is_same_v<Op, op_and> || is_same_v<Op, op_or> || is_same_v<Op, op_xor>;
  // CUB promises the result to lane 0 alone, but redux.sync gives it to all.
  constexpr bool by_redux = Width == 32 && (is_bitwise || is_same_v<T, u32> || is_same_v<T, i32>);
  return by_redux ? total : SHUFFLE(shfl, ~0u, total, 0, Width);
}

template <class Op, int Width, class T> INLINED T tile_scan(T x) {
  __shared__ typename cub::WarpScan<T, Width>::TempStorage unused;
  cub::WarpScan<T, Width>(unused).InclusiveScan(x, x, Op{});
  return x;
}

template <int Width, class T> INLINED T tile_exclusive_sum(T x) {
  __shared__ typename cub::WarpScan<T, Width>::TempStorage unused;
  cub::WarpScan<T, Width>(unused).ExclusiveSum(x, x);
  return x;
}

template <int Width, class T> INLINED u32 tile_argmax(T x) {
  using Reduce = cub::WarpReduce<cub::KeyValuePair<int, T>, Width>;
  __shared__ typename Reduce::TempStorage unused;
  const cub::KeyValuePair<int, T> own(threadIdx.x % Width, x);
  return __shfl_sync(~0u, Reduce(unused).Reduce(own, cub::ArgMax{}).key, 0, Width);
}

template <int Width, class T> INLINED T tile_sort(T x) {
  using Sort = cub::detail::WarpBitonicSort<T, 1, Width>;
  __shared__ typename Sort::TempStorage unused;
  T keys[] = {x};
  Sort(unused).Sort(keys, cuda::std::less<>{});
  return keys[0];
}

template <int Width, class T> INLINED T tile_merge_sort(T x) {
  using Sort = cub::WarpMergeSort<T, 1, Width>;
  __shared__ typename Sort::TempStorage storage[256 / Width];
  T keys[] = {x};
  Sort(storage[threadIdx.x / Width]).Sort(keys, cuda::std::less<>{});
  return keys[0];
}

// CUB leaves each sum in one lane.
template <int Count, class T> INLINED T tile_batch(T x) {
  __shared__ typename cub::WarpReduceBatched<f32, Count>::TempStorage unused;
  const f32 sum = cub::WarpReduceBatched<f32, Count>(unused).Sum(x.at);
#pragma unroll
  for (int i = 0; i < Count; i++)
    x.at[i] = __shfl_sync(~0u, sum, i);
  return x;
}

// The broadcast's barrier also frees the storage, and CUB's own barrier guards `total`.
template <class Op, int Threads, cub::BlockReduceAlgorithm Algorithm, class T>
INLINED T block_reduce(T x) {
  using Reduce = cub::BlockReduce<T, Threads, Algorithm>;
  __shared__ typename Reduce::TempStorage storage;
  __shared__ T total;
  if constexpr (cuda::std::is_same_v<Op, op_add>)
    x = Reduce(storage).Sum(x);
  else
    x = Reduce(storage).Reduce(x, Op{});
  if (threadIdx.x == 0)
    total = x;
  __syncthreads();
  return total;
}

template <class Op, int Threads, cub::BlockScanAlgorithm Algorithm, class T>
INLINED T block_scan(T x) {
  using Scan = cub::BlockScan<T, Threads, Algorithm>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).InclusiveScan(x, x, Op{});
  __syncthreads();
  return x;
}
