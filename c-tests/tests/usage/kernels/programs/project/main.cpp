// Plain C++ that calls the runtime. It prints nothing and exits with status 0 if the results are right.

#include <cstdio>
#include <cuda_runtime.h>

int evaluate(int *values, int n, cudaStream_t stream);

int main() {
  constexpr int n = 100;
  int host[n], *device;
  for (int x = 0; x < n; ++x)
    host[x] = x;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&device, sizeof host);
  cudaMemcpyAsync(device, host, sizeof host, cudaMemcpyHostToDevice, stream);
  const int calls = evaluate(device, n, stream);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  cudaStreamDestroy(stream);

  int wrong = 0;
  for (int x = 0; x < n; ++x)
    wrong += host[x] != 2 * x * x + 3 * x + 5 + 1100;
  const cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess && calls == n && !wrong)
    return 0;
  std::fprintf(stderr, "%s, %d calls, %d wrong values\n", cudaGetErrorString(error), calls, wrong);
  return 1;
}
