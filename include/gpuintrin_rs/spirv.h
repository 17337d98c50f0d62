// The part of gpuintrin_rs.h for SPIR-V. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#define __GPU_RS_LACKS(__what) __attribute__((__unavailable__("SPIR-V has no " __what)))
__attribute__((__noreturn__)) void __gpu_exit(void) __GPU_RS_LACKS("way to end a thread but to return from its kernel");
void __gpu_thread_suspend(void) __GPU_RS_LACKS("way to pause, and does not promise that other waves run meanwhile");
uint64_t __gpu_steady_clock(void) __GPU_RS_LACKS("clock with a fixed rate; __gpu_clock counts in the device's own units");
#undef __GPU_RS_LACKS

// C has no implicit conversion between address spaces, so these macros cast the pointers to generic ones.
#if !defined(__OPENCL_C_VERSION__) && !defined(__OPENCL_CPP_VERSION__) && !__is_target_vendor(intel)
#include "calls.h"
#define __GPU_RS_HAS_PRIVATE_POINTERS
#endif
