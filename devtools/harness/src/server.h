// The servers' side of the protocol that server.rs describes. It compiles as C and as C++.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { INTEGER, FLOAT, BUFFER };
enum { MOST_ARGUMENTS = 16 };

struct Argument {
  uint64_t kind, size;
  char *bytes;
};

struct Request {
  char *kernel;
  // Both count threads.
  uint32_t grid[3], block[3];
  uint32_t dynamic_shared, count;
  struct Argument arguments[MOST_ARGUMENTS];
};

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

static void announce(void) {
  putchar('\n');
  fflush(stdout);
}

static struct Request receive(void) {
  struct Request request;
  request.kernel = bytes(word());
  for (int axis = 0; axis < 3; ++axis) {
    request.grid[axis] = (uint32_t)word();
    request.block[axis] = (uint32_t)word();
  }
  request.dynamic_shared = (uint32_t)word();
  request.count = (uint32_t)word();
  if (request.count > MOST_ARGUMENTS)
    fputs("the kernel has too many parameters\n", stderr), exit(EXIT_FAILURE);
  for (uint32_t index = 0; index < request.count; ++index) {
    struct Argument *argument = &request.arguments[index];
    argument->kind = word();
    argument->bytes = bytes(argument->size = word());
  }
  return request;
}

// Sends the buffers back, and frees the request's memory.
static void answer(const struct Request *request) {
  putchar('\n');
  for (uint32_t index = 0; index < request->count; ++index) {
    const struct Argument *argument = &request->arguments[index];
    if (argument->kind == BUFFER)
      fwrite(argument->bytes, 1, argument->size, stdout);
    free(argument->bytes);
  }
  free(request->kernel);
  fflush(stdout);
}
