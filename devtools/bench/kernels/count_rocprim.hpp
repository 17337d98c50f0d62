// The counted kernel on rocPRIM.

// HIP 5's headers call two functions that clang no longer declares. Nothing here reaches them.
#define __llvm_amdgcn_rcp_f16(x) (x)
#define __llvm_amdgcn_rcp_2f16(x) (x)

#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>

#define KERNEL extern "C" __global__
#define THREAD __builtin_amdgcn_workitem_id_x()

#include "count.h"

// These two stand in for ROCm's device library.
extern "C" __device__ __attribute__((always_inline)) size_t __ockl_get_local_id(u32 dim) {
  return dim == 0   ? __builtin_amdgcn_workitem_id_x()
         : dim == 1 ? __builtin_amdgcn_workitem_id_y()
                    : __builtin_amdgcn_workitem_id_z();
}

// Only __syncthreads() calls this here, once to release and once to acquire.
extern "C" __device__ __attribute__((always_inline)) void
__atomic_work_item_fence(__cl_mem_fence_flags, __memory_order order, __memory_scope) {
  if (order == __memory_order_release)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  else
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#define OPERATOR(name, result)                                                                     \
  struct op_##name {                                                                               \
    template <class T> __device__ T operator()(T a, T b) const { return result; }                  \
  };
OPERATOR(add, a + b)
OPERATOR(and, a & b)
OPERATOR(or, a | b)
OPERATOR(xor, a ^ b)
OPERATOR(min, a < b ? a : b)
OPERATOR(max, a < b ? b : a)
OPERATOR(minnum, __builtin_elementwise_minnum(a, b))
OPERATOR(maxnum, __builtin_elementwise_maxnum(a, b))

constexpr u32 WAVE = __AMDGCN_WAVEFRONT_SIZE;

template <class Op, class T> __device__ __forceinline__ T wave_reduce(T x) {
  using Reduce = rocprim::warp_reduce<T, WAVE, /*UseAllReduce=*/true>;
  __shared__ typename Reduce::storage_type unused;
  Reduce().reduce(x, x, unused, Op{});
  return x;
}

template <class Op, class T> __device__ __forceinline__ T wave_scan(T x) {
  using Scan = rocprim::warp_scan<T, WAVE>;
  __shared__ typename Scan::storage_type unused;
  Scan().inclusive_scan(x, x, unused, Op{});
  return x;
}

template <class T> __device__ __forceinline__ T wave_exclusive_sum(T x) {
  using Scan = rocprim::warp_scan<T, WAVE>;
  __shared__ typename Scan::storage_type unused;
  Scan().exclusive_scan(x, x, T(0), unused, op_add{});
  return x;
}

// As this library's, these two give every thread its result and can be called again at once.
template <u32 Threads, class T> __device__ __forceinline__ T block_sum(T x) {
  using Reduce = rocprim::block_reduce<T, Threads>;
  __shared__ typename Reduce::storage_type storage;
  __shared__ T total;
  Reduce().reduce(x, x, storage, op_add{});
  if (THREAD == 0)
    total = x;
  __syncthreads();
  return total;
}

template <u32 Threads, class T> __device__ __forceinline__ T block_scan(T x) {
  using Scan = rocprim::block_scan<T, Threads>;
  __shared__ typename Scan::storage_type storage;
  Scan().inclusive_scan(x, x, storage, op_add{});
  __syncthreads();
  return x;
}
