// The whole kernels on each of CUB's algorithms.

#include "kernels.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_bitonic_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_reduce_batched.cuh>

// For this warp's collective. Only the merge sort keeps anything there.
template <class Collective> __device__ Collective of_warp() {
  __shared__ typename Collective::TempStorage storage[8];
  return Collective(storage[threadIdx.x / 32]);
}

struct WarpReduce {
  template <int LANES>
  static __device__ void store_sums(float (&sums)[ROWS], float *to, uint32_t first, uint32_t rows) {
    for (float &sum : sums)
      sum = of_warp<cub::WarpReduce<float, LANES>>().Sum(sum);
    for (uint32_t r = 0; r < ROWS; ++r)
      if (threadIdx.x % LANES == 0 && first + r < rows)
        to[first + r] = sums[r];
  }
  template <class Op> static __device__ float reduce(float x, Op op) {
    return __shfl_sync(ALL, of_warp<cub::WarpReduce<float>>().Reduce(x, op), 0);
  }
  template <class Op> static __device__ void reduce_each(float (&values)[ROWS], Op op) {
    for (float &value : values)
      value = reduce(value, op);
  }
};

// Lane `r` gets the result of row `r`.
struct WarpReduceBatched {
  template <int LANES> using Batch = cub::WarpReduceBatched<float, ROWS, LANES, true>;

  template <int LANES>
  static __device__ void store_sums(float (&sums)[ROWS], float *to, uint32_t first, uint32_t rows) {
    const float sum = of_warp<Batch<LANES>>().Sum(sums);
    const uint32_t lane = threadIdx.x % LANES;
    if (lane < ROWS && first + lane < rows)
      to[first + lane] = sum;
  }
  template <class Op> static __device__ void reduce_each(float (&values)[ROWS], Op op) {
    const float result = of_warp<Batch<32>>().Reduce(values, op);
    for (int r = 0; r < ROWS; ++r)
      values[r] = __shfl_sync(ALL, result, r);
  }
};

template <class Sort> struct SortBy {
  static __device__ uint32_t sort(uint32_t key) {
    uint32_t keys[] = {key};
    of_warp<Sort>().Sort(keys, cuda::std::less<>{});
    return keys[0];
  }
};
struct WarpMergeSort : SortBy<cub::WarpMergeSort<uint32_t, 1>> {};
struct WarpBitonicSort : SortBy<cub::detail::WarpBitonicSort<uint32_t, 1>> {};

template <cub::BlockReduceAlgorithm ALGORITHM> struct ReduceBy {
  template <int THREADS, class T, class Op> static __device__ T block_reduce(T x, Op op) {
    using Reduce = cub::BlockReduce<T, THREADS, ALGORITHM>;
    __shared__ typename Reduce::TempStorage storage;
    return from_first_thread(Reduce(storage).Reduce(x, op));
  }
};
struct WarpReductions : ReduceBy<cub::BLOCK_REDUCE_WARP_REDUCTIONS> {};
struct Raking : ReduceBy<cub::BLOCK_REDUCE_RAKING> {};
struct RakingCommutative : ReduceBy<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY> {};

template <cub::BlockScanAlgorithm ALGORITHM> struct ScanBy {
  static __device__ uint32_t first_lane_sum(uint32_t x) {
    return of_warp<cub::WarpReduce<uint32_t>>().Sum(x);
  }
  template <int THREADS, class Before>
  static __device__ void exclusive_sum(uint32_t (&items)[ITEMS], Before look_back) {
    using Scan = cub::BlockScan<uint32_t, THREADS, ALGORITHM>;
    __shared__ typename Scan::TempStorage storage;
    Scan(storage).ExclusiveSum(items, items, look_back);
  }
};
struct WarpScans : ScanBy<cub::BLOCK_SCAN_WARP_SCANS> {};
struct RakingScan : ScanBy<cub::BLOCK_SCAN_RAKING> {};
struct RakingMemoize : ScanBy<cub::BLOCK_SCAN_RAKING_MEMOIZE> {};

auto instances = cuda::std::make_tuple(
    matvec<WarpReduce>, matvec<WarpReduceBatched>,
    dots<WarpReduce>, dots<WarpReduceBatched>,
    rms_norm<WarpReductions>, rms_norm<Raking>, rms_norm<RakingCommutative>,
    layer_norm<WarpReductions>, layer_norm<Raking>, layer_norm<RakingCommutative>,
    short_softmax<WarpReduce>, short_softmax<WarpReduceBatched>,
    sort_rows<WarpMergeSort>, sort_rows<WarpBitonicSort>,
    scan<WarpScans>, scan<RakingScan>, scan<RakingMemoize>);
