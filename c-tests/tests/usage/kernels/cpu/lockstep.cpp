// Correct kernels whose results depend on which lanes run together. The program prints those that fail.

#include <gpuintrin_rs_cpu.hpp>

#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>

#define LANE (threadIdx.x % lanes)
#define RUNNING static_cast<unsigned>(__popcll(__ballot(1)))

// The optimiser must not know these.
unsigned lanes, four = 4, message, ones[20000];

// Each kernel returns whether its thread got the GPU's value.
static bool long_row() {
  unsigned sum = 0;
  for (unsigned i = 0; i < (LANE == 5 ? 20000 : 1); i++)
    sum += ones[i];
  return __gpu_lane_add_u32(__gpu_lane_mask(), sum) == 20000 + lanes - 1;
}

static bool waits_for_another_wave() {
  unsigned value = 0;
  if (threadIdx.x == lanes)
    atomicExch(&message, 42u);
  if (LANE == 0)
    while (!(value = atomicAdd(&message, 0u)))
      __gpu_thread_suspend();
  return __shfl(value, 0) == 42;
}

// The even lanes wait for the odd ones, which must not wait for them in turn.
static bool waits_for_an_earlier_branch() {
  unsigned count = lanes / 2;
  if (LANE % 2 && (count = RUNNING))
    atomicAdd(&message, 1u);
  while (atomicAdd(&message, 0u) < lanes)
    __gpu_thread_suspend();
  return count == lanes / 2;
}

static bool skips_a_call() {
  unsigned all = 0, odd = 0;
  for (unsigned round = 0; round < four; round++) {
    all += RUNNING;
    if (LANE % 2)
      odd += RUNNING;
  }
  return all == 4 * lanes && odd == LANE % 2 * 2 * lanes;
}

// No call shows that the lanes are in different rounds.
static bool takes_turns() {
  unsigned count = 0;
  for (unsigned round = 0; round < four; round++)
    if ((LANE + round) % 4 == 0)
      count += RUNNING;
  return count == lanes / 4;
}

__attribute__((noinline)) static unsigned running_if(bool condition) { return condition ? RUNNING : 0; }

static bool nested_loops_and_helpers() {
  unsigned inner = 0, after = 0;
  for (unsigned round = 0; round < four; round++) {
    for (unsigned step = 0; step < (LANE + round) % 4; step++)
      inner += running_if(step != 1);
    after += running_if(LANE % 2);
    after += RUNNING;
    after += running_if((LANE + round) % 4 == 0);
  }
  return inner == 3 * (lanes * 3 / 4) + lanes / 4 && after == LANE % 2 * 2 * lanes + 4 * lanes + lanes / 4;
}

// Lane 1 is named by the second round's mask, but has exited by then.
static bool exits_a_round_earlier() {
  unsigned sum = 0;
  for (unsigned round = 0; round < four / 2; round++) {
    if (round == 1 || LANE == 1 || LANE == 2)
      sum = __gpu_lane_add_u32(round == 0 ? 6 : ~0ull, 1);
    if (LANE == 1)
      return sum == 2;
  }
  return sum == lanes - 1;
}

// CUDA's usual second stage, which in a wave of 64 only half of the lanes take.
static bool first_warp() {
  __shared__ unsigned parts[4];
  unsigned sum = gpuintrin::tile::reduce_add<32>(1u);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32)
    sum = gpuintrin::tile::reduce_add<32>(threadIdx.x < lanes / 16 ? parts[threadIdx.x] : 0);
  __syncthreads();
  return sum == (threadIdx.x < 32 ? 2 * lanes : 32);
}

// A mask is as wide as CUDA's in waves of 32, and as HIP's in waves of 64.
static bool masks_are_as_wide_as_the_wave() {
  auto rest = __activemask();
  rest &= rest - 1;
  const bool is_cudas = lanes == 64 || ~__ballot_sync(0xffffffff, 1) == 0;
  return is_cudas && ~__activemask() == 0 && ~__ballot_sync(__activemask(), 1) == 0 && __ballot_sync(-1, 1) == -1 &&
         ~rest == 1 && (lanes ? __activemask() : 0) == ~0ull >> (64 - lanes) && __popcll(rest << 1) == int(lanes - 2);
}
static_assert(sizeof __ballot_sync(0xffffffff, 1) == 4 && sizeof __ballot_sync(~0ull, 1) == 8, "");

// Each thread gets the memory that the one before has freed.
static bool reuses_the_heap() {
  void *aligned = nullptr;
  const bool has_aligned = posix_memalign(&aligned, 64, 64) == 0;
  void *grown = malloc(4);
  *static_cast<volatile char *>(grown) = 1;
  for (void *own : {malloc(20), calloc(9, 4), realloc(grown, 100), aligned_alloc(128, 128), aligned}) {
    static_cast<volatile char *>(own)[19] = 1;
    free(own);
  }
  volatile int *one = new int, *many = new int[100];
  *one = 1;
  many[99] = 1;
  delete one;
  delete[] many;
  return has_aligned;
}

GPUINTRIN_CPU_EXTERN_SHARED(bytes);

static unsigned most_shared() { return (lanes == 32 ? 227 : 160) << 10; }

static bool has_the_most_shared_memory() {
  extern __shared__ unsigned char bytes[];
  bytes[most_shared() - 1 - threadIdx.x] = 7;
  __syncthreads();
  return bytes[most_shared() - 1] == 7;
}

static void body(bool (*kernel)(), unsigned *wrong) { atomicAdd(wrong, !kernel()); }

static void check(const char *name, bool (*kernel)(), unsigned dynamic_shared = 0) {
  for (unsigned seed : {0u, 1u}) {
    gpuintrin_cpu_launch launch = gpuintrin::cpu::shape(1, 2 * lanes, dynamic_shared);
    launch.wave_size = lanes;
    launch.seed = seed;
    unsigned wrong = message = 0;
    if (gpuintrin::cpu::run(launch, body, kernel, &wrong) || wrong)
      printf("%s in waves of %u with seed %u: %u threads are wrong\n", name, lanes, seed, wrong);
  }
}
#define CHECK(kernel) check(#kernel, kernel)

int main() {
  for (unsigned &one : ones)
    one = 1;
  for (lanes = 32; lanes <= 64; lanes *= 2) {
    CHECK(long_row);
    CHECK(waits_for_another_wave);
    CHECK(waits_for_an_earlier_branch);
    CHECK(skips_a_call);
    CHECK(takes_turns);
    CHECK(nested_loops_and_helpers);
    CHECK(exits_a_round_earlier);
    CHECK(first_warp);
    CHECK(masks_are_as_wide_as_the_wave);
    CHECK(reuses_the_heap);
    check("has_the_most_shared_memory", has_the_most_shared_memory, most_shared());
  }
}
