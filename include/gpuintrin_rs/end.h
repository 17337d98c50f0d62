// The part of gpuintrin_rs.h after the functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#if defined(_OPENMP) && defined(__GPU_RS_IS_DEVICE) && !defined(__HIP__) && !defined(__CUDA__)
#include "openmp.h"
#endif

#ifdef __GPU_RS_IS_SPIRV
#include "spirv.h"
#endif

#ifdef __cplusplus
}
#endif
#pragma pop_macro("bool")

#undef __GPU_RS_API
#undef __GPU_RS_AT_MOST
#undef __GPU_RS_FAMILY
#undef __GPU_RS_FLAT
#undef __GPU_RS_IS_DEVICE
#undef __GPU_RS_IS_SPIRV
#undef __GPU_RS_SYMBOL
#undef __GPU_RS_VARIANT
#undef __GPU_RS_WIDTH
