// Layer norm in one pass. Welford's method keeps the variance right however large the mean is.

#include "common.hpp"

using Floats = Vector<float, 4>;

enum { THREADS = 128, VECTORS = 2 };

// `squares` is the sum of the squared distances from the mean.
struct Moments {
  float count, mean, squares;
};

// Launch a block of 128 threads for each row. `columns` is a multiple of 4, and at most 1024.
KERNEL(THREADS) layer_norm(const Floats *__restrict input, const Floats *__restrict weights,
                           const Floats *__restrict biases, uint32_t columns, float epsilon,
                           Floats *__restrict output) {
  const uint32_t thread = __gpu_thread_id_x(), width = columns / 4;
  const uint64_t start = (uint64_t)__gpu_block_id_x() * width;

  Floats x[VECTORS] = {};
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
  const Moments row = gpuintrin::block::reduce_with<THREADS>(own, [](Moments a, Moments b) {
    const float count = a.count + b.count, distance = b.mean - a.mean;
    const float step = distance * (b.count / greater(count, 1.0f));
    return Moments{count, a.mean + step, a.squares + b.squares + distance * step * a.count};
  });
  const float scale = 1 / square_root(row.squares / row.count + epsilon);

  for (uint32_t v = 0, column = thread; v < VECTORS; ++v, column += THREADS)
    if (column < width) {
      const Floats weight = weights[column], bias = biases[column];
      for (int i = 0; i < 4; ++i)
        x[v][i] = (x[v][i] - row.mean) * scale * weight[i] + bias[i];
      output[start + column] = x[v];
    }
}
