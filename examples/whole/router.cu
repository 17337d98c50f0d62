// The router of a mixture of experts: each token's best 8 of COUNT * THREADS, and their shares of a softmax.

#include "rows.hpp"

enum { EXPERTS = COUNT * THREADS, CHOSEN = 8 };
static_assert(THREADS <= 32, "a token is a tile");

// Scores are finite. The best expert comes first, and of equal ones the lowest.
KERNEL(BLOCK, blocks_with(EXPERTS <= 128 ? 72 : 64))
router(const float *__restrict scores, uint32_t tokens, uint32_t *__restrict experts, float *__restrict weights) {
  SHARED Scratch scratch[ROWS];
  const Row token(tokens, EXPERTS);
  // A tile past the end repeats the last token, so that every row is known to be full.
  const uint64_t source = lesser((uint32_t)token.index, tokens - 1);
  float keys[COUNT];
  uint32_t positions[COUNT];
  team::load_row<THREADS, gpuintrin::descending>(keys, positions, scores + source * EXPERTS, EXPERTS);

  float max = keys[0], sum = -0.0f;
#pragma unroll
  for (const float key : keys)
    max = greater(max, key);
  max = team::reduce_max<THREADS>(max);
#pragma unroll
  for (const float key : keys)
    sum += exponential(key - max);
  const float scale = 1 / team::reduce_add<THREADS>(sum);

  team::top_k<THREADS, CHOSEN>(keys, positions, scratch[token.slot]);
#pragma unroll
  for (uint32_t item = 0; item * THREADS < CHOSEN; ++item) {
    const uint32_t rank = item * THREADS + token.thread;
    if (rank < CHOSEN && token.length != 0) {
      experts[token.index * CHOSEN + rank] = positions[item];
      weights[token.index * CHOSEN + rank] = exponential(keys[item] - max) * scale;
    }
  }
}
