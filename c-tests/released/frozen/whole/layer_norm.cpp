// Layer norm in one pass. Welford's method keeps the variance right however large the mean is.

#include "gpuintrin_rs.hpp"

typedef float Vector __attribute__((vector_size(16)));

enum { THREADS = 128, VECTORS = 2 };

// `squares` is the sum of the squared distances from the mean.
struct Moments {
  float count, mean, squares;
};

// Launch a block of 128 threads for each row. `columns` is a multiple of 4, and at most 1024.
extern "C" __gpu_kernel void layer_norm(const Vector *__restrict input, const Vector *__restrict weights,
                                        const Vector *__restrict biases, uint32_t columns,
                                        float epsilon, Vector *__restrict output) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), width = columns / 4;
  const uint64_t start = (uint64_t)__gpu_block_id_x() * width;

  Vector x[VECTORS] = {};
  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width)
      x[v] = input[start + column];

  Moments own = {};
  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width)
      for (int i = 0; i < 4; ++i) {
        const float distance = x[v][i] - own.mean;
        own.count = 4 * v + i + 1;
        own.mean += distance * (1 / own.count);
        own.squares += distance * (x[v][i] - own.mean);
      }
  const Moments row = gpuintrin::block::reduce_with(own, [](Moments a, Moments b) {
    const float count = a.count + b.count, distance = b.mean - a.mean;
    const float step = distance * (b.count / __builtin_fmaxf(count, 1));
    return Moments{count, a.mean + step, a.squares + b.squares + distance * step * a.count};
  });
  const float scale = 1 / __builtin_elementwise_sqrt(row.squares / row.count + epsilon);

  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width)
      output[start + column] = (x[v] - row.mean) * scale * weights[column] + biases[column];
}
