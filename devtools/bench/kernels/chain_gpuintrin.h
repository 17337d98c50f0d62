// The timed loop on <gpuintrin.h>, whether that is this library's or clang's.

#include <gpuintrin.h>

#ifdef __NVCC__
#define KERNEL extern "C" __gpu_kernel
#define NOT_INLINED static __device__ __noinline__
#else
#define KERNEL __gpu_kernel
#define NOT_INLINED static __attribute__((noinline))
#endif
#define THREAD (__gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x())

#include "chain.h"
