// The row kernels as one tunes them by hand.

#include "../whole/shuffles.cuh"
#include "row.cuh"

// In registers, with consecutive ranks in each lane, so that most steps need no shuffle. A merge starts with the mirror image.
template <class R, bool PAIRS> struct Bitonic {
  struct Storage {};
  static constexpr bool STRIPED = false;

  static __device__ void keep(R &row, int item, bool is_lower, float key, uint32_t column) {
    if (!PAIRS)
      row.keys[item] = is_lower ? fminf(row.keys[item], key) : fmaxf(row.keys[item], key);
    else if (is_lower ? key < row.keys[item] : key > row.keys[item])
      row.keys[item] = key, row.columns[item] = column;
  }
  // Compares each rank with the one that differs in the bits `flip`, of which `distance` is the highest.
  template <int DISTANCE, int FLIP> static __device__ void step(R &row) {
    const R before = row;
    UNROLLED for (int item = 0; item < R::COUNT; ++item) {
      const int other = item ^ FLIP % R::COUNT, lanes = FLIP / R::COUNT;
      if (lanes == 0)
        keep(row, item, item < other, before.keys[other], before.columns[other]);
      else
        keep(row, item, (row.thread & DISTANCE / R::COUNT) == 0, __shfl_xor_sync(ALL, before.keys[other], lanes),
             PAIRS ? __shfl_xor_sync(ALL, before.columns[other], lanes) : 0);
    }
    if constexpr (DISTANCE > 1)
      step<DISTANCE / 2, DISTANCE / 2>(row);
  }
  template <int HALF = 1> static __device__ void sort(R &row, Storage &storage) {
    step<HALF, 2 * HALF - 1>(row);
    if constexpr (2 * HALF < R::COUNT * R::THREADS)
      sort<2 * HALF>(row, storage);
  }
};

template <int THREADS> struct ByButterfly {
  template <class Op> static __device__ float reduce(float x, Op op) { return butterfly<THREADS>(x, op); }
  static __device__ uint32_t best(float offer, uint32_t column) {
    UNROLLED for (int distance = 1; distance < THREADS; distance *= 2) {
      const float theirs = partner(offer, distance);
      const uint32_t their_column = __shfl_xor_sync(ALL, column, distance);
      if ((theirs > offer) | ((theirs == offer) & (their_column < column)))
        offer = theirs, column = their_column;
    }
    return column;
  }
};
template <class R> using Butterfly = Selecting<InRounds<ByButterfly<R::THREADS>>>;

// Each lane of a warp sorts its keys once. A round is then two `redux.sync`, and the winner's lane moves up its next key.
struct FromQueues : Redux {
  template <int K, class R, class Emit> static __device__ void select(R &row, Emit emit) {
    int64_t queue[R::COUNT];
    UNROLLED for (int item = 0; item < R::COUNT; ++item)
      queue[item] = int64_t{~ordered(__float_as_int(row.keys[item]))} << 32 | row.columns[item];
    // Batcher's odd-even merge sort.
    UNROLLED for (int level = 0; level < 5; ++level)
      UNROLLED for (int stage = level; stage >= 0; --stage)
        UNROLLED for (int lower = 0; lower < R::COUNT; ++lower)
          if (const int upper = lower + (1 << stage);
              upper < R::COUNT && lower >> level >> 1 == upper >> level >> 1 && (lower >> stage & 1) == (stage != level))
            if (queue[upper] < queue[lower])
              cuda::std::swap(queue[lower], queue[upper]);
    uint32_t kept = 0;
    UNROLLED for (int rank = 0; rank < K; ++rank) {
      const int key = queue[0] >> 32;
      const uint32_t own = queue[0], column = __reduce_min_sync(ALL, key == __reduce_min_sync(ALL, key) ? own : UINT32_MAX);
      if (row.thread == rank)
        kept = column;
      if (column == own)
        UNROLLED for (int item = 0; item < R::COUNT && item < K - 1 - rank; ++item)
          queue[item] = item + 1 < R::COUNT ? queue[(item + 1) % R::COUNT] : INT64_MAX;
    }
    if (row.thread < K)
      emit(row.thread, kept);
  }
};
template <class> using Queues = Selecting<FromQueues>;
