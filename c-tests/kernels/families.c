// Touches every path of the library that depends on the GPU's family.

__gpu_kernel void families(u32 *out, f64 *wide, u64 mask) {
  u32 t = __gpu_flat_thread_id() + __gpu_wave_id(), x = out[t];
  x = __gpu_lane_add_u32(mask, x);
  x = __gpu_suffix_scan_max_u32(ALL_LANES, x);
  x = __gpu_exclusive_scan_add_u32(ALL_LANES, x);
  x += __gpu_shuffle_idx_u32(mask, t, x, 64);
  x += __gpu_shuffle_idx_u32(mask, 3, x, 16);
  x += __gpu_shuffle_up_u32(mask, 1, x, 64);
  x += __gpu_rotate_down_u32(mask, 3, x, 8);
  x += __gpu_shuffle_xor_u32(mask, 5, x, 64);
  x += __gpu_shuffle_xor_u32(mask, 16, x, 64);
  x += __gpu_shuffle_xor_u32(mask, 32, x, 64);
  x = __gpu_tile_add_u32(x, 64);
  x = __gpu_tile_exclusive_scan_add_u32(x, 32);
  wide[t] = __gpu_lane_minnum_f64(ALL_LANES, wide[t]);
  __gpu_sync_threads_local();
  __gpu_thread_suspend();
  __gpu_amdgcn_m0_set(x);
  __gpu_amdgcn_m0_add(x);
  out[t] = __gpu_sync_threads_count(x) + (u32)(__gpu_clock() + __gpu_steady_clock());
}
