// The twins of examples/floats: the same algorithms and parameters, as CUDA would have them. They check
// no bound that they do not need.

#include "shuffles.cuh"

#include <cub/block/block_scan.cuh>

#define KERNEL extern "C" __global__ __launch_bounds__(256) void

extern "C" __global__ void saxpy(float a, const float *__restrict__ x, size_t count, float *__restrict__ y, size_t) {
  const size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index < count)
    y[index] += a * x[index];
}

KERNEL float_sum(const float *__restrict__ values, size_t count, float *total, size_t) {
  const size_t index = size_t(blockIdx.x) * 256 + threadIdx.x;
  const float of_warp = butterfly(index < count ? values[index] : 0, Add{});
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, of_warp);
}

__device__ __forceinline__ void pull_of_all(const float4 *__restrict__ bodies, size_t count, float softening,
                                            float4 *__restrict__ pulls) {
  __shared__ float4 tile[256];
  const uint32_t index = blockIdx.x * 256 + threadIdx.x;
  const float4 own = bodies[index];
  float4 pull = {};
  for (size_t start = 0; start < count; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 16
    for (int other = 0; other < 256; ++other) {
      const float4 body = tile[other];
      const float x = body.x - own.x, y = body.y - own.y, z = body.z - own.z;
      const float inverse = rsqrtf(softening + x * x + y * y + z * z);
      const float strength = body.w * inverse * inverse * inverse;
      pull.x += x * strength, pull.y += y * strength, pull.z += z * strength;
    }
    __syncthreads();
  }
  pulls[index] = pull;
}

// The assembler's order depends on the registers that it may use, so the twin gets the better of two bounds.
KERNEL n_body(const float4 *__restrict__ bodies, size_t count, float softening, float4 *__restrict__ pulls, size_t) {
  pull_of_all(bodies, count, softening, pulls);
}

template <class>
__global__ __launch_bounds__(256, 2) void n_body(const float4 *__restrict__ bodies, size_t count, float softening,
                                                 float4 *__restrict__ pulls, size_t) {
  pull_of_all(bodies, count, softening, pulls);
}
template __global__ void n_body<struct TwoBlocks>(const float4 *, size_t, float, float4 *, size_t);

KERNEL softmax(const float *__restrict__ input, size_t, uint32_t columns, float *__restrict__ output, size_t) {
  input += size_t(blockIdx.x) * columns, output += size_t(blockIdx.x) * columns;
  float max = -INFINITY, sum = 0;
  for (uint32_t column = threadIdx.x; column < columns; column += 256)
    max = fmaxf(max, input[column]);
  max = EveryThread::block_reduce<256>(max, Max{});
  for (uint32_t column = threadIdx.x; column < columns; column += 256)
    sum += expf(input[column] - max);
  const float scale = 1 / EveryThread::block_reduce<256>(sum, Add{});
  for (uint32_t column = threadIdx.x; column < columns; column += 256)
    output[column] = expf(input[column] - max) * scale;
}

// nvcc moves a struct of halves in pieces.
union Half8 {
  uint4 bits;
  __half2 pairs[4];
};

KERNEL half_norm(const uint4 *__restrict__ input, size_t, const uint4 *__restrict__ weights, size_t, uint32_t columns,
                 float epsilon, uint4 *__restrict__ output, size_t) {
  const uint32_t width = columns / 8;
  input += size_t(blockIdx.x) * width, output += size_t(blockIdx.x) * width;
  float squares = 0;
  for (uint32_t column = threadIdx.x; column < width; column += 256) {
    const Half8 x = {input[column]};
    for (const __half2 pair : x.pairs) {
      const float2 wide = __half22float2(pair);
      squares += wide.x * wide.x;
      squares += wide.y * wide.y;
    }
  }
  const float scale = rsqrtf(EveryThread::block_reduce<256>(squares, Add{}) / columns + epsilon);
  for (uint32_t column = threadIdx.x; column < width; column += 256) {
    Half8 x = {input[column]}, weight = {weights[column]};
    for (int i = 0; i < 4; ++i) {
      const float2 a = __half22float2(x.pairs[i]), b = __half22float2(weight.pairs[i]);
      x.pairs[i] = __floats2half2_rn(a.x * scale * b.x, a.y * scale * b.y);
    }
    output[column] = x.bits;
  }
}

extern "C" __global__ __launch_bounds__(256, 2) void gemm(const float4 *__restrict__ a, size_t,
                                                          const float4 *__restrict__ b, size_t, uint32_t m,
                                                          uint32_t n, uint32_t k, float4 *__restrict__ c, size_t) {
  __shared__ float4 a_tile[256], b_tile[256];
  const uint32_t thread = threadIdx.x, top = blockIdx.y * 32, left = blockIdx.x * 32;
  const uint32_t down = thread / 16, across = thread % 16;
  a += thread / 32 * (m / 4) + top + thread % 32;
  b += thread / 32 * (n / 4) + left + thread % 32;
  float sums[8][8] = {};
  for (uint32_t done = 0; done < k; done += 8, a += 2 * m, b += 2 * n) {
    a_tile[thread] = *a;
    b_tile[thread] = *b;
    __syncthreads();
#pragma unroll
    for (int step = 0; step < 8; ++step) {
      const float4 p = a_tile[step * 32 + down], q = a_tile[step * 32 + down + 16];
      const float4 r = b_tile[step * 32 + across], s = b_tile[step * 32 + across + 16];
      const float x[] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w}, y[] = {r.x, r.y, r.z, r.w, s.x, s.y, s.z, s.w};
#pragma unroll
      for (int cell = 0; cell < 64; ++cell)
        sums[cell / 8][cell % 8] += x[cell / 8] * y[cell % 8];
    }
    __syncthreads();
  }
#pragma unroll
  for (int row = 0; row < 8; ++row) {
    float4 *start = c + size_t(4 * (top + down + row / 4 * 16) + row % 4) * (n / 4) + left + across;
    start[0] = {sums[row][0], sums[row][1], sums[row][2], sums[row][3]};
    start[16] = {sums[row][4], sums[row][5], sums[row][6], sums[row][7]};
  }
}

KERNEL prefix_sums(const Words *__restrict__ input, size_t count, uint32_t *next_chunk, size_t, uint64_t *states,
                   size_t, Words *__restrict__ output, size_t) {
  scan_chunk<EveryThread>(input, 4 * count, next_chunk, states, output);
}

constexpr uint32_t OWN = 1u << 30, SO_FAR = 2u << 30, COUNT = OWN - 1;

KERNEL digit_counts(const uint32_t *__restrict__ keys, size_t n, uint32_t *counts, size_t) {
  __shared__ uint32_t bins[1024];
  const uint32_t t = threadIdx.x;
  for (int p = 0; p < 4; ++p)
    bins[p * 256 + t] = 0;
  __syncthreads();
  for (size_t start = blockIdx.x * 4096ull; start < n; start += gridDim.x * 4096ull) {
    uint32_t own[16];
#pragma unroll
    for (int i = 0; i < 16; ++i)
      if (start + i * 256 + t < n)
        own[i] = keys[start + i * 256 + t];
#pragma unroll
    for (int i = 0; i < 16; ++i)
      if (start + i * 256 + t < n)
        for (int p = 0; p < 4; ++p)
          atomicAdd(&bins[p * 256 + (own[i] >> 8 * p & 255)], 1);
  }
  __syncthreads();
  for (int p = 0; p < 4; ++p)
    atomicAdd(&counts[p * 256 + t], bins[p * 256 + t]);
}

extern "C" __global__ __launch_bounds__(256, 3) void sweep(uint32_t pass, const uint32_t *__restrict__ counts, size_t,
                                                           const uint32_t *__restrict__ keys, size_t n,
                                                           const uint32_t *__restrict__ values, size_t, uint32_t *states, size_t,
                                                           uint32_t *keys_out, size_t, uint32_t *values_out, size_t) {
  typedef cub::BlockScan<uint32_t, 256, cub::BLOCK_SCAN_WARP_SCANS> Scan;
  __shared__ uint32_t of_waves[2048], bases[256], ticket;
  __shared__ uint2 staged[4096];
  __shared__ Scan::TempStorage storage[2];
  const uint32_t t = threadIdx.x, lane = t % 32, w = t / 32, shift = pass * 8;
  volatile uint32_t *const published = states;
  if (t == 0)
    ticket = atomicAdd(&states[gridDim.x * 256], 1);
  for (int i = 0; i < 8; ++i)
    of_waves[i * 256 + t] = 0;
  __syncthreads();
  const size_t tile = ticket, first = tile * 4096 + w * 512 + lane;
  uint32_t own[16], ranks[16];
#pragma unroll
  for (int i = 0; i < 16; ++i)
    own[i] = first + i * 32 < n ? keys[first + i * 32] : ~0u;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    uint32_t digit = own[i] >> shift & 255, peers = ~0u;
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) {
      const bool set = digit >> bit & 1;
      const uint32_t votes = __ballot_sync(~0u, set);
      peers &= set ? votes : ~votes;
    }
    const uint32_t rank = __popc(peers & ((1u << lane) - 1));
    const uint32_t before = rank == 0 ? atomicAdd(&of_waves[w * 256 + digit], __popc(peers)) : 0;
    ranks[i] = rank + __shfl_sync(~0u, before, __ffs(peers) - 1);
  }
  __syncthreads();
  uint32_t total = 0, offsets[8], local, global, before = 0;
  for (int i = 0; i < 8; ++i)
    offsets[i] = total, total += of_waves[i * 256 + t];
  published[tile * 256 + t] = total | OWN;
  Scan(storage[0]).ExclusiveSum(total, local);
  Scan(storage[1]).ExclusiveSum(counts[pass * 256 + t], global);
  for (int i = 0; i < 8; ++i)
    of_waves[i * 256 + t] = offsets[i] + local;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; ++i)
    staged[ranks[i] + of_waves[w * 256 + (own[i] >> shift & 255)]] = {own[i], first + i * 32 < n ? values[first + i * 32] : 0};
  for (size_t other = tile; other > 0;) {
    const uint32_t state = published[(other - 1) * 256 + t];
    if (!state)
      continue;
    before += state & COUNT;
    if (state & SO_FAR)
      break;
    --other;
  }
  published[tile * 256 + t] = (before + total) | SO_FAR;
  bases[t] = global + before - local;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; ++i)
    if (const uint32_t at = i * 256 + t; tile * 4096 + at < n) {
      const uint2 pair = staged[at];
      const uint32_t to = bases[pair.x >> shift & 255] + at;
      keys_out[to] = pair.x, values_out[to] = pair.y;
    }
}

extern "C" __global__ __launch_bounds__(128) void attention(const float4 *__restrict__ q, size_t, const float4 *__restrict__ k, size_t,
                                                            const float4 *__restrict__ v, size_t, uint32_t length, float4 *out, size_t) {
  __shared__ float4 keys[512], values[512];
  const size_t t = threadIdx.x, head = blockIdx.y * size_t(length), row = head + blockIdx.x * 128 + t;
  float4 own[16], sums[16] = {};
  float max = -INFINITY, total = 0;
  for (int j = 0; j < 16; ++j)
    own[j] = q[row * 16 + j];
  for (size_t start = 0; start < length; start += 32) {
    for (int i = 0; i < 4; ++i)
      keys[i * 128 + t] = k[(head + start) * 16 + i * 128 + t], values[i * 128 + t] = v[(head + start) * 16 + i * 128 + t];
    __syncthreads();
#pragma unroll 1
    for (int group = 0; group < 8; ++group) {
      float s[4] = {}, p[4], next = max;
#pragma unroll
      for (int j = 0; j < 16; ++j)
        for (int g = 0; g < 4; ++g) {
          const float4 key = keys[(group * 4 + g) * 16 + j];
          s[g] = fmaf(own[j].w, key.w, fmaf(own[j].z, key.z, fmaf(own[j].y, key.y, fmaf(own[j].x, key.x, s[g]))));
        }
      for (int g = 0; g < 4; ++g)
        s[g] *= .125f, next = fmaxf(next, s[g]);
      const float fade = expf(max - next);
      total *= fade, max = next;
      for (int g = 0; g < 4; ++g)
        p[g] = expf(s[g] - next), total += p[g];
#pragma unroll
      for (int j = 0; j < 16; ++j) {
        float4 &a = sums[j];
        a = {a.x * fade, a.y * fade, a.z * fade, a.w * fade};
        for (int g = 0; g < 4; ++g) {
          const float4 e = values[(group * 4 + g) * 16 + j];
          a = {fmaf(p[g], e.x, a.x), fmaf(p[g], e.y, a.y), fmaf(p[g], e.z, a.z), fmaf(p[g], e.w, a.w)};
        }
      }
    }
    __syncthreads();
  }
  const float scale = 1 / total;
  for (int j = 0; j < 16; ++j)
    out[row * 16 + j] = {sums[j].x * scale, sums[j].y * scale, sums[j].z * scale, sums[j].w * scale};
}

KERNEL stencil(const float *__restrict__ heat, size_t, uint32_t width, uint32_t height, uint32_t depth, float rate,
               float *__restrict__ next, size_t) {
  const uint32_t x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, first = blockIdx.z * 16;
  if (x >= width || y >= height)
    return;
  const size_t plane = size_t(width) * height;
  for (uint32_t z = first; z < min(depth, first + 16); ++z) {
    const size_t at = z * plane + size_t(y) * width + x;
    float value = heat[at];
    if (x > 0 && x + 1 < width && y > 0 && y + 1 < height && z > 0 && z + 1 < depth) {
      const float around = heat[at - 1] + heat[at + 1] + heat[at - width] + heat[at + width] + heat[at - plane] + heat[at + plane];
      value += rate * (around - 6 * value);
    }
    next[at] = value;
  }
}

KERNEL convolution(const float *__restrict__ image, size_t, const float *__restrict__ weights, size_t, uint32_t width,
                   uint32_t height, float *__restrict__ output, size_t) {
  __shared__ float tile[38 * 38];
  const uint32_t left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (uint32_t index = threadIdx.y * 32 + threadIdx.x; index < 38 * 38; index += 256) {
    const uint32_t x = left + index % 38 - 3, y = top + index / 38 - 3;
    tile[index] = x < width && y < height ? image[size_t(y) * width + x] : 0;
  }
  __syncthreads();
  const int x = threadIdx.x, y = 4 * threadIdx.y;
  float sums[4] = {};
#pragma unroll
  for (int tap = 0; tap < 49; ++tap)
    for (int pixel = 0; pixel < 4; ++pixel)
      sums[pixel] += weights[tap] * tile[(y + pixel + tap / 7) * 38 + x + tap % 7];
  for (int pixel = 0; pixel < 4; ++pixel)
    if (left + x < width && top + y + pixel < height)
      output[size_t(top + y + pixel) * width + left + x] = sums[pixel];
}

KERNEL search(const uint32_t *__restrict__ starts, size_t, const uint32_t *__restrict__ edges, size_t,
              const uint32_t *__restrict__ frontier, size_t count, uint32_t level, uint32_t *visited, size_t,
              uint32_t *levels, size_t, uint32_t *next, size_t) {
  const size_t index = size_t(blockIdx.x) * 256 + threadIdx.x;
  if (index >= count)
    return;
  const uint32_t vertex = frontier[index];
  for (uint32_t edge = starts[vertex], end = starts[vertex + 1]; edge < end; ++edge) {
    const uint32_t neighbour = edges[edge], word = neighbour / 32, bit = 1u << neighbour % 32;
    if (!(visited[word] & bit) && !(atomicOr(&visited[word], bit) & bit)) {
      levels[neighbour] = level;
      next[1 + atomicAdd(next, 1)] = neighbour;
    }
  }
}
