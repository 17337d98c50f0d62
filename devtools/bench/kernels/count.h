// The counted kernel, the same text for every side. The includer defines KERNEL and THREAD.

#include "types.h"

// `call` is an expression in the lane's value `x`. It may use a mask for the whole wave, `mask`, a
// mask for each lane, `masks[t]`, and a lane to read, `lanes[t]`. `output` is `o` or `wide`.
#define COUNT(name, attributes, T, output, call)                                                   \
  KERNEL attributes void name(T *o, u64 mask, const u64 *masks, const u32 *lanes, u64 *wide) {     \
    const u32 t = THREAD;                                                                          \
    const T x = o[t];                                                                              \
    (void)mask, (void)masks, (void)lanes, (void)wide, (void)x;                                     \
    output[t] = call;                                                                              \
  }
