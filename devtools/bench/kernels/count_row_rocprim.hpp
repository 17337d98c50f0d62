// The counted sort on each of rocPRIM's algorithms, which need not be stable.

#include "count_rocprim.hpp"
#include "count_row.h"

#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_sort.hpp>
#include <rocprim/warp/warp_sort.hpp>

#define BLOCK_ID __builtin_amdgcn_workgroup_id_x()

template <bool PAIRS> using Column = std::conditional_t<PAIRS, u32, rocprim::empty_type>;

template <bool PAIRS, class Sort, u32 COUNT> INLINED void sort_by(float (&keys)[COUNT], u32 (&columns)[COUNT]) {
  __shared__ typename Sort::storage_type storage;
  if constexpr (PAIRS)
    Sort().sort(keys, columns, storage);
  else
    Sort().sort(keys, storage);
}

#define BY(PAIRS, ...) (sort_by<PAIRS, rocprim::__VA_ARGS__>(keys, columns))
#define warp(PAIRS, COUNT, THREADS) BY(PAIRS, warp_sort<float, THREADS, Column<PAIRS>>)
#define bitonic(PAIRS, COUNT, THREADS) BY(PAIRS, block_sort<float, THREADS, COUNT, Column<PAIRS>>)
#define merge(PAIRS, COUNT, THREADS) BY(PAIRS, block_sort<float, THREADS, COUNT, Column<PAIRS>, rocprim::block_sort_algorithm::merge_sort>)
#define radix(PAIRS, COUNT, THREADS) BY(PAIRS, block_radix_sort<float, THREADS, COUNT, Column<PAIRS>>)
