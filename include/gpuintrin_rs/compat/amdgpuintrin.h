// With this folder on the include path, <amdgpuintrin.h> is gpuintrin-rs.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifdef __AMDGPU__
#include "../../gpuintrin_rs.h"
#else
#error "<amdgpuintrin.h> is only for AMD GPUs: include <gpuintrin.h> instead"
#endif
