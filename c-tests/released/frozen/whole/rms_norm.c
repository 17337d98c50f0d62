// RMS norm of rows of 16-bit floats, computed in 32 bits. A block keeps its row in registers.

#include "gpuintrin_rs.h"

typedef _Float16 Vector __attribute__((vector_size(16)));

enum { THREADS = 256, VECTORS = 2 };

// Launch a block of 256 threads for each row. `columns` is a multiple of 8, and at most 4096.
__gpu_kernel void rms_norm(const Vector *restrict input, const Vector *restrict weights,
                           uint32_t columns, float epsilon, Vector *restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), width = columns / 8;
  const uint64_t start = (uint64_t)__gpu_block_id_x() * width;

  Vector x[VECTORS] = {0};
  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width)
      x[v] = input[start + column];

  float squares = 0;
  for (int v = 0; v < VECTORS; ++v)
    for (int i = 0; i < 8; ++i)
      squares += (float)x[v][i] * (float)x[v][i];
  squares = __gpu_block_reduce_add_f32(squares);
  const float scale = 1 / __builtin_elementwise_sqrt(squares / columns + epsilon);

  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width) {
      Vector y = weights[column];
      for (int i = 0; i < 8; ++i)
        y[i] = (float)x[v][i] * scale * (float)y[i];
      output[start + column] = y;
    }
}
