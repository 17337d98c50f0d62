// Times kernels on the CPU launch, each in a process of its own. With -fsanitize=thread it also checks races.
// Arguments choose the kernels by name. cpu.rs has the same kernels in Rust.
//
//   clang -O2 benches/cpu.c -o cpu $(pkg-config --cflags --libs gpuintrin-rs-cpu) && ./cpu

#include <assert.h>
#include <gpuintrin_rs_cpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SHARED static __gpu_local __attribute__((loader_uninitialized))

enum { THREADS = 256, SIDE = 256, TILE = 16, WORDS_FOR_A_THREAD = 16 };

GPUINTRIN_CPU_EXTERN_LOCAL(partial);
extern __gpu_local uint32_t partial[];

// Five collectives, a value that moves through shared and global memory, and one atomic update.
static void collectives(void *memory) {
  SHARED uint32_t tile[THREADS];
  uint32_t *count = memory, *values = count + 1;
  const uint32_t lane = __gpu_lane_id(), lanes = __gpu_num_lanes(), thread = __gpu_thread_id_x();
  tile[thread] = values[__gpu_global_id(__GPU_X_DIM)];
  assert((uint32_t)__builtin_popcountll(__gpu_ballot(~0ull, lane % 2 == 0)) == lanes / 2);
  assert(__gpu_shuffle_xor_u32(~0ull, 1, lane, 64) == (lane ^ 1));
  assert(__gpu_lane_max_u32(~0ull, lane) == lanes - 1);
  assert(__gpu_prefix_scan_add_u32(~0ull, 1) == lane + 1);
  assert(__gpu_block_reduce_add_u32(1) == THREADS);
  __gpu_sync_threads();
  values[__gpu_global_id(__GPU_X_DIM)] = tile[THREADS - 1 - thread];
  __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

// Multiplies two square matrices through tiles in shared memory.
static void gemm(void *memory) {
  SHARED float left[TILE][TILE], right[TILE][TILE];
  float *a = memory, *b = a + SIDE * SIDE, *c = b + SIDE * SIDE, sum = 0;
  const uint32_t x = __gpu_thread_id_x() % TILE, y = __gpu_thread_id_x() / TILE;
  const uint32_t column = __gpu_block_id_x() % (SIDE / TILE) * TILE + x, row = __gpu_block_id_x() / (SIDE / TILE) * TILE + y;
  for (uint32_t start = 0; start < SIDE; start += TILE) {
    left[y][x] = a[row * SIDE + start + x];
    right[y][x] = b[(start + y) * SIDE + column];
    __gpu_sync_threads();
    for (uint32_t k = 0; k < TILE; ++k)
      sum += left[y][k] * right[k][x];
    __gpu_sync_threads();
  }
  c[row * SIDE + column] = sum;
}

// Sums by halves in dynamic shared memory, with a barrier for each step.
static void reduction(void *memory) {
  uint32_t *total = memory, *values = total + 1;
  const uint32_t thread = __gpu_thread_id_x();
  partial[thread] = values[__gpu_global_id(__GPU_X_DIM)];
  __gpu_sync_threads();
  for (uint32_t half = __gpu_num_threads_x() / 2; half > 0; half /= 2) {
    if (thread < half)
      partial[thread] += partial[thread + half];
    __gpu_sync_threads();
  }
  if (thread == 0)
    __atomic_fetch_add(total, partial[0], __ATOMIC_RELAXED);
}

// Reads and writes each word once, which shows what the race check takes for a word.
static void increment(void *memory) {
  const uint32_t threads = __gpu_num_blocks_x() * THREADS;
  for (uint32_t round = 0; round < WORDS_FOR_A_THREAD; ++round)
    ++((uint32_t *)memory)[round * threads + __gpu_global_id(__GPU_X_DIM)];
}

static const struct row {
  const char *name;
  void (*kernel)(void *);
  uint32_t blocks, launches;
} ROWS[] = {
    {"collectives", collectives, 256, 1}, {"collectives", collectives, 2560, 1}, {"gemm", gemm, 256, 1},
    {"reduction", reduction, 4096, 1},    {"increment", increment, 256, 1},      {"increment", increment, 2560, 1},
    {"launches", increment, 1, 2000},
};

static int measure(struct row row) {
  const gpuintrin_cpu_launch launch = {
      .blocks = {row.blocks, 1, 1}, .threads = {THREADS, 1, 1}, .dynamic_shared = THREADS * sizeof *partial};
  uint32_t *memory = calloc((size_t)row.blocks * THREADS * (row.kernel == increment ? WORDS_FOR_A_THREAD : 3), 4);
  const clock_t start = clock();
  for (uint32_t done = 0; done < row.launches; ++done)
    if (gpuintrin_cpu_run(&launch, row.kernel, memory))
      return 1;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("| %s | %u | %u | %.3f | %ld kB |\n", row.name, row.blocks * THREADS, row.launches,
         (double)(clock() - start) / CLOCKS_PER_SEC, usage.ru_maxrss);
  free(memory);
  return 0;
}

int main(int count, char **names) {
  puts("| Kernel | Threads | Launches | CPU seconds | Peak memory |\n|---|---|---|---|---|");
  for (const struct row *row = ROWS; row < ROWS + sizeof ROWS / sizeof *ROWS; ++row) {
    int is_chosen = count == 1, status = 0;
    for (int index = 1; index < count; ++index)
      is_chosen |= !strcmp(names[index], row->name);
    fflush(stdout);
    if (is_chosen && fork() == 0)
      return measure(*row);
    if (is_chosen && (wait(&status) < 0 || status))
      return 1;
  }
}
