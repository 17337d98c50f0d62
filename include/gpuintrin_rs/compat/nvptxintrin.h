// With this folder on the include path, <nvptxintrin.h> is gpuintrin-rs.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifdef __NVPTX__
#include "../../gpuintrin_rs.h"
#else
#error "<nvptxintrin.h> is only for NVIDIA GPUs: include <gpuintrin.h> instead"
#endif
