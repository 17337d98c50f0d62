// The timed loop, the same text for every side. The includer defines KERNEL and THREAD.

#include "types.h"

// Feeds a result into the next call with one instruction a word. `zero` is 0, which no compiler
// knows, so each call waits for the last and yet has a result that can be checked. The words trade
// places so that neither half of a 64-bit value can run ahead of the other.
#define FEED_u32(result) ((result) & zero)
#define FEED_u64(result) ((u64)((u32)(result) & zero) << 32 | ((u32)((result) >> 32) & zero))

#define LINK(T, Bits, call)                                                                        \
  {                                                                                                \
    const Bits bits = own ^ FEED_##Bits(result);                                                   \
    const T x = __builtin_bit_cast(T, bits);                                                       \
    const T y = call;                                                                              \
    result = __builtin_bit_cast(Bits, y);                                                          \
  }

// `call` is an expression in `x` and `mask`. `calls` is a multiple of four.
#define CHAIN(name, T, Bits, takes_part, call)                                                     \
  KERNEL void name(const u64 *inputs, u64 *outputs, u64 mask, u32 period, u32 calls, u32 zero) {   \
    (void)mask;                                                                                    \
    if (!(takes_part))                                                                             \
      return;                                                                                      \
    const Bits own = (Bits)inputs[THREAD % period];                                                \
    Bits result = 0;                                                                               \
    _Pragma("unroll 1") for (u32 done = 0; done < calls; done += 4) {                              \
      LINK(T, Bits, call) LINK(T, Bits, call) LINK(T, Bits, call) LINK(T, Bits, call)              \
    }                                                                                              \
    outputs[THREAD] = result;                                                                      \
  }

#define IN_MASK (mask >> THREAD % 32 & 1)
