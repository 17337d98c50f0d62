// The counted kernel on <gpuintrin.h>, whether that is this library's or clang's.

#include <gpuintrin.h>

#ifdef __HIP__
#define KERNEL extern "C" __gpu_kernel
#else
#define KERNEL __gpu_kernel
#endif
#define THREAD __gpu_thread_id_x()

#include "count.h"
