// The floor: it moves as many bytes as a kernel must.
extern "C" __global__ void copy(const uint4 *__restrict__ from, uint4 *__restrict__ to) {
  to[blockIdx.x * blockDim.x + threadIdx.x] = from[blockIdx.x * blockDim.x + threadIdx.x];
}
