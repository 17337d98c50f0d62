// This file compiles only if the assumed block size lets the optimiser prove each FOLDS.

#ifdef NO_ASSUMPTION
#define __gpu_assume_block_size(x, y, z)
#endif

__attribute__((error("it did not fold"))) void unfolded(void);

#define FOLDS(TRUTH)                                                           \
  if (!(TRUTH))                                                                \
  unfolded()

__gpu_kernel void row(void) {
  __gpu_assume_block_size(200, 1, 1);
  FOLDS(__gpu_num_threads_x() == 200);
  FOLDS(__gpu_num_threads_y() == 1 && __gpu_num_threads_z() == 1);
  FOLDS(__gpu_thread_id_x() < 200);
  FOLDS(__gpu_thread_id_y() == 0 && __gpu_thread_id_z() == 0);
  FOLDS(__gpu_flat_thread_id() == __gpu_thread_id_x());
  FOLDS(__gpu_num_waves() == 199 / __GPU_NUM_LANES + 1);
}

__gpu_kernel void box(void) {
  __gpu_assume_block_size(16, 4, 2);
  FOLDS(__gpu_num_threads(__GPU_X_DIM) == 16);
  FOLDS(__gpu_num_threads(__GPU_Y_DIM) == 4);
  FOLDS(__gpu_num_threads(__GPU_Z_DIM) == 2);
  FOLDS(__gpu_thread_id_y() < 4 && __gpu_thread_id_z() < 2);
  FOLDS(__gpu_num_waves() == 128 / __GPU_NUM_LANES);
}

__gpu_kernel void plain_sum(f32 *out) {
  out += __gpu_thread_id_x();
  *out = __gpu_block_reduce_add_f32(*out);
}

__gpu_kernel void assumed_sum(f32 *out) {
  __gpu_assume_block_size(256, 1, 1);
  out += __gpu_thread_id_x();
  *out = __gpu_block_reduce_add_f32(*out);
}
