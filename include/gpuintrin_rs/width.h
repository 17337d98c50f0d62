// The check of a constant width, for the C and the C++ header. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// The CPU launch checks every width, constant or not, and names the thread that passed it.
#if defined(__clang__) && !defined(__GPU_RS_NVCC) && !defined(__GPU_RS_ON_CPU)
#define __GPU_RS_WIDTH                                                                             \
  __attribute__((__diagnose_if__(!__width || __width & (__width - 1), "the width must be a power of two", "error")))
#else
#define __GPU_RS_WIDTH
#endif
