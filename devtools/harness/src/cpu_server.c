// Linked with some kernels, it launches them on the CPU for cpu.rs, which describes the messages.
// It is C and C++.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <gpuintrin_rs_cpu.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef GPUINTRIN_CPU_EXTERN_SHARED
GPUINTRIN_CPU_EXTERN_SHARED(sized_at_launch);
#else
GPUINTRIN_CPU_EXTERN_LOCAL(sized_at_launch);
#endif

enum { INTEGER, FLOAT, BUFFER };
enum { INTEGERS = 12, FLOATS = 4 };

// Integers and floats fill separate registers, so this one type calls a kernel with any mix of them.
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

static uint64_t word(void) {
  uint64_t word;
  if (fread(&word, sizeof word, 1, stdin) != 1)
    exit(EXIT_SUCCESS);
  return word;
}

static char *bytes(uint64_t size) {
  char *bytes = (char *)malloc(size);
  if (fread(bytes, 1, size, stdin) != size)
    exit(EXIT_FAILURE);
  return bytes;
}

int main(void) {
  for (;;) {
    static struct Call call;
    char *name = bytes(word());
    call.kernel = (Kernel *)dlsym(RTLD_DEFAULT, name);
    if (!call.kernel)
      return fprintf(stderr, "there is no kernel `%s`\n", name), EXIT_FAILURE;
    free(name);

    static gpuintrin_cpu_launch launch;
    for (int axis = 0; axis < 3; ++axis) {
      launch.blocks[axis] = (uint32_t)word();
      launch.threads[axis] = (uint32_t)word();
    }
    launch.dynamic_shared = word();
    launch.seed += 1;
    launch.allow_early_exits = 1;

    char *buffers[INTEGERS];
    uint64_t sizes[INTEGERS], num_buffers = 0, num_integers = 0, num_floats = 0;
    for (uint64_t count = word(); count > 0; --count) {
      const uint64_t kind = word(), value = word();
      if (num_integers == INTEGERS || num_floats == FLOATS)
        return fputs("the kernel has too many parameters\n", stderr), EXIT_FAILURE;
      if (kind == BUFFER) {
        buffers[num_buffers] = bytes(sizes[num_buffers] = value);
        call.integers[num_integers++] = (uintptr_t)buffers[num_buffers++];
      } else if (kind == FLOAT) {
        call.floats[num_floats++] = __builtin_bit_cast(double, value);
      } else {
        call.integers[num_integers++] = value;
      }
    }

    if (gpuintrin_cpu_run(&launch, body, &call))
      return EXIT_FAILURE;
    putchar('\n');
    for (uint64_t index = 0; index < num_buffers; ++index) {
      fwrite(buffers[index], 1, sizes[index], stdout);
      free(buffers[index]);
    }
    fflush(stdout);
  }
}
