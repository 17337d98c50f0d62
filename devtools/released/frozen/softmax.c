// Softmax of each row of a matrix, with the same bits on every run.

#include "gpuintrin_rs.h"

// Both vendors have an instruction for 2^x, so no maths library is needed.
static float exponential(float x) { return __builtin_elementwise_exp2(x * 1.44269504f); }

// Launch one block for each row, of any size. An input of -infinity masks its column out.
__gpu_kernel void softmax(const float *restrict input, uint32_t columns, float *restrict output) {
  const uint32_t thread = __gpu_thread_id_x(), threads = __gpu_num_threads_x();
  input += (uint64_t)__gpu_block_id_x() * columns;
  output += (uint64_t)__gpu_block_id_x() * columns;

  // Subtracting the row's maximum keeps the exponentials from overflowing.
  float max = -__builtin_inff();
  for (uint32_t column = thread; column < columns; column += threads)
    max = __builtin_fmaxf(max, input[column]);
  max = __gpu_block_reduce_maxnum_f32(max);

  float sum = 0;
  for (uint32_t column = thread; column < columns; column += threads)
    sum += exponential(input[column] - max);
  const float scale = 1 / __gpu_block_reduce_add_f32(sum);

  for (uint32_t column = thread; column < columns; column += threads)
    output[column] = exponential(input[column] - max) * scale;
}
