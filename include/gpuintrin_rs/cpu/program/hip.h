// HIP's runtime API for the programs that gpuintrin-cpu-cc builds. Include <hip/hip_runtime.h> instead.
// SPDX-License-Identifier: MIT OR Apache-2.0

#pragma GCC system_header
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION 60400000
#define __RT(__name) hip##__name
#define __RT_MAKER(__name) make_hip##__name
#define __RT_TEXT(__name) "hip" #__name
#define __RT_VERSION HIP_VERSION
#define __RT_PROPERTIES hipDeviceProp_t
#define __RT_ATTRIBUTES hipDeviceAttribute_t
#define __RT_ATTRIBUTE(__cuda, __hip) hipDeviceAttribute##__hip
#include "api.h"

#define hipErrorOutOfMemory hipErrorMemoryAllocation
// Programs also pass this flag as a stream.
#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipHostMalloc hipHostAlloc
#define hipHostFree hipFreeHost
typedef void *hipDeviceptr_t;
typedef struct hipPointerAttributes hipPointerAttribute_t;
#define hipMemcpyHtoD(__to, __from, __size) hipMemcpy(__to, __from, __size, hipMemcpyDefault)
#define hipMemcpyDtoH hipMemcpyHtoD
#define hipMemcpyDtoD hipMemcpyHtoD

#define __activemask __gpu_rs_hip_activemask
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#define HIP_SYMBOL(__symbol) __symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(_Tp, __name) extern __shared__ _Tp __name[];
#define __GPU_RS_LAUNCH(__kernel, __blocks, __threads, __shared, __stream, ...)                    \
  do                                                                                               \
    __kernel<<<(__blocks), (__threads), (__shared), (__stream)>>>(__VA_ARGS__);                    \
  while (0)
#define hipLaunchKernelGGL(__kernel, ...) __GPU_RS_LAUNCH((__kernel), __VA_ARGS__)
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#endif
