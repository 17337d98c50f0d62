// Two compiler bugs in Intel's runtime for CPUs, which show without this library.
// KEPT is `volatile` or nothing.

// The runtime wrongly treats `negated` as uniform.
kernel void negated_across_barrier(global uint *out) {
  uint t = get_local_id(0);
  KEPT float negated = -(float)t;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[t] = as_uint(negated);
}

// LLVM issue 137277: every thread gets one arm's value.
kernel void constant_from_each_arm(global uint *out) {
  uint t = get_local_id(0);
  KEPT uint arm = 2;
  if (t % 2) {
    t & 2 ? atomic_inc(&out[t]) : atomic_dec(&out[t]);
    atomic_xor(&out[t], 0);
    arm = 1;
  } else {
    t & 4 ? atomic_or(&out[t], 1) : atomic_and(&out[t], 7);
    atomic_add(&out[t], 0);
  }
  out[t] = arm;
}

// The same bug, after the optimiser has merged the two stores into one with two possible offsets.
kernel void store_in_each_arm(global uint *out) {
  local uint counter;
  uint t = get_local_id(0);
  if (t % 2) {
    t & 2 ? atomic_inc(&counter) : atomic_dec(&counter);
    atomic_xor(&counter, t);
    ((KEPT global uint *)out)[(t + 1) % 16] = t;
  } else {
    t & 4 ? atomic_or(&counter, 1) : atomic_and(&counter, 7);
    atomic_add(&counter, t);
    out[(t + 3) % 16] = t;
  }
}
