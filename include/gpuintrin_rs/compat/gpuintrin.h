// With this folder on the include path, <gpuintrin.h> is gpuintrin-rs.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include "../../gpuintrin_rs.h"
