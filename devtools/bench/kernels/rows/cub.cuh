// The row kernels on each of CUB's algorithms.

#include "row.cuh"

#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_topk.cuh>
#include <cub/warp/warp_bitonic_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>

template <bool PAIRS> using Column = cuda::std::conditional_t<PAIRS, uint32_t, cub::NullType>;

template <class Sort, bool PAIRS, bool IS_STRIPED> struct Comparing {
  using Storage = typename Sort::TempStorage;
  static constexpr bool STRIPED = IS_STRIPED;
  template <class R> static __device__ void sort(R &row, Storage &storage) {
    if constexpr (PAIRS)
      Sort(storage).Sort(row.keys, row.columns, cuda::std::less<>{});
    else
      Sort(storage).Sort(row.keys, cuda::std::less<>{});
  }
};
template <class R, bool PAIRS>
using WarpMergeSort = Comparing<cub::WarpMergeSort<float, R::COUNT, R::THREADS, Column<PAIRS>>, PAIRS, false>;
template <class R, bool PAIRS>
using WarpBitonicSort = Comparing<cub::detail::WarpBitonicSort<float, R::COUNT, R::THREADS, Column<PAIRS>>, PAIRS, true>;
template <class R, bool PAIRS>
using BlockMergeSort = Comparing<cub::BlockMergeSort<float, R::THREADS, R::COUNT, Column<PAIRS>>, PAIRS, false>;

template <class R, bool PAIRS, int BITS> struct ByRadix {
  using Sort = cub::BlockRadixSort<float, R::THREADS, R::COUNT, Column<PAIRS>, BITS>;
  using Storage = typename Sort::TempStorage;
  static constexpr bool STRIPED = true;
  static __device__ void sort(R &row, Storage &storage) {
    if constexpr (PAIRS)
      Sort(storage).SortBlockedToStriped(row.keys, row.columns);
    else
      Sort(storage).SortBlockedToStriped(row.keys);
  }
};
template <class R, bool PAIRS> using BlockRadixSort4 = ByRadix<R, PAIRS, 4>;
template <class R, bool PAIRS> using BlockRadixSort6 = ByRadix<R, PAIRS, 6>;

// It leaves its results in no order, and so does less than the others.
template <class R> struct BlockTopK {
  template <int K> static __device__ void top_k(R &row, const float *, float *output, uint32_t *order) {
    using TopK = cub::detail::block_topk<float, R::THREADS, R::COUNT, uint32_t>;
    __shared__ typename TopK::TempStorage storage;
    TopK(storage).template max_pairs<true>(row.keys, row.columns, K, R::COUNT * R::THREADS);
    constexpr int RUN = R::COUNT % 4 == 0 ? 4 : 1;
    UNROLLED for (int item = 0; item < R::COUNT; item += RUN)
      if (const uint32_t rank = row.thread * R::COUNT + item; rank < K) {
        Vector<float, RUN> keys;
        Vector<uint32_t, RUN> columns;
        UNROLLED for (int i = 0; i < RUN; ++i) keys[i] = row.keys[item + i], columns[i] = row.columns[item + i];
        *reinterpret_cast<decltype(keys) *>(output + row.index * K + rank) = keys;
        *reinterpret_cast<decltype(columns) *>(order + row.index * K + rank) = columns;
      }
  }
};

template <int THREADS> struct ByWarpReduce {
  template <class T, class Op> static __device__ T in_first_lane(T x, Op op) {
    typename cub::WarpReduce<T, THREADS>::TempStorage unused;
    return cub::WarpReduce<T, THREADS>(unused).Reduce(x, op);
  }
  template <class Op> static __device__ float reduce(float x, Op op) { return __shfl_sync(ALL, in_first_lane(x, op), 0, THREADS); }
  static __device__ uint32_t best(float offer, uint32_t column) {
    return __shfl_sync(ALL, in_first_lane(cub::KeyValuePair<uint32_t, float>(column, offer), cub::ArgMax{}).key, 0, THREADS);
  }
};
template <class R> using ArgMax = Selecting<InRounds<ByWarpReduce<R::THREADS>>>;
