// Kernels that make their tile calls, each a TILE_STEP, back to back.
//
// The buffers hold one layer of `stride` threads for each call made. A thread returns once it has
// made its `rounds` of all the steps. CALL may read `own`, its block's first item `uniform`, and
// the width as `uniform_width` or `own_width`.

struct Item {
  u64 value, payload;
};

struct Thread {
  u32 rounds, width;
};

#define TILE_PARAMETERS                                                        \
  const struct Item *restrict items, struct Item *restrict results,            \
      const struct Thread *restrict threads, u32 stride,                       \
      __attribute__((unused)) u32 uniform_width

// CALL leaves what it makes of the payload in `payload`.
#define TILE_STEP(CALL)                                                        \
  {                                                                            \
    __attribute__((unused)) struct Item own = items[first + thread];           \
    __attribute__((unused)) struct Item uniform = items[first];                \
    u32 payload = own.payload;                                                 \
    results[first + thread].value = CALL;                                      \
    results[first + thread].payload = payload;                                 \
    first += stride;                                                           \
  }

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

// The callee knows nothing of the running lanes.
#define TILE_OUTOFLINE(name, STEPS)                                            \
  __attribute__((noinline)) static void name##_callee(TILE_PARAMETERS) {       \
    TILE_BODY(1, STEPS)                                                        \
  }                                                                            \
  __gpu_kernel void name(TILE_PARAMETERS) {                                    \
    if (threads[slot_1d()].rounds == 0)                                        \
      return;                                                                  \
    name##_callee(items, results, threads, stride, uniform_width);             \
  }
