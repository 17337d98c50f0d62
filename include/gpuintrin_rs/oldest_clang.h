// Part of gpuintrin_rs.h. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// The clang that wrote the bitcode, which no older one can read. Installing sets it.
#define __GPU_RS_OLDEST_CLANG 19
