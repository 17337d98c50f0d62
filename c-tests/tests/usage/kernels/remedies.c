// Kernels that some clang miscompiles without a workaround flag, whichever header they use.

#include <gpuintrin_rs.h>

#ifdef __HIP__
#define KERNEL extern "C" __attribute__((global))
#define HELPER static __attribute__((device, noinline))
#elif defined(_OPENMP)
#define KERNEL static __attribute__((unused))
#define HELPER static
#else
#define KERNEL __gpu_kernel
#define HELPER static __attribute__((noinline))
#endif

HELPER uint32_t count_below(uint32_t t, uint32_t limit) {
  return (uint32_t)__builtin_popcountll(__gpu_ballot(~0ull, t < limit));
}

// The call lies between two branches on one condition.
KERNEL void helper(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x();
  if (t < 2)
    out[8 + t] = 1;
  out[t] = count_below(t, 9);
  if (t < 2)
    out[12 + t] = 1;
}

// Lane t makes t rounds, and keeps the lowest lane of its last one.
KERNEL void scalar_in_loop(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x(), first = 0;
  for (uint32_t round = 0; round < t; round++) {
    first = __gpu_read_first_lane_u32(~0ull, t);
    if (out[16 + t + round])
      out[15] = 1;
    ((volatile __gpu_global uint64_t *)out)[16 + t] = first;
  }
  out[t] = first;
}

// Lanes leave three loops at different times, so unoptimised code spills the masks of those that are left.
KERNEL void spill_in_loop(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x();
  for (uint32_t i = 0; i < 3; i++)
    for (uint32_t j = 0; j < t % 3 + 1; j++) {
      if ((t + i) % 3 == 0)
        break;
      for (uint32_t k = 0; k < t % 2 + 1; k++) {
        if ((t + i) % 8 == 0)
          break;
        if ((t + i) % 3 == 0)
          out[t] = out[t] * 3 + 9;
        else if ((t + k) % 3 == 2)
          return;
      }
      if ((t + j) % 8 == 2)
        return;
    }
  out[t]++;
}

KERNEL void packed_halves(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x();
  out[t] = (uint32_t)(((const uint16_t *)out)[2 * t] & 0x7fff) << 16 | 0x3c00;
}

// Independent sums, which the compiler issues in pairs.
KERNEL void dual_issue(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x();
  float sums[8];
  for (uint32_t i = 0; i < 8; i++)
    sums[i] = ((const float *)out)[8 * t + i] + 1;
  __gpu_block_batch_add_f32(sums, 8);
  for (uint32_t i = 0; i < 8; i++)
    out[8 * t + i] = (uint32_t)sums[i];
}

#ifdef _OPENMP
int main(void) {
  static uint32_t values[40];
  uint32_t *out = values;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(4) map(out[ : 40])
  BODY(out);
}
#endif
