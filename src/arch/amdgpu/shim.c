// What Rust cannot say on AMDGPU: scoped fences, the constant address space and inline assembly.

#include <stdint.h>

// The start of the implicit kernel arguments of code object versions 5 and 6.
struct implicit_arguments {
  uint32_t whole_blocks[3];
  uint16_t block_size[3];
  uint16_t remainder[3];
};

#define IMPLICIT                                                               \
  ((const __attribute__((address_space(4))) struct implicit_arguments *)       \
       __builtin_amdgcn_implicitarg_ptr())

uint32_t gpuintrin_whole_blocks(uint32_t dim) { return IMPLICIT->whole_blocks[dim]; }
uint32_t gpuintrin_block_size(uint32_t dim) { return IMPLICIT->block_size[dim]; }
uint32_t gpuintrin_remainder(uint32_t dim) { return IMPLICIT->remainder[dim]; }

#define FENCE(name, ...)                                                       \
  void gpuintrin_##name(void) { __builtin_amdgcn_fence(__VA_ARGS__); }

FENCE(release_wave, __ATOMIC_RELEASE, "wavefront")
FENCE(acquire_wave, __ATOMIC_ACQUIRE, "wavefront")
FENCE(release_block, __ATOMIC_RELEASE, "workgroup")
FENCE(acquire_block, __ATOMIC_ACQUIRE, "workgroup")
FENCE(release_shared, __ATOMIC_RELEASE, "workgroup", "local")
FENCE(acquire_shared, __ATOMIC_ACQUIRE, "workgroup", "local")
FENCE(fence_block, __ATOMIC_SEQ_CST, "workgroup")
FENCE(fence_device, __ATOMIC_SEQ_CST, "agent")
FENCE(fence_system, __ATOMIC_SEQ_CST, "")

// Emits nothing, but the compiler must then assume that the lanes' values differ, and
// cannot move it across a branch.
uint32_t gpuintrin_per_lane(uint32_t word) {
  __asm__("" : "+v"(word));
  return word;
}

// Clang 19 would mistake the intrinsic for `permlane16`. The instruction needs up to four wait
// states after its operands or EXEC were written.
uint64_t gpuintrin_permlane16_swap(uint32_t word) {
  uint32_t even_rows = word, odd_rows = word;
  __asm__("s_nop 3\n\tv_permlane16_swap_b32 %0, %1" : "+&v"(even_rows), "+&v"(odd_rows));
  return (uint64_t)odd_rows << 32 | even_rows;
}

void gpuintrin_m0_set(uint32_t value) {
  __asm__ volatile("s_mov_b32 m0, %0" : : "s"(value) : "memory");
}

void gpuintrin_m0_add(uint32_t value) {
  __asm__ volatile("s_add_u32 m0, %0, m0" : : "s"(value) : "memory", "scc");
}
