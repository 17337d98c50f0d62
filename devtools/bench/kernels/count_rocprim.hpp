// The counted kernel on rocPRIM.

// ROCm 6.4's does not know this GPU, but knows its family.
#ifdef __gfx950__
#define __gfx9_4_generic__ 1
#endif

#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>

#define KERNEL extern "C" __global__
#define THREAD __builtin_amdgcn_workitem_id_x()

#include "count.h"

// These stand in for ROCm's device library.
extern "C" __device__ __attribute__((always_inline)) size_t __ockl_get_local_id(u32 dim) {
  return dim == 0   ? __builtin_amdgcn_workitem_id_x()
         : dim == 1 ? __builtin_amdgcn_workitem_id_y()
                    : __builtin_amdgcn_workitem_id_z();
}
extern "C" __device__ __attribute__((always_inline)) size_t __ockl_get_local_size(u32 dim) {
  return dim == 0   ? __builtin_amdgcn_workgroup_size_x()
         : dim == 1 ? __builtin_amdgcn_workgroup_size_y()
                    : __builtin_amdgcn_workgroup_size_z();
}

OPERATOR(add, a + b)
OPERATOR(and, a & b)
OPERATOR(or, a | b)
OPERATOR(xor, a ^ b)
OPERATOR(min, a < b ? a : b)
OPERATOR(max, a < b ? b : a)
OPERATOR(minnum, __builtin_elementwise_minnum(a, b))
OPERATOR(maxnum, __builtin_elementwise_maxnum(a, b))

template <class Op, u32 Width, class T> INLINED T tile_reduce(T x) {
  using Reduce = rocprim::warp_reduce<T, Width, /*UseAllReduce=*/true>;
  __shared__ typename Reduce::storage_type unused;
  Reduce().reduce(x, x, unused, Op{});
  return x;
}

template <class Op, u32 Width, class T> INLINED T tile_scan(T x) {
  using Scan = rocprim::warp_scan<T, Width>;
  __shared__ typename Scan::storage_type unused;
  Scan().inclusive_scan(x, x, unused, Op{});
  return x;
}

template <u32 Width, class T> INLINED T tile_exclusive_sum(T x) {
  using Scan = rocprim::warp_scan<T, Width>;
  __shared__ typename Scan::storage_type unused;
  Scan().exclusive_scan(x, x, T(0), unused, op_add{});
  return x;
}

// As this library's, these two give every thread its result and can be called again at once.
template <class Op, u32 Threads, class T> INLINED T block_reduce(T x) {
  using Reduce = rocprim::block_reduce<T, Threads>;
  __shared__ typename Reduce::storage_type storage;
  __shared__ T total;
  Reduce().reduce(x, x, storage, Op{});
  if (THREAD == 0)
    total = x;
  __syncthreads();
  return total;
}

template <class Op, u32 Threads, class T> INLINED T block_scan(T x) {
  using Scan = rocprim::block_scan<T, Threads>;
  __shared__ typename Scan::storage_type storage;
  Scan().inclusive_scan(x, x, storage, Op{});
  __syncthreads();
  return x;
}
