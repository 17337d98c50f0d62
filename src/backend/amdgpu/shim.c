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
uint16_t gpuintrin_block_size(uint32_t dim) { return IMPLICIT->block_size[dim]; }

// LLVM folds these fields only as 16-bit reads. But it would merge those of x and y, which lie in
// different words, into a misaligned vector load. So y is read as its word.
uint16_t gpuintrin_remainder(uint32_t dim) {
  typedef const __attribute__((address_space(4), may_alias)) uint32_t word;
  return dim == 1 ? (uint16_t)*(word *)&IMPLICIT->remainder[1] : IMPLICIT->remainder[dim];
}

// Dynamic shared memory's size comes from the total in the dispatch packet, as not every runtime passes it separately.
uint32_t gpuintrin_shared_bytes_from(const char *start) {
  const uint32_t all = ((const __attribute__((address_space(4))) uint32_t *)__builtin_amdgcn_dispatch_ptr())[7];
  return __builtin_elementwise_sub_sat(all, (uint32_t)(uintptr_t)start);
}

// Clang 22 leaves instructions out of the blocks after an `llvm.trap` on gfx11. There `s_trap` may do nothing, so the
// wave also asks the queue to abort, and halts, as it does in LLVM's own trap.
_Noreturn void gpuintrin_trap(void) {
  __asm__ volatile("s_trap 2\n\t.if .amdgcn.gfx_generation_number == 11\n\t"
                   "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)\n\ts_waitcnt lgkmcnt(0)\n\t"
                   "s_and_b32 s0, s0, 0x3ff\n\ts_or_b32 m0, s0, 0x400\n\ts_sendmsg sendmsg(MSG_INTERRUPT)\n\t"
                   "s_sethalt 5\n\ts_branch -2\n\t.endif");
  __builtin_unreachable();
}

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

// These emit nothing, but the compiler can neither look through them nor move them across a branch.
uint32_t gpuintrin_pin(uint32_t word) {
  __asm__("" : "+v"(word));
  return word;
}

uint64_t gpuintrin_pin_pair(uint64_t words) {
  __asm__("" : "+v"(words));
  return words;
}

// The compiler sees no hazards in inline assembly, so a write of m0 carries its worst case.
#if defined(HAS_WaitAfterM0) && defined(HAS_WaitBeforeM0)
// This covers all the hazards below. Any vector instruction resolves the second, and only the assembler knows
// which GPU this is.
#define WRITE_M0(instruction)                                                  \
  ".if .amdgcn.gfx_generation_number >= 12\n\ts_wait_alu 0xfffe\n\t.endif\n\t" \
  "v_nop\n\t" instruction "\n\ts_nop 0"
#elif defined(HAS_WaitAfterM0)
// A direct-to-LDS load, a message or an indexed move may not come next.
#define WRITE_M0(instruction) instruction "\n\ts_nop 0"
#elif defined(HAS_WaitBeforeM0)
// On gfx101x, an earlier memory instruction may not have read m0 yet.
#define WRITE_M0(instruction) "s_waitcnt_depctr 0xffe3\n\t" instruction
#elif defined(HAS_WaitForScalarWrite)
// A scalar instruction may not have finished writing the operand.
#define WRITE_M0(instruction) "s_wait_alu 0xfffe\n\t" instruction
#else
#define WRITE_M0(instruction) instruction
#endif

void gpuintrin_m0_set(uint32_t value) {
  __asm__ volatile(WRITE_M0("s_mov_b32 m0, %0") : : "s"(value) : "memory");
}

void gpuintrin_m0_add(uint32_t value) {
  __asm__ volatile(WRITE_M0("s_add_u32 m0, %0, m0") : : "s"(value) : "memory", "scc");
}
