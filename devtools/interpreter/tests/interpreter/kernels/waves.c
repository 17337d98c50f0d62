// Clang's header, LLVM's own DPP code, and the launch ABI.

#include <gpuintrin.h>

typedef uint32_t u32;
typedef uint64_t u64;

#define THREAD __gpu_thread_id(0)

__gpu_kernel void header(const u32 *in, u64 *out) {
  u32 x = in[THREAD], width = __gpu_num_lanes();
  u64 mask = __gpu_lane_mask();
  out += 8 * THREAD;
  out[0] = __gpu_lane_id();
  out[1] = mask;
  out[2] = __gpu_ballot(mask, x & 1);
  out[3] = __gpu_read_first_lane_u32(mask, x);
  out[4] = __gpu_match_any_u32(mask, x % 5);
  out[5] = __gpu_shuffle_idx_u32(mask, width - 1 - __gpu_lane_id(), x, width);
}

__gpu_kernel void header_sum(const u32 *in, u32 *out) {
#if __clang_major__ >= 23
  out[THREAD] = __gpu_lane_add_u32(__gpu_lane_mask(), in[THREAD]);
#else
  out[THREAD] = __gpu_lane_sum_u32(__gpu_lane_mask(), in[THREAD]);
#endif
}

// The atomic optimiser makes a scan of each atomic whose result is used, and a reduction of the rest.
__gpu_kernel void optimised_atomics(const u32 *in, __gpu_global u64 *totals, u64 *out) {
  u32 x = in[THREAD];
  if (x % 3 == 0)
    return;
  __gpu_global u32 *narrow = (__gpu_global u32 *)totals;
  out[2 * THREAD] = __atomic_fetch_add(narrow, x, __ATOMIC_RELAXED);
  out[2 * THREAD + 1] = __atomic_fetch_add(totals + 1, (u64)x << 8, __ATOMIC_RELAXED);
  __atomic_fetch_max(narrow + 4, x, __ATOMIC_RELAXED);
  __atomic_fetch_xor(narrow + 6, x, __ATOMIC_RELAXED);
}

static __gpu_local struct {
  int minimum;
  u32 swapped;
  float sum;
} shared __attribute__((loader_uninitialized));

__gpu_kernel void other_atomics(const u32 *in, u32 *out) {
  if (THREAD == 0)
    shared.minimum = shared.swapped = shared.sum = 0;
  __gpu_sync_threads();
  u32 x = in[THREAD], old = 0;
  __atomic_fetch_min(&shared.minimum, (int)x, __ATOMIC_RELAXED);
  __atomic_fetch_add(&shared.sum, (float)(x & 255), __ATOMIC_RELAXED);
  __atomic_fetch_add((float *)out + 3, (float)(x & 255), __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&shared.swapped, &old, old + x, 0, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED))
    ;
  __gpu_sync_threads();
  out[0] = shared.minimum;
  out[1] = shared.swapped;
  out[2] = __builtin_bit_cast(u32, shared.sum);
}

#define DPP(control, rows, banks, bound)                                                           \
  (u32) __builtin_amdgcn_update_dpp(99, x, control, rows, banks, bound)

// Launched with one thread, so lane 0 reads the inactive lane 1.
__gpu_kernel void idle_source(u32 *out) {
  int x = THREAD + 100;
  out[0] = DPP(0x101, 15, 15, 0);
  out[1] = DPP(0x101, 15, 15, 1);
}

// The sources v1 and v3 are both odd, which triggers gfx11's dual-issue hazard.
__gpu_kernel void dual_issue(u32 *out) {
#if defined(__GFX11__) || defined(__GFX12__)
#if __has_builtin(__builtin_amdgcn_ballot_w32)
  __asm__ volatile("v_dual_mov_b32 v4, v1 :: v_dual_add_f32 v5, v3, v2" : : : "v4", "v5");
#endif
#endif
  *out = 1;
}

// The same pair after a cross-lane write of v1, with a wait in between if `waits`.
__gpu_kernel void dual_issue_after_dpp(u32 *out, u32 waits) {
#if defined(__GFX11__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define AFTER_DPP(wait)                                                                                                \
  __asm__ volatile("v_mov_b32_dpp v1, v2 row_shr:1\n" wait "\nv_dual_mov_b32 v4, v1 :: v_dual_add_f32 v5, v3, v2"     \
                   : : : "v1", "v4", "v5")
  if (waits)
    AFTER_DPP("s_waitcnt_depctr 0xfff");
  else
    AFTER_DPP("s_nop 0");
#endif
  *out = waits;
}

__gpu_kernel void lane_patterns(u32 *out) {
  int x = THREAD + 100;
  out += 16 * THREAD;
  out[0] = DPP(0x1b, 15, 15, 0);
  out[1] = DPP(0x103, 15, 15, 0);
  out[2] = DPP(0x113, 15, 15, 1);
  out[3] = DPP(0x125, 5, 6, 0);
  out[4] = DPP(0x140, 15, 15, 0);
  out[5] = __builtin_amdgcn_ds_swizzle(x, 0x401f);
  out[6] = __builtin_amdgcn_ds_swizzle(x, 0x01e0);
  out[7] = __builtin_amdgcn_ds_swizzle(x, 0x0907);
  out[8] = __builtin_amdgcn_ds_permute(4 * (THREAD ^ 5), x);
#if defined(__gfx950__)
  out[9] = __builtin_amdgcn_permlane16_swap(x, x, 0, 0)[1];
#elif defined(__GFX9__)
  out[9] = __builtin_amdgcn_ds_swizzle(x, 0x021f);
#else
  out[9] = THREAD & 16 ? x : 0;
  out[9] |= __builtin_amdgcn_permlanex16(0, x, 0x76543210, 0xfedcba98, 0, 0) * !(THREAD & 16);
#endif
#ifdef __GFX9__
  out[10] = DPP(0x141, 15, 15, 0);
#else
  out[10] = __builtin_amdgcn_mov_dpp8(x, 001234567);
#endif
}

__gpu_kernel void ids(u32 *out) {
  const __gpu_constant uint16_t *implicit = __builtin_amdgcn_implicitarg_ptr();
  const __gpu_constant uint16_t *nominal = implicit + 6;
  u32 x = __gpu_block_id(0) * nominal[0] + __gpu_thread_id(0);
  u32 y = __gpu_block_id(1) * nominal[1] + __gpu_thread_id(1);
  u32 z = __gpu_block_id(2) * nominal[2] + __gpu_thread_id(2);
  out[(z * __builtin_amdgcn_grid_size_y() + y) * __builtin_amdgcn_grid_size_x() + x] += 1;
}

extern __gpu_local u32 dynamic[];

// Weak, so that the compiler cannot see which address space it reads.
__attribute__((weak)) u32 load_flat(const u32 *pointer) { return *pointer; }

// The first wave publishes, the last one ends early, and the rest read.
__gpu_kernel void publish(u32 *out, u64 synchronise) {
  if (THREAD >= 192)
    __gpu_exit();
  if (THREAD < 32)
    dynamic[THREAD] = THREAD;
  if (synchronise)
    __gpu_sync_threads();
  out[THREAD] = load_flat((const u32 *)&dynamic[THREAD % 32]);
}

__gpu_kernel void clocks(u64 *out) {
  out[0] = __builtin_readcyclecounter();
  out[1] = __builtin_readsteadycounter();
  __gpu_thread_suspend();
  out[2] = __builtin_readcyclecounter();
  out[3] = __builtin_readsteadycounter();
}

#ifdef __GFX9__
#define SUBREV "v_subrev_u32_dpp"
#else
#define SUBREV "v_subrev_nc_u32_dpp"
#endif
#define WITH_NEIGHBOUR(opcode, result, a, b)                                                       \
  __asm__ volatile("s_nop 4\n" opcode " %0, %1, %2 quad_perm:[1,0,3,2]"                            \
                   : "=v"(result)                                                                  \
                   : "v"(a), "v"(b))

__gpu_kernel void reversed_operands(const u32 *in, u32 *out) {
  WITH_NEIGHBOUR(SUBREV, out[2 * THREAD], THREAD, in[THREAD]);
  WITH_NEIGHBOUR("v_lshlrev_b32_dpp", out[2 * THREAD + 1], THREAD, in[THREAD]);
}
