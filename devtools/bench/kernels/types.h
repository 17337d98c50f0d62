// The API's type suffixes as types, and the benchmark's own types, for C, CUDA and HIP alike.

typedef unsigned u32;
typedef int i32;
typedef float f32;
typedef double f64;
// Not uint64_t, which is `unsigned long`: CUB's tuned steps are for `unsigned long long`.
typedef unsigned long long u64;
typedef long long i64;

typedef struct {
  f32 at[4];
} f32x4;

typedef struct {
  f32 at[8];
} f32x8;

// The function `x * scale + offset`. Composing two does not commute.
typedef struct {
  u32 scale, offset;
} affine;

// `squares` is the sum of the squared distances from the mean.
typedef struct {
  f32 count, mean, squares;
} welford;

#ifdef __cplusplus
#define INLINED static inline __attribute__((device, always_inline))
#else
#define INLINED static inline __attribute__((always_inline))
#endif

// In C for NVPTX, clang makes `__builtin_fmaf` a call of the C library.
#ifdef __NVCC__
#define FMA fmaf
#else
#define FMA __builtin_elementwise_fma
#endif

INLINED affine join_affine(affine lower, affine upper) {
  const affine both = {lower.scale * upper.scale, lower.offset * upper.scale + upper.offset};
  return both;
}

// The fused operations are spelt out, so that every compiler makes the same ones.
INLINED welford join_welford(welford lower, welford upper) {
  const f32 count = lower.count + upper.count, share = upper.count / count;
  const f32 gap = upper.mean - lower.mean, squares = lower.squares + upper.squares;
  const welford both = {count, FMA(gap, share, lower.mean),
                        FMA(gap * gap, lower.count * share, squares)};
  return both;
}

// The peers take an operator as an object, and this library's C functions take a function.
#if defined(__cplusplus) && !defined(GPUINTRIN_RS_VERSION)
#define OPERATOR(name, result)                                                                     \
  struct op_##name {                                                                               \
    template <class T> __device__ __forceinline__ T operator()(T a, T b) const { return result; }  \
  };
#else
#define OPERATOR(T, result)                                                                        \
  INLINED void op_##T(void *lower, const void *upper, void *context) {                             \
    (void)context;                                                                                 \
    const T a = *(T *)lower, b = *(const T *)upper;                                                \
    *(T *)lower = result;                                                                          \
  }
#endif
OPERATOR(affine, join_affine(a, b))
OPERATOR(welford, join_welford(a, b))
