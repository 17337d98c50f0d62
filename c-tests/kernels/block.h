// A kernel that makes its block-wide calls, each a STEP, round after round with no barrier between.
// STEPS may let `order[round]` pick one of them.

#define BLOCK(name, PROMISE, STEPS)                                            \
  __gpu_kernel void name(const u64 *values, u64 *results, u32 stride,          \
                         u32 rounds, __attribute__((unused)) const u32 *order) { \
    PROMISE;                                                                   \
    u32 first = 0, thread = slot_3d();                                         \
    for (u32 round = 0; round < rounds; ++round) {                             \
      STEPS                                                                    \
    }                                                                          \
  }
