// Counts primes with one atomic for each wave. Without a GPU, each thread is a wave of one lane.
//
//   clang --offload-arch=gfx942 -O2 primes.c -o primes $(pkg-config --cflags --libs gpuintrin-rs-openmp)

#include <gpuintrin_rs.h>
#include <stdio.h>

#pragma omp begin declare target
static int is_prime(uint32_t n) {
  for (uint32_t divisor = 2; divisor * divisor <= n; divisor++)
    if (n % divisor == 0)
      return 0;
  return n >= 2;
}
#pragma omp end declare target

int main(void) {
  const uint32_t limit = 100000;
  uint32_t count = 0;

#pragma omp target teams distribute parallel for map(tofrom : count)
  for (uint32_t n = 0; n < limit; n++) {
    uint64_t lanes = __gpu_lane_mask();
    uint32_t found = __gpu_lane_add_u32(lanes, is_prime(n));
    if (__gpu_is_first_in_lane(lanes)) {
#pragma omp atomic
      count += found;
    }
  }

  printf("%u primes below %u\n", count, limit);
}
