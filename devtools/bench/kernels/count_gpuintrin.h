// The counted kernel on <gpuintrin.h>, whether that is this library's or clang's.

#include <gpuintrin.h>

#define KERNEL __gpu_kernel
#define THREAD __gpu_thread_id_x()

#include "count.h"
