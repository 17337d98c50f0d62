// The router of a mixture of experts: each token's best 8 of 64, and their shares of a softmax.

#include "common.hpp"

using Pair = Vector<float, 2>;

enum { THREADS = 256, PAIRS = 32, EXPERTS = 2 * PAIRS, CHOSEN = 8 };

// Integers in the order of the floats, for which GPUs have faster maxima. Adding zero makes the two zeros equal.
DEVICE int32_t key_of(float score) {
  const int32_t bits = __builtin_bit_cast(int32_t, score + 0.0f);
  return bits ^ (bits >> 31 & 0x7FFFFFFF);
}

// Launch a block of 256 threads for every 8 tokens. Scores are finite. The best expert comes first,
// and of equal ones the lowest.
KERNEL(THREADS) router(const Pair *__restrict scores, uint32_t tokens, uint32_t *__restrict experts,
                       float *__restrict weights) {
  __gpu_assume_block_size(THREADS, 1, 1);
  // In a wave of 16 or 8, each has two or four pairs of experts.
  const uint32_t lanes = tile_lanes(), pairs = PAIRS / lanes;
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % lanes;
  const uint32_t token = __gpu_block_id_x() * (THREADS / lanes) + thread / lanes;
  if (token >= tokens)
    return;

  // A pair offers its better expert first.
  enum { MOST = PAIRS / 8 };
  uint32_t expert[MOST];
  int32_t offer[MOST], reserve[MOST];
  float better[MOST], worse[MOST], max = 0, sum = -0.0f;
  for (uint32_t p = 0; p < pairs; ++p) {
    const Pair pair = scores[(uint64_t)token * PAIRS + (lane * pairs + p)];
    expert[p] = 2 * (lane * pairs + p) + (pair[1] > pair[0]);
    better[p] = greater(pair[0], pair[1]), worse[p] = lesser(pair[0], pair[1]);
    offer[p] = key_of(better[p]), reserve[p] = key_of(worse[p]);
    max = p ? greater(max, better[p]) : better[p];
  }
  max = __gpu_tile_maxnum_f32(max, lanes);
  for (uint32_t p = 0; p < pairs; ++p)
    sum += exponential(better[p] - max) + exponential(worse[p] - max);
  sum = __gpu_tile_add_f32(sum, lanes);

  // Each of the first 8 lanes keeps the winner of one round.
  uint32_t kept = 0;
#pragma unroll
  for (uint32_t rank = 0; rank < CHOSEN; ++rank) {
    uint32_t own = 0;
    for (uint32_t p = 1; p < pairs; ++p)
      own = offer[p] > offer[own] ? p : own;
    const bool is_best = offer[own] == __gpu_tile_max_i32(offer[own], lanes);
    const uint32_t best = __gpu_tile_min_u32(is_best ? expert[own] : ~0u, lanes);
    if (lane == rank)
      kept = best;
    if (expert[own] == best) {
      expert[own] ^= 1;
      offer[own] = reserve[own];
      reserve[own] = key_of(-infinity());
    }
  }
  if (lane < CHOSEN) {
    const float score = ((const float *)scores)[(uint64_t)token * EXPERTS + kept];
    experts[(uint64_t)token * CHOSEN + lane] = kept;
    weights[(uint64_t)token * CHOSEN + lane] = exponential(score - max) / sum;
  }
}
