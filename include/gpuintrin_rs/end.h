// The part of gpuintrin_rs.h after the functions. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifdef __cplusplus
}
#else
#pragma pop_macro("bool")
#endif

#undef __GPU_RS_API
#undef __GPU_RS_FAMILY
#undef __GPU_RS_SYMBOL
