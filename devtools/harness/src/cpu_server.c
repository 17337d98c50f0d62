// Runs the kernels that it is linked with on the CPU launch, as server.rs requests. It compiles as C and as C++.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "server.h"
#include <dlfcn.h>
#include <gpuintrin_rs_cpu.h>
#include <string.h>

#ifdef GPUINTRIN_CPU_EXTERN_SHARED
GPUINTRIN_CPU_EXTERN_SHARED(sized_at_launch);
#else
GPUINTRIN_CPU_EXTERN_LOCAL(sized_at_launch);
#endif

enum { INTEGERS = 12, FLOATS = 4 };

// Integers and floats are passed in separate registers, so this one type can call a kernel with any mix of them.
typedef void Kernel(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                    uint64_t, uint64_t, uint64_t, double, double, double, double);

struct Call {
  Kernel *kernel;
  uint64_t integers[INTEGERS];
  double floats[FLOATS];
};

static void body(void *context) {
  const struct Call *call = (const struct Call *)context;
  const uint64_t *i = call->integers;
  const double *f = call->floats;
  call->kernel(i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7], i[8], i[9], i[10], i[11], f[0], f[1], f[2], f[3]);
}

int main(void) {
  announce();
  for (;;) {
    const struct Request request = receive();
    static struct Call call;
    call.kernel = (Kernel *)dlsym(RTLD_DEFAULT, request.kernel);
    if (!call.kernel)
      return fprintf(stderr, "there is no kernel `%s`\n", request.kernel), EXIT_FAILURE;

    static gpuintrin_cpu_launch launch;
    for (int axis = 0; axis < 3; ++axis) {
      if (request.grid[axis] % request.block[axis] != 0)
        return fputs("the CPU runs no partial block\n", stderr), EXIT_FAILURE;
      launch.blocks[axis] = request.grid[axis] / request.block[axis];
      launch.threads[axis] = request.block[axis];
    }
    launch.dynamic_shared = request.dynamic_shared;
    launch.seed += 1;
    launch.allow_early_exits = 1;

    for (uint32_t index = 0, integers = 0, floats = 0; index < request.count; ++index) {
      const struct Argument *argument = &request.arguments[index];
      if (integers == INTEGERS || floats == FLOATS)
        return fputs("the kernel has too many parameters\n", stderr), EXIT_FAILURE;
      uint64_t value = 0;
      if (argument->kind == BUFFER)
        value = (uintptr_t)argument->bytes;
      else
        memcpy(&value, argument->bytes, argument->size);
      if (argument->kind == FLOAT)
        call.floats[floats++] = __builtin_bit_cast(double, value);
      else
        call.integers[integers++] = value;
    }

    if (gpuintrin_cpu_run(&launch, body, &call))
      return EXIT_FAILURE;
    answer(&request);
  }
}
