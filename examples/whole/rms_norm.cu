// RMS norm of rows of 16-bit floats, computed in 32 bits. A block keeps its row in registers.

#include "common.hpp"

using Halves = Vector<Half, 8>;

enum { THREADS = 256, VECTORS = 2 };

// Launch a block of 256 threads for each row. `columns` is a multiple of 8, and at most 4096.
KERNEL(THREADS) rms_norm(const Halves *__restrict input, const Halves *__restrict weights, uint32_t columns,
                         float epsilon, Halves *__restrict output) {
  const uint32_t thread = __gpu_thread_id_x(), width = columns / 8;
  const uint64_t start = (uint64_t)__gpu_block_id_x() * width;

  Halves x[VECTORS] = {};
  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width)
      x[v] = input[start + column];

  float squares = 0;
  for (int v = 0; v < VECTORS; ++v)
    for (int i = 0; i < 8; ++i)
      squares += (float)x[v][i] * (float)x[v][i];
  squares = gpuintrin::block::reduce_add<THREADS>(squares);
  const float scale = 1 / square_root(squares / columns + epsilon);

  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width) {
      Halves y = weights[column];
      for (int i = 0; i < 8; ++i)
        y[i] = (float)x[v][i] * scale * (float)y[i];
      output[start + column] = y;
    }
}
