// The twins of examples/floats: the same algorithms and parameters, as CUDA would have them. They check
// no bound that they do not need.

#include "shuffles.cuh"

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
