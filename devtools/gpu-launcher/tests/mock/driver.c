// A driver with one imaginary GPU, whose memory is the host's and whose kernels are C functions.
//
// With MOCK_HIP it implements the declarations of the real hip_runtime_api.h, so the launcher is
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
                 FAULT = 700;

static const char *describe(int status) {
  return status == FAULT ? "illegal address" : status == NO_MEMORY ? "out of memory" : "mock error";
}

#ifdef MOCK_HIP
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define API(cuda, hip) hipError_t hip
enum { LOG = hipJitOptionErrorLogBuffer, LOG_SIZE = hipJitOptionErrorLogBufferSizeBytes };
_Static_assert(hipErrorNoDevice == 100 && hipErrorInvalidDevice == 101, "the launcher's values");
static const int has_context = 1;

const char *hipGetErrorString(hipError_t status) { return describe(status); }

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
static _Thread_local int has_context;

int cuGetErrorString(int status, const char **text) { return *text = describe(status), 0; }
int cuDevicePrimaryCtxRetain(const char **context, int) { return *context = "context", 0; }
int cuCtxSetCurrent(const char *context) { return has_context = !strcmp(context, "context"), 0; }

int cuDeviceGetAttribute(int *value, int attribute, int) {
  static const int values[] = {[10] = 32, [16] = 132, [75] = 8, [76] = 6};
  return *value = values[attribute], 0;
}
#endif

static int fault;
static float now_ms;

API(cuInit, hipInit)(unsigned) { return MOCK_INIT; }
API(cuDeviceGetCount, hipGetDeviceCount)(int *count) { return *count = 1, 0; }
API(cuDeviceGet, hipDeviceGet)(int *device, int) { return *device = 0, 0; }
API(cuDeviceGetName, hipDeviceGetName)(char *name, int size, int) {
  return snprintf(name, size, "Mock GPU"), 0;
}
API(cuCtxSynchronize, hipDeviceSynchronize)(void) { return fault; }

API(cuMemAlloc_v2, hipMalloc)(void **address, size_t size) {
  if (!has_context)
    return NO_CONTEXT;
  if (size == 0 || size > 1 << 20)
    return size ? NO_MEMORY : INVALID;
  return *address = malloc(size), 0;
}
API(cuMemFree_v2, hipFree)(void *address) { return free(address), 0; }
API(cuMemcpyHtoD_v2, hipMemcpyHtoD)(hipDeviceptr_t to, void *from, size_t size) {
  return memcpy(to, from, size), 0;
}
API(cuMemcpyDtoH_v2, hipMemcpyDtoH)(void *to, hipDeviceptr_t from, size_t size) {
  return memcpy(to, from, size), 0;
}
API(cuMemsetD32_v2, hipMemsetD32)(hipDeviceptr_t to, int word, size_t count) {
  while (count--)
    ((int *)to)[count] = word;
  return 0;
}

API(cuEventCreate, hipEventCreateWithFlags)(hipEvent_t *event, unsigned) {
  return *event = malloc(sizeof now_ms), 0;
}
API(cuEventDestroy_v2, hipEventDestroy)(hipEvent_t event) { return free(event), 0; }
API(cuEventRecord, hipEventRecord)(hipEvent_t event, hipStream_t) {
  return *(float *)event = now_ms, 0;
}
API(cuEventElapsedTime, hipEventElapsedTime)(float *ms, hipEvent_t start, hipEvent_t end) {
  return *ms = *(float *)end - *(float *)start, 0;
}

// An image is any text that names its kernels, `echo` and `fault`.
API(cuModuleLoadDataEx, hipModuleLoadDataEx)
(hipModule_t *module, const void *image, unsigned count, hipJitOption *options, void **values) {
  if (strstr(image, "echo"))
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

// `echo(uint32_t *out, uint32_t x)` adds its launch's shape and x to out[0..7], and takes 2 ms.
API(cuLaunchKernel, hipModuleLaunchKernel)
(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
 unsigned bz, unsigned shared_bytes, hipStream_t stream, void **arguments, void **extra) {
  if (bx * by * bz > 1024 || shared_bytes || stream || extra)
    return INVALID;
  if (*(char *)function == 'f')
    return fault = FAULT, 0;
  uint32_t *out, seen[] = {gx, gy, gz, bx, by, bz, 0};
  memcpy(&out, arguments[0], sizeof out);
  memcpy(&seen[6], arguments[1], sizeof *seen);
  for (int i = 0; i < 7; ++i)
    out[i] += seen[i];
  return now_ms += 2, 0;
}
