// What the kernels of src/suite/probe are written with.
//
// `in` and `out` have a layer of `stride` threads for each call that a thread can make, and these fields for
// each thread. Its record of WORDS words comes last. `out` starts as a copy of `in`.
enum Field { ROLE, MASK, AMOUNT, WIDTH, CHOICE, OTHERS, USED = OTHERS + 2, RECORD };
enum Role { CALLS, SKIPS, EXITS };

#define PARAMETERS const u64 *restrict in, UNUSED u64 *restrict out, u32 stride
#define FIELDS(buffer, layer, thread) (buffer + ((layer) * stride + (thread)) * (RECORD + WORDS))

// `uniform` is the layer's first thread, so the compiler knows that all lanes read the same there.
#define AT(index)                                                                                  \
  UNUSED const u64 *own = FIELDS(in, layer + index, t), *uniform = FIELDS(in, layer + index, 0);   \
  UNUSED u64 *result = FIELDS(out, layer + index, t);
#define LOAD(words)                                                                                \
  u64 w[words];                                                                                    \
  EACH_WORD w[i] = own[RECORD + i];
#define STORE EACH_WORD result[RECORD + i] = w[i];

// Stores in the value's own width, so that no instruction comes between it and memory.
#define USE(VALUE)                                                                                 \
  {                                                                                                \
    __auto_type used = VALUE;                                                                      \
    *(__typeof__(used) *)&result[USED] = used;                                                     \
  }

// What consumers are written with. They are generic in the type of `a`.
#define OPERATION(T, A, B, C, RESULT) AFTER(RESULT, UNUSED T a = A, b = B, c = C)
#define BITS (8 * sizeof a)
#ifdef __cplusplus
HELPER i32 SIGNED(u32 x) { return x; }
HELPER i64 SIGNED(u64 x) { return x; }
#else
#define SIGNED(x) _Generic(a, u32: (i32)(x), u64: (i64)(x))
#endif
#ifdef __CUDACC__
#define MATH(name, ...) name(__VA_ARGS__)
#else
#define MATH(name, ...) __builtin_choose_expr(sizeof a == 4, __builtin_##name##f(__VA_ARGS__), __builtin_##name(__VA_ARGS__))
#endif
