// The part of gpuintrin_rs.h for OpenMP's device pass. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// In generic mode the block's last wave belongs to the runtime: one of its threads runs the code outside `parallel`,
// and waits at a barrier while the other waves run the code inside. A block function would hang in either place, so it
// traps. The runtime cannot simply be asked for the mode, since a bare kernel leaves its state uninitialised. So the
// check depends on the construct that encloses the call.

#define __GPU_RS_INLINE static __inline__ __attribute__((__always_inline__))
#pragma omp begin declare target

int __gpu_rs_team_size(int __level) __asm__("omp_get_team_size");

__GPU_RS_INLINE uint32_t __gpu_rs_block_size(void) {
  return __gpu_num_threads_x() * __gpu_num_threads_y() * __gpu_num_threads_z();
}

// Stops LLVM from converting the kernel to SPMD mode, where all threads run the main thread's code but for its stores.
__GPU_RS_INLINE void __gpu_rs_keep_mode(void) { __asm__ __volatile__("" ::: "memory"); }

// Inside `parallel` the runtime is initialised, so it can say whether the team is the whole block.
__GPU_RS_INLINE void __gpu_rs_check_in_parallel(void) {
  if ((uint32_t)__gpu_rs_team_size(1) != __gpu_rs_block_size())
    __builtin_trap();
}

// Directly inside `teams`, this is a bare kernel or the runtime's main thread, which runs alone in the last wave.
__GPU_RS_INLINE void __gpu_rs_check_in_teams(void) {
  __gpu_rs_keep_mode();
  if (__gpu_ballot(~(uint64_t)0, 1) == 1 && __gpu_flat_thread_id() != __gpu_rs_block_size() - 1)
    __builtin_trap();
}

// The construct is unknown. The first and the last thread each set a flag, and all check both after a barrier. It is
// the barrier that the runtime's idle threads wait at, so it passes even if they never call this.
__GPU_RS_INLINE void __gpu_rs_check_anywhere(void) {
  static volatile __gpu_local uint32_t __signed_by[2] __attribute__((__loader_uninitialized__));
  const uint32_t __signature = 0x5ca1ab1e, __id = __gpu_flat_thread_id();
  const int __is_first = __id == 0, __is_last = __id == __gpu_rs_block_size() - 1;
  __gpu_rs_keep_mode();
  if (__is_first)
    __signed_by[0] = __signature;
  if (__is_last)
    __signed_by[1] = __signature;
#ifdef __NVPTX__
  __nvvm_barrier_sync(8);
#else
  __gpu_sync_threads_local();
#endif
  if (__signed_by[0] != __signature || __signed_by[1] != __signature)
    __builtin_trap();
  __gpu_sync_threads_local();
  if (__is_first)
    __signed_by[0] = 0;
  if (__is_last)
    __signed_by[1] = 0;
}

#define __GPU_RS_FOR(__return, _Tp, __name, __parameters, __arguments)                             \
  __GPU_RS_API _Tp __name##_unchecked __parameters __GPU_RS_SYMBOL(__name);
#include "block_functions.h"
#undef __GPU_RS_FOR

// Each call resolves to the variant whose `match` clause describes its enclosing construct best.
#define __GPU_RS_FOR(__return, _Tp, __name, __parameters, __arguments)                             \
  __GPU_RS_INLINE _Tp __name __parameters {                                                        \
    __GPU_RS_CHECK();                                                                              \
    __return __name##_unchecked __arguments;                                                       \
  }

#pragma omp begin declare variant match(device = {kind(gpu)})
#define __GPU_RS_CHECK __gpu_rs_check_anywhere
#include "block_functions.h"
#undef __GPU_RS_CHECK
#pragma omp end declare variant

#pragma omp begin declare variant match(device = {kind(gpu)}, construct = {teams})
#define __GPU_RS_CHECK __gpu_rs_check_in_teams
#include "block_functions.h"
#undef __GPU_RS_CHECK
#pragma omp end declare variant

#pragma omp begin declare variant match(device = {kind(gpu)}, construct = {parallel})
#define __GPU_RS_CHECK __gpu_rs_check_in_parallel
#include "block_functions.h"
#undef __GPU_RS_CHECK
#pragma omp end declare variant

#pragma omp end declare target
#undef __GPU_RS_FOR
#undef __GPU_RS_INLINE
