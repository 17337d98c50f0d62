// Kernels whose block size the compiler knows, though they do not call __gpu_assume_block_size.

HELPER void sum_and_scan(u32 *out) {
  u32 t = __gpu_thread_id_x();
  out[t] = __gpu_block_scan_add_u32(__gpu_block_reduce_add_u32(out[t]) ^ t);
}

__gpu_kernel void tests_its_size(u32 *out) {
  if (__gpu_num_threads_x() != 256 || __gpu_num_threads_y() != 1 ||
      __gpu_num_threads_z() != 1)
    return;
  sum_and_scan(out);
}

__gpu_kernel void assumes_its_size(u32 *out) {
  __builtin_assume(__gpu_num_threads_x() == 1024);
  __builtin_assume(__gpu_num_threads_y() == 1);
  __builtin_assume(__gpu_num_threads_z() == 1);
  sum_and_scan(out);
}
