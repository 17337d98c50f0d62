// The kernels of examples/whole in CUDA, statement for statement. `Peer` brings the collectives, each
// in the weakest form that the kernel can use, and its name is that of its algorithm in the results.

#pragma once

#include <cstdint>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <cuda_fp16.h>

constexpr uint32_t ALL = 0xFFFFFFFF;

// The rows that a tile takes at once, and the values that a thread scans.
constexpr uint32_t ROWS = 4, ITEMS = 16;

template <class T, int N> struct alignas(sizeof(T) * N) Vector {
  T items[N];
  __device__ T &operator[](int i) { return items[i]; }
  __device__ const T &operator[](int i) const { return items[i]; }
};
using Floats = Vector<float, 4>;
using Halves = Vector<__half, 8>;
using Words = Vector<uint32_t, 4>;

using Add = cuda::std::plus<>;
using Max = cuda::maximum<>;

struct Moments {
  float count, mean, squares;
};

struct Merge {
  __device__ Moments operator()(Moments a, Moments b) const {
    const float count = a.count + b.count, distance = b.mean - a.mean;
    const float step = distance * (b.count / fmaxf(count, 1));
    return {count, a.mean + step, a.squares + b.squares + distance * step * a.count};
  }
};

__device__ inline float exponential(float x) { return exp2f(x * 1.44269504f); }

// For one call in a kernel, which needs no second barrier.
template <class T> __device__ T from_first_thread(T value) {
  __shared__ T slot;
  if (threadIdx.x == 0)
    slot = value;
  __syncthreads();
  return slot;
}

template <class Peer>
__global__ __launch_bounds__(128) void matvec(const Floats *__restrict__ matrix,
                                              const Floats *__restrict__ vector, uint32_t rows,
                                              uint32_t columns, float *__restrict__ product) {
  const uint32_t lane = threadIdx.x % 32, width = columns / 4;
  const uint32_t first = (blockIdx.x * 4 + threadIdx.x / 32) * ROWS;
  float sums[ROWS] = {};
#pragma unroll 4
  for (uint32_t column = lane; column < width; column += 32) {
    const Floats x = vector[column];
    for (uint32_t r = 0; r < ROWS; ++r) {
      const uint64_t row = min(first + r, rows - 1);
      const Floats a = matrix[row * width + column];
      for (int i = 0; i < 4; ++i)
        sums[r] += a[i] * x[i];
    }
  }
  Peer::template store_sums<32>(sums, product, first, rows);
}

template <class Peer>
__global__ __launch_bounds__(256) void dots(const Floats *__restrict__ left,
                                            const Floats *__restrict__ right, uint32_t rows,
                                            float *__restrict__ products) {
  const uint32_t lane = threadIdx.x % 8, first = (blockIdx.x * 32 + threadIdx.x / 8) * ROWS;
  float sums[ROWS] = {};
  for (uint32_t r = 0; r < ROWS; ++r) {
    const uint64_t row = min(first + r, rows - 1);
    const Floats a = left[row * 8 + lane], b = right[row * 8 + lane];
    for (int i = 0; i < 4; ++i)
      sums[r] += a[i] * b[i];
  }
  Peer::template store_sums<8>(sums, products, first, rows);
}

template <class Peer>
__global__ __launch_bounds__(256) void rms_norm(const Halves *__restrict__ input,
                                                const Halves *__restrict__ weights, uint32_t columns,
                                                float epsilon, Halves *__restrict__ output) {
  const uint32_t width = columns / 8;
  const uint64_t start = uint64_t{blockIdx.x} * width;
  Halves x[2] = {};
  for (uint32_t v = 0, column = threadIdx.x; v < 2; ++v, column += 256)
    if (column < width)
      x[v] = input[start + column];

  float squares = 0;
  for (int v = 0; v < 2; ++v)
    for (int i = 0; i < 8; ++i)
      squares += float(x[v][i]) * float(x[v][i]);
  squares = Peer::template block_reduce<256>(squares, Add{});
  const float scale = 1 / sqrtf(squares / columns + epsilon);

  for (uint32_t v = 0, column = threadIdx.x; v < 2; ++v, column += 256)
    if (column < width) {
      Halves y = weights[column];
      for (int i = 0; i < 8; ++i)
        y[i] = float(x[v][i]) * scale * float(y[i]);
      output[start + column] = y;
    }
}

template <class Peer>
__global__ __launch_bounds__(128) void layer_norm(const Floats *__restrict__ input,
                                                  const Floats *__restrict__ weights,
                                                  const Floats *__restrict__ biases, uint32_t columns,
                                                  float epsilon, Floats *__restrict__ output) {
  const uint32_t width = columns / 4;
  const uint64_t start = uint64_t{blockIdx.x} * width;
  Floats x[2] = {};
  for (uint32_t v = 0, column = threadIdx.x; v < 2; ++v, column += 128)
    if (column < width)
      x[v] = input[start + column];

  Moments own = {};
  for (uint32_t v = 0, column = threadIdx.x; v < 2; ++v, column += 128)
    if (column < width)
      for (int i = 0; i < 4; ++i) {
        const float distance = x[v][i] - own.mean;
        own.count = 4 * v + i + 1;
        own.mean += distance * (1 / own.count);
        own.squares += distance * (x[v][i] - own.mean);
      }
  const Moments row = Peer::template block_reduce<128>(own, Merge{});
  const float scale = 1 / sqrtf(row.squares / row.count + epsilon);

  for (uint32_t v = 0, column = threadIdx.x; v < 2; ++v, column += 128)
    if (column < width) {
      const Floats weight = weights[column], bias = biases[column];
      for (int i = 0; i < 4; ++i)
        x[v][i] = (x[v][i] - row.mean) * scale * weight[i] + bias[i];
      output[start + column] = x[v];
    }
}

template <class Peer>
__global__ __launch_bounds__(256) void short_softmax(const Floats *__restrict__ input, uint32_t rows,
                                                     uint32_t columns, Floats *__restrict__ output) {
  const uint32_t lane = threadIdx.x % 32, width = columns / 4;
  const uint32_t first = (blockIdx.x * 8 + threadIdx.x / 32) * ROWS;
  const uint64_t start = uint64_t{first} * width + lane;
  Floats x[ROWS];
  for (uint32_t r = 0; r < ROWS; ++r) {
    x[r] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    if (lane < width && first + r < rows)
      x[r] = input[start + r * width];
  }

  float maxima[ROWS], sums[ROWS];
  for (int r = 0; r < ROWS; ++r)
    maxima[r] = fmaxf(fmaxf(x[r][0], x[r][1]), fmaxf(x[r][2], x[r][3]));
  Peer::reduce_each(maxima, Max{});

  for (int r = 0; r < ROWS; ++r) {
    for (int i = 0; i < 4; ++i)
      x[r][i] = exponential(x[r][i] - maxima[r]);
    sums[r] = (x[r][0] + x[r][1]) + (x[r][2] + x[r][3]);
  }
  Peer::reduce_each(sums, Add{});

  for (uint32_t r = 0; r < ROWS; ++r)
    if (lane < width && first + r < rows) {
      const float scale = 1 / sums[r];
      output[start + r * width] = {x[r][0] * scale, x[r][1] * scale, x[r][2] * scale, x[r][3] * scale};
    }
}

template <class Peer>
__global__ __launch_bounds__(256) void sort_rows(const uint32_t *__restrict__ input, uint32_t rows,
                                                 uint32_t columns, uint32_t *__restrict__ output) {
  const uint32_t lane = threadIdx.x % 32, first = (blockIdx.x * 8 + threadIdx.x / 32) * ROWS;
  const uint64_t start = uint64_t{first} * columns + lane;
  uint32_t keys[ROWS];
  for (uint32_t r = 0; r < ROWS; ++r)
    keys[r] = lane < columns && first + r < rows ? input[start + r * columns] : UINT32_MAX;
#pragma unroll
  for (int r = 0; r < ROWS; ++r)
    keys[r] = Peer::sort(keys[r]);
  for (uint32_t r = 0; r < ROWS; ++r)
    if (lane < columns && first + r < rows)
      output[start + r * columns] = keys[r];
}

// The first warp calls it with its chunk's sum. Lane 0 gets the sum of all earlier chunks.
template <class Peer> struct LookBack {
  enum : uint64_t { NOTHING, OWN_SUM, SUM_SO_FAR };
  uint64_t *states;
  uint32_t chunk;

  __device__ void publish(uint64_t status, uint32_t sum) const {
    if (threadIdx.x == 0)
      asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(states + chunk), "l"(status << 32 | sum));
  }

  __device__ uint32_t operator()(uint32_t own_sum) const {
    publish(OWN_SUM, own_sum);
    uint32_t before = 0, complete = 0;
    for (int32_t other = chunk - 1 - threadIdx.x; !complete; other -= 32) {
      uint64_t state = SUM_SO_FAR << 32;
      do
        if (other >= 0)
          asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(state) : "l"(states + other));
      while (__any_sync(ALL, state >> 32 == NOTHING));
      complete = __ballot_sync(ALL, state >> 32 == SUM_SO_FAR);
      before += Peer::first_lane_sum(complete & ((1u << threadIdx.x) - 1) ? 0 : uint32_t(state));
    }
    publish(SUM_SO_FAR, before + own_sum);
    return before;
  }
};

template <class Peer>
__device__ __forceinline__ void scan_chunk(const Words *__restrict__ input, uint32_t count, uint32_t *next_chunk,
                                           uint64_t *states, Words *__restrict__ output) {
  const uint32_t chunk = from_first_thread(threadIdx.x == 0 ? atomicAdd(next_chunk, 1) : 0);
  const uint32_t first = (chunk * 256 + threadIdx.x) * (ITEMS / 4);
  uint32_t items[ITEMS];
  for (int v = 0; v < ITEMS / 4; ++v) {
    Words x = {};
    if (first + v < count / 4)
      x = input[first + v];
    for (int i = 0; i < 4; ++i)
      items[4 * v + i] = x[i];
  }
  Peer::template exclusive_sum<256>(items, LookBack<Peer>{states, chunk});
  for (int v = 0; v < ITEMS / 4; ++v)
    if (first + v < count / 4)
      output[first + v] = {items[4 * v], items[4 * v + 1], items[4 * v + 2], items[4 * v + 3]};
}

template <class Peer>
__global__ __launch_bounds__(256) void scan(const Words *__restrict__ input, uint32_t count,
                                            uint32_t *next_chunk, uint64_t *states,
                                            Words *__restrict__ output) {
  scan_chunk<Peer>(input, count, next_chunk, states, output);
}
