// Plain C that is compiled for both the GPU and the host. Each case reads three words and writes
// RESULTS words. The host program filters standard input through the function it is asked for.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef float f32;
typedef double f64;

#pragma STDC FP_CONTRACT OFF

#define RESULTS 32
#define CASE(name) static inline __attribute__((always_inline)) void name(const u64 *in, u64 *out)

#define INTEGER(T, U)                                                                              \
  CASE(T##_case) {                                                                                 \
    T a = in[0], b = in[1], c = in[2];                                                             \
    u32 n = in[2] % (8 * sizeof(T));                                                               \
    T divisor = b == 0 || b == (T)-1 ? 3 : b;                                                      \
    T low = a < b ? a : b;                                                                         \
    *out++ = (T)((u64)a * b + c);                                                                  \
    *out++ = (T)((u64)a - b);                                                                      \
    *out++ = (T)(a / divisor);                                                                     \
    *out++ = (T)(a % divisor);                                                                     \
    *out++ = (T)(a / 7);                                                                           \
    *out++ = (T)((u64)a << n);                                                                     \
    *out++ = (T)(a >> n);                                                                          \
    *out++ = (T)((a & ~b) | c);                                                                    \
    *out++ = (T)((a & b) | (~a & c));                                                              \
    *out++ = (T) ~(a ^ b);                                                                         \
    *out++ = low < c ? low : c;                                                                    \
    *out++ = a > c ? a : c;                                                                        \
    *out++ = (a < b) | (a <= c) << 1 | (b == c) << 2 | (b > 100) << 3 | (a >> n & 1) << 4;         \
    *out++ = (T)__builtin_elementwise_add_sat(a, b);                                               \
    *out++ = (T)__builtin_elementwise_sub_sat(a, b);                                               \
    *out++ = __builtin_popcountg((U)a);                                                            \
    *out++ = __builtin_clzg((U)a, 99);                                                             \
    *out++ = __builtin_ctzg((U)b, 99);                                                             \
    *out++ = (U)((U)a << n | (U)a >> (-n % (8 * sizeof(T))));                                      \
    *out++ = (T)(a & ((1ull << n) - 1));                                                           \
    *out++ = (T)(a & ~(1ull << n));                                                                \
    *out++ = (i8)(a >> 3);                                                                         \
    *out++ = __builtin_bit_cast(u32, (f32)a);                                                      \
    *out++ = __builtin_bit_cast(u64, (f64)a);                                                      \
  }

// Which NaN an operation gives is not specified, nor which zero is the smaller.
#define BITS(U, x) (__builtin_isnan(x) ? 1 : __builtin_bit_cast(U, x))
#define FLOAT(T, U, f)                                                                             \
  CASE(T##_case) {                                                                                 \
    T raw = __builtin_bit_cast(T, (U)in[0]), b = __builtin_bit_cast(T, (U)in[1]);                  \
    T c = __builtin_bit_cast(T, (U)in[2]);                                                         \
    T a = __builtin_isnan(raw) ? (T)__builtin_nan("") : raw;                                       \
    b = __builtin_isnan(b) ? (T)__builtin_nan("") : b;                                             \
    *out++ = BITS(U, a + b);                                                                       \
    *out++ = BITS(U, -a * __builtin_fabs##f(c));                                                   \
    *out++ = BITS(U, a / b);                                                                       \
    *out++ = BITS(U, c / 3);                                                                       \
    *out++ = BITS(U, __builtin_fma##f(a, b, c));                                                   \
    *out++ = BITS(U, __builtin_sqrt##f(a));                                                        \
    *out++ = BITS(U, __builtin_fmin##f(a, b) + 0);                                                 \
    *out++ = BITS(U, __builtin_fmax##f(__builtin_fmax##f(a, b), -2) + 0);                          \
    *out++ = BITS(U, __builtin_rint##f(a));                                                        \
    *out++ = BITS(U, __builtin_floor##f(a) - __builtin_ceil##f(b));                                \
    *out++ = BITS(U, __builtin_ldexp##f(a, (i8)in[1]));                                            \
    *out++ = BITS(U, __builtin_copysign##f(a, c));                                                 \
    *out++ = BITS(u32, (f32)a);                                                                    \
    *out++ = BITS(u64, (f64)a);                                                                    \
    *out++ = (a < b) | !(a >= c) << 1 | (a != b) << 2 | __builtin_islessgreater(b, c) << 3;        \
    *out++ = __builtin_isnormal(raw) | __builtin_isfpclass(raw, 0x91) << 1;                        \
    *out++ = __builtin_fabs##f(a) < 2e9f ? (i32)a : 0;                                             \
    *out++ = a >= 0 && a < 1e19f ? (u64)a : 0;                                                     \
  }

INTEGER(u8, u8)
INTEGER(i16, u16)
INTEGER(u32, u32)
INTEGER(i32, u32)
INTEGER(u64, u64)
INTEGER(i64, u64)
FLOAT(f32, u32, f)
FLOAT(f64, u64, )

typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef u8 u8x4 __attribute__((ext_vector_type(4)));
typedef f32 f32x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x16 __attribute__((ext_vector_type(16)));

CASE(packed_case) {
  u16x2 a = __builtin_bit_cast(u16x2, (u32)in[0]), b = __builtin_bit_cast(u16x2, (u32)in[1]);
  u8x4 c = __builtin_bit_cast(u8x4, (u32)in[2]);
  f32x2 x = {a.x, b.y}, y = {c.x, c.w};
  *out++ = __builtin_bit_cast(u32, a * b.yx + (u16)3);
  *out++ = __builtin_bit_cast(u32, __builtin_elementwise_max(a, b) >> (u16)2);
  *out++ = __builtin_bit_cast(u32, (c.wzxy + c) ^ c.yyzx);
  *out++ = __builtin_bit_cast(u64, (x * y.yx - x.yy) * 2);
  *out++ = __builtin_bitreverse64(in[0]);
  // Not __builtin_bswap64: clang 22 at -O0 for gfx1100 copies only 16 bits of each of its halves.
  *out++ = __builtin_bswap32(in[1]);
  *out++ = (in[0] & 0xffffff) * (in[1] & 0xffffff);
  u32x16 table = (u32x16){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16} * (u32)in[0];
  table[in[1] % 16] = 77;
  *out++ = table[in[2] % 16];
}

struct record {
  i8 tag;
  i16 count;
  u32 words[5];
  u64 total;
};

static const u16 primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

static __attribute__((noinline)) u64 fibonacci(u32 n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static __attribute__((noinline)) u64 prime(u32 n) { return primes[n]; }

static u64 (*const functions[])(u32) = {fibonacci, prime, prime, fibonacci};

static __attribute__((noinline)) struct record update(struct record record, u8 *bytes, u32 n) {
  record.words[n % 5] += bytes[n];
  record.total += record.tag * record.count;
  bytes[n ^ 1] = record.tag;
  return record;
}

CASE(calls_case) {
  u8 bytes[64];
  for (u32 i = 0; i < 64; i++)
    bytes[i] = in[0] >> i;
  struct record record = {in[0], in[1], {1, 2, 3, 4, 5}, in[2]};
  for (u32 i = 0; i < in[1] % 4; i++)
    record = update(record, bytes, (in[2] + i) % 64);
  *out++ = record.total;
  *out++ = record.words[in[2] % 5];
  *out++ = bytes[in[2] % 64 ^ 1];
  *out++ = functions[in[0] % 4](in[1] % 6);
}

#define CASES(X) X(u8) X(i16) X(u32) X(i32) X(u64) X(i64) X(f32) X(f64) X(packed) X(calls)

#ifdef __AMDGPU__

// A case per workgroup is uniform, so it runs on the scalar unit.
#define KERNEL(name, suffix, index)                                                                \
  __attribute__((amdgpu_kernel, visibility("protected"))) void name##_##suffix(                    \
      const u64 *restrict in, u64 *restrict out) {                                                 \
    name##_case(in + 3 * index, out + RESULTS * index);                                            \
  }
#define KERNELS(name)                                                                              \
  KERNEL(name, vector, __builtin_amdgcn_workitem_id_x())                                           \
  KERNEL(name, scalar, __builtin_amdgcn_workgroup_id_x())
CASES(KERNELS)

#else

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  u64 in[3];
  while (argc == 2 && fread(in, sizeof in, 1, stdin) == 1) {
    u64 out[RESULTS] = {0};
#define RUN(name)                                                                                  \
  if (strcmp(argv[1], #name) == 0)                                                                 \
    name##_case(in, out);
    CASES(RUN)
    fwrite(out, sizeof out, 1, stdout);
  }
}

#endif
