// Kernels that one clang gets wrong without a flag, whichever header they use.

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

#ifdef _OPENMP
int main(void) {
  static uint32_t values[40];
  uint32_t *out = values;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(4) map(out[ : 40])
  scalar_in_loop(out);
}
#endif
