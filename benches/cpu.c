// The benchmark of cpu.rs, for the C API. With -fsanitize=thread it also checks races.
//
//   clang -O2 benches/cpu.c -o cpu $(pkg-config --cflags --libs gpuintrin-rs-cpu) && ./cpu

#include <assert.h>
#include <gpuintrin_rs_cpu.h>
#include <stdio.h>
#include <sys/resource.h>

enum { THREADS_IN_BLOCK = 256, MOST_THREADS = 655360 };

static uint32_t values[MOST_THREADS];

static void kernel(void *count) {
  static __gpu_local uint32_t tile[THREADS_IN_BLOCK] __attribute__((loader_uninitialized));
  const uint32_t lane = __gpu_lane_id(), lanes = __gpu_num_lanes(), thread = __gpu_thread_id_x();
  tile[thread] = values[__gpu_global_id(__GPU_X_DIM)];
  assert((uint32_t)__builtin_popcountll(__gpu_ballot(~0ull, lane % 2 == 0)) == lanes / 2);
  assert(__gpu_shuffle_xor_u32(~0ull, 1, lane, 64) == (lane ^ 1));
  assert(__gpu_lane_max_u32(~0ull, lane) == lanes - 1);
  assert(__gpu_prefix_scan_add_u32(~0ull, 1) == lane + 1);
  assert(__gpu_block_reduce_add_u32(1) == THREADS_IN_BLOCK);
  __gpu_sync_threads();
  values[__gpu_global_id(__GPU_X_DIM)] = tile[255 - thread];
  __atomic_fetch_add((uint32_t *)count, 1, __ATOMIC_RELAXED);
}

int main(void) {
  puts("| Threads | Wave size | Seconds | Peak memory |\n|---|---|---|---|");
  for (uint32_t threads = MOST_THREADS / 10; threads <= MOST_THREADS; threads *= 10)
    for (uint32_t wave_size = 32; wave_size <= 64; wave_size *= 2) {
      const gpuintrin_cpu_launch launch = {
          .blocks = {threads / THREADS_IN_BLOCK, 1, 1}, .threads = {THREADS_IN_BLOCK, 1, 1}, .wave_size = wave_size};
      const uint64_t start = __gpu_steady_clock();
      uint32_t count = 0;
      if (gpuintrin_cpu_run(&launch, kernel, &count) || count != threads)
        return 1;
      struct rusage usage;
      getrusage(RUSAGE_SELF, &usage);
      printf("| %u | %u | %.2f | %ld kB |\n", threads, wave_size, (__gpu_steady_clock() - start) / 1e9, usage.ru_maxrss);
    }
}
