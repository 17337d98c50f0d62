// The vendors' 16-bit and 8-bit floats, against a table of each format's values. An argument runs a kernel with a race.

#include <gpuintrin_rs_cpu.hpp>

#include <gpuintrin_rs/cpu/fp8.hpp>

#include <assert.h>
#include <fenv.h>
#include <limits.h>
#include <stdlib.h>

using gpuintrin::cpu::run;
using gpuintrin::cpu::shape;

static_assert(sizeof(half) == 2 && alignof(half2) == 4 && __is_trivial(half) && __is_trivial(nv_bfloat162), "");

template <class Half> static unsigned bits(Half x) { return __builtin_bit_cast(unsigned short, x); }
template <class Half> static Half of_bits(unsigned x) { return __builtin_bit_cast(Half, (unsigned short)x); }

template <class Half, int FRACTION> struct Format {
  static const unsigned INFINITE = 0x7FFF >> FRACTION << FRACTION;
  // The infinity's place holds the next power of two, so that overflow rounds like any other value.
  double values[INFINITE + 1];

  Format() {
    for (unsigned i = 0; i <= INFINITE; ++i) {
      const int exponent = int(i >> FRACTION), fraction = i % (1 << FRACTION), bias = (1 << (14 - FRACTION)) - 1;
      values[i] = ldexp(fraction + (exponent ? 1 << FRACTION : 0), (exponent ? exponent : 1) - bias - FRACTION);
    }
  }

  // The nearest value to `x`, which has been rounded to zero if it is not exact.
  __attribute__((no_sanitize("thread", "coverage"))) unsigned nearest(long double x, bool is_exact) const {
    if (isnan(x))
      return 0x7FFF;
    unsigned below = 0;
    for (unsigned step = 0x4000; step; step /= 2)
      if (below + step < INFINITE && values[below + step] <= fabsl(x))
        below += step;
    const double middle = (values[below] + values[below + 1]) / 2;
    return (signbit(x) ? 0x8000 : 0) + below + (fabsl(x) == middle ? !is_exact || below % 2 : fabsl(x) > middle);
  }

  typedef Half (*Conversion)(float);
  void check_conversions(Conversion to_nearest, Conversion to_zero, Conversion up, Conversion down) const {
    for (unsigned i = 0; i < INFINITE; ++i) {
      const float x = float(values[i]), middle = float((values[i] + values[i + 1]) / 2);
      assert(of_bits<Half>(i) == x && bits(up(x)) == i && bits(down(-x)) == 0x8000 + i);
      assert(__float_as_uint(of_bits<Half>(0x8000 + i)) == __float_as_uint(-x));
      assert(bits(to_nearest(middle)) == i + i % 2 && bits(to_zero(-middle)) == 0x8000 + i);
      assert(bits(up(nextafterf(x, INFINITY))) == i + 1 && bits(up(-middle)) == 0x8000 + i);
      assert(bits(down(middle)) == i && bits(down(-middle)) == 0x8001 + i);
      // By way of a float, these would be ties.
      assert(bits(Half(nextafter(double(middle), 0))) == i && bits(Half(nextafter(double(middle), 1e300))) == i + 1);
    }
    for (unsigned i = INFINITE + 1; i < 0x8000; ++i)
      assert(isnan(float(of_bits<Half>(i))) && bits(to_zero(of_bits<Half>(i))) == 0x7FFF);
    assert(float(of_bits<Half>(INFINITE)) == INFINITY && bits(to_zero(INFINITY)) == INFINITE);
    assert(bits(to_zero(3.4e38f)) == INFINITE - 1 && bits(Half(1e300)) == INFINITE && bits(Half(-1e-320)) == 0x8000);
  }

#define ROUNDS(actual, exact)                                                                      \
  {                                                                                                \
    fesetround(FE_TOWARDZERO);                                                                     \
    volatile long double inner = exact;                                                            \
    fesetround(signbit(inner) ? FE_DOWNWARD : FE_UPWARD);                                          \
    volatile long double outer = exact;                                                            \
    fesetround(FE_TONEAREST);                                                                      \
    assert(bits(actual) == nearest(inner, inner == outer));                                        \
  }
  void check_arithmetic() const {
    for (int i = 0; i < 10000; ++i) {
      const Half a = of_bits<Half>(rand()), b = of_bits<Half>(i % 2 ? rand() : bits(a) + rand() % 4096);
      const Half c = of_bits<Half>(i % 3 ? rand() : rand() & 0x8003);
      volatile long double x = float(a), y = float(b), z = float(c);
      ROUNDS(__hadd(a, b), x + y) ROUNDS(__hsub(a, b), x - y) ROUNDS(__hmul(a, b), x * y) ROUNDS(__hdiv(a, b), x / y)
      ROUNDS(__hfma(a, b, c), x * y + z) ROUNDS(hsqrt(a), sqrtl(x))
      assert(__hlt(a, b) == (x < y) && __hgeu(a, b) == !(x < y) && __hne(a, b) == (x < y || x > y));
      assert(__hisnan(a) == isnan(x) && (__hmax(a, b) == fmaxl(x, y) || (isnan(x) && isnan(y))));
    }
  }
};

static void check_names() {
  // 1.5 * 129 is a tie, which only the tiny addend breaks.
  assert(__hfma(nv_bfloat16(1.5), nv_bfloat16(129), nv_bfloat16(-1e-30)) == 193);
  assert(__ll2bfloat16_rn((1ll << 62) + (1ll << 54) + 1) == 0x1.02p62 && __int2half_rd(-2049) == -2050);
  assert(__half2int_rn(2.5) == 2 && __half2short_ru(60000) == SHRT_MAX && __bfloat162uint_rd(-1) == 0);
  assert(bits(__hmin(half(0.0), half(-0.0))) == 0x8000 && bits(__hmax(half(-0.0), half(0.0))) == 0);
  assert(__hisnan(__hmin_nan(half(1), half(NAN))) && __hisinf(half(-1e9)) == -1 && __hadd(3, 5) == 4);
  assert(__hadd_sat(half(1), 1) == 1 && __hfma_relu(half(1), -2, 1) == 0 && bits(hexp(half(1))) == 0x4170);

  const half2 a = __floats2half2_rn(1, 4), b = make_half2(3, -2);
  assert(__hfma2(a, b, a) == half2(4, -4) && __hgt2(a, b) == half2(0, 1) && __hlt2_mask(a, b) == 0xFFFF);
  assert(!__hbgt2(a, b) && __hbne2(a, b) && h2sqrt(a) == half2(1, 2) && __habs2(b) / -a == half2(-3, -0.5));
  assert(__highs2half2(a, b) == half2(4, -2) && __half22float2(__lowhigh2highlow(a)).x == 4 && __low2float(b) == 3);
  assert(__half2_raw(a).y == 0x4400 && half2(__half2_raw{0x3C00, 0x4400}) == a && __half_raw(a.x).x == 0x3C00);

  half x = 1;
  x += 2.0f;
  assert(x++ == 3 && --x == 3 && x * 0.1f == 3 * 0.1f && max(x, half(7)) == 7 && __half_as_ushort(-x) == 0xC200);
}

__global__ void collectives(half *count, __hip_bfloat162 *counts) {
  __shared__ volatile half shared[64];
  shared[threadIdx.x] = threadIdx.x;
  shared[threadIdx.x] += 1;
  __syncthreads();
  const half other = shared[threadIdx.x ^ 1];
  assert(__shfl_xor_sync(~0ull, other, 1) == threadIdx.x + 1);
  assert(gpuintrin::tile::reduce_add<32>(half2(1, other)) == half2(32, threadIdx.x < 32 ? 528 : 1552));
  assert(gpuintrin::block::reduce_max(nv_bfloat16(threadIdx.x)) == 63);
  assert(atomicAdd(count, 0.5) < 64);
  unsafeAtomicAdd(counts, {1, -2});
}

__global__ void race(half *x) {
  *x += 1; // race
}

// Each value converts to itself, and what lies between two goes to the nearer one, or on a tie to the even one.
template <class Byte> static void check_fp8(int format, int last, float least, float largest, int overflow) {
  const auto value = [](int code) -> float { return __builtin_bit_cast(Byte, (unsigned char)code); };
  assert(value(0) == 0 && value(1) == least && value(last) == largest && value(last | 0x80) == -largest);
  for (int code = 0; code < last; ++code) {
    const double low = value(code), high = value(code + 1), middle = (low + high) / 2;
    assert(low < high && Byte(low).__x == code && Byte(-high).__x == ((code + 1) | 0x80));
    assert(Byte(nextafter(middle, low)).__x == code && Byte(nextafter(middle, high)).__x == code + 1);
    assert(Byte(middle).__x == code + code % 2);
  }
  assert(Byte(1e30).__x == last && __nv_cvt_float_to_fp8(1e30f, __NV_NOSAT, format) == overflow);
  assert(isnan(float(Byte(NAN))) && !isfinite(value(overflow)) && Byte(-0.0).__x == (format > 1 ? 0 : 0x80));
}

int main(int count, char **) {
  half total = 0;
  if (count > 1)
    return run(shape(1, 2), race, &total);

  static const Format<half, 10> halves;
  static const Format<nv_bfloat16, 7> bfloats;
  halves.check_conversions(__float2half_rn, __float2half_rz, __float2half_ru, __float2half_rd);
  bfloats.check_conversions(__float2bfloat16_rn, __float2bfloat16_rz, __float2bfloat16_ru, __float2bfloat16_rd);
  halves.check_arithmetic();
  bfloats.check_arithmetic();
  check_names();
  check_fp8<__nv_fp8_e4m3>(__NV_E4M3, 0x7E, 1.f / 512, 448, 0x7F);
  check_fp8<__nv_fp8_e5m2>(__NV_E5M2, 0x7B, 1.f / 65536, 57344, 0x7C);
  check_fp8<__hip_fp8_e4m3_fnuz>(__HIP_E4M3_FNUZ, 0x7F, 1.f / 1024, 240, 0x80);
  check_fp8<__hip_fp8_e5m2_fnuz>(__HIP_E5M2_FNUZ, 0x7F, 1.f / 131072, 57344, 0x80);
  const __nv_fp8x4_e4m3 four(half2(1, 2), half2(-1, 0.5));
  assert(four.__x == 0x30B84038 && float4(four).z == -1);

  nv_bfloat162 totals = {0, 0};
  assert(run(shape(2, 64), collectives, &total, &totals) == 0);
  assert(__ldg(&total) == 64 && totals == nv_bfloat162(128, -256));
}
