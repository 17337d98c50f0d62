// Sums each row of a matrix in one block. The kernel is the same for HIP.

#include <cstdio>
#include <gpuintrin_rs.hpp>

constexpr int THREADS = 128, ROWS = 3, COLUMNS = 1000;

__global__ void row_sums(const float *matrix, int columns, float *sums) {
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += THREADS)
    sum += matrix[blockIdx.x * columns + column];
  sum = gpuintrin::block::reduce_add<THREADS>(sum);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

__managed__ float matrix[ROWS * COLUMNS], sums[ROWS];

int main() {
  // Without a GPU, the host cannot use managed memory.
  cudaError_t error = cudaFree(nullptr);
  if (error == cudaSuccess) {
    for (int i = 0; i < ROWS * COLUMNS; ++i)
      matrix[i] = float(i / COLUMNS + 1);
    row_sums<<<ROWS, THREADS>>>(matrix, COLUMNS, sums);
    cudaDeviceSynchronize();
    error = cudaGetLastError();
  }
  if (error != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("%g %g %g\n", sums[0], sums[1], sums[2]); // 1000 2000 3000
}
