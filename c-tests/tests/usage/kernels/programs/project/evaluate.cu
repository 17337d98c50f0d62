// The kernel, which needs relocatable device code to reach polynomial.cu.

extern __constant__ int coefficients[3];
extern __device__ int calls;
__device__ int polynomial(int x);

static __device__ int offset = 1000;
__device__ const int defaults[3] = {5, 3, 2};

// No kernel uses these constants, and the second points to what only the host has.
__device__ const int block_size = 64;
int blocks_for(int n) { return (n + 63) / 64; }
int (*const grid_size)(int) = blocks_for;

static __global__ void apply(int *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] = polynomial(values[i]) + offset + (i < 3 && defaults[i] != coefficients[i]);
}

// Returns how often the kernel called `polynomial`.
int evaluate(int *values, int n, cudaStream_t stream) {
  int chosen[3] = {}, count = 0, threads = 1;
  cudaMemcpyFromSymbol(&threads, block_size, sizeof threads);
  cudaMemcpyFromSymbol(chosen, defaults, sizeof chosen);
  cudaMemcpyToSymbol(coefficients, chosen, sizeof chosen);
  apply<<<grid_size(n), threads, 0, stream>>>(values, n);
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  return count;
}
