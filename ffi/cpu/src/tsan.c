// Intercepts the calls that -fsanitize=thread puts before each access, through the linker's --wrap. A kernel's accesses
// go to the launch's own race detector, which understands scopes, fences, shared-memory barriers and any number of
// threads. All others go on to ThreadSanitizer. This is C because Rust cannot read a return address.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void __gpu_rs_cpu_hook(void);
bool __gpu_rs_cpu_is_in_launch(void);
void __gpu_rs_cpu_count_read(void);
void __gpu_rs_cpu_access(const void *at, size_t size, bool writes, void *caller);
bool __gpu_rs_cpu_read(const void *at, size_t size, void *caller);
bool __gpu_rs_cpu_write(const void *at, size_t size, void *caller);
void __gpu_rs_cpu_atomic(const volatile void *at, size_t size, bool reads, bool writes, int order, int scope,
                         void *caller);
void __gpu_rs_cpu_fence(int order, int scope);
void __gpu_rs_cpu_free(const volatile void *at, size_t size);

size_t __sanitizer_get_allocated_size(const volatile void *at);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));

#define CALLER __builtin_return_address(0)

// Declares ThreadSanitizer's function, and starts the definition of its wrapper.
#define WRAP(Result, name, ...)                                                                    \
  __attribute__((weak)) Result __real___tsan_##name(__VA_ARGS__);                                  \
  Result __wrap___tsan_##name(__VA_ARGS__)

// ThreadSanitizer keeps one call stack for each host thread, which the launch's coroutines would corrupt.
WRAP(void, func_entry, void *caller) {
  if (!__gpu_rs_cpu_is_in_launch())
    __attribute__((musttail)) return __real___tsan_func_entry(caller);
}

WRAP(void, func_exit, void) {
  if (!__gpu_rs_cpu_is_in_launch())
    __real___tsan_func_exit();
}

// The two hooks must be installed together. Only `on_free` does any work, because aligned allocations skip this one.
static void on_malloc(const volatile void *at, size_t size) { (void)at, (void)size; }

// Forgets the accesses to freed memory. ThreadSanitizer also calls this for `realloc` and `delete`.
static void on_free(const volatile void *at) {
  if (at && __gpu_rs_cpu_is_in_launch())
    __gpu_rs_cpu_free(at, __sanitizer_get_allocated_size(at));
}

// Turns on the race detector. Only instrumented programs link this file, but one may have been linked without --wrap.
__attribute__((constructor(101))) static void announce(void) {
  if (__real___tsan_func_exit) {
    __gpu_rs_cpu_hook();
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
  }
}

// A hook of hooks.c may come between this one and the store, so `__gpu_rs_cpu_write` cannot take it.
static bool write_unaligned(const void *at, size_t size, void *caller) {
  __gpu_rs_cpu_access(at, size, true, caller);
  return __gpu_rs_cpu_is_in_launch();
}

// The tail call keeps the return address, so that ThreadSanitizer still reports the right caller.
#define ACCESS(name, size, take)                                                                   \
  WRAP(void, name##size, void *at) {                                                               \
    if (!take(at, size, CALLER))                                                                   \
      __attribute__((musttail)) return __real___tsan_##name##size(at);                             \
  }
#define ACCESSES(size)                                                                             \
  ACCESS(read, size, __gpu_rs_cpu_read)                                                            \
  ACCESS(write, size, __gpu_rs_cpu_write)                                                          \
  ACCESS(unaligned_read, size, __gpu_rs_cpu_read)                                                  \
  ACCESS(unaligned_write, size, write_unaligned)
ACCESS(read, 1, __gpu_rs_cpu_read)
ACCESS(write, 1, __gpu_rs_cpu_write)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

#define COPY(name)                                                                                 \
  WRAP(void *, name, void *to, const void *from, size_t size) {                                    \
    if (__gpu_rs_cpu_is_in_launch()) {                                                             \
      __gpu_rs_cpu_access(from, size, false, CALLER);                                              \
      __gpu_rs_cpu_access(to, size, true, CALLER);                                                 \
    }                                                                                              \
    __attribute__((musttail)) return __real___tsan_##name(to, from, size);                         \
  }
COPY(memcpy)
COPY(memmove)

WRAP(void *, memset, void *to, int byte, size_t size) {
  __gpu_rs_cpu_access(to, size, true, CALLER);
  __attribute__((musttail)) return __real___tsan_memset(to, byte, size);
}

// The scope that cpu_memory.h has announced for the next atomic at this address. For a fence the address is null.
static _Thread_local struct {
  const volatile void *at;
  int scope;
} next;

void __gpu_rs_cpu_scope(const volatile void *at, int scope) {
  next.at = at;
  next.scope = scope;
}

static int take_scope(const volatile void *at) {
  const int scope = next.at == at ? next.scope : __MEMORY_SCOPE_SYSTEM;
  next.scope = __MEMORY_SCOPE_SYSTEM;
  return scope;
}

// Counting the read may let other threads run, so it must come first: none may run between the note and the access.
#define NOTE(reads, writes, order)                                                                 \
  const int scope = take_scope(at);                                                                \
  __gpu_rs_cpu_count_read();                                                                       \
  __gpu_rs_cpu_atomic(at, sizeof *at, reads, writes, order, scope, CALLER)

void __gpu_rs_cpu_update(const volatile void *at, size_t size, int order, int scope) {
  __gpu_rs_cpu_count_read();
  __gpu_rs_cpu_atomic(at, size, true, true, order, scope, CALLER);
}

#define UPDATE(bits, name)                                                                         \
  WRAP(uint##bits##_t, atomic##bits##_##name, volatile uint##bits##_t *at, uint##bits##_t value, int order) { \
    NOTE(true, true, order);                                                                       \
    __attribute__((musttail)) return __real___tsan_atomic##bits##_##name(at, value, order);        \
  }
#define ATOMICS(bits)                                                                              \
  WRAP(uint##bits##_t, atomic##bits##_load, const volatile uint##bits##_t *at, int order) {        \
    NOTE(true, false, order);                                                                      \
    __attribute__((musttail)) return __real___tsan_atomic##bits##_load(at, order);                 \
  }                                                                                                \
  WRAP(void, atomic##bits##_store, volatile uint##bits##_t *at, uint##bits##_t value, int order) { \
    NOTE(false, true, order);                                                                      \
    __attribute__((musttail)) return __real___tsan_atomic##bits##_store(at, value, order);         \
  }                                                                                                \
  WRAP(uint##bits##_t, atomic##bits##_compare_exchange_val, volatile uint##bits##_t *at,           \
       uint##bits##_t expected, uint##bits##_t value, int order, int otherwise) {                  \
    NOTE(true, *at == expected, *at == expected ? order : otherwise);                              \
    __attribute__((musttail)) return __real___tsan_atomic##bits##_compare_exchange_val(            \
        at, expected, value, order, otherwise);                                                    \
  }                                                                                                \
  UPDATE(bits, exchange)                                                                           \
  UPDATE(bits, fetch_add)                                                                          \
  UPDATE(bits, fetch_sub)                                                                          \
  UPDATE(bits, fetch_and)                                                                          \
  UPDATE(bits, fetch_or)                                                                           \
  UPDATE(bits, fetch_xor)                                                                          \
  UPDATE(bits, fetch_nand)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

WRAP(void, atomic_thread_fence, int order) {
  __gpu_rs_cpu_fence(order, take_scope(NULL));
  __real___tsan_atomic_thread_fence(order);
}
