// Each kernel has a store, a barrier or fence, and a load. The tests read their assembly.

SHARED u32 board[1024];

#define AROUND(name, SYNC)                                                     \
  __gpu_kernel void name##_shared(u32 *out, u32 x) {                           \
    u32 t = __gpu_thread_id_x();                                               \
    board[t] = x;                                                              \
    SYNC;                                                                      \
    out[t] = board[t ^ 65];                                                    \
  }                                                                            \
  __gpu_kernel void name##_global(u32 *out, u32 x) {                           \
    u32 t = __gpu_thread_id_x();                                               \
    out[t] = x;                                                                \
    SYNC;                                                                      \
    out[t + 1024] = out[t ^ 65];                                               \
  }

AROUND(sync_threads, __gpu_sync_threads())
AROUND(sync_lane, __gpu_sync_lane(ALL_LANES))

#ifdef EXTENSIONS
AROUND(sync_threads_count, t += __gpu_sync_threads_count(t < x))
AROUND(sync_threads_and, t += __gpu_sync_threads_and(t < x))
AROUND(sync_threads_or, t += __gpu_sync_threads_or(t < x))
AROUND(sync_threads_local, __gpu_sync_threads_local())
AROUND(fence_block, __gpu_fence_block())
AROUND(fence_device, __gpu_fence_device())
AROUND(fence_system, __gpu_fence_system())

#ifdef __AMDGPU__
AROUND(builtin_block, __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"))
AROUND(builtin_device, __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"))
AROUND(builtin_system, __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""))
#endif
#endif
