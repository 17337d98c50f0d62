// The router of a mixture of experts: each token's best 8 of 64, and their shares of a softmax.

#include "gpuintrin_rs.h"

typedef float Pair __attribute__((vector_size(8)));

enum { THREADS = 256, PAIRS = 32, EXPERTS = 2 * PAIRS, CHOSEN = 8 };

// Both vendors have an instruction for 2^x, so no maths library is needed.
static float exponential(float x) { return __builtin_elementwise_exp2(x * 1.44269504f); }

// Launch a block of 256 threads for every 8 tokens. Scores are finite. The best expert comes first,
// and of equal ones the lowest.
__gpu_kernel void router(const Pair *restrict scores, uint32_t tokens, uint32_t *restrict experts,
                         float *restrict weights) {
  __gpu_assume_block_size(THREADS, 1, 1);
  // Constants, but in SPIR-V, where it needs at least 8 lanes.
  // In a wave of 16 or 8, each has two or four pairs of experts.
  const uint32_t lanes = __builtin_elementwise_min(__gpu_num_lanes(), 32u), pairs = PAIRS / lanes;
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % lanes;
  const uint32_t token = __gpu_block_id_x() * (THREADS / lanes) + thread / lanes;
  if (token >= tokens)
    return;

  // A pair offers its better expert first.
  enum { MOST = PAIRS / 8 };
  uint32_t expert[MOST];
  float offer[MOST], reserve[MOST], max = 0, sum = -0.0f;
  for (uint32_t p = 0; p < pairs; ++p) {
    const Pair pair = scores[(uint64_t)token * PAIRS + (lane * pairs + p)];
    expert[p] = 2 * (lane * pairs + p) + (pair[1] > pair[0]);
    offer[p] = __builtin_fmaxf(pair[0], pair[1]), reserve[p] = __builtin_fminf(pair[0], pair[1]);
    max = p ? __builtin_fmaxf(max, offer[p]) : offer[p];
  }
  max = __gpu_tile_maxnum_f32(max, lanes);
  for (uint32_t p = 0; p < pairs; ++p)
    sum += exponential(offer[p] - max) + exponential(reserve[p] - max);
  sum = __gpu_tile_add_f32(sum, lanes);

  // Each of the first 8 lanes keeps the winner of one round.
  uint32_t kept = 0;
#pragma unroll
  for (uint32_t rank = 0; rank < CHOSEN; ++rank) {
    uint32_t own = 0;
    for (uint32_t p = 1; p < pairs; ++p)
      own = offer[p] > offer[own] ? p : own;
    const uint32_t winner = __gpu_tile_argmax_f32(offer[own], lanes);
    const uint32_t best = __gpu_shuffle_idx_u32(~0ull, winner, expert[own], lanes);
    if (lane == rank)
      kept = best;
    if (lane == winner) {
      expert[own] ^= 1;
      offer[own] = reserve[own];
      reserve[own] = -__builtin_inff();
    }
  }
  if (lane < CHOSEN) {
    const float score = ((const float *)scores)[(uint64_t)token * EXPERTS + kept];
    experts[(uint64_t)token * CHOSEN + lane] = kept;
    weights[(uint64_t)token * CHOSEN + lane] = exponential(score - max) / sum;
  }
}
