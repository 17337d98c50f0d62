// With this folder on the include path, <spirvintrin.h> is gpuintrin-rs.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifdef __SPIRV__
#include "../../gpuintrin_rs.h"
#else
#error "<spirvintrin.h> is only for SPIR-V: include <gpuintrin.h> instead"
#endif
