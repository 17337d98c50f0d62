// Makes this folder the only one that the include path needs.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include "../../gpuintrin_rs_cpu.h"
