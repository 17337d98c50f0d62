// Uses of a result that trigger compiler bugs in NVIDIA's assembler. Each kernel runs as one warp.

// Only the low bits of a float are stored.
#define LOW_BITS(name, T, Narrow, CALL)                                        \
  __gpu_kernel void name(u64 *v) {                                             \
    u32 t = __gpu_thread_id_x();                                               \
    T x = as_##T(v[t]);                                                        \
    *(Narrow *)&v[t] = (Narrow)bits_of_##T(CALL);                              \
  }

LOW_BITS(low_sum_f32, f32, uint16_t, __gpu_lane_add_f32(ALL_LANES, x))
LOW_BITS(low_sum_f64, f64, u32, __gpu_lane_add_f64(ALL_LANES, x))
LOW_BITS(low_scan_f32, f32, uint16_t, __gpu_prefix_scan_add_f32(ALL_LANES, x))
LOW_BITS(low_scan_f64, f64, u32, __gpu_prefix_scan_add_f64(ALL_LANES, x))
LOW_BITS(low_max_f32, f32, uint16_t, __gpu_prefix_scan_maxnum_f32(ALL_LANES, x))
LOW_BITS(low_max_f64, f64, u32, __gpu_prefix_scan_maxnum_f64(ALL_LANES, x))

// The library itself stores the low half of the caller's double: to shared memory, or in place.
__gpu_kernel void low_broadcast(u64 *v) {
  u32 t = __gpu_thread_id_x();
  v[t] = __gpu_block_broadcast_u32((u32)bits_of_f64(as_f64(v[t]) * 32), 5);
}

HELPER void add_doubles(void *lower, const void *upper, void *context) {
  (void)context;
  *(f64 *)lower += *(const f64 *)upper;
}

__gpu_kernel void low_own_block(u64 *v) {
  __gpu_block_reduce_with(&v[__gpu_thread_id_x()], sizeof(f64), add_doubles, 0);
}

__gpu_kernel void low_own_tile(u64 *v) {
  __gpu_tile_reduce_with(&v[__gpu_thread_id_x()], sizeof(f64), add_doubles, 0, 32);
}

// Two groups make a call whose result is not used, and then shuffle as one. Lanes 29 to 31 only
// make the warp diverge.
#define UNUSED_RESULT(name, FUNCTION)                                          \
  __gpu_kernel void name(u64 *v) {                                             \
    u32 t = __gpu_thread_id_x(), x = (u32)v[t];                                \
    u64 few = __gpu_ballot(ALL_LANES, t > 28);                                 \
    if (t > 28) {                                                              \
      v[t] = __gpu_suffix_scan_or_u32(few, 0);                                 \
    } else {                                                                   \
      FUNCTION(__gpu_ballot(~few, 1) & 0xFFFFu << (t & 16), x);                \
      v[t] = __gpu_shuffle_idx_u32(~few, 8, x, 32);                            \
    }                                                                          \
    v[t] += __gpu_suffix_scan_or_u32(ALL_LANES, 0);                            \
  }

UNUSED_RESULT(unused_max, __gpu_lane_max_u32)
UNUSED_RESULT(unused_match_any, __gpu_match_any_u32)
UNUSED_RESULT(unused_match_all, __gpu_match_all_u32)

// All lanes of a partial warp shuffle the same value, and those that read beyond its end get an
// undefined value. Then each reads lane 0 or 1, whose value is defined. Without the groups' sum, ptxas
// would drop both shuffles.
#define UNDEFINED_IN_SOME(name, FUNCTION, N, WIDTH)                            \
  __gpu_kernel void name(u64 *v) {                                             \
    u32 t = __gpu_thread_id_x();                                               \
    u32 moved = FUNCTION(ALL_LANES, N, (u32)v[31], WIDTH);                     \
    v[t] = __gpu_shuffle_idx_u32(ALL_LANES, t & 1, moved, 32);                 \
    v[t + 8] = bits_of_f32(__gpu_lane_add_f32(0xfull << (t & 28), t));         \
  }

UNDEFINED_IN_SOME(undefined_after_down, __gpu_shuffle_down_u32, 2, 32)
UNDEFINED_IN_SOME(undefined_after_xor, __gpu_shuffle_xor_u32, 2, 32)
UNDEFINED_IN_SOME(undefined_after_idx, __gpu_shuffle_idx_u32, 3, 4)

// Inside the branch, the lane id or the mask is a known constant. At -O1, LLVM leaves it to ptxas to
// use that.
#define IN_KNOWN_BRANCH(name, CONDITION, CALL)                                 \
  __gpu_kernel void name(u64 *v) {                                             \
    u32 lane = __gpu_lane_id(), x = v[lane];                                   \
    u64 mask = __gpu_ballot(ALL_LANES, x == 131);                              \
    v[lane] = CONDITION ? CALL : 0;                                            \
  }

IN_KNOWN_BRANCH(known_lane_prefix, lane == 31, __gpu_prefix_scan_add_u32(mask, x))
IN_KNOWN_BRANCH(known_lane_suffix, lane == 31, __gpu_suffix_scan_add_u32(mask, x))
IN_KNOWN_BRANCH(known_lane_exclusive, lane == 31, x + __gpu_exclusive_scan_add_u32(mask, x))
IN_KNOWN_BRANCH(known_lane_sum, lane == 31, (u32)__gpu_lane_add_f32(mask, x))
IN_KNOWN_BRANCH(known_mask_first, mask == 1u << 31, __gpu_first_lane_id(mask))

// ptxas crashes on a `lop3` whose result decides a branch.
#define INTO_BRANCH(name, CALL)                                                \
  __gpu_kernel void name(volatile u64 *v) {                                    \
    u32 lane = __gpu_lane_id(), x = v[lane];                                   \
    v[lane] = (CALL) == 0 ? 0 : v[lane];                                       \
  }

INTO_BRANCH(branch_on_first, __gpu_first_lane_id(__gpu_ballot(ALL_LANES, x == 131)))
INTO_BRANCH(branch_on_xor, __gpu_prefix_scan_xor_u32(ALL_LANES, x))

// The result of a `redux.sync` is the upper half of a pair of registers.
__gpu_kernel void upper_half(u64 *v) {
  u32 t = __gpu_thread_id_x();
  v[t] = (u64)__gpu_lane_max_u32(ALL_LANES, (u32)v[t]) << 32 | t;
}
