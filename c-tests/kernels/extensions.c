// The functions beyond clang's header that no probe covers.

__gpu_kernel void positions(u64 *out, u32 words, int bad_dim) {
  out += slot_3d() * words;
  *out++ = __gpu_flat_thread_id();
  *out++ = __gpu_global_id(__GPU_X_DIM);
  *out++ = __gpu_global_id(__GPU_Y_DIM);
  *out++ = __gpu_global_id(__GPU_Z_DIM);
  *out++ = __gpu_global_id(bad_dim);
  *out++ = __gpu_wave_id();
  *out++ = __gpu_num_waves();
  *out++ = __gpu_lanemask_lt();
  *out++ = __gpu_lanemask_le();
  *out++ = __gpu_lanemask_eq();
  *out++ = __gpu_lanemask_ge();
  *out++ = __gpu_lanemask_gt();
}

#ifdef __SPIRV__
// SPIR-V has one clock. One wave cannot spin until another has run, so a barrier orders them.
#define __gpu_steady_clock __gpu_clock
#define __gpu_thread_suspend()
#define AFTER_SENDER __gpu_sync_threads_local()
#else
#define AFTER_SENDER
#endif

__gpu_kernel void clocks(u64 *out) {
  u64 cycles = __gpu_clock(), time = __gpu_steady_clock();
  // The steady clock may tick as seldom as once a microsecond.
  for (u32 i = 0; i < 10000 && (i < 4 || __gpu_steady_clock() == time); ++i)
    __gpu_thread_suspend();
  out[0] = cycles;
  out[1] = __gpu_clock();
  out[2] = time;
  out[3] = __gpu_steady_clock();
}

// The last thread sends words[0] through words[1] to the first, which is in
// another wave and puts it in words[2]. words[3] is the flag.
#define MESSAGE(FENCE)                                                         \
  if (__gpu_thread_id_x() == __gpu_num_threads_x() - 1) {                      \
    words[1] = words[0];                                                       \
    FENCE;                                                                     \
    __atomic_store_n(&words[3], 1, __ATOMIC_RELAXED);                          \
  }                                                                            \
  AFTER_SENDER;                                                                \
  if (__gpu_thread_id_x() == 0) {                                              \
    while (!__atomic_load_n(&words[3], __ATOMIC_RELAXED))                      \
      __gpu_thread_suspend();                                                  \
    FENCE;                                                                     \
    words[2] = words[1];                                                       \
  }

__gpu_kernel void fence_block(u32 *words) { MESSAGE(__gpu_fence_block()) }
__gpu_kernel void fence_device(u32 *words) { MESSAGE(__gpu_fence_device()) }
__gpu_kernel void fence_system(u32 *words) { MESSAGE(__gpu_fence_system()) }

SHARED u32 local_board[1024];

__gpu_kernel void local_barrier(u32 *values, u32 rounds) {
  EXCHANGE(local_board, __gpu_sync_threads_local())
}

#ifdef __AMDGPU__
HELPER u32 read_m0(void) {
  u32 m0;
  __asm__ volatile("s_mov_b32 %0, m0" : "=s"(m0));
  return m0;
}

// `values` is the same in every lane, but the compiler cannot know that.
__gpu_kernel void m0(u32 *out, const u32 *values, u32 base, u32 step) {
  u32 seen[5];
  __gpu_amdgcn_m0_set(base);
  seen[0] = read_m0();
  __gpu_amdgcn_m0_add(step);
  seen[1] = read_m0();
  __gpu_amdgcn_m0_add(256);
  seen[2] = read_m0();
  u32 value = values[__gpu_thread_id_x()];
  __gpu_amdgcn_m0_set(value);
  __gpu_amdgcn_m0_add(value);
  seen[3] = read_m0();
  // The addition must not disturb a scalar condition that is live across it.
  u32 below = base < step ? 7 : step;
  __gpu_amdgcn_m0_add(below);
  seen[4] = read_m0() + (base < step ? base : 9);
  for (int i = 0; i < 5; ++i)
    out[i] = seen[i];
}
#endif
