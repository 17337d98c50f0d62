// The timed loop, the same text for every side. The includer defines KERNEL, NOT_INLINED and THREAD.

#include "types.h"

// Feeds a result into the next call with one instruction a word. `zero` is 0, which no compiler
// knows, so each call waits for the last and yet has a result that can be checked. The words trade
// places so that no part of a value can run ahead of the others.
#define FEED_u32(result) ((result) & zero)
#define FEED_u64(result) ((u64)((u32)(result) & zero) << 32 | ((u32)((result) >> 32) & zero))

#define EACH_FIELD _Pragma("unroll") for (u32 i = 0; i < FIELDS; i++)

#define LINK(T, Field, call)                                                                       \
  {                                                                                                \
    Bits bits;                                                                                     \
    EACH_FIELD bits.at[i] = own.at[i] ^ FEED_##Field(result.at[(i + 1) % FIELDS]);                 \
    const T x = __builtin_bit_cast(T, bits);                                                       \
    (void)x;                                                                                       \
    const T y = call;                                                                              \
    result = __builtin_bit_cast(Bits, y);                                                          \
  }

// `call` is an expression in `x` and `mask`. `calls` is a multiple of four.
#define CHAIN(name, T, Field, prologue, call)                                                      \
  KERNEL void name(const u64 *inputs, u64 *outputs, u64 mask, u32 period, u32 calls, u32 zero) {   \
    enum { FIELDS = sizeof(T) / sizeof(Field) };                                                   \
    typedef struct {                                                                               \
      Field at[FIELDS];                                                                            \
    } Bits;                                                                                        \
    (void)mask;                                                                                    \
    prologue;                                                                                      \
    Bits own, result = {{0}};                                                                      \
    EACH_FIELD own.at[i] = (Field)inputs[THREAD % period * FIELDS + i];                            \
    _Pragma("unroll 1") for (u32 done = 0; done < calls; done += 4) {                              \
      LINK(T, Field, call) LINK(T, Field, call) LINK(T, Field, call) LINK(T, Field, call)          \
    }                                                                                              \
    EACH_FIELD outputs[THREAD * FIELDS + i] = result.at[i];                                        \
  }

// The call is in a function of its own, so that nothing of it moves out of the loop. The fields go
// one by one, because clang would pass a struct through local memory. Compilers drop the unused ones.
#define EIGHT(each) each(0), each(1), each(2), each(3), each(4), each(5), each(6), each(7)
#define PARAMETER_u32(i) u32 field##i
#define PARAMETER_u64(i) u64 field##i
#define RECEIVED(i) field##i
#define PASSED(i) bits.at[i % FIELDS]

#define LONE(name, T, Field, prologue, call)                                                       \
  NOT_INLINED T name##_call(u64 mask, EIGHT(PARAMETER_##Field)) {                                  \
    const Field fields[] = {EIGHT(RECEIVED)};                                                      \
    T x;                                                                                           \
    __builtin_memcpy(&x, fields, sizeof x);                                                        \
    (void)mask;                                                                                    \
    return call;                                                                                   \
  }                                                                                                \
  CHAIN(name, T, Field, prologue, name##_call(mask, EIGHT(PASSED)))
