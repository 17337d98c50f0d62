// Runs the OpenMP region that its argument names, and prints each thread's sum.

#include <gpuintrin_rs.h>
#ifdef __cplusplus
#include <gpuintrin_rs.hpp>
#endif
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { TEAMS = 2, THREADS = 128, ALL = TEAMS * THREADS };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define REGION(...)                                                                                \
  PRAGMA(omp target teams __VA_ARGS__ num_teams(TEAMS) thread_limit(THREADS) map(out[ : ALL]))

#pragma omp begin declare target
static uint32_t id(void) { return __gpu_block_id_x() * THREADS + __gpu_thread_id_x(); }

#ifdef __cplusplus
static uint32_t helper(uint32_t x) { return gpuintrin::block_reduce_add(x); }
#else
static uint32_t helper(uint32_t x) { return __gpu_block_reduce_add_u32(x); }
#endif

static void add(void *lower, const void *upper, void *context) {
  (void)context;
  *(uint32_t *)lower += *(const uint32_t *)upper;
}

// Sorts a row that descends. Returns the sum of the ids of the threads that get the right keys.
static uint32_t sum_after_sort(void) {
  static char scratch[__GPU_BLOCK_SCRATCH(2, THREADS)]
      __attribute__((aligned(16), loader_uninitialized));
#pragma omp allocate(scratch) allocator(omp_pteam_mem_alloc)
  const uint32_t first = 2 * __gpu_thread_id_x(), last = 2 * THREADS - 1;
  uint32_t keys[2] = {last - first, last - first - 1}, positions[2] = {first, first + 1};
  __gpu_block_argsort_items_u32(keys, positions, 2, scratch);
  const int is_right = keys[0] == first && keys[1] == first + 1 && positions[0] == last - first;
  return __gpu_block_reduce_add_u32(is_right ? id() : 0);
}

// Code that only one thread may run keeps a region in generic mode. AMD's printf needs a libc.
static void greet(void) {
#ifdef __NVPTX__
  printf("%s", omp_get_team_num() < 0 ? "hello" : "");
#else
  __asm__ volatile("" ::: "memory");
#endif
}
#pragma omp end declare target

// These are macros, so that the calls are in the target region itself. Ways 0 to 3 give the block's
// sum to all threads, and ways 4 and 5 give it to the last thread.
#define CALL(way, x)                                                                               \
  switch (way) {                                                                                   \
    case 0: __gpu_block_batch_add_u32(&x, 1); break;                                               \
    case 1: __gpu_block_reduce_with(&x, sizeof x, add, NULL); break;                               \
    case 2: __gpu_block_exclusive_scan_add_u32(x, &x); break;                                      \
    case 3: { uint32_t item = x; __gpu_block_exclusive_scan_items_add_u32(&item, 1, &x); } break;  \
    case 4: __gpu_block_scan_items_add_u32(&x, 1); break;                                          \
    case 5: __gpu_block_scan_with(&x, sizeof x, add, NULL); break;                                 \
    default: x = __gpu_block_broadcast_u32(x, THREADS - 1);                                        \
  }

#define MEAN_OF_ALL_WAYS(mean)                                                                     \
  uint32_t sum = 0;                                                                                \
  for (int way = 0; way < 6; way++) {                                                              \
    uint32_t x = id();                                                                             \
    CALL(way, x)                                                                                   \
    sum += way < 4 ? x : __gpu_block_broadcast_u32(x, THREADS - 1);                                \
  }                                                                                                \
  mean = sum / 6

#define WHEN(name) if (count == 2 && !strcmp(arguments[1], #name))

int main(int count, char **arguments) {
  static uint32_t sums[ALL];
  uint32_t *out = sums;

  WHEN(bare) {
    REGION(ompx_bare) { out[id()] = __gpu_block_reduce_add_u32(id()); }
  }

  WHEN(bare_helper) {
    REGION(ompx_bare) { out[id()] = helper(helper(id())) / THREADS; }
  }

  WHEN(spmd) {
    REGION()
#pragma omp parallel
    out[id()] = __gpu_block_reduce_add_u32(id());
  }

  WHEN(spmd_helper) {
    REGION()
#pragma omp parallel
    out[id()] = helper(helper(id())) / THREADS;
  }

  WHEN(spmd_loop) {
    REGION(distribute parallel for)
    for (uint32_t i = 0; i < ALL; i++)
      out[i] = __gpu_block_reduce_add_u32(i);
  }

  WHEN(spmd_rows) {
    REGION()
#pragma omp parallel
    out[id()] = sum_after_sort();
  }

  WHEN(fewer_threads) {
    REGION() {
      // A constant would also be the size of the launch.
      int count = omp_get_num_teams() * THREADS / 4;
#pragma omp parallel num_threads(count)
      out[id()] = __gpu_block_reduce_add_u32(id());
    }
  }

  WHEN(generic_wave) {
    REGION() {
      greet();
      uint32_t start = omp_get_team_num() * THREADS;
      // The runtime keeps one of the waves for itself.
#pragma omp parallel for schedule(static, 1)
      for (uint32_t i = start; i < start + THREADS; i++)
        out[i] = __gpu_lane_add_u32(~0ull, i);
    }
  }

  WHEN(generic_block) {
    REGION() {
      greet();
#pragma omp parallel
      out[id()] = __gpu_block_reduce_add_u32(id());
    }
  }

  WHEN(generic_helper) {
    REGION() {
      greet();
#pragma omp parallel
      out[id()] = helper(id());
    }
  }

  WHEN(generic_main) {
    REGION() {
      uint32_t sum = __gpu_block_reduce_add_u32(1);
#pragma omp parallel
      out[id()] = sum;
    }
  }

  WHEN(generic_main_helper) {
    REGION() {
      uint32_t sum = helper(1);
#pragma omp parallel
      out[id()] = sum;
    }
  }

  WHEN(bare_in_place) {
    REGION(ompx_bare) { MEAN_OF_ALL_WAYS(out[id()]); }
  }

  WHEN(spmd_in_place) {
    REGION()
#pragma omp parallel
    {
      __gpu_assume_block_size(THREADS, 1, 1);
      MEAN_OF_ALL_WAYS(out[id()]);
    }
  }

  // What `out` holds at the start picks the way.
  WHEN(generic_in_place) {
    REGION() {
      greet();
#pragma omp parallel
      {
        uint32_t x = id();
        CALL(out[x], x)
        out[id()] = x;
      }
    }
  }

  for (int i = 0; i < ALL; i++)
    printf("%u\n", sums[i]);
}
