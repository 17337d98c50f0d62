// A kernel that makes its block-wide calls, each a STEP, back to back and round after round.
// The buffers hold one layer of `stride` threads for each call made.

#define STEP(CALL)                                                             \
  {                                                                            \
    u64 value = values[t];                                                     \
    results[t] = CALL;                                                         \
    t += stride;                                                               \
  }

#define BLOCK(name, STEPS)                                                     \
  __gpu_kernel void name(const u64 *values, u64 *results, u32 stride,          \
                         u32 rounds) {                                         \
    u32 t = slot_3d();                                                         \
    for (u32 round = 0; round < rounds; ++round) {                             \
      STEPS                                                                    \
    }                                                                          \
  }
