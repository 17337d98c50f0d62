// SPIR-V's instructions, under the names that LLVM knows them by. Rust can declare neither a result of four
// words nor that a call is pure.

#include <stdint.h>

#define PURE __attribute__((overloadable, const))
#define JOINT __attribute__((overloadable, convergent))

enum { SYSTEM, DEVICE, BLOCK, WAVE };
enum { ACQUIRE_RELEASE = 0x8, SEQUENTIAL = 0x10, SHARED = 0x100, GLOBAL = 0x200 };
enum { REDUCE, INCLUSIVE_SCAN, CLUSTERED_REDUCE = 3 };
enum { WORKGROUP_CLASS = 4, FUNCTION_CLASS = 7 };

#define ALONG(name, Name)                                                      \
  PURE uint64_t __spirv_BuiltIn##Name(int);                                    \
  uint32_t gpuintrin_##name(int dim) { return (uint32_t)__spirv_BuiltIn##Name(dim); }
ALONG(thread_id, LocalInvocationId)
ALONG(block_id, WorkgroupId)
ALONG(num_threads, EnqueuedWorkgroupSize)
ALONG(this_block_size, WorkgroupSize)
ALONG(num_blocks, NumWorkgroups)

#define NUMBER(name, Name)                                                     \
  PURE uint32_t __spirv_BuiltIn##Name(void);                                   \
  uint32_t gpuintrin_##name(void) { return __spirv_BuiltIn##Name(); }
NUMBER(lane_id, SubgroupLocalInvocationId)
NUMBER(wave_id, SubgroupId)
NUMBER(num_waves, NumSubgroups)
// SubgroupSize is less in a short wave.
NUMBER(num_lanes, SubgroupMaxSize)

typedef uint32_t Words __attribute__((ext_vector_type(4)));
JOINT Words __spirv_GroupNonUniformBallot(int, _Bool);
JOINT uint32_t __spirv_GroupNonUniformShuffle(int, uint32_t, uint32_t);
JOINT uint32_t __spirv_GroupIAdd(int, int, uint32_t);
JOINT void __spirv_ControlBarrier(int, int, int);
JOINT void __spirv_MemoryBarrier(int, int);
JOINT uint64_t __spirv_ReadClockKHR(int);

uint64_t gpuintrin_ballot(_Bool condition) {
  const Words words = __spirv_GroupNonUniformBallot(WAVE, condition);
  return (uint64_t)words.y << 32 | words.x;
}

uint32_t gpuintrin_shuffle(uint32_t word, uint32_t lane) { return __spirv_GroupNonUniformShuffle(WAVE, word, lane); }
uint32_t gpuintrin_count_in_block(_Bool condition) { return __spirv_GroupIAdd(BLOCK, REDUCE, condition); }
uint64_t gpuintrin_clock(void) { return __spirv_ReadClockKHR(WAVE); }

void gpuintrin_barrier(void) { __spirv_ControlBarrier(BLOCK, BLOCK, ACQUIRE_RELEASE | SHARED | GLOBAL); }
void gpuintrin_barrier_shared(void) { __spirv_ControlBarrier(BLOCK, BLOCK, ACQUIRE_RELEASE | SHARED); }
void gpuintrin_fence_wave(void) { __spirv_MemoryBarrier(WAVE, ACQUIRE_RELEASE | SHARED | GLOBAL); }
void gpuintrin_fence_block(void) { __spirv_MemoryBarrier(BLOCK, SEQUENTIAL | SHARED | GLOBAL); }
void gpuintrin_fence_device(void) { __spirv_MemoryBarrier(DEVICE, SEQUENTIAL | SHARED | GLOBAL); }
void gpuintrin_fence_system(void) { __spirv_MemoryBarrier(SYSTEM, SEQUENTIAL | SHARED | GLOBAL); }

// The address spaces are still AMDGPU's here, and so C's null would not be SPIR-V's.
#define IS_IN(name, space, symbol, class)                                      \
  __attribute__((const, address_space(space))) void *to_##name(const void *, int) __asm__(symbol); \
  _Bool gpuintrin_is_##name(const void *pointer) { return (uintptr_t)to_##name(pointer, class) != 0; }
IS_IN(shared, 3, "_Z40__spirv_GenericCastToPtrExplicit_ToLocalPU3AS4vi", WORKGROUP_CLASS)
IS_IN(private, 5, "_Z42__spirv_GenericCastToPtrExplicit_ToPrivatePU3AS4vi", FUNCTION_CLASS)

// Combines the running lanes' words: a reduction for a `width` of 64, a clustered reduction for a smaller
// one, and an inclusive scan for 0. Each instruction needs its cluster size as a constant.
#define CLUSTER(Name, size)                                                    \
  case size:                                                                   \
    return __spirv_GroupNonUniform##Name(WAVE, CLUSTERED_REDUCE, x, size##u);
#define FOLD_OF(name, Name, Type)                                              \
  JOINT Type __spirv_GroupNonUniform##Name(int, int, Type);                    \
  JOINT Type __spirv_GroupNonUniform##Name(int, int, Type, uint32_t);          \
  __attribute__((always_inline)) static Type name(Type x, uint32_t width) {    \
    switch (width) {                                                           \
    case 0:                                                                    \
      return __spirv_GroupNonUniform##Name(WAVE, INCLUSIVE_SCAN, x);           \
    case 64:                                                                   \
      return __spirv_GroupNonUniform##Name(WAVE, REDUCE, x);                   \
      CLUSTER(Name, 2) CLUSTER(Name, 4) CLUSTER(Name, 8) CLUSTER(Name, 16) CLUSTER(Name, 32) \
    default:                                                                   \
      return x;                                                                \
    }                                                                          \
  }
#define FOLD(name, Name)                                                       \
  FOLD_OF(name##_32, Name, uint32_t)                                           \
  FOLD_OF(name##_64, Name, uint64_t)                                           \
  uint64_t gpuintrin_##name(uint64_t x, _Bool is_wide, uint32_t width) {       \
    return is_wide ? name##_64(x, width) : name##_32((uint32_t)x, width);      \
  }
FOLD(add, IAdd)
FOLD(min, UMin)
FOLD(max, UMax)
FOLD(and, BitwiseAnd)
FOLD(or, BitwiseOr)
FOLD(xor, BitwiseXor)
