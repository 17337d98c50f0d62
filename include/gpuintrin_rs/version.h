// Generated from Cargo.toml by `make generate`. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#define GPUINTRIN_RS_VERSION_MAJOR 0
#define GPUINTRIN_RS_VERSION_MINOR 1
#define GPUINTRIN_RS_VERSION_PATCH 0
#define GPUINTRIN_RS_VERSION \
  (GPUINTRIN_RS_VERSION_MAJOR * 10000 + GPUINTRIN_RS_VERSION_MINOR * 100 + GPUINTRIN_RS_VERSION_PATCH)
