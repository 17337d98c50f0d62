// A driver with two imaginary GPUs, whose memory is the host's and whose kernels are C functions.
// A stream does its work only when something waits for it, so a missing wait shows.
//
// With MOCK_HIP it implements the declarations of the real hip_runtime_api.h, so the crate is
// held to that header's signatures, constants and layout. Otherwise it has CUDA's names.
// MOCK_ROCM6 adds ROCm 6's device properties, and MOCK_INIT is what starting the driver answers.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MOCK_INIT
#define MOCK_INIT 0
#endif

static const int INVALID = 1, NO_MEMORY = 2, BAD_IMAGE = 200, NO_CONTEXT = 201, NOT_FOUND = 500,
                 FAULT = 700, TRAP = 715;
static const unsigned MOST_SHARED = 64 << 10;

static _Thread_local int current = -1;

static const char *describe(int status) {
  return status == FAULT ? "illegal address" : status == NO_MEMORY ? "out of memory" : "mock error";
}

#ifdef MOCK_HIP
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define API(cuda, hip) hipError_t hip
enum { LOG = hipJitOptionErrorLogBuffer, LOG_SIZE = hipJitOptionErrorLogBufferSizeBytes };
_Static_assert(hipErrorNoDevice == 100 && hipErrorInvalidDevice == 101 &&
                   hipErrorOutOfMemory == 2 && hipErrorIllegalAddress == 700 &&
                   hipErrorLaunchOutOfResources == 701 && hipStreamNonBlocking == 1,
               "the crate's values");
static const unsigned allowed_shared = MOST_SHARED;

const char *hipGetErrorString(hipError_t status) { return describe(status); }
hipError_t hipSetDevice(int device) { return current = device, 0; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int) {
  memset(properties, 0, sizeof *properties);
  strcpy(properties->gcnArchName, "gfx90a:sramecc+:xnack-");
  return 0;
}

#ifdef MOCK_ROCM6
hipError_t hipGetDevicePropertiesR0600(char *properties, int) {
  memset(properties, 0, 1472);
  strcpy(properties + 1160, "gfx942:sramecc+:xnack-");
  return 0;
}
#endif

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int) {
  *value = attribute == hipDeviceAttributeWarpSize              ? 64
           : attribute == hipDeviceAttributeMultiprocessorCount ? 104
                                                                : -1;
  return 0;
}
#else
#define API(cuda, hip) int cuda
typedef void *hipModule_t, *hipFunction_t, *hipStream_t, *hipEvent_t, *hipDeviceptr_t;
typedef int hipJitOption;
enum { LOG = 5, LOG_SIZE = 6 };
static unsigned allowed_shared = 48 << 10;

int cuGetErrorString(int status, const char **text) { return *text = describe(status), 0; }
int cuDevicePrimaryCtxRetain(const char **context, int device) { return *context = &"01"[device], 0; }
int cuCtxSetCurrent(const char *context) { return current = *context - '0', 0; }

int cuFuncSetAttribute(hipFunction_t, int attribute, int bytes) {
  return attribute != 8 || (unsigned)bytes > MOST_SHARED ? INVALID : (allowed_shared = bytes, 0);
}

int cuDeviceGetAttribute(int *value, int attribute, int) {
  static const int values[] = {[10] = 32, [16] = 132, [75] = 8, [76] = 6};
  return *value = values[attribute], 0;
}
#endif

API(cuInit, hipInit)(unsigned) { return MOCK_INIT; }
API(cuDeviceGetCount, hipGetDeviceCount)(int *count) { return *count = 2, 0; }
API(cuDeviceGet, hipDeviceGet)(int *device, int number) { return *device = number, 0; }
API(cuDeviceGetName, hipDeviceGetName)(char *name, int size, int device) {
  return snprintf(name, size, device ? "Other GPU" : "Mock GPU"), 0;
}

// Nothing is really freed, so that a kernel which comes too late reads junk.
API(cuMemAlloc_v2, hipMalloc)(void **address, size_t size) {
  if (current < 0)
    return NO_CONTEXT;
  if (size == 0 || size > 1 << 20)
    return size ? NO_MEMORY : INVALID;
  size_t *header = malloc(2 * sizeof size + size);
  *header = size;
  return *address = memset(header + 2, 0xAB, size), 0;
}
API(cuMemFree_v2, hipFree)(void *address) { return memset(address, 0xDD, ((size_t *)address)[-2]), 0; }

// A kernel's kind is the first letter of its name.
enum Kind { COPY, FILL, MARK, WAIT, ADD = 'a', ECHO = 'e', STRAY = 's', PANIC = 'p' };

typedef struct Work {
  enum Kind kind;
  void *to, *from;
  size_t size;
  uint32_t words[7];
  float time_ms;
  struct Stream *stream;
} Work;

static struct Stream {
  int device, queued, done;
  Work work[256];
} streams[16];
static int stream_count, fault;
static float now_ms;

static int finish(struct Stream *stream, const Work *last) {
  while (!fault && stream->done < stream->queued && (!last || &stream->work[stream->done] <= last)) {
    Work *work = &stream->work[stream->done++];
    uint32_t *to = work->to, *from = work->from;
    switch (work->kind) {
    case COPY:
      memcpy(to, from, work->size);
      break;
    case FILL:
      memset(to, work->words[0], work->size);
      break;
    case MARK:
      work->time_ms = now_ms;
      break;
    case WAIT:
      finish(((Work *)work->from)->stream, work->from);
      break;
    case ADD:
    case ECHO:
      for (size_t i = 0; i < work->size; ++i)
        to[i] += work->kind == ADD ? work->words[6] * from[i] : work->words[i];
      now_ms += 2;
      break;
    case STRAY:
    case PANIC:
      fault = work->kind == STRAY ? FAULT : TRAP;
    }
  }
  return fault;
}

static int queue(void *handle, Work work) {
  struct Stream *stream = work.stream = handle;
  if (!stream || stream->device != current || stream->queued == 256)
    return INVALID;
  return stream->work[stream->queued++] = work, fault;
}

API(cuStreamCreate, hipStreamCreateWithFlags)(hipStream_t *stream, unsigned) {
  streams[stream_count].device = current;
  return *stream = (hipStream_t)&streams[stream_count++], 0;
}
API(cuStreamDestroy_v2, hipStreamDestroy)(hipStream_t) { return 0; }
API(cuStreamSynchronize, hipStreamSynchronize)(hipStream_t stream) { return finish((void *)stream, NULL); }
API(cuCtxSynchronize, hipDeviceSynchronize)(void) {
  for (int i = stream_count; i--;)
    finish(&streams[i], NULL);
  return fault;
}

API(cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync)(hipDeviceptr_t to, void *from, size_t size, hipStream_t stream) {
  return queue(stream, (Work){.kind = COPY, .to = to, .from = from, .size = size});
}
API(cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync)(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return queue(stream, (Work){.kind = COPY, .to = to, .from = from, .size = size});
}
API(cuMemsetD8Async, hipMemsetD8Async)(hipDeviceptr_t to, unsigned char byte, size_t size, hipStream_t stream) {
  return queue(stream, (Work){.kind = FILL, .to = to, .size = size, .words = {byte}});
}

// An event points to its mark in a stream.
API(cuEventCreate, hipEventCreateWithFlags)(hipEvent_t *event, unsigned) {
  return *event = malloc(sizeof(Work *)), 0;
}
API(cuEventDestroy_v2, hipEventDestroy)(hipEvent_t event) { return free(event), 0; }
API(cuEventRecord, hipEventRecord)(hipEvent_t event, hipStream_t handle) {
  struct Stream *stream = (void *)handle;
  *(Work **)event = &stream->work[stream->queued];
  return queue(stream, (Work){.kind = MARK});
}
API(cuStreamWaitEvent, hipStreamWaitEvent)(hipStream_t stream, hipEvent_t event, unsigned) {
  return queue(stream, (Work){.kind = WAIT, .from = *(Work **)event});
}
API(cuEventElapsedTime, hipEventElapsedTime)(float *ms, hipEvent_t start, hipEvent_t end) {
  return *ms = (*(Work **)end)->time_ms - (*(Work **)start)->time_ms, 0;
}

// An image is any text that names its kernels, of which `echo` must be one.
API(cuModuleLoadDataEx, hipModuleLoadDataEx)
(hipModule_t *module, const void *image, unsigned count, hipJitOption *options, void **values) {
  if (strstr(image, " echo"))
    return *module = (hipModule_t)strdup(image), 0;
  if (count >= 2 && (int)options[0] == LOG && (int)options[1] == LOG_SIZE)
    snprintf(values[0], (size_t)values[1], "line 1: no such instruction");
  return BAD_IMAGE;
}
API(cuModuleUnload, hipModuleUnload)(hipModule_t module) { return free(module), 0; }
API(cuModuleGetFunction, hipModuleGetFunction)
(hipFunction_t *function, hipModule_t module, const char *name) {
  *function = (hipFunction_t)strstr((char *)module, name);
  return *function ? 0 : NOT_FOUND;
}

// `echo(uint32_t *out, uint32_t x)` adds to out[0..7] its launch's shape, and x plus its dynamic shared memory.
// `add(const uint32_t *from, size_t, uint16_t times, uint32_t *to, size_t)` adds multiples. Each takes 2 ms.
// `stray()` and `panic()` fail.
API(cuLaunchKernel, hipModuleLaunchKernel)
(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
 unsigned bz, unsigned shared_bytes, hipStream_t stream, void **arguments, void **extra) {
  if (shared_bytes > allowed_shared || extra)
    return INVALID;
  Work work = {.kind = *(char *)function, .size = 7, .words = {gx, gy, gz, bx, by, bz}};
  if (work.kind == ECHO) {
    memcpy(&work.to, arguments[0], sizeof work.to);
    memcpy(&work.words[6], arguments[1], sizeof(uint32_t));
    work.words[6] += shared_bytes;
  } else if (work.kind == ADD) {
    memcpy(&work.from, arguments[0], sizeof work.from);
    memcpy(&work.size, arguments[1], sizeof work.size);
    memcpy(&work.words[6], arguments[2], sizeof(uint16_t));
    memcpy(&work.to, arguments[3], sizeof work.to);
    if (memcmp(arguments[1], arguments[4], sizeof work.size))
      return INVALID;
  }
  return queue(stream, work);
}
