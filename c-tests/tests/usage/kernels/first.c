#ifdef HIP_BEFORE
#include <hip/hip_runtime.h>
#endif

#include "probe.h"

#ifdef HIP_AFTER
#include <hip/hip_runtime.h>
#endif

KERNEL void first(GLOBAL uint32_t *out) { probe(out); }

#if defined(HIP_BEFORE) || defined(HIP_AFTER)
int main() { first<<<2, 128>>>(nullptr); }
#endif
