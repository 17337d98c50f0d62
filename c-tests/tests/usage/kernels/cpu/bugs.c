// Kernels with bugs. The program runs the one that its first argument names, and then a correct one.
// Further arguments set fields of the launch. The tests find lines by their comments.

#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <gpuintrin_rs_cpu.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define T __gpu_flat_thread_id()
#define SHARED static __gpu_local __attribute__((loader_uninitialized))

GPUINTRIN_CPU_EXTERN_LOCAL(words);
GPUINTRIN_CPU_EXTERN_LOCAL(floats);
extern __gpu_local uint32_t words[];
extern __gpu_local float floats[];

static uint32_t global_counter;

// The bug shows in the third of four blocks of 128 threads, in waves of 64.
#define KERNEL(name)                                                                               \
  static void name##_in_block(uint32_t *out);                                                      \
  void name(void *out) {                                                                           \
    if (__gpu_block_id_x() == 2)                                                                   \
      name##_in_block(out);                                                                        \
  }                                                                                                \
  static void name##_in_block(__attribute__((unused)) uint32_t *out)

KERNEL(cuda_mask) {
  __gpu_lane_add_u32(0xffffffff, 1); // cuda_mask
}

KERNEL(two_masks) {
  __gpu_ballot(T == 67 ? 0xff : ~0ull, 1); // two_masks
}

KERNEL(early_return) {
  if (T != 100)
    __gpu_block_reduce_add_f32(1); // early_return
}

KERNEL(early_exit) {
  if (T >= 64)
    __gpu_exit();
  __gpu_sync_threads(); // early_exit
}

__attribute__((noinline)) static void called(void) {
  __gpu_sync_threads(); // both_arms
}

KERNEL(both_arms) {
  if (T < 64)
    called(); // first_arm
  else
    called(); // second_arm
}

static inline __attribute__((always_inline)) uint32_t inlined(uint32_t x) {
  return __gpu_lane_add_u32(~0ull, x); // inlined_arms
}

KERNEL(inlined_arms) { out[T] = T < 9 ? inlined(1) : inlined(2); }

KERNEL(broken_tile) {
  if (T != 13)
    __gpu_tile_add_u32(1, 8); // broken_tile
}

KERNEL(half_of_a_wide_tile) {
  if (T >= 32)
    __gpu_tile_add_u32(1, 64); // half_of_a_wide_tile
  __gpu_sync_threads();
}

KERNEL(two_widths) {
  __gpu_tile_sort_u32(1, T < 32 ? 8 : 16); // two_widths
}

// `out` holds zeros, which the optimiser does not know.
KERNEL(tile_in_two_rounds) {
  for (uint32_t round = 0; round < out[0] + 2; ++round)
    if ((T + round) % 2)
      __gpu_tile_any(1, 2); // tile_in_two_rounds
}

KERNEL(tile_width) {
  __gpu_tile_add_u32(1, 3); // tile_width
}

KERNEL(shuffle_width) {
  __gpu_shuffle_idx_u32(~0ull, 1, T, T == 9 ? 0 : 8); // shuffle_width
}

KERNEL(no_such_source) {
  __gpu_block_broadcast_u32(T, 128); // no_such_source
}

KERNEL(two_sources) {
  __gpu_block_broadcast_u32(T, T / 100); // two_sources
}

KERNEL(two_counts) {
  uint32_t values[3] = {1, 1, 1};
  __gpu_block_batch_add_u32(values, T < 64 ? 0 : 3); // two_counts
}

static void keep_lower(void *lower, const void *upper, void *context) { (void)lower, (void)upper, (void)context; }

KERNEL(two_sizes) {
  uint64_t value = 0;
  __gpu_tile_scan_with(&value, T == 40 ? 4 : 8, keep_lower, NULL, 4); // two_sizes
}

// Each thread has two keys. The second is at `position`.
#define ROW(name, position, ...)                                                                   \
  KERNEL(name) {                                                                                   \
    __attribute__((unused, aligned(16))) SHARED char scratch[__GPU_BLOCK_SCRATCH(2, 128) + 16];    \
    __attribute__((unused)) uint32_t keys[33] = {T}, positions[33] = {T, position};                \
    __VA_ARGS__;                                                                                   \
  }

ROW(no_keys, 0, __gpu_block_sort_items_u32(keys, 0, scratch)) // no_keys
ROW(many_keys, 0, __gpu_tile_load_row_u32(keys, positions, 33, out, 1, __GPU_ASCENDING, 4)) // many_keys
ROW(large_k, T + 128, __gpu_block_top_k_u32(keys, positions, 2, 257, scratch)) // large_k
ROW(long_load, 0, __gpu_tile_load_row_u32(keys, positions, 2, out, T < 72 ? 16 : 17, __GPU_ASCENDING, 8)) // long_load
ROW(long_store, 0, __gpu_block_store_row_u32(keys, 2, out, 257, scratch)) // long_store
ROW(small_scratch, 0, __gpu_block_sort_items_u32(keys, 2, scratch + 32)) // small_scratch
ROW(odd_scratch, 0, __gpu_block_sort_items_u32(keys, 2, scratch + 8)) // odd_scratch
ROW(global_scratch, 0, __gpu_block_sort_items_u32(keys, 1, out)) // global_scratch
ROW(far_position, T == 70 ? 256 : T + 128, __gpu_block_argsort_items_u32(keys, positions, 2, scratch)) // far_position
ROW(row_at_its_limits, T + 128, __gpu_block_top_k_u32(keys, positions, 2, 256, scratch + 16))

KERNEL(partial_exit) {
  if (T > 64)
    __gpu_exit(); // partial_exit
}

KERNEL(whole_exit) {
  if (T >= 64)
    __gpu_exit();
}

// NVIDIA may run this, but AMD does not let lane 1 go on before lane 0 has left its loop.
KERNEL(waits_in_own_wave) {
  while (T == 0 && !__atomic_load_n(out, __ATOMIC_RELAXED))
    __gpu_thread_suspend(); // waits_in_own_wave
  if (__gpu_lane_mask() && T == 1) // waits_in_own_wave_mask
    __atomic_store_n(out, 1, __ATOMIC_RELAXED);
}

KERNEL(absent_lane) {
  for (uint32_t distance = 1; distance < 4 && T < 4; ++distance)
    __gpu_shuffle_down_u32(0xf, distance, T, 64); // absent_lane
}

KERNEL(false_size) {
  __gpu_assume_block_size(64, 1, 1); // false_size
}

KERNEL(asserts) {
  assert(T != 77); // asserts
}

KERNEL(traps) {
  if (T == 5)
    __builtin_trap(); // traps
}

KERNEL(null_pointer) {
  uint32_t *volatile nowhere = NULL;
  if (T == 6)
    *nowhere = 1; // null_pointer
}

KERNEL(endless) {
  while (T == 3)
    __gpu_thread_suspend(); // endless
}

KERNEL(spins) {
  __gpu_sync_threads(); // spins
  while (T == 4 && !__atomic_load_n(out, __ATOMIC_RELAXED))
    ;
}

KERNEL(too_much_shared) {
  SHARED volatile char first[100000], second[70000];
  first[T] = second[T] = 1;
}

KERNEL(past_dynamic) {
  words[T + 1] = 1; // past_dynamic
}

KERNEL(past_static) {
  SHARED volatile uint32_t tile[127];
  tile[T] = 1; // past_static
}

KERNEL(past_private) {
  volatile uint32_t own[127];
  own[T] = 1; // past_private
  __gpu_sync_threads();
}

KERNEL(past_heap) {
  out[4 * T + 4] = 1; // past_heap
}

KERNEL(missing_barrier) {
  SHARED uint32_t value;
  if (T == 0)
    value = out[511]; // missing_barrier_first
  out[T] = *(volatile uint32_t *)&value; // missing_barrier
}

KERNEL(local_barrier) {
  out[T] = 1; // local_barrier_first
  __gpu_sync_threads_local();
  out[128 + T] = out[T ^ 1]; // local_barrier
}

KERNEL(unwritten) {
  SHARED volatile uint32_t counts[128];
  counts[T] += 1; // unwritten
}

__attribute__((noinline)) static void store(uint32_t *to) {
  *(volatile uint32_t *)to = T; // stored
}

KERNEL(three_bugs) {
  SHARED volatile uint32_t counts[128];
  store(out); // store
  out[1 + T] = counts[T]; // counted
  words[T + 1] = 1; // past
  printf("%s", T == 127 ? "went on\n" : "");
}

KERNEL(wide_past_static) {
  SHARED uint32_t odd[3];
  *(volatile uint64_t *)&odd[out[0] + 2] = 1; // wide_past_static
}

typedef uint32_t Wide __attribute__((vector_size(64), aligned(4)));
struct Large {
  uint32_t words[10];
};
void take_large(struct Large value);
__attribute__((weak)) void take_large(struct Large value) { (void)value; }

// Thread 0 writes one word, and thread 1 reaches it with the end of a larger access.
#define OVERLAP(name, word, ...)                                                                   \
  KERNEL(name) {                                                                                   \
    if (T == 0)                                                                                    \
      out[word] = 1;                                                                               \
    if (T == 1) {                                                                                  \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }
OVERLAP(wide_load, 15, *(Wide *)&out[16] = *(Wide *)out) // wide_load
OVERLAP(wide_store, 15, *(Wide *)out = (Wide){2}) // wide_store
OVERLAP(odd_size, 2, *(volatile long double *)out = 2) // odd_size
OVERLAP(by_value, 9, take_large(*(struct Large *)out)) // by_value
OVERLAP(copied, 24, memcpy(&out[32], out, 97)) // copied
OVERLAP(moved, 24, memmove(&out[1], &out[30], 93)) // moved
OVERLAP(filled, 24, memset(out, 2, 97)) // filled

// An optimiser would make these masked stores and gathers.
static void scatter(uint32_t *restrict to, const uint32_t *restrict in) {
  for (uint32_t i = 0; i < 64; ++i)
    if (!in[i])
      to[i] = in[in[64 + i]]; // vectorised
}
OVERLAP(vectorised, 63, scatter(out, &out[128]))

#if __has_builtin(__builtin_masked_gather)
typedef _Bool Mask __attribute__((ext_vector_type(4)));
typedef uint32_t Four __attribute__((ext_vector_type(4)));
static const Mask ENDS = {1, 0, 0, 1};
static const Four STRIDED = {0, 10, 20, 30};
OVERLAP(masked_load, 3, out[40] = __builtin_masked_load(ENDS, out).w) // masked_load
OVERLAP(masked_store, 3, __builtin_masked_store(ENDS, STRIDED, out)) // masked_store
OVERLAP(expanded, 1, out[40] = __builtin_masked_expand_load(ENDS, out, STRIDED).w) // expanded
OVERLAP(compressed, 1, __builtin_masked_compress_store(ENDS, STRIDED, out)) // compressed
OVERLAP(gathered, 30, out[40] = __builtin_masked_gather(ENDS, STRIDED, out).w) // gathered
OVERLAP(scattered, 30, __builtin_masked_scatter(ENDS, STRIDED, STRIDED, out)) // scattered
OVERLAP(masked_off, 2, __builtin_masked_store(ENDS, STRIDED, out); __builtin_masked_compress_store(ENDS, STRIDED, out))
#endif

void between_blocks(void *unused) {
  (void)unused;
  if (T == 0 && __gpu_block_id_x() > 0)
    ++*(volatile uint32_t *)&global_counter; // between_blocks
}

// The block that takes the last ticket adds up the parts of all.
#define TICKET(name, before, after)                                                                \
  void name(void *parts) {                                                                         \
    SHARED int is_last;                                                                            \
    if (T == 0) {                                                                                  \
      ((uint32_t *)parts)[__gpu_block_id_x()] = 1;                                                 \
      before;                                                                                      \
      is_last = __atomic_fetch_add(&global_counter, 1, __ATOMIC_RELAXED) == 3;                     \
      after;                                                                                       \
    }                                                                                              \
    __gpu_sync_threads();                                                                          \
    if (is_last)                                                                                   \
      __gpu_block_reduce_add_u32(((uint32_t *)parts)[T]);                                          \
  }
TICKET(fenced_before, __gpu_fence_device(), )
TICKET(fenced_after, , __gpu_fence_device())
TICKET(fenced_twice, __gpu_fence_device(), __gpu_fence_device())

KERNEL(same_value) {
  SHARED volatile uint32_t of_wave[2];
  of_wave[T / 64] = __gpu_lane_add_u32(~0ull, T); // same_value
}

// Each value is stored only after its hook has found the race, and after any other hook for the same store.
KERNEL(other_value) { *(volatile uint32_t *)out = T; }
KERNEL(other_unaligned_value) {
  typedef uint32_t __attribute__((aligned(1))) unaligned;
  *(volatile unaligned *)((char *)out + 1) = T;
}

KERNEL(in_step) {
  SHARED volatile uint32_t values[128];
  values[T] = T;
  __gpu_sync_threads();
  values[T] += values[T ^ 1]; // in_step
}

// Each block has its own shared arrays, and the two dynamic ones are the same memory.
static void right(void *context) {
  SHARED uint32_t tile[128];
  uint32_t *out = context, own = 0;
  tile[T] = __gpu_block_id_x();
  floats[T] = 1;
  __gpu_sync_threads();
  if (words[T ^ 64] != 0x3f800000 || !__gpu_is_ptr_local(tile) || !__gpu_is_ptr_local(&words[127]) ||
      __gpu_is_ptr_local(&global_counter) || !__gpu_is_ptr_private(&own))
    abort();
  out[__gpu_global_id(__GPU_X_DIM)] = __gpu_block_reduce_add_u32(tile[T ^ 64]);
}

static gpuintrin_cpu_launch launch = {
    .blocks = {4, 1, 1}, .threads = {128, 1, 1}, .wave_size = 64, .dynamic_shared = 512};

static void *run_right(void *unused) {
  uint32_t out[512];
  if (gpuintrin_cpu_run(&launch, right, out) || out[0] != 0 || out[511] != 3 * 128)
    exit(2);
  return unused;
}

KERNEL(nested) { printf("%s", T == 0 && gpuintrin_cpu_run(&launch, right, out) ? "refused inside\n" : ""); }

int main(int count, char **arguments) {
  gpuintrin_cpu_launch own = launch;
  for (int index = 2; index + 1 < count; index += 2) {
    const char *field = arguments[index];
    const uint64_t value = strtoull(arguments[index + 1], NULL, 10);
#define SET(name) (strcmp(field, #name) ? 0 : (own.name = value, 1))
    if (!(SET(blocks[1]) || SET(threads[0]) || SET(wave_size) || SET(dynamic_shared) || SET(seed) ||
          SET(time_limit_ms) || SET(stack_size) || SET(allow_early_exits)))
      return 3;
  }
  uint32_t *out = calloc(512, sizeof *out);
  for (int launches = getenv("TWICE") ? 2 : 1; launches; --launches)
    printf("returned %d\n", gpuintrin_cpu_run(&own, (void (*)(void *))dlsym(RTLD_DEFAULT, arguments[1]), out));
  free(out);

  pthread_t other;
  pthread_create(&other, NULL, run_right, NULL);
  run_right(NULL);
  return pthread_join(other, NULL);
}
