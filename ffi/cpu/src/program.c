// What the objects of gpuintrin-cpu-cc call besides the runtime's exports: the functions for which clang's HIP pass
// emits calls, and ThreadSanitizer's own. The linker's --wrap sends those calls here.

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  unsigned x, y, z;
} Dim3;

int __gpu_rs_runtime_launch(const void *kernel, const Dim3 *blocks, const Dim3 *threads, void **arguments, size_t shared,
                            void *stream);
int __gpu_rs_runtime_result(int code);
void *__gpu_rs_runtime_add_handle(const void *id, const void *handle, const char *symbol);

typedef struct {
  int magic, version;
  const char *id;
} FatBinary;

const void *__wrap___hipRegisterFatBinary(const FatBinary *binary) { return binary->id; }
void __wrap___hipUnregisterFatBinary(const void *id) { (void)id; }

// Clang passes further arguments, which are not needed.
void __wrap___hipRegisterFunction(const void *id, const void *handle, const char *symbol) {
  __gpu_rs_runtime_add_handle(id, handle, symbol);
}
void __wrap___hipRegisterVar(const void *id, const void *handle, const char *symbol) {
  __gpu_rs_runtime_add_handle(id, handle, symbol);
}
void __wrap___hipRegisterManagedVar(const void *id, void **pointer, const void *handle, const char *symbol) {
  *pointer = __gpu_rs_runtime_add_handle(id, handle, symbol);
}

// A launch pushes its configuration before it evaluates the arguments, which may launch other kernels.
enum { MOST_NESTED = 64 };
static _Thread_local unsigned depth;
static _Thread_local struct Configuration {
  Dim3 blocks, threads;
  size_t shared;
  void *stream;
} pushed[MOST_NESTED];

int __wrap___hipPushCallConfiguration(Dim3 blocks, Dim3 threads, size_t shared, void *stream) {
  pushed[depth++ % MOST_NESTED] = (struct Configuration){blocks, threads, shared, stream};
  return 0;
}

int __wrap___hipPopCallConfiguration(Dim3 *blocks, Dim3 *threads, size_t *shared, void **stream) {
  const struct Configuration top = pushed[--depth % MOST_NESTED];
  *blocks = top.blocks, *threads = top.threads, *shared = top.shared, *stream = top.stream;
  return 0;
}

int __wrap_hipLaunchKernel(const void *kernel, Dim3 blocks, Dim3 threads, void **arguments, size_t shared, void *stream) {
  return __gpu_rs_runtime_result(__gpu_rs_runtime_launch(kernel, &blocks, &threads, arguments, shared, stream));
}

// Every `extern __shared__` array.
__asm__(".pushsection .gpuintrin.dynamic, \"aw\", %progbits\n"
        ".balign 256\n"
        ".globl __gpu_rs_dynamic_shared\n"
        "__gpu_rs_dynamic_shared: .zero 227 * 1024 + 256\n"
        ".popsection\n");

// Only device code is instrumented, so tsan.c needs no more of ThreadSanitizer than the operations themselves. One
// thread of a kernel runs at a time.
void __wrap___tsan_init(void) {}
void __wrap___tsan_vptr_read(void *at) { (void)at; }
void __wrap___tsan_vptr_update(void *at, void *table) { (void)at, (void)table; }
void __wrap___tsan_atomic_signal_fence(int order) { (void)order; }
void __real___tsan_atomic_thread_fence(int order) { (void)order; }
void *__real___tsan_memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }
void *__real___tsan_memmove(void *to, const void *from, size_t size) { return memmove(to, from, size); }
void *__real___tsan_memset(void *to, int byte, size_t size) { return memset(to, byte, size); }
// tsan.c names these, but calls them only under the real ThreadSanitizer.
__attribute__((weak)) void __sanitizer_get_allocated_size(void) {}
__attribute__((weak)) void __sanitizer_install_malloc_and_free_hooks(void) {}

#define REAL(bits, Result, name, ...) Result __real___tsan_atomic##bits##_##name(uint##bits##_t *at, __VA_ARGS__)
#define UPDATE(bits, name, builtin)                                                                \
  REAL(bits, uint##bits##_t, name, uint##bits##_t value) { return builtin(at, value, __ATOMIC_SEQ_CST); }
#define ATOMICS(bits)                                                                              \
  REAL(bits, uint##bits##_t, load, int order) { return __atomic_load_n(at, order); }               \
  REAL(bits, void, store, uint##bits##_t value) { __atomic_store_n(at, value, __ATOMIC_RELEASE); } \
  REAL(bits, uint##bits##_t, compare_exchange_val, uint##bits##_t expected, uint##bits##_t value) { \
    return __sync_val_compare_and_swap(at, expected, value);                                       \
  }                                                                                                \
  UPDATE(bits, exchange, __atomic_exchange_n)                                                      \
  UPDATE(bits, fetch_add, __atomic_fetch_add)                                                      \
  UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                      \
  UPDATE(bits, fetch_and, __atomic_fetch_and)                                                      \
  UPDATE(bits, fetch_or, __atomic_fetch_or)                                                        \
  UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                      \
  UPDATE(bits, fetch_nand, __atomic_fetch_nand)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
