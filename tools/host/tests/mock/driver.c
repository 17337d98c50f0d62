// A driver with two imaginary GPUs, whose memory is the host's and whose kernels are C functions.
// A stream does its work only when something waits for it, so a missing wait shows. Any thread may call.
//
// With MOCK_HIP it implements the declarations of the real hip_runtime_api.h, so the crate is
// held to that header's signatures, constants and layout. Otherwise it has CUDA's names.
// MOCK_ROCM6 adds ROCm 6's device properties, and MOCK_INIT is what starting the driver answers.
// With MOCK_SEED, all streams but the first also run at random moments, and so overtake others.
// MOCK_WAKE_US is how long a wait takes to return once its work is done.

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef MOCK_WAKE_US
#define MOCK_WAKE_US 100
#endif
#ifndef MOCK_INIT
#define MOCK_INIT 0
#endif

static const int INVALID = 1, NO_MEMORY = 2, BAD_IMAGE = 200, NO_CONTEXT = 201, BAD_HANDLE = 400,
                 NOT_FOUND = 500, NOT_READY = 600, FAULT = 700, TRAP = 715;
static const unsigned MOST_SHARED = 64 << 10, MOST_THREADS = 512;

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
                   hipErrorLaunchOutOfResources == 701 && hipStreamNonBlocking == 1 &&
                   hipErrorNotFound == 500 && hipErrorNotReady == 600 &&
                   hipEventDisableTiming == 2 && hipHostMallocDefault == 0 &&
                   HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK == 0,
               "the crate's values");
static const unsigned allowed_shared = MOST_SHARED;
static const int TOO_MANY_THREADS = hipErrorLaunchFailure;
// An AMDGPU code object reserves its own stack.
static const size_t stack_size = 8192;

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
typedef int hipJitOption, hipFunction_attribute;
enum { LOG = 5, LOG_SIZE = 6 };
static unsigned allowed_shared = 48 << 10;
static const int TOO_MANY_THREADS = 701;
static size_t stack_size = 1024;

int cuCtxGetLimit(size_t *bytes, int limit) { return limit ? INVALID : (*bytes = stack_size, 0); }
int cuCtxSetLimit(int limit, size_t bytes) {
  return limit ? INVALID : bytes > 64 << 10 ? NO_MEMORY : (stack_size = bytes, 0);
}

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

// Memory is never really freed, so that a kernel that runs too late reads wrong values instead of crashing.
static struct Allocation {
  char *start;
  size_t size;
  bool is_pinned;
} allocations[4096];
static _Atomic int allocation_count;

static int allocate(void **address, size_t size, bool is_pinned) {
  if (current < 0)
    return NO_CONTEXT;
  if (size == 0 || size > 1 << 20)
    return size ? NO_MEMORY : INVALID;
  *address = memset(aligned_alloc(256, (size + 255) / 256 * 256), 0xAB, size);
  return allocations[allocation_count++] = (struct Allocation){*address, size, is_pinned}, 0;
}

static int release(void *address, bool is_pinned) {
  for (struct Allocation *it = allocations; it < allocations + allocation_count; ++it)
    if (it->start == address && it->is_pinned == is_pinned)
      return memset(address, 0xDD, it->size), 0;
  abort();
}

static bool is_on_device(const void *address, size_t size) {
  for (struct Allocation *it = allocations; it < allocations + allocation_count; ++it)
    if (it->start <= (char *)address && (char *)address + size <= it->start + it->size)
      return !it->is_pinned;
  return false;
}

API(cuMemAlloc_v2, hipMalloc)(void **address, size_t size) { return allocate(address, size, false); }
API(cuMemFree_v2, hipFree)(void *address) { return release(address, false); }
API(cuMemHostAlloc, hipHostMalloc)(void **address, size_t size, unsigned flags) {
  return flags ? INVALID : allocate(address, size, true);
}
API(cuMemFreeHost, hipHostFree)(void *address) { return release(address, true); }

// A kernel's kind is the first letter of its name.
enum Kind { COPY, FILL, MARK, WAIT, ADD = 'a', ECHO = 'e', STRAY = 's', PANIC = 'p', RECURSE = 'r' };

typedef struct Work {
  enum Kind kind;
  void *to, *from;
  size_t size;
  uint32_t words[7];
  float time_ms;
  struct Stream *stream;
} Work;

enum { MOST_WORK = 1 << 14 };

static struct Stream {
  int device, queued, done;
  Work work[MOST_WORK];
} streams[16];
static _Atomic int stream_count;
static int fault;
// The variable through which a Rust kernel reports a panic.
static uint32_t **panics;
static float now_ms;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int finish(struct Stream *stream, const Work *last) {
  while (!fault && stream->done < stream->queued && (!last || &stream->work[stream->done] <= last)) {
    Work *work = &stream->work[stream->done++];
    uint32_t *to = work->to, *from = work->from;
    switch (work->kind) {
    case COPY:
      memcpy(to, from, work->size);
      break;
    case FILL:
      for (size_t at = 0; at < work->size; at += work->words[1])
        memcpy((char *)to + at, work->words, work->words[1]);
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
    case RECURSE:
      fault = work->size > stack_size ? FAULT : 0;
      break;
    case STRAY:
    case PANIC:
      if (work->kind == PANIC && panics && *panics)
        memcpy(*panics, (uint32_t[]){1 | 2 << 16, 70000, 2 | 3 << 16, 4 | 5 << 10 | 6 << 20}, 16);
      fault = work->kind == STRAY ? FAULT : TRAP;
    }
  }
  return fault;
}

// Also gives the work's place in the stream.
static int queue_at(void *handle, Work work, Work **place) {
  struct Stream *stream = work.stream = handle;
  pthread_mutex_lock(&mutex);
  int status = INVALID;
  if (stream && stream->device == current && stream->queued < MOST_WORK) {
    *place = &stream->work[stream->queued++];
    **place = work;
#ifdef MOCK_SEED
    static unsigned seed = MOCK_SEED;
    if (stream != streams && rand_r(&seed) % 2)
      finish(stream, NULL);
#endif
    status = fault;
  }
  pthread_mutex_unlock(&mutex);
  return status;
}

static int queue(void *handle, Work work) { return queue_at(handle, work, &(Work *){NULL}); }

static int wait_for(struct Stream *first, int count, const Work *last) {
  pthread_mutex_lock(&mutex);
  while (count--)
    finish(&first[count], last);
  int status = fault;
  pthread_mutex_unlock(&mutex);
  // As with a real driver, other threads can queue more work before this one wakes up.
  usleep(MOCK_WAKE_US);
  return status;
}

API(cuStreamCreate, hipStreamCreateWithFlags)(hipStream_t *stream, unsigned) {
  struct Stream *new = &streams[stream_count++];
  new->device = current;
  return *stream = (hipStream_t) new, 0;
}
API(cuStreamDestroy_v2, hipStreamDestroy)(hipStream_t) { return 0; }
API(cuStreamSynchronize, hipStreamSynchronize)(hipStream_t stream) { return wait_for((void *)stream, 1, NULL); }
API(cuCtxSynchronize, hipDeviceSynchronize)(void) { return wait_for(streams, stream_count, NULL); }

static int copy(void *to, bool to_device, void *from, bool from_device, size_t size, void *stream) {
  if (is_on_device(to, size) != to_device || is_on_device(from, size) != from_device)
    return INVALID;
  return queue(stream, (Work){.kind = COPY, .to = to, .from = from, .size = size});
}
API(cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync)(hipDeviceptr_t to, void *from, size_t size, hipStream_t stream) {
  return copy(to, true, from, false, size, stream);
}
API(cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync)(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return copy(to, false, from, true, size, stream);
}
API(cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync)(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return copy(to, true, from, true, size, stream);
}

static int fill(void *to, uint32_t value, uint32_t width, size_t count, void *stream) {
  if ((uintptr_t)to % width || !is_on_device(to, count * width))
    return INVALID;
  return queue(stream, (Work){.kind = FILL, .to = to, .size = count * width, .words = {value, width}});
}
API(cuMemsetD8Async, hipMemsetD8Async)(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  return fill(to, value, 1, count, stream);
}
API(cuMemsetD16Async, hipMemsetD16Async)(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return fill(to, value, 2, count, stream);
}
API(cuMemsetD32Async, hipMemsetD32Async)(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fill(to, value, 4, count, stream);
}

typedef struct {
  Work *mark;
  bool is_timed;
} Event;

static Work *mark_of(void *event) { return ((Event *)event)->mark; }

static bool is_reached(void *event) {
  pthread_mutex_lock(&mutex);
  struct Stream *stream = mark_of(event)->stream;
  bool is_done = mark_of(event) < &stream->work[stream->done];
  return pthread_mutex_unlock(&mutex), is_done;
}

API(cuEventCreate, hipEventCreateWithFlags)(hipEvent_t *event, unsigned flags) {
  Event *new = malloc(sizeof *new);
  return new->is_timed = !flags, *event = (hipEvent_t) new, 0;
}
API(cuEventDestroy_v2, hipEventDestroy)(hipEvent_t event) { return free(event), 0; }
API(cuEventRecord, hipEventRecord)(hipEvent_t event, hipStream_t stream) {
  return queue_at(stream, (Work){.kind = MARK}, &((Event *)event)->mark);
}
API(cuEventQuery, hipEventQuery)(hipEvent_t event) { return is_reached(event) ? 0 : NOT_READY; }
API(cuEventSynchronize, hipEventSynchronize)(hipEvent_t event) {
  return wait_for(mark_of(event)->stream, 1, mark_of(event));
}
API(cuStreamWaitEvent, hipStreamWaitEvent)(hipStream_t stream, hipEvent_t event, unsigned) {
  return queue(stream, (Work){.kind = WAIT, .from = mark_of(event)});
}
API(cuEventElapsedTime, hipEventElapsedTime)(float *ms, hipEvent_t start, hipEvent_t end) {
  if (!((Event *)start)->is_timed || !((Event *)end)->is_timed)
    return BAD_HANDLE;
  *ms = mark_of(end)->time_ms - mark_of(start)->time_ms;
  return is_reached(start) && is_reached(end) ? 0 : NOT_READY;
}

// An image is any text that names its kernels, of which `echo` must be one. It may follow an ELF header,
// and be the second entry of a bundle whose first has a name of 30 bytes.
API(cuModuleLoadDataEx, hipModuleLoadDataEx)
(hipModule_t *module, const void *file, unsigned count, hipJitOption *options, void **values) {
  const char *image = file;
  if (!strncmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24)) {
    uint64_t offset;
    memcpy(&offset, image + 32 + 24 + 30, sizeof offset);
    image += offset;
  }
  if (!strncmp(image, "\177ELF", 4))
    image += 64;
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
API(cuModuleGetGlobal_v2, hipModuleGetGlobal)
(hipDeviceptr_t *address, size_t *size, hipModule_t module, const char *name) {
  static const char START[] = "\0\0\0\0\0\0\0\0src/lib.rs:7:9\0on purpose";
  if (!strstr((char *)module, name))
    return NOT_FOUND;
  allocate(address, *size = sizeof START - 1, false);
  return panics = memcpy(*address, START, *size), 0;
}
API(cuFuncGetAttribute, hipFuncGetAttribute)(int *value, hipFunction_attribute attribute, hipFunction_t) {
  return attribute ? INVALID : (*value = MOST_THREADS, 0);
}

// `echo(uint32_t *out, uint32_t x)` adds to out[0..7] its launch's shape, and x plus its dynamic shared memory.
// `add(const uint32_t *from, size_t, uint16_t times, uint32_t *to, size_t)` adds multiples. Each takes 2 ms.
// `stray()` and `panic()` fail. `recurse(size_t bytes)` fails unless it has that much stack.
API(cuLaunchKernel, hipModuleLaunchKernel)
(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
 unsigned bz, unsigned shared_bytes, hipStream_t stream, void **arguments, void **extra) {
  if (shared_bytes > allowed_shared || extra)
    return INVALID;
  if (bx * by * bz > MOST_THREADS)
    return TOO_MANY_THREADS;
  Work work = {.kind = *(char *)function, .size = 7, .words = {gx, gy, gz, bx, by, bz}};
  if (work.kind == ECHO) {
    memcpy(&work.to, arguments[0], sizeof work.to);
    memcpy(&work.words[6], arguments[1], sizeof(uint32_t));
    work.words[6] += shared_bytes;
  } else if (work.kind == RECURSE) {
    memcpy(&work.size, arguments[0], sizeof work.size);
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
