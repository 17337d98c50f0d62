// The functions of clang's header that no probe covers.

__gpu_kernel void ids(u64 *out, u32 words, int bad_dim) {
  out += slot_3d() * words;
#define EACH_DIMENSION(function)                                               \
  *out++ = function##_x();                                                     \
  *out++ = function##_y();                                                     \
  *out++ = function##_z();                                                     \
  *out++ = function(__GPU_X_DIM);                                              \
  *out++ = function(__GPU_Y_DIM);                                              \
  *out++ = function(__GPU_Z_DIM);                                              \
  *out++ = function(bad_dim);
  EACH_DIMENSION(__gpu_num_blocks)
  EACH_DIMENSION(__gpu_block_id)
  EACH_DIMENSION(__gpu_num_threads)
  EACH_DIMENSION(__gpu_thread_id)
  *out++ = __gpu_num_lanes();
  *out++ = __gpu_lane_id();
  *out++ = __gpu_lane_mask();
}

SHARED u32 board[1024];

#ifndef __SPIRV__
CONSTANT u32 table[2] = {1, 2};

HELPER u32 classify(void *pointer) {
  return __gpu_is_ptr_local(pointer) | __gpu_is_ptr_private(pointer) << 1;
}

__gpu_kernel void pointers(u32 *out) {
  u32 own = 0;
  void *known[] = {(void *)board, (void *)&board[1023], &own,
                   (void *)(__gpu_global u32 *)out, (void *)table, 0};
  for (int i = 0; i < 6; ++i) {
    void *volatile unknown = known[i];
    out[i] = classify(known[i]);
    out[6 + i] = classify(unknown);
  }
}

__gpu_kernel void exits(const u32 *leaves, volatile u32 *progress) {
  u32 t = slot_1d();
  progress[t] = 1;
  if (leaves[t])
    __gpu_exit();
  progress[t] = 2;
}

// The first thread waits for a word from the last, which is in another wave.
__gpu_kernel void suspends(u32 *words, u32 word) {
  if (__gpu_thread_id_x() == __gpu_num_threads_x() - 1) {
    __atomic_store_n(words, word, __ATOMIC_RELAXED);
  } else if (__gpu_thread_id_x() == 0) {
    while (__atomic_load_n(words, __ATOMIC_RELAXED) == 0)
      __gpu_thread_suspend();
    words[1] = __atomic_load_n(words, __ATOMIC_RELAXED);
  }
}
#endif

__gpu_kernel void barrier_orders_shared(u32 *values, u32 rounds) {
  EXCHANGE(board, __gpu_sync_threads())
}

__gpu_kernel void barrier_orders_global(u32 *values, u32 rounds) {
  EXCHANGE(values, __gpu_sync_threads())
}

// The lanes of each group exchange values through shared memory.
__gpu_kernel void lane_barrier(const u64 *masks, const u32 *sources, u32 *values) {
  u32 t = __gpu_thread_id_x();
  if (masks[t] == 0)
    return;
  for (int round = 0; round < 2; ++round) {
    board[t] = values[t];
    __gpu_sync_lane(masks[t]);
    values[t] = board[sources[t]];
    __gpu_sync_lane(masks[t]);
  }
}

#if !defined(GPUINTRIN_RS_CPU) && !defined(__cplusplus)
#define IS_SPACE(qualifier, number)                                            \
  _Static_assert(__builtin_types_compatible_p(                                 \
                     qualifier int *,                                          \
                     __attribute__((address_space(number))) int *),            \
                 #qualifier " is another address space")
IS_SPACE(__gpu_global, 1);
IS_SPACE(__gpu_local, 3);
#ifdef __SPIRV__
IS_SPACE(__gpu_generic, 4);
IS_SPACE(__gpu_constant, 2);
IS_SPACE(__gpu_private, 0);
#else
IS_SPACE(__gpu_generic, 0);
IS_SPACE(__gpu_constant, 4);
IS_SPACE(__gpu_private, 5);
#endif
#endif
