// Kernels that hand the result of a call to ordinary code.
//
// The buffers hold one layer of `stride` threads for each call that a thread can make. CALL and
// USE may read this thread's `lane` and the layer's first, `uniform`. USE takes the result as `x`.

enum Role { CALLS, SKIPS, EXITS };

struct Lane {
  u64 mask, value, operands[2];
  u32 n, width, role, uses;
};

#define UNUSED __attribute__((unused))

// What operations are written with. They are generic in the type of `a`.
#define WIDTH (8 * sizeof a)
#define SIGNED(x) _Generic(a, u32: (i32)(x), u64: (i64)(x))
#define MATH(name, ...)                                                        \
  _Generic(a, f32: __builtin_##name##f(__VA_ARGS__),                           \
           f64: __builtin_##name(__VA_ARGS__))

#define OPERATION(T, A, B, C, RESULT)                                          \
  ({                                                                           \
    UNUSED T a = A, b = B, c = C;                                              \
    RESULT;                                                                    \
  })

#define READ(layer)                                                            \
  UNUSED struct Lane lane = lanes[t + (layer) * stride],                       \
                     uniform = lanes[(layer) * stride];

// In the value's own width, so that nothing comes between it and memory.
#define STORE(layer, VALUE)                                                    \
  {                                                                            \
    __auto_type stored = VALUE;                                                \
    *(__typeof__(stored) *)&results[t + (layer) * stride] = stored;            \
  }

#define SWEEP(name, BALLOT, ENTERS, SITES)                                     \
  __gpu_kernel void name(const struct Lane *restrict lanes,                    \
                         u64 *restrict results, u32 stride) {                  \
    u32 t = slot_1d();                                                         \
    if (lanes[t].role == EXITS)                                                \
      return;                                                                  \
    UNUSED u64 ballot = BALLOT;                                                \
    if (ENTERS) {                                                              \
      SITES                                                                    \
    }                                                                          \
  }

#define NEXT(layer, T, CALL, USE)                                              \
  {                                                                            \
    READ(layer)                                                                \
    T x = as_##T(CALL);                                                        \
    STORE(layer, USE)                                                          \
  }

#define BRANCH(layer, T, CALL, USE)                                            \
  {                                                                            \
    READ(layer)                                                                \
    T x = as_##T(CALL);                                                        \
    if (lane.uses)                                                             \
      STORE(layer, USE)                                                        \
  }

// A loop takes a layer for each round, and the last layer has no callers.
#define ROUNDS(T, ROUND, USE)                                                  \
  T x = 0;                                                                     \
  for (u32 round = 0; lanes[t + round * stride].role == CALLS; ++round) {      \
    READ(round)                                                                \
    ROUND                                                                      \
  }                                                                            \
  READ(0)                                                                      \
  STORE(0, USE)

#define LOOP(layer, T, CALL, USE) ROUNDS(T, x = as_##T(CALL);, USE)

// Only the lanes change from round to round, which invites moving the call out.
#define INVARIANT_LOOP(layer, T, CALL, USE)                                    \
  ROUNDS(T, lane.value = lanes[t].value; uniform.value = lanes->value;         \
         x = as_##T(CALL);, USE)

// A second use, in a wider register, changes how a scalar result is copied.
#define LOGGED_LOOP(layer, T, CALL, USE)                                       \
  ROUNDS(T, x = as_##T(CALL); STORE(round + 1, bits_of_##T(x)), USE)
