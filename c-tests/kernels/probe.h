// Kernels that call one wave function as their input tells them to.
//
// The buffers hold one layer of `stride` threads for each call that a thread can make.
// EARLY is the mask before the branch round the call, LATE the mask inside it,
// and CALL the call. All three may use `lane`, `mask` and `uniform_*`.

enum Role { CALLS, SKIPS, EXITS };

struct Lane {
  u64 mask, value;
  u32 n, width;
  u64 role;
};

#define MAYBE_UNUSED __attribute__((unused))
#define PARAMETERS                                                             \
  const struct Lane *lanes, u64 *results, u64 *masks, MAYBE_UNUSED u32 stride, \
      MAYBE_UNUSED u32 uniform_n, MAYBE_UNUSED u32 uniform_width,              \
      MAYBE_UNUSED u64 uniform_value

// A lane that skips the call stores IDLE afterwards, which shows that the call
// left its registers alone.
#define SITE(slot, IDLE, EARLY, LATE, CALL, THEN, ELSE)                        \
  {                                                                            \
    struct Lane lane = lanes[slot];                                            \
    u64 result = IDLE, mask = EARLY;                                           \
    if (lane.role == CALLS) {                                                  \
      masks[slot] = mask = LATE;                                               \
      result = CALL;                                                           \
      THEN                                                                     \
    } else {                                                                   \
      ELSE                                                                     \
    }                                                                          \
    results[slot] = result;                                                    \
  }

#define KERNEL(name, BODY)                                                     \
  __gpu_kernel void name(PARAMETERS) {                                         \
    u32 t = slot_1d();                                                         \
    if (lanes[t].role == EXITS)                                                \
      return;                                                                  \
    BODY                                                                       \
  }

#define PLAIN(name, EARLY, LATE, CALL)                                         \
  KERNEL(name, SITE(t, lane.value, EARLY, LATE, CALL, , ))

#define DEFAULTED(name, EARLY, LATE, CALL, IDLE)                               \
  KERNEL(name, SITE(t, IDLE, EARLY, LATE, CALL, , ))

// Lanes leave the loop at different times, all of them by the last layer.
#define LOOP(name, EARLY, LATE, CALL)                                          \
  KERNEL(name, for (; lanes[t].role != EXITS; t += stride)                     \
                   SITE(t, lane.value, EARLY, LATE, CALL, , ))

// The same calls, but each lane goes straight to the next of the three layers that it calls in.
#define STAGGERED(name, EARLY, LATE, CALL)                                     \
  KERNEL(name, {                                                               \
    u32 due = 0;                                                               \
    for (u32 layer = 0; layer < 3; ++layer)                                    \
      due |= (lanes[t + layer * stride].role == CALLS) << layer;               \
    for (; due != 0; due &= due - 1)                                           \
      SITE(t + __builtin_ctz(due) * stride, lane.value, EARLY, LATE, CALL, , ) \
  })

#define NESTED(name, EARLY, LATE, CALL)                                        \
  KERNEL(name, SITE(t, lane.value, EARLY, LATE, CALL,                          \
                    SITE(t + stride, lane.value, EARLY, LATE, CALL, , ),       \
                    SITE(t + 2 * stride, lane.value, EARLY, LATE, CALL, , )))

// The callee knows nothing of the running lanes, and must preserve the others.
#define OUT_OF_LINE(name, EARLY, LATE, CALL)                                   \
  __attribute__((noinline)) static u64 name##_callee(                          \
      MAYBE_UNUSED struct Lane lane, u64 mask, u64 *passed) {                  \
    *passed = mask = LATE;                                                     \
    return CALL;                                                               \
  }                                                                            \
  PLAIN(name, EARLY, mask, name##_callee(lane, mask, &masks[t]))

// Many calls on one layer of input, each a RESULT with a layer of its own.
#define RESULT(layer, CALL) results[t + layer * stride] = CALL;
#define BATCH(name, EARLY, LATE, RESULTS)                                      \
  KERNEL(name, {                                                               \
    struct Lane lane = lanes[t];                                               \
    u64 mask = EARLY;                                                          \
    if (lane.role == CALLS) {                                                  \
      masks[t] = mask = LATE;                                                  \
      RESULTS                                                                  \
    }                                                                          \
  })
