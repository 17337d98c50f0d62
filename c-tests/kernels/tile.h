// Kernels that make their tile calls, each a STEP, back to back.
//
// A thread returns once it has made its `rounds` of all the steps. These may read the width as
// `uniform_width` or `own_width`.

struct Thread {
  u32 rounds, width;
};

#define TILE_PARAMETERS                                                        \
  const u64 *restrict values, u64 *restrict results,                           \
      const struct Thread *restrict threads, u32 stride,                       \
      __attribute__((unused)) u32 uniform_width

#define TILE_BODY(ROUNDS, STEPS)                                               \
  u32 first = __gpu_block_id_x() * __gpu_num_threads_x();                      \
  u32 thread = __gpu_thread_id_x();                                            \
  __attribute__((unused)) u32 own_width = threads[slot_1d()].width;            \
  for (u32 left = ROUNDS; left > 0; --left) {                                  \
    STEPS                                                                      \
  }

#define TILE_STRAIGHT(name, STEPS)                                             \
  __gpu_kernel void name(TILE_PARAMETERS) {                                    \
    if (threads[slot_1d()].rounds == 0)                                        \
      return;                                                                  \
    TILE_BODY(1, STEPS)                                                        \
  }

#define TILE_LOOP(name, STEPS)                                                 \
  __gpu_kernel void name(TILE_PARAMETERS) {                                    \
    TILE_BODY(threads[slot_1d()].rounds, STEPS)                                \
  }

#define TILE_BRANCH(name, STEPS)                                               \
  __gpu_kernel void name(TILE_PARAMETERS) {                                    \
    if (threads[slot_1d()].rounds != 0) {                                      \
      TILE_BODY(1, STEPS)                                                      \
    }                                                                          \
    __gpu_sync_threads();                                                      \
  }

// The callee knows nothing of the running lanes.
#define TILE_OUTOFLINE(name, STEPS)                                            \
  __attribute__((noinline)) static void name##_callee(TILE_PARAMETERS) {       \
    TILE_BODY(1, STEPS)                                                        \
  }                                                                            \
  __gpu_kernel void name(TILE_PARAMETERS) {                                    \
    if (threads[slot_1d()].rounds == 0)                                        \
      return;                                                                  \
    name##_callee(values, results, threads, stride, uniform_width);            \
  }
