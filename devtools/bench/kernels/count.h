// The counted kernel, the same text for every side. The includer defines KERNEL and THREAD.

#include "types.h"

#ifdef __OPENCL_C_VERSION__
#define GLOBAL __global
#else
#define GLOBAL
#endif

// `call` is an expression in the lane's value `x`. It may use a mask for the whole wave, `mask`, a
// mask for each lane, `masks[t]`, and a lane to read, `lanes[t]`. `output` is `o` or `wide`.
#define COUNT(name, attributes, T, output, call)                                                   \
  KERNEL attributes void name(GLOBAL T *o, u64 mask, GLOBAL const u64 *masks,                      \
                              GLOBAL const u32 *lanes, GLOBAL u64 *wide) {                         \
    const u32 t = THREAD;                                                                          \
    const T x = o[t];                                                                              \
    (void)mask, (void)masks, (void)lanes, (void)wide, (void)x;                                     \
    output[t] = call;                                                                              \
  }
