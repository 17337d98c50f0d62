// The runtime API, under the prefix that cuda.h or hip.h gives `__RT`. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Every call is complete when it returns, unless its stream is being captured into a graph.

#include "exports.h"

#define __RT_ERRORS(_X)                                                                            \
  _X(Success, 0, "no error")                                                                       \
  _X(ErrorInvalidValue, 1, "invalid argument")                                                     \
  _X(ErrorMemoryAllocation, 2, "out of memory")                                                    \
  _X(ErrorCudartUnloading, 4, "the runtime is shutting down")                                      \
  _X(ErrorInvalidConfiguration, 9, "invalid configuration argument")                               \
  _X(ErrorInvalidSymbol, 13, "invalid device symbol")                                              \
  _X(ErrorInvalidDevicePointer, 17, "invalid device pointer")                                      \
  _X(ErrorInvalidMemcpyDirection, 21, "invalid copy direction")                                    \
  _X(ErrorInsufficientDriver, 35, "the driver is too old")                                         \
  _X(ErrorInvalidDeviceFunction, 98, "invalid device function")                                    \
  _X(ErrorNoDevice, 100, "no device")                                                              \
  _X(ErrorInvalidDevice, 101, "invalid device ordinal")                                            \
  _X(ErrorInvalidResourceHandle, 400, "invalid resource handle")                                   \
  _X(ErrorNotReady, 600, "device not ready")                                                       \
  _X(ErrorIllegalAddress, 700, "an illegal memory access was encountered")                         \
  _X(ErrorLaunchOutOfResources, 701, "too many resources requested for launch")                    \
  _X(ErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")                         \
  _X(ErrorAssert, 710, "device-side assert triggered")                                             \
  _X(ErrorLaunchFailure, 719, "a kernel has a bug, which was reported above")                      \
  _X(ErrorNotSupported, 801, "operation not supported")                                            \
  _X(ErrorUnknown, 999, "unknown error")
#define __RT_ENUMERATOR(__name, __code, __text) __RT(__name) = __code,
typedef enum __RT(Error) { __RT_ERRORS(__RT_ENUMERATOR) } __RT(Error_t);

#define __RT_NAME_CASE(__name, __code, __text) case __code: return __RT_TEXT(__name);
#define __RT_TEXT_CASE(__name, __code, __text) case __code: return __text;
__GPU_RS_CALL const char *__RT(GetErrorName)(__RT(Error_t) __error) {
  switch (__error) { __RT_ERRORS(__RT_NAME_CASE) }
  return "unrecognized error code";
}
__GPU_RS_CALL const char *__RT(GetErrorString)(__RT(Error_t) __error) {
  switch (__error) { __RT_ERRORS(__RT_TEXT_CASE) }
  return "unrecognized error code";
}

// Defines a function whose result is the error code of its last argument, an expression.
#define __RT_DEFINE(__name, __parameters, ...)                                                     \
  __GPU_RS_CALL __RT(Error_t) __RT(__name) __parameters {                                          \
    return (__RT(Error_t))__gpu_rs_runtime_result((__VA_ARGS__));                                  \
  }
#define __RT_STREAM __RT(Stream_t) __stream __GPU_RS_OR(0)
#define __RT_KIND enum __RT(MemcpyKind) __kind

__GPU_RS_CALL __RT(Error_t) __RT(GetLastError)(void) { return (__RT(Error_t))__gpu_rs_runtime_last_error(1); }
__GPU_RS_CALL __RT(Error_t) __RT(PeekAtLastError)(void) { return (__RT(Error_t))__gpu_rs_runtime_last_error(0); }

#include "device.h"
#include "streams.h"
#include "memory.h"
#include "graphs.h"

struct __RT(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
enum __RT(FuncAttribute) {
  __RT(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __RT(FuncAttributePreferredSharedMemoryCarveout)
};
enum { __RT(SharedmemCarveoutDefault) = -1, __RT(SharedmemCarveoutMaxL1), __RT(SharedmemCarveoutMaxShared) = 100 };

__RT_DEFINE(LaunchKernel,
            (const void *__kernel, dim3 __blocks, dim3 __threads, void **__arguments, size_t __shared __GPU_RS_OR(0),
             __RT_STREAM),
            __gpu_rs_runtime_launch(__kernel, &__blocks, &__threads, __arguments, __shared, __stream))
__RT_DEFINE(LaunchCooperativeKernel,
            (const void *__kernel, dim3 __blocks, dim3 __threads, void **__arguments, size_t __shared __GPU_RS_OR(0),
             __RT_STREAM),
            __gpu_rs_runtime_launch(__kernel, &__blocks, &__threads, __arguments, __shared, __stream))
__RT_DEFINE(FuncSetAttribute, (const void *__kernel, enum __RT(FuncAttribute) __which, int __value),
            __which == __RT(FuncAttributeMaxDynamicSharedMemorySize) ? __gpu_rs_runtime_allow_shared(__kernel, __value) : 0)
__RT_DEFINE(FuncGetAttributes, (struct __RT(FuncAttributes) *__result, const void *__kernel),
            memset(__result, 0, sizeof *__result), __result->maxThreadsPerBlock = __gpu_rs_runtime_most_threads(__kernel), 0)
__RT_DEFINE(FuncSetCacheConfig, (const void *__kernel, enum __RT(FuncCache) __which), 0)
// Blocks run one after another.
__RT_DEFINE(OccupancyMaxActiveBlocksPerMultiprocessor, (int *__blocks, const void *__kernel, int __threads, size_t __shared),
            *__blocks = 1, 0)

#ifdef __cplusplus
// Defines the overload for a kernel's own type.
#define __RT_FOR_KERNELS(__name, __parameters, ...)                                                \
  template <class _Result, class... _Ps> __GPU_RS_CALL __RT(Error_t) __RT(__name) __parameters {   \
    const void *__kernel = reinterpret_cast<const void *>(__function);                             \
    return __RT(__name)(__VA_ARGS__);                                                              \
  }
#define __RT_KERNEL _Result (*__function)(_Ps...)
__RT_FOR_KERNELS(LaunchKernel, (__RT_KERNEL, dim3 __blocks, dim3 __threads, void **__all, size_t __shared = 0, __RT_STREAM),
                 __kernel, __blocks, __threads, __all, __shared, __stream)
__RT_FOR_KERNELS(LaunchCooperativeKernel,
                 (__RT_KERNEL, dim3 __blocks, dim3 __threads, void **__all, size_t __shared = 0, __RT_STREAM), __kernel,
                 __blocks, __threads, __all, __shared, __stream)
__RT_FOR_KERNELS(FuncSetAttribute, (__RT_KERNEL, __RT(FuncAttribute) __which, int __value), __kernel, __which, __value)
__RT_FOR_KERNELS(FuncGetAttributes, (__RT(FuncAttributes) *__result, __RT_KERNEL), __result, __kernel)
__RT_FOR_KERNELS(FuncSetCacheConfig, (__RT_KERNEL, __RT(FuncCache) __which), __kernel, __which)
__RT_FOR_KERNELS(OccupancyMaxActiveBlocksPerMultiprocessor, (int *__blocks, __RT_KERNEL, int __threads, size_t __shared),
                 __blocks, __kernel, __threads, __shared)
template <class _Kernel>
__RT_DEFINE(OccupancyMaxPotentialBlockSize, (int *__blocks, int *__threads, _Kernel __kernel, size_t = 0, int __most = 0),
            *__blocks = __GPU_RS_PROCESSORS, *__threads = __gpu_rs_runtime_most_threads((const void *)__kernel),
            *__threads = __most > 0 && __most < *__threads ? __most : *__threads, 0)
#endif

#undef __RT
#undef __RT_ATTRIBUTE
#undef __RT_ATTRIBUTES
#undef __RT_MAKER
#undef __RT_PROPERTIES
#undef __RT_TEXT
#undef __RT_VERSION
