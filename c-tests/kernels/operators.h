// What a call needs to work on the record `u64 w[]`.

#define EACH_WORD for (u32 i = 0; i < sizeof w / sizeof *w; ++i)

// CALL sees the record as an array `x` of the type.
#define TYPED(type, CALL)                                                      \
  type x[sizeof w / sizeof *w];                                                \
  EACH_WORD x[i] = as_##type(w[i]);                                            \
  CALL;                                                                        \
  EACH_WORD w[i] = bits_of_##type(x[i])

// The user-defined operators. The model's `Operator` says what each is for.
#define OPERANDS                                                               \
  void *lower, const void *upper, __attribute__((unused)) void *context

HELPER void dihedral(void *lower, const void *upper, u32 size) {
  u32 *a = (u32 *)lower;
  const u32 *b = (const u32 *)upper;
#pragma unroll 16
  for (u32 i = 0; i < size / 4; ++i)
    a[i] = a[i] % 2 ? a[i] - b[i] : a[i] + b[i];
  uint8_t *c = (uint8_t *)lower;
  const uint8_t *d = (const uint8_t *)upper;
  for (u32 i = size / 4 * 4; i < size; ++i)
    c[i] = c[i] % 2 ? c[i] - d[i] : c[i] + d[i];
}

#define DIHEDRAL(size)                                                         \
  HELPER void dihedral_##size(OPERANDS) { dihedral(lower, upper, size); }

DIHEDRAL(1)
DIHEDRAL(3)
DIHEDRAL(4)
DIHEDRAL(12)
DIHEDRAL(16)
DIHEDRAL(22)
DIHEDRAL(32)
DIHEDRAL(64)

HELPER void any_size(OPERANDS) { dihedral(lower, upper, *(u32 *)context); }

NOT_INLINED void out_of_line(OPERANDS) {
  if (((uintptr_t)lower | (uintptr_t)upper) % 16 == 0)
    any_size(lower, upper, context);
}

struct Range {
  u32 first, last;
};

HELPER void ranges(OPERANDS) {
  struct Range *a = (struct Range *)lower;
  const struct Range *b = (const struct Range *)upper;
  *(u64 *)context += a->last + 1 != b->first && b->last + 1 != a->first;
  a->first = a->first < b->first ? a->first : b->first;
  a->last = a->last > b->last ? a->last : b->last;
}

struct Best {
  double score;
  int index;
};

HELPER void best(OPERANDS) {
  struct Best *a = (struct Best *)lower;
  const struct Best *b = (const struct Best *)upper;
  if (b->score > a->score)
    *a = *b;
}

// CALL sees the record as `x`.
#define AS_BEST(CALL)                                                          \
  struct Best x;                                                               \
  x.score = as_f64(w[0]);                                                      \
  x.index = as_i32(w[1]);                                                      \
  CALL;                                                                        \
  w[0] = bits_of_f64(x.score);                                                 \
  w[1] = bits_of_i32(x.index)

#ifdef FLUSHES_SUBNORMALS
HELPER void float_sum(OPERANDS) { asm("add.rn.f32 %0, %0, %1;" : "+f"(*(f32 *)lower) : "f"(*(const f32 *)upper)); }
#else
HELPER void float_sum(OPERANDS) { *(f32 *)lower += *(const f32 *)upper; }
#endif

HELPER void lopsided(OPERANDS) {
  u32 *a = (u32 *)lower;
  const u32 *b = (const u32 *)upper;
  a[0] = a[0] - b[0];
  a[1] = b[1] - a[1];
  a[2] = a[2] << b[2] % 32 ^ 0x9E3779B9;
  a[3] = b[3] >> a[3] % 32 ^ 0x9E3779B9;
}
