// Kernels that would trigger known compiler bugs through this library. The numbers identify the
// bugs in the tracker of llvm/llvm-project.

// A thread's result is what the body returns. `t` is the thread's flat id, `x` its input and `u`
// the first thread's.
#define SHAPED_CASE(name, ATTRIBUTES)                                          \
  HELPER u64 name##_body(u32 t, u32 x, u32 u, u64 *out);                       \
  __gpu_kernel ATTRIBUTES void name(const u32 *in, u64 *out) {                 \
    u32 t = __gpu_flat_thread_id();                                            \
    out[t] = name##_body(t, in[t], in[0], out);                                \
  }                                                                            \
  HELPER u64 name##_body(UNUSED u32 t, UNUSED u32 x, UNUSED u32 u, UNUSED u64 *out)
#define CASE(name) SHAPED_CASE(name, )

// A store that stops the optimiser from removing a branch or a loop. It goes to the second half of `out`.
#define LOG(value) (*(volatile u64 *)&out[128 + t] = (value))

#define IN_EVEN_LANES(value)                                                   \
  u32 early = value;                                                           \
  if (t % 2)                                                                   \
    return 0;                                                                  \
  LOG(0);                                                                      \
  return early

#ifndef M0_CASES
// 183334, 182162, 142962, 144423: instructions that are not marked convergent sink to their use.
CASE(sunk_dpp) { IN_EVEN_LANES(__gpu_shuffle_xor_u32(ALL_LANES, 1, x, 64) + x); }
CASE(sunk_permlane) { IN_EVEN_LANES(__gpu_shuffle_xor_u32(ALL_LANES, 17, x, 64)); }

// 192246, 199004: clang 23 makes DPP, a permlane or a swizzle of a bpermute whose index it can
// work out.
#define BY_INDEX(flip) __gpu_shuffle_idx_u32(ALL_LANES, __gpu_lane_id() ^ flip, x, 64)
CASE(indexed_into_reversed) { return x - BY_INDEX(1); }
CASE(indexed_into_wide) { return bits_of_f64(BY_INDEX(1)); }
CASE(indexed_into_branch) { IN_EVEN_LANES(BY_INDEX(17) + x); }
CASE(indexed_across_halves) { return BY_INDEX(33); }
CASE(indexed_rotation) { return __gpu_shuffle_idx_u32(ALL_LANES, __gpu_lane_id() + 5, x, 32); }

// 130133, 117963: a bpermute with a uniform index becomes a readlane, which ignores its high bits.
CASE(uniform_index) {
  return __gpu_shuffle_idx_u32(ALL_LANES, __gpu_read_first_lane_u32(ALL_LANES, u) | 96, x, 64);
}

// A distance that is one constant or another must not count as constant.
CASE(two_distances) {
  u32 distance = 1;
  if (t % 2)
    LOG(distance = 3);
  return __gpu_shuffle_xor_u32(ALL_LANES, distance, x, 64);
}

// Lane `t` makes `t % 4 + 1` rounds, and in round `i` the first lane that is left is lane `i`.
#define EACH_ROUND for (u32 i = 0; i <= t % 4; ++i)
#define LAST_FIRST_LANE                                                        \
  ({                                                                           \
    u32 first;                                                                 \
    EACH_ROUND LOG(first = __gpu_read_first_lane_u32(ALL_LANES, x));           \
    first;                                                                     \
  })

// 203256: the scalar itself is folded into a use after the loop.
CASE(scalar_after_loop) { return LAST_FIRST_LANE + x; }

// 116953, 129037: cross-lane operations on what looks uniform are dropped or moved. A value that
// was uniform in a loop no longer is after it.
CASE(broadcast_after_loop) { return __gpu_read_first_lane_u32(ALL_LANES, LAST_FIRST_LANE + x); }
CASE(shuffle_after_loop) { return __gpu_shuffle_idx_u32(ALL_LANES, 2, LAST_FIRST_LANE, 64); }
CASE(vote_after_loop) { return __gpu_any(ALL_LANES, LAST_FIRST_LANE != u); }

// 194863: a comparison after a loop is replaced by the one inside, which lacks the lanes that left.
CASE(comparison_after_loop) {
  EACH_ROUND LOG(__gpu_ballot(ALL_LANES, x > u));
  return __gpu_ballot(ALL_LANES, x > u);
}

// 207047: an exit that no round changes is moved before the loop, and so before the call.
#define BEFORE_EXIT(name, call)                                                \
  CASE(name##_before_exit) {                                                   \
    u64 last;                                                                  \
    u32 i = 0;                                                                 \
    do {                                                                       \
      last = call;                                                             \
      if (t % 2 == 0)                                                          \
        return 0;                                                              \
      u = u * 3 + (u32)last;                                                   \
    } while (++i < __gpu_num_blocks_x());                                      \
    return LOG(u), last;                                                       \
  }
BEFORE_EXIT(broadcast, __gpu_read_first_lane_u32(ALL_LANES, x + i))
BEFORE_EXIT(wide_broadcast, __gpu_read_first_lane_u64(ALL_LANES, x + i))
BEFORE_EXIT(ballot, __gpu_ballot(ALL_LANES, t % 4 < 2 + i))
BEFORE_EXIT(lane_mask, __gpu_lane_mask())
BEFORE_EXIT(vote, __gpu_any(ALL_LANES, t % 2 == i))
BEFORE_EXIT(tile_ballot, __gpu_tile_ballot(t % 4 < 2 + i, 4))
BEFORE_EXIT(match, __gpu_match_all_u32(ALL_LANES, t % 2 + i))
BEFORE_EXIT(shuffle, __gpu_shuffle_xor_u32(ALL_LANES, 1, x + i, 64))
BEFORE_EXIT(sum, __gpu_lane_add_u32(ALL_LANES, t % 2 + 1 + i))

// 62477: a ballot moves out of a loop that serves one value in each round.
CASE(waterfall) {
  u64 peers = 0;
  for (_Bool waiting = 1; waiting;) {
    _Bool served = x % 5 == __gpu_read_first_lane_u32(ALL_LANES, x % 5);
    u64 ballot = __gpu_ballot(ALL_LANES, served);
    if (served)
      peers = ballot, waiting = 0;
  }
  return peers;
}

// 109986, 68714: a condition from before a branch has bits for lanes that do not enter.
CASE(earlier_condition) {
  _Bool odd = t % 2, large = x > u;
  LOG(__gpu_ballot(ALL_LANES, large));
  if (odd)
    return 0;
  if (__gpu_any(ALL_LANES, t % 4 == 1))
    return LOG(1);
  return __gpu_ballot(ALL_LANES, !large);
}

// 137277: where both arms have branches of their own, a constant from each counts as uniform.
CASE(constant_from_each_arm) {
  if (t % 2) {
    LOG(__gpu_lane_add_u32(__gpu_lane_mask(), x));
    u = 1;
  } else {
    LOG(__gpu_prefix_scan_max_u64(__gpu_lane_mask(), x));
    u = 2;
  }
  return u * 3 + __gpu_shuffle_xor_u32(ALL_LANES, 1, u, 64);
}

// 89332, 211493: a ballot of another width than the wave's cannot be selected.
CASE(ballot_in_later_block) {
  u64 ballot = __gpu_ballot(ALL_LANES, t % 32 > 4);
  return ballot ? LOG(__builtin_ctzll(ballot)) : 64;
}

// 55598, 104768, 189191: the range of mbcnt, whose low half reaches 32.
CASE(rank_of_32) { return __gpu_lane_rank(UINT32_MAX) / 32 + 2 * (__gpu_lane_id() > 31); }

// 160496, 152581: with a known block shape, lane ids are made of thread ids and some count as uniform.
#define POSITION(x, y)                                                         \
  SHAPED_CASE(position_##x##_by_##y, SHAPE(x, y)) {                            \
    u64 row = __gpu_shuffle_idx_u32(ALL_LANES, 31, __gpu_thread_id_y(), 64);   \
    return row << 16 | __gpu_wave_id() << 8 | __gpu_lane_id();                 \
  }
#if __clang_major__ > 19 && !defined(__HIP__)
#define SHAPE(x, y) __attribute__((reqd_work_group_size(x, y, 1)))
#else
#define SHAPE(x, y) // Clang 19 allows that in OpenCL alone, and no clang in HIP.
#endif
POSITION(128, 1)
POSITION(32, 4)
POSITION(16, 8)
POSITION(48, 2)

// 58626: a load of shared memory moves above a barrier.
#define PUBLISH(name, BARRIER)                                                 \
  CASE(name) {                                                                 \
    SHARED u32 board[4];                                                       \
    u32 wave = t / __gpu_num_lanes();                                          \
    board[wave] = 0;                                                           \
    BARRIER;                                                                   \
    if (__gpu_lane_id() == 7)                                                  \
      board[wave] = x;                                                         \
    BARRIER;                                                                   \
    return board[wave];                                                        \
  }
PUBLISH(across_sync_threads, __gpu_sync_threads())
PUBLISH(across_sync_threads_local, __gpu_sync_threads_local())
PUBLISH(across_sync_threads_or, __gpu_sync_threads_or(x))
PUBLISH(across_sync_lane, __gpu_sync_lane(ALL_LANES))

// 120256: arithmetic on a shared address. 114486: the test is folded where the space is inferred.
CASE(address_spaces) {
  SHARED char bytes[32];
  char *shared = (char *)bytes, own;
  char *pointer = t % 3 == 0 ? shared + -(uintptr_t)shared % 16 : t % 3 == 1 ? &own : 0;
  return __gpu_is_ptr_local(pointer) + 2 * __gpu_is_ptr_private(pointer);
}

// A choice on `-0.0 < 0.0` becomes a minimum or a maximum, unless the zero is hidden as docs/compiler-faults.md says.
CASE(chosen_zeros) {
  f32 positive = 0.0f, negative = -0.0f;
  __asm__("" : "+v"(positive), "+v"(negative));
  f32 low = as_f32(t << 31), high = t % 2;
  return bits_of_f32(low < positive ? low : positive) << 32 | bits_of_f32(negative < high ? high : negative);
}

// 64013: the end of the program is copied into the arms of a branch, and the first ends both.
__gpu_kernel void exit_after_branch(const u32 *in, u64 *out) {
  u32 t = __gpu_thread_id_x();
  if (t % 2)
    *(volatile u32 *)&out[t] = in[t];
  else
    out[t] = 1;
  __gpu_exit();
}

#else
// 176330, 184910, 168004: an operand that must be scalar gets a vector register.
#define THROUGH_M0(value)                                                      \
  u32 m0;                                                                      \
  __gpu_amdgcn_m0_set(value);                                                  \
  __asm__ volatile("s_mov_b32 %0, m0" : "=s"(m0));                             \
  return m0
CASE(m0_of_lane_value) { THROUGH_M0(x); }
CASE(m0_of_uniform_load) {
  LOG(0);
  THROUGH_M0(*(volatile u32 *)&out[128] + u);
}
CASE(m0_of_uniform_float) { THROUGH_M0(bits_of_f32((f32)((f64)u * 3))); }
#endif
