// The router of a mixture of experts: each token's best 8 of 64, and their shares of a softmax.

#include "gpuintrin_rs.h"

typedef float Pair __attribute__((vector_size(8)));

// A wave must hold a tile, which only in SPIR-V it may not.
enum { THREADS = 256, LANES = 32, EXPERTS = 2 * LANES, CHOSEN = 8 };

// Both vendors have an instruction for 2^x, so no maths library is needed.
static float exponential(float x) { return __builtin_elementwise_exp2(x * 1.44269504f); }

// Launch a block of 256 threads for every 8 tokens. Scores are finite. The best expert comes first,
// and of equal ones the lowest.
__gpu_kernel void router(const Pair *restrict scores, uint32_t tokens, uint32_t *restrict experts,
                         float *restrict weights) {
  __gpu_assume_block_size(THREADS, 1, 1);
  const uint32_t thread = __gpu_thread_id_x(), lane = thread % LANES;
  const uint32_t token = __gpu_block_id_x() * (THREADS / LANES) + thread / LANES;
  if (token >= tokens)
    return;

  // Each lane has two experts, and offers the better one first.
  const Pair pair = scores[(uint64_t)token * LANES + lane];
  uint32_t expert = 2 * lane + (pair[1] > pair[0]);
  float offer = __builtin_fmaxf(pair[0], pair[1]), reserve = __builtin_fminf(pair[0], pair[1]);

  const float max = __gpu_tile_maxnum_f32(offer, LANES);
  const float sum = __gpu_tile_add_f32(exponential(offer - max) + exponential(reserve - max), LANES);

  // Each of the first 8 lanes keeps the winner of one round.
  uint32_t kept = 0;
#pragma unroll
  for (uint32_t rank = 0; rank < CHOSEN; ++rank) {
    const uint32_t winner = __gpu_tile_argmax_f32(offer, LANES);
    const uint32_t best = __gpu_shuffle_idx_u32(~0ull, winner, expert, LANES);
    if (lane == rank)
      kept = best;
    if (lane == winner) {
      expert ^= 1;
      offer = reserve;
      reserve = -__builtin_inff();
    }
  }
  if (lane < CHOSEN) {
    const float score = ((const float *)scores)[(uint64_t)token * EXPERTS + kept];
    experts[(uint64_t)token * CHOSEN + lane] = kept;
    weights[(uint64_t)token * CHOSEN + lane] = exponential(score - max) / sum;
  }
}
