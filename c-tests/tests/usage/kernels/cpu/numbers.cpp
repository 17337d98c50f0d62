// The vendors' math, integer and vector functions, against plain models. It also builds with HIP's vectors.

#include <gpuintrin_rs_cpu.hpp>

#include <gpuintrin_rs/cpu/complex.hpp>

#include <algorithm>
#include <assert.h>
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <random>

using namespace std;

static mt19937_64 random_bits(1);

// Special values, numbers near 1, and any bits at all.
template <class Float, class Bits> static Float any_float() {
  typedef numeric_limits<Float> Limits;
  const Float special[] = {0, 1, 3, Limits::max(), Limits::min(), Limits::denorm_min(), Limits::infinity(), NAN};
  const Bits bits = static_cast<Bits>(random_bits());
  switch (random_bits() % 3) {
  case 0: return special[bits % 8] * (bits & 8 ? -1 : 1);
  case 1: return static_cast<Float>(ldexp(static_cast<double>(bits), -static_cast<int>(bits % 70))) - 2;
  default: return __builtin_bit_cast(Float, bits);
  }
}

static bool same(double a, double b) { return (a == b && signbit(a) == signbit(b)) || (isnan(a) && isnan(b)); }
static bool near(long double a, long double b, double error = 1e-15) { return fabsl(a - b) <= error * fabsl(b); }

// The CPU's own rounding modes are the model. Volatile operands and results keep the arithmetic inside a mode.
#define IN_MODE(mode, function, model, ...)                                                        \
  {                                                                                                \
    fesetround(mode);                                                                              \
    volatile decltype(function(__VA_ARGS__)) expected = model;                                     \
    fesetround(FE_TONEAREST);                                                                      \
    assert(same(function(__VA_ARGS__), expected));                                                 \
  }
#define ROUNDS(name, ...)                                                                          \
  IN_MODE(FE_TONEAREST, name##_rn, __VA_ARGS__) IN_MODE(FE_TOWARDZERO, name##_rz, __VA_ARGS__)     \
  IN_MODE(FE_UPWARD, name##_ru, __VA_ARGS__) IN_MODE(FE_DOWNWARD, name##_rd, __VA_ARGS__)

static void rounding() {
  for (int i = 0; i < 20000; ++i) {
    volatile float a = any_float<float, uint32_t>(), b = any_float<float, uint32_t>(), c = any_float<float, uint32_t>();
    volatile double x = any_float<double, uint64_t>(), y = any_float<double, uint64_t>();
    volatile unsigned long long u = random_bits() >> i % 64 << i / 64 % 64;
    volatile long long n = static_cast<long long>(u);
    volatile int m = static_cast<int>(n);
    ROUNDS(__fadd, a + b, a, b) ROUNDS(__fsub, a - b, a, b) ROUNDS(__fmul, a * b, a, b) ROUNDS(__fdiv, a / b, a, b)
    ROUNDS(__frcp, 1 / a, a) ROUNDS(__fsqrt, sqrtf(a), a) ROUNDS(__fmaf, fmaf(a, b, c), a, b, c)
    ROUNDS(__dadd, x + y, x, y) ROUNDS(__dsub, x - y, x, y) ROUNDS(__dmul, x * y, x, y) ROUNDS(__ddiv, x / y, x, y)
    ROUNDS(__drcp, 1 / x, x) ROUNDS(__dsqrt, sqrt(x), x) ROUNDS(__double2float, float(x), x)
    ROUNDS(__int2float, float(m), m) ROUNDS(__ll2float, float(n), n) ROUNDS(__ll2double, double(n), n)
    if (u != 0) {
      ROUNDS(__ull2float, float(u), u) ROUNDS(__ull2double, double(u), u)
    }
    if (fabsf(a) < 2e9f) {
      ROUNDS(__float2int, static_cast<int>(lrintf(a)), a)
    }
  }
  assert(__float2int_rn(3e9f) == INT_MAX && __float2int_rd(-INFINITY) == INT_MIN && __float2uint_rz(-5) == 0);
  assert(__double2uint_ru(4294967294.5) == UINT_MAX && __double2ll_rn(0x1p63) == LLONG_MAX);
  assert(__float2ull_rz(1e30f) == ULLONG_MAX && __double2ull_rd(0x1p63) == 1ull << 63);
  assert(__float2int_rz(NAN) == 0 && __double2int_rz(NAN) == INT_MIN && __float2ll_rz(NAN) == LLONG_MIN);
}

static void functions() {
  const long double pi = acosl(-1);
  for (int i = 0; i < 2000; ++i) {
    const double x = uniform_real_distribution<double>(-1, 1)(random_bits), tail = pow(fabs(x), 1 + i % 60);
    assert(fabsl(sinpi(9 * x) - sinl(pi * (9 * x))) < 1e-15 && fabsl(cospi(9 * x) - cosl(pi * (9 * x))) < 1e-15);
    assert(near(erfl(erfinv(x)), x) && near(erfl(erfinv(x * tail)), x * tail));
    assert(near(erfcl(erfcinv(tail)), tail, 1e-12) && near(erfcl(erfcinv(1 + x)), 1 + x, 1e-14));
    assert(near(normcdf(normcdfinv(tail)), tail, 1e-12));
    const long double wide = 20 + 25 * x;
    assert(near(erfcx(double(wide)), expl(wide * wide) * erfcl(wide)));
  }
  assert(same(sinpi(-3.0), -0.0) && same(cospif(2.5f), 0) && sinpi(1e300) == 0 && isinf(erfcx(-1e200)));
  assert(erfinv(-1.0) == -INFINITY && isnan(erfinvf(1.5f)) && erfcinv(0.0) == INFINITY && same(normcdfinv(0.5), 0));
  assert(near(normcdf(1.0), 0.8413447460685429) && rsqrt(16.0) == 0.25 && rcbrtf(-8) == -0.5f);
  const float sides[] = {2, 3, 6};
  assert(normf(3, sides) == 7 && rnormf(3, sides) == 1 / 7.f && near(norm3d(2e200, 3e200, 6e200), 7e200));
  assert(norm4df(1, 2, 2, 4) == 5 && rnorm4df(1, 2, 2, 4) == 0.2f && rnorm3df(0, 3, 4) == 0.2f);
  assert(rhypotf(3, 4) == 0.2f && fdividef(1, 4) == 0.25);
  assert(rsqrt(4) == 0.5 && sizeof rsqrt(4) == 8 && sizeof rsqrt(4.f) == 4 && rhypot(3.f, 4.0) == 0.2);
  float sine, cosine;
  sincospif(0.5f, &sine, &cosine);
  assert(sine == 1 && cosine == 0);
  __sincosf(1, &sine, &cosine);
  assert(sine == __sinf(1) && cosine == __cosf(1) && near(__tanf(1), sine / cosine, 1e-6) && near(sine, sin(1), 1e-6));
  assert(__powf(2, 3) == 8 && __exp10f(2) == 100 && __log2f(8) == 3 && __log10f(100) == 2 && __frsqrt_rn(4) == 0.5f);
  assert(__saturatef(2) == 1 && __saturatef(-1) == 0 && __saturatef(NAN) == 0 && __saturatef(0.25f) == 0.25f);
  assert(__double2hiint(-2) == int(0xC0000000) && __double2loint(__hiloint2double(1, -7)) == -7);
}

// Applies `model` to each pair of elements.
template <class Element, class Model> static unsigned packed(unsigned a, unsigned b, Model model) {
  struct Elements { Element at[4 / sizeof(Element)]; };
  Elements x = __builtin_bit_cast(Elements, a), y = __builtin_bit_cast(Elements, b);
  for (unsigned i = 0; i < 4 / sizeof(Element); ++i)
    x.at[i] = static_cast<Element>(model(x.at[i], y.at[i]));
  return __builtin_bit_cast(unsigned, x);
}
#define PACKED(call, Element, model) assert(call == packed<Element>(a, b, [](int x, int y) { return void(y), model; }))

static void integers() {
  for (int i = 0; i < 3000; ++i) {
    const unsigned a = unsigned(random_bits()), b = i % 4 ? unsigned(random_bits()) : a ^ 0x80u << i % 24;
    PACKED(__vadd4(a, b), int8_t, x + y);
    PACKED(__vsub2(a, b), int16_t, x - y);
    PACKED(__vaddss4(a, b), int8_t, x + y > 127 ? 127 : x + y < -128 ? -128 : x + y);
    PACKED(__vsubss2(a, b), int16_t, x - y > 32767 ? 32767 : x - y < -32768 ? -32768 : x - y);
    PACKED(__vaddus2(a, b), uint16_t, x + y > 65535 ? 65535 : x + y);
    PACKED(__vsubus4(a, b), uint8_t, x < y ? 0 : x - y);
    PACKED(__vabsss4(a), int8_t, x == -128 ? 127 : abs(x));
    PACKED(__vneg2(a), int16_t, -x);
    PACKED(__vmaxs4(a, b), int8_t, max(x, y));
    PACKED(__vminu2(a, b), uint16_t, min(x, y));
    PACKED(__vavgs4(a, b), int8_t, lround((x + y) / 2.0));
    PACKED(__vhaddu4(a, b), uint8_t, (x + y) / 2);
    PACKED(__vcmpeq4(a, b), uint8_t, x == y ? 255 : 0);
    PACKED(__vcmpgts2(a, b), int16_t, x > y ? -1 : 0);
    PACKED(__vsetleu4(a, b), uint8_t, x <= y);
    PACKED(__vabsdiffs4(a, b), int8_t, abs(x - y));
    int distance = 0, dot = 5;
    packed<uint16_t>(a, b, [&](int x, int y) { return distance += abs(x - y); });
    packed<int8_t>(a, b, [&](int x, int y) { return dot += x * y; });
    assert(__vsadu2(a, b) == unsigned(distance) && __dp4a(int(a), int(b), 5) == dot);
  }
  assert(__dp4a(make_uchar4(255, 2, 3, 4), make_uchar4(2, 1, 1, 1), 1u) == 520);
  assert(__mul24(0x1FFFFFF, 5) == -5 && __umul24(0x1FFFFFF, 2) == 0x1FFFFFE && __mulhi(-1, 1) == -1);
  assert(__umulhi(~0u, 3) == 2 && __mul64hi(LLONG_MIN, 6) == -3 && __umul64hi(~0ull, 9) == 8);
  assert(__hadd(INT_MAX, INT_MAX - 1) == INT_MAX - 1 && __rhadd(-3, 0) == -1 && __urhadd(~0u, ~1u) == ~0u);
  assert(__sad(-3, 4, 1) == 8 && __usad(1, ~0u, 0) == ~1u && __brevll(2) == 1ull << 62);
  assert(__byte_perm(0x33221100, 0x77665544, 0x0725) == 0x00772255 && __bitextract_u32(0xABCD, 4, 8) == 0xBC);
  assert(__funnelshift_l(0xA0000000, 1, 36) == 0x1A && __funnelshift_lc(7, 1, 36) == 7);
  assert(__funnelshift_r(0x10, 0xA, 36) == 0xA0000001 && __funnelshift_rc(7, 1, 36) == 1);
  assert(__fns(0xAAAAAAAA, 3, 1) == 3 && __fns(0xAAAAAAAA, 2, 2) == 5 && __fns(0xAAAAAAAA, 2, -1) == 1);
  assert(__fns(0xAAAAAAAA, 2, 0) == ~0u && __fns(0xAAAAAAAA, 2, -2) == ~0u && __fns(1, 0, 2) == ~0u);
}

#define LAYOUT(Vector, size, alignment) static_assert(sizeof(Vector) == size && alignof(Vector) == alignment, #Vector);
LAYOUT(char1, 1, 1) LAYOUT(uchar3, 3, 1) LAYOUT(char4, 4, 4) LAYOUT(short4, 8, 8) LAYOUT(float3, 12, 4)
LAYOUT(uint2, 8, 8) LAYOUT(float4, 16, 16) LAYOUT(ulong2, 16, 16) LAYOUT(double4_16a, 32, 16) LAYOUT(long4_32a, 32, 32)

// What programs define for themselves. Each gives an answer that ours would not.
inline float rsqrtf(float) { return -1; }
inline double atomicAdd(double *, double) { return -1; }
inline unsigned __lanemask_lt() { return 7; }
inline float3 make_float3(float x) { return make_float3(x, x, x); }
inline float3 operator+(float3, float3) { return make_float3(-1); }
inline void operator+=(float3 &a, float3) { a.x = -2; }
inline float3 max(float3 a, float3) { return a; }

static void vectors() {
  double total = 0;
  float3 own = make_float3(1) + make_float3(2);
  own += own;
  assert(rsqrtf(4) == -1 && atomicAdd(&total, 1) == -1 && __lanemask_lt() == 7 && max(own, own).x == -2 && own.y == -1);
#ifdef __GPU_RS_HIP_VECTORS
  LAYOUT(double4, 32, 32)
  const int three = 3;
  float4 v{1, 2.0, three, 4u};
  v *= 2;
  v -= float4(1);
  assert(v == make_float4(1, 3, 5, 7) && v != make_float4(1, 3, 5, 8) && 1 - v / 0.5 == -float4(1, 5, 9, 13));
  assert((~uchar3(1, 2, 3) >> 4 | 1) == uchar3(15) && int2(7, 9) % 4 == int2(3, 1) && (int1(3) ^ 1).x == 2);
#else
  LAYOUT(double4, 32, 16)
  assert(umin(1, ~0u) == 1 && llmax(-1, 1) == 1 && ullmax(~0ull, 1) == ~0ull);
#endif
  const cuComplex product = cuCmulf(make_cuComplex(1, 2), cuConjf(make_cuComplex(3, 4)));
  assert(cuCrealf(product) == 11 && cuCimagf(product) == 2 && cuCabsf(make_cuFloatComplex(3, 4)) == 5);
  const hipDoubleComplex quotient = hipCdiv({11e200, 2e200}, {3e200, -4e200});
  assert(near(quotient.x, 1) && near(quotient.y, 2) && hipCfma({0, 1}, {0, 1}, hipCsub({5, 0}, {1, 0})).x == 3);
}

int main() {
  rounding();
  functions();
  integers();
  vectors();
}
