// An ordinary CUDA program, to check without a GPU: gpuintrin-cpu-cc reverse.cu -o reverse && ./reverse
#include <cstdio>

__global__ void reverse(int *values, int count) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[count - 1 - threadIdx.x];
}

int main() {
  const int count = 96;
  int values[count], *on_device;
  for (int i = 0; i < count; ++i)
    values[i] = i;
  cudaMalloc(&on_device, sizeof values);
  cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice);
  reverse<<<1, count, sizeof values>>>(on_device, count);
  cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
  std::printf("%d\n", values[0]);
}
