// CUDA's runtime API for the programs that gpuintrin-cpu-cc builds. Include <cuda_runtime.h> instead.
// SPDX-License-Identifier: MIT OR Apache-2.0

#pragma GCC system_header
#ifndef __CUDA_RUNTIME_H__
// NVIDIA's samples test these guards.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#define CUDART_VERSION 12040
#define CUDA_VERSION CUDART_VERSION
#define CUDART_CB
#define __RT(__name) cuda##__name
#define __RT_MAKER(__name) make_cuda##__name
#define __RT_TEXT(__name) "cuda" #__name
#define __RT_VERSION CUDART_VERSION
#define __RT_PROPERTIES cudaDeviceProp
#define __RT_ATTRIBUTES cudaDeviceAttr
#define __RT_ATTRIBUTE(__cuda, __hip) cudaDevAttr##__cuda
#include "api.h"

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4

#endif
