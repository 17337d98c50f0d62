// Ordinary code around a call of the library. Each kernel triggers a compiler bug in some clang.
// Small edits can hide such bugs, so do not tidy these kernels.

#define AROUND(name, T, result)                                                \
  __gpu_kernel void name(T *v, __attribute__((unused)) T u) {                  \
    uint32_t t = __gpu_thread_id_x();                                          \
    T x = v[t];                                                                \
    v[t] = result;                                                             \
  }

// A DPP move that fuses into the next instruction: one that is then commuted, a REV opcode, one with
// a scalar operand, and one that has no DPP form.
AROUND(commuted, float, __gpu_shuffle_idx_f32(~0ull, 0, u, 4) * x + 2.0f)
AROUND(reversed, uint32_t, x - __gpu_shuffle_xor_u32(~0ull, 1, x, 64))
AROUND(scalar_operand, uint32_t, __gpu_shuffle_xor_u32(~0ull, 1, x, 64) < u)
AROUND(widened, double, __gpu_shuffle_xor_u32(~0ull, 1, (uint32_t)x, 64))

// A permlane that sinks into the branch.
__gpu_kernel void sunk_shuffle(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x();
  uint32_t got = __gpu_shuffle_xor_u32(~0ull, 16, t + 100, 32);
  if (t == 0)
    out[t] = got;
}

// A sum in a scalar register, which is copied to the lanes after the loop. Lane t makes t rounds.
__gpu_kernel void loop_exit(uint32_t *out) {
  uint32_t t = __gpu_thread_id_x(), sum = 0;
  for (uint32_t i = 0; i < t; i++) {
    sum = __gpu_lane_add_u32(__gpu_lane_mask(), t);
    ((uint64_t *)out)[64 + t] = sum;
  }
  out[t] = sum;
}

// The even lanes never enter the branch, and their `x` shares registers with the calls in it.
__gpu_kernel void idle_lane(const __gpu_global uint32_t *in, __gpu_global uint64_t *out) {
  uint32_t t = __gpu_thread_id_x();
  uint32_t u = in[320];
  double x = 1.0;
  uint32_t odd = t & 1;
  uint64_t entering = __gpu_ballot(~0ull, odd);
  if (odd) {
    uint32_t rounds = 1;
    uint64_t m = entering;
    for (uint32_t i = 0;; i++) {
      {
        _Bool done = (uint32_t)(i == rounds);
        m = __gpu_ballot(~0ull, !done);
        if (done)
          break;
      }
      x = __gpu_lane_add_f64(~0ull, x);
      if ((uint32_t)((in[t + 640] & 2) != 0))
        break;
      x = __gpu_prefix_scan_add_f64(m, 1);
      if (in[535] & 3) {
      } else {
        u = 1;
      }
    }
  }
  out[7 * 64 + t] = u;
  out[8 * 64 + t] = bits_of_f64(x);
}

// All lanes agree on the operands, but float arithmetic leaves them in vector registers.
__gpu_kernel void m0_of_a_float(uint32_t *out, float f) {
  __gpu_amdgcn_m0_set((uint32_t)(f * 2));
  __gpu_amdgcn_m0_add((uint32_t)(f * 4));
  uint32_t m0;
  __asm__ volatile("s_mov_b32 %0, m0" : "=s"(m0));
  *out = m0;
}

// The results of a ballot and a broadcast must be usable as scalar operands of inline assembly. Without
// its flags, HIP under clang 22 needs the step that docs/compiler-faults.md gives.
#if defined(__HIP__) && __clang_major__ == 22 && !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
#define SCALAR(x) "s"(__builtin_amdgcn_readfirstlane(x))
#else
#define SCALAR(x) "s"(x)
#endif
__gpu_kernel void scalar_results(uint32_t *v) {
  uint32_t t = __gpu_thread_id_x(), x = v[t], sum;
  uint32_t first = __gpu_read_first_lane_u32(~0ull, x), odd = (uint32_t)__gpu_ballot(~0ull, x & 1);
  __asm__("s_add_u32 %0, %1, %2" : "=s"(sum) : SCALAR(first), SCALAR(odd) : "scc");
  v[t] = sum;
}

// The same holds for a broadcast whose mask is uniform, but names only some of the lanes.
__gpu_kernel void scalar_in_branch(uint32_t *v) {
  uint32_t t = __gpu_thread_id_x(), x = v[t];
  uint64_t even = __gpu_ballot(~0ull, x % 2 == 0);
  if (x % 2 == 0)
    __asm__("s_add_u32 %0, %1, 10" : "=s"(x) : SCALAR(__gpu_read_first_lane_u32(even, x)) : "scc");
  v[t] = x;
}

// The library joins a 16-bit value in the upper half of a word to a constant: the sign of a sort key,
// and the next item of a scan.
#define UPPER_HALF ((uint32_t)(((const uint16_t *)v)[2 * t] & 0x7fff) << 16)

__gpu_kernel void sorted_halves(uint32_t *v) {
  uint32_t t = __gpu_thread_id_x();
  v[t] = bits_of_f32(__gpu_tile_sort_f32(as_f32(UPPER_HALF), 4));
}

__gpu_kernel void scanned_halves(uint32_t *v) {
  uint32_t t = __gpu_thread_id_x(), items[2] = {UPPER_HALF, 0x3c00};
  __gpu_block_scan_items_or_u32(items, 2);
  v[t] = items[1];
}
