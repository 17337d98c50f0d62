// Part of gpuintrin_rs.h. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// The version of clang that wrote the bitcode, which no older one can read. `make install` sets this.
#define __GPU_RS_OLDEST_CLANG 19
