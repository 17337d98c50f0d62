// The kernel, which needs relocatable device code to reach polynomial.cu.

extern __constant__ int coefficients[3];
extern __device__ int calls;
__device__ int polynomial(int x);

static __device__ int offset = 1000;
__device__ const int defaults[3] = {5, 3, 2};

static __global__ void apply(int *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] = polynomial(values[i]) + offset + (i < 3 && defaults[i] != coefficients[i]);
}

// Returns how often the kernel called `polynomial`.
int evaluate(int *values, int n, cudaStream_t stream) {
  int chosen[3] = {}, count = 0;
  cudaMemcpyFromSymbol(chosen, defaults, sizeof chosen);
  cudaMemcpyToSymbol(coefficients, chosen, sizeof chosen);
  apply<<<(n + 63) / 64, 64, 0, stream>>>(values, n);
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  return count;
}
