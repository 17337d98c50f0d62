// Runs each program on stdin as one CPU launch, under -fsanitize=thread. src/races writes them.
// Prints the launch's message, if any, and then a line with its result and the log of what ran.

#include <gpuintrin_rs_cpu.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNSEEN __attribute__((noinline, disable_sanitizer_instrumentation))
#define SEEN __attribute__((noinline))

// As `Kind` in program.rs.
enum {
  READ, WRITE, COPY_OUT, COPY_IN, FILL,
  LOAD, FAILED_SWAP, STORE, ADD, EXCHANGE, MAX, FLOAT_ADD, SWAP,
  FENCE, SYNC, SYNC_COUNT, SYNC_LOCAL, SYNC_LANE, SHUFFLE, REDUCE, SUSPEND
};
enum { MEMORY = 4096, MAX_OPS = 4096, MAX_EVENTS = 1 << 16, MAX_RANGE = 256 };

static struct op {
  uint32_t kind, turn, first, waits, shared, offset, stride, size, order, scope, threads_left;
  uint64_t mask;
} ops[MAX_OPS];
static struct event { uint32_t op, block, thread, scope; } events[MAX_EVENTS];
static uint32_t num_ops, num_events, threads_started;

static _Alignas(16) char global[MEMORY];
static _Alignas(16) __gpu_local char shared[MEMORY] __attribute__((loader_uninitialized));

#define PLAIN(T)                                                                         \
  if (size == sizeof(T)) {                                                               \
    typedef T __attribute__((aligned(1))) unaligned;                                     \
    if ((uintptr_t)at % sizeof(T))                                                       \
      kind == READ ? (void)*(volatile unaligned *)at : (void)(*(unaligned *)at = 1);     \
    else                                                                                 \
      kind == READ ? (void)*(volatile T *)at : (void)(*(T *)at = 1);                     \
  }

SEEN static void plain(uint32_t kind, void *at, uint32_t size, char *own) {
  switch (kind) {
  case COPY_OUT: memcpy(own, at, size); break;
  case COPY_IN: memcpy(at, own, size); break;
  case FILL: memset(at, 0, size); break;
  default: PLAIN(uint8_t) PLAIN(uint16_t) PLAIN(uint32_t) PLAIN(uint64_t)
  }
  __asm__ volatile("" : : "r"(own) : "memory");
}

#define ATOMIC(name, ...)                                                                \
  (scope == __MEMORY_SCOPE_SYSTEM ? __atomic_##name(__VA_ARGS__)                         \
                                  : __scoped_atomic_##name(__VA_ARGS__, scope))

// A compare-exchange gets a misleading order for the outcome that it does not have.
#define ATOMICS(name, T, FLOAT)                                                          \
  SEEN static void name(uint32_t kind, T *at, int order, int scope, T now) {             \
    T other = ~now;                                                                      \
    switch (kind) {                                                                      \
    case LOAD: ATOMIC(load_n, at, order); break;                                         \
    case STORE: ATOMIC(store_n, at, 1, order); break;                                    \
    case ADD: ATOMIC(fetch_add, at, 1, order); break;                                    \
    case EXCHANGE: ATOMIC(exchange_n, at, 2, order); break;                              \
    case MAX: ATOMIC(fetch_max, at, 2, order); break;                                    \
    case FLOAT_ADD: ATOMIC(fetch_add, (FLOAT *)at, 1, order); break;                     \
    case SWAP: ATOMIC(compare_exchange_n, at, &now, 3, 0, order, __ATOMIC_RELAXED); break; \
    default: ATOMIC(compare_exchange_n, at, &other, 3, 0, __ATOMIC_SEQ_CST, order);      \
    }                                                                                    \
  }
ATOMICS(atomic32, uint32_t, float)
ATOMICS(atomic64, uint64_t, double)

SEEN static void fence(int order, int scope) {
  if (order == __ATOMIC_SEQ_CST && scope == __MEMORY_SCOPE_WRKGRP)
    __gpu_fence_block();
  else if (order == __ATOMIC_SEQ_CST && scope == __MEMORY_SCOPE_DEVICE)
    __gpu_fence_device();
#if __clang_major__ >= 20
  else if (scope != __MEMORY_SCOPE_SYSTEM)
    __scoped_atomic_thread_fence(order, scope);
#endif
  else
    __atomic_thread_fence(order);
}

SEEN static void meet(uint32_t kind, uint64_t mask) {
  switch (kind) {
  case SYNC: __gpu_sync_threads(); break;
  case SYNC_COUNT: __gpu_sync_threads_count(1); break;
  case SYNC_LOCAL: __gpu_sync_threads_local(); break;
  case SYNC_LANE: __gpu_sync_lane(mask); break;
  case SHUFFLE: __gpu_shuffle_idx_u32(mask, __builtin_ctzll(mask), 1, 64); break;
  case REDUCE: __gpu_block_reduce_add_u32(1); break;
  default: __gpu_thread_suspend();
  }
}

UNSEEN static void body(void *context) {
  (void)context;
  const uint32_t thread = __gpu_thread_id_x(), turn = threads_started++ / __gpu_num_threads_x();
  char own[MAX_RANGE] = {0};
  for (uint32_t index = 0, begun = 0; index < num_ops; ++index) {
    struct op *op = &ops[index];
    const uint32_t bit = thread - op->first;
    if (op->turn != turn || (op->mask && (bit >= 64 || !(op->mask >> bit & 1))))
      continue;
    // The race check cannot see this wait, so it fixes the schedule without synchronising the threads.
    for (; op->waits && begun < index; ++begun)
      while (ops[begun].threads_left)
        __gpu_thread_suspend();

    char *at = (op->shared ? (char *)shared : global) + op->offset + op->stride * thread;
    const int has_function =
        op->order == __ATOMIC_SEQ_CST && (op->scope == __MEMORY_SCOPE_WRKGRP || op->scope == __MEMORY_SCOPE_DEVICE);
    const int unscoped = __clang_major__ < 20 && op->kind == FENCE && !has_function;
    const uint32_t scope = unscoped ? __MEMORY_SCOPE_SYSTEM : op->scope, logged = ++num_events;
    if (logged > MAX_EVENTS)
      abort();
    events[logged - 1] = (struct event){index, __gpu_block_id_x(), thread, scope};
    --op->threads_left;

    if (op->kind < LOAD)
      plain(op->kind, at, op->size, own);
    else if (op->kind < FENCE && op->size == 4)
      atomic32(op->kind, (uint32_t *)at, op->order, scope, *(uint32_t *)at);
    else if (op->kind < FENCE)
      atomic64(op->kind, (uint64_t *)at, op->order, scope, *(uint64_t *)at);
    else if (op->kind == FENCE)
      fence(op->order, scope);
    else
      meet(op->kind, op->mask);
    if (op->kind <= FENCE && num_events != logged)
      dprintf(1, "the log is in doubt: other threads ran during operation %u\n", index);
  }
}

UNSEEN int main(void) {
  dup2(1, 2);
  gpuintrin_cpu_launch launch = {.blocks = {1, 1, 1}, .threads = {1, 1, 1}, .stack_size = 64 << 10};
  while (scanf("%u %u %u %" SCNu64 " %u", launch.blocks, launch.threads, &launch.wave_size, &launch.seed,
               &num_ops) == 5) {
    for (struct op *op = ops; op < ops + num_ops; ++op) {
      if (num_ops > MAX_OPS ||
          scanf("%u %u %u %" SCNu64 " %u %u %u %u %u %u %u", &op->kind, &op->turn, &op->first, &op->mask, &op->waits,
                &op->shared, &op->offset, &op->stride, &op->size, &op->order, &op->scope) != 11)
        return 2;
      op->threads_left = op->mask ? (uint32_t)__builtin_popcountll(op->mask) : launch.threads[0];
    }
    num_events = threads_started = 0;
    printf("result %d", gpuintrin_cpu_run(&launch, body, NULL));
    for (struct event *event = events; event < events + num_events; ++event)
      printf(" %u %u %u %u", event->op, event->block, event->thread, event->scope);
    printf("\n");
    fflush(stdout);
  }
  return 0;
}
