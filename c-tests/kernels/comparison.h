// A kernel that puts a PREDICATE of `a` and `b` straight into a ballot.

#define COMPARISON(name, PREDICATE)                                            \
  __gpu_kernel void name(const u64(*pairs)[2], u64 *out, u64 mask) {           \
    u32 t = __gpu_thread_id_x();                                               \
    u64 a = pairs[t][0], b = pairs[t][1];                                      \
    out[t] = __gpu_ballot(mask, PREDICATE);                                    \
  }
