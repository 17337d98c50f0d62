// The counted kernel on <gpuintrin.h>, whether that is this library's or clang's.

#include <gpuintrin.h>

// Only OpenCL's own keyword tells the back end that blocks are uniform.
#ifdef __OPENCL_C_VERSION__
#define KERNEL __kernel
#else
#define KERNEL __gpu_kernel
#endif
#define THREAD __gpu_thread_id_x()

#include "count.h"
