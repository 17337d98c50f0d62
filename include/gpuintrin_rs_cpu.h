// gpuintrin-rs on the CPU: runs a kernel with real lanes, and reports the bugs that it finds in it.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Build with pkg-config's gpuintrin-rs-cpu or CMake's gpuintrin-rs::cpu. -fsanitize=thread also finds races.

#ifndef __GPUINTRIN_RS_CPU_H
#define __GPUINTRIN_RS_CPU_H

#if !defined(GPUINTRIN_RS_CPU) && !defined(__GPUINTRIN_RS_H)
#define GPUINTRIN_RS_CPU
// Without our flags the optimiser may duplicate a call, and the launch would take the copies for different calls.
#if defined(__OPTIMIZE__) && defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
#pragma clang diagnostic warning "-W#warnings"
#warning "an optimised CPU launch may report false errors without `pkg-config --cflags gpuintrin-rs-cpu`"
#pragma clang diagnostic pop
#endif
#endif

#include "gpuintrin_rs.h"
#include <stddef.h>

#if defined(__clang__) && !defined(__GPU_RS_ON_CPU)
#error "gpuintrin_rs_cpu.h is for plain C or C++ on the host, with the flags of gpuintrin-rs-cpu: give HIP and CUDA files -x c++"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Spares C++ a warning for each field that an initialiser leaves out.
#if defined(__cplusplus) && __cplusplus >= 201402L
#define __GPU_RS_OPTIONAL = 0
#else
#define __GPU_RS_OPTIONAL
#endif

// Each field after the first two takes its default when it is 0.
typedef struct gpuintrin_cpu_launch {
  // The grid's size in blocks, and a block's in threads, along x, y and z.
  uint32_t blocks[3];
  uint32_t threads[3];
  // 32 or 64. The default is GPUINTRIN_CPU_WAVE_SIZE if that is defined, and otherwise 32.
  uint32_t wave_size __GPU_RS_OPTIONAL;
  // The bytes of a block's dynamic shared memory.
  size_t dynamic_shared __GPU_RS_OPTIONAL;
  // Shuffles the order of blocks, waves and lanes, which is otherwise ascending.
  uint64_t seed __GPU_RS_OPTIONAL;
  // How long one block may take. The default is 10 seconds.
  uint32_t time_limit_ms __GPU_RS_OPTIONAL;
  // The bytes of each thread's stack. The default is 512 KiB.
  size_t stack_size __GPU_RS_OPTIONAL;
  // If not 0, a barrier without a vote does not wait for threads that have exited, as on a GPU.
  int allow_early_exits __GPU_RS_OPTIONAL;
} gpuintrin_cpu_launch;

#undef __GPU_RS_OPTIONAL

// Calls `body(context)` once in each thread, and returns 0 when all have ended. If it finds a bug in the kernel, it
// prints a report to stderr, drops the threads without running their destructors, and returns 1.
int gpuintrin_cpu_run(const gpuintrin_cpu_launch *__launch, void (*__body)(void *), void *__context)
#if defined(__GPU_NUM_LANES) && __GPU_NUM_LANES == 32
    __asm__("__gpu_rs_cpu_run_wave32")
#elif defined(__GPU_NUM_LANES) && __GPU_NUM_LANES == 64
    __asm__("__gpu_rs_cpu_run_wave64")
#endif
        ;

// For a debugger: `__gpu_here->thread[0]` and `->block[0]` are the running thread's x, and so on.
struct __gpu_rs_here {
  uint32_t thread[3], block[3];
};
extern const struct __gpu_rs_here __gpu_rs_cpu_here __asm__("__gpu_rs_cpu_position");
__attribute__((__used__)) static const struct __gpu_rs_here *const __gpu_here = &__gpu_rs_cpu_here;

#ifdef __cplusplus
}
#endif

// Makes a kernel's `extern __gpu_local T NAME[]` the dynamic shared memory. Write it at file scope, once in a program
// for each name. All names that one file defines have the same address.
#define GPUINTRIN_CPU_EXTERN_LOCAL(NAME) __GPU_RS_DYNAMIC(#NAME, "dynamic", "aw")

// Reserves the most dynamic shared memory that a block can have, and a redzone for AddressSanitizer.
#define __GPU_RS_DYNAMIC(__name, __kind, __flags)                                                  \
  __asm__(".ifndef __gpu_rs_" __kind "\n"                                                          \
          ".pushsection .gpuintrin." __kind ", \"" __flags "\", %progbits\n"                       \
          ".balign 256\n"                                                                          \
          "__gpu_rs_" __kind ": .zero 227 * 1024 + 256\n"                                          \
          ".popsection\n"                                                                          \
          ".endif\n"                                                                               \
          ".globl " __name "\n"                                                                    \
          ".set " __name ", __gpu_rs_" __kind "\n")

#endif
