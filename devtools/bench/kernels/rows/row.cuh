// What the peers of the row kernels share. They have the examples' parameters and launch, but know the row's length as a constant.

#pragma once

#include "../whole/kernels.cuh"

#define UNROLLED _Pragma("unroll")

template <int LENGTH, int ITEMS, int TEAM> struct Row {
  static constexpr int COLUMNS = LENGTH, COUNT = ITEMS, THREADS = TEAM;
  static constexpr int BLOCK = THREADS <= 32 ? 128 : THREADS, IN_BLOCK = BLOCK / THREADS;
  // The items that hold keys, and how many of them one instruction loads.
  static constexpr int LOADED = (COLUMNS + THREADS - 1) / THREADS, RUN = LOADED % 4 == 0 ? 4 : LOADED % 2 == 0 ? 2 : 1;

  const uint32_t thread = threadIdx.x % THREADS, slot = threadIdx.x / THREADS;
  // The benchmark's rows fill its blocks.
  const uint64_t index = blockIdx.x * IN_BLOCK + slot;
  float keys[COUNT];
  uint32_t columns[COUNT];

  static __device__ bool is_inside(uint32_t column) { return COLUMNS % THREADS == 0 || column < COLUMNS; }
  static __device__ void sync() { THREADS <= 32 ? __syncwarp() : __syncthreads(); }

  __device__ Row(const float *input, float padding) {
    UNROLLED for (int item = 0; item < COUNT; ++item)
      keys[item] = padding, columns[item] = (item / RUN * THREADS + thread) * RUN + item % RUN;
    UNROLLED for (int item = 0; item < LOADED; item += RUN)
      if (is_inside(columns[item])) {
        const auto run = *reinterpret_cast<const Vector<float, RUN> *>(input + index * COLUMNS + columns[item]);
        UNROLLED for (int i = 0; i < RUN; ++i) keys[item + i] = run[i];
      }
  }

  // For ranks that go round the threads.
  template <class T> __device__ void store_striped(const T (&items)[COUNT], T *output) const {
    UNROLLED for (int item = 0; item < LOADED; ++item)
      if (is_inside(item * THREADS + thread))
        output[index * COLUMNS + item * THREADS + thread] = items[item];
  }

  // For consecutive ranks in each thread. An odd stride avoids bank conflicts.
  typedef uint32_t Exchange[THREADS * (COUNT | 1)];
  template <class T> __device__ void store_blocked(T (&items)[COUNT], T *output, Exchange &exchange) const {
    T *const staged = reinterpret_cast<T *>(exchange);
    sync();
    UNROLLED for (int item = 0; item < COUNT; ++item) staged[thread * (COUNT | 1) + item] = items[item];
    sync();
    UNROLLED for (int item = 0; item < LOADED; ++item) {
      const uint32_t rank = item * THREADS + thread;
      items[item] = staged[COUNT % 2 == 1 ? rank : rank + rank / COUNT];
    }
    store_striped(items, output);
  }
};

// `Peer` has its `Storage`, says whether it leaves the ranks `STRIPED`, and sorts. It need not be stable.
template <class R, class Peer, bool PAIRS> __device__ void sort_row(const float *input, float *output, uint32_t *order) {
  __shared__ union {
    typename Peer::Storage storage;
    typename R::Exchange exchange;
  } shared[R::IN_BLOCK];
  R row(input, INFINITY);
  Peer::sort(row, shared[row.slot].storage);
  const auto store = [&](auto &items, auto *to) {
    Peer::STRIPED ? row.store_striped(items, to) : row.store_blocked(items, to, shared[row.slot].exchange);
  };
  store(row.keys, output);
  if (PAIRS)
    store(row.columns, order);
}

// `Peer` reduces, and selects: it calls a function with each rank and its column, in some thread.
template <class R, class Peer> __device__ void route(const float *scores, uint32_t *experts, float *weights) {
  R token(scores, -INFINITY);
  float max = token.keys[0], sum = -0.0f;
  UNROLLED for (const float key : token.keys) max = fmaxf(max, key);
  max = Peer::reduce(max, Max{});
  UNROLLED for (const float key : token.keys) sum += exponential(key - max);
  const float scale = 1 / Peer::reduce(sum, Add{});
  Peer::template select<8>(token, [&](uint32_t rank, uint32_t expert) {
    experts[token.index * 8 + rank] = expert;
    weights[token.index * 8 + rank] = exponential(scores[token.index * R::COLUMNS + expert] - max) * scale;
  });
}

// The usual selection: in each round, every thread offers its best key, and the winner's is struck out.
template <class Team> struct InRounds : Team {
  template <int K, class R, class Emit> static __device__ void select(R &row, Emit emit) {
    uint32_t kept[(K + R::THREADS - 1) / R::THREADS] = {};
    UNROLLED for (int rank = 0; rank < K; ++rank) {
      float offer = row.keys[0];
      uint32_t column = 0;
      // Relative to the thread's first, the columns are constants.
      UNROLLED for (int item = 1; item < R::COUNT; ++item)
        if (row.keys[item] > offer)
          offer = row.keys[item], column = row.columns[item] - row.columns[0];
      column = Team::best(offer, column + row.columns[0]);
      if (row.thread == rank % R::THREADS)
        kept[rank / R::THREADS] = column;
      UNROLLED for (int item = 0; item < R::COUNT; ++item)
        if (column - row.columns[0] == row.columns[item] - row.columns[0])
          row.keys[item] = -INFINITY;
    }
    UNROLLED for (int item = 0; item * R::THREADS < K; ++item)
      if (item * R::THREADS + row.thread < K)
        emit(item * R::THREADS + row.thread, kept[item]);
  }
};

// A top-k from a selection, which gives only columns.
template <class Peer> struct Selecting : Peer {
  template <int K, class R> static __device__ void top_k(R &row, const float *input, float *output, uint32_t *order) {
    Peer::template select<K>(row, [&](uint32_t rank, uint32_t column) {
      output[row.index * K + rank] = input[row.index * R::COLUMNS + column], order[row.index * K + rank] = column;
    });
  }
};

// Each of these makes one kernel. The last arguments are those of `Row`.
#define KERNEL(name, ...) extern "C" __global__ __launch_bounds__(Row<__VA_ARGS__>::BLOCK) void name
#define INPUT const float *__restrict__ input, uint32_t
#define SORT(name, Peer, K, ...) \
  KERNEL(name, __VA_ARGS__)(INPUT, uint32_t, float *output) { \
    sort_row<Row<__VA_ARGS__>, Peer<Row<__VA_ARGS__>, false>, false>(input, output, nullptr); \
  }
#define ARGSORT(name, Peer, K, ...) \
  KERNEL(name, __VA_ARGS__)(INPUT, uint32_t, float *output, uint32_t *order) { \
    sort_row<Row<__VA_ARGS__>, Peer<Row<__VA_ARGS__>, true>, true>(input, output, order); \
  }
#define TOP_K(name, Peer, K, ...) \
  KERNEL(name, __VA_ARGS__)(INPUT, uint32_t, float *output, uint32_t *order) { \
    Row<__VA_ARGS__> row(input, -INFINITY); \
    Peer<Row<__VA_ARGS__>>::top_k<K>(row, input, output, order); \
  }
#define ROUTER(name, Peer, K, ...) \
  KERNEL(name, __VA_ARGS__)(INPUT, uint32_t *experts, float *weights) { \
    route<Row<__VA_ARGS__>, Peer<Row<__VA_ARGS__>>>(input, experts, weights); \
  }
