// CUB's device-wide functions have a host side, so they are built as a shared library. Each takes the
// arguments of the example that it is named after, as a launch does.

#include <cub/device/device_reduce.cuh>

extern "C" int sum(void **arguments, cudaStream_t stream) {
  static void *storage;
  static size_t size = 1 << 20;
  if (!storage)
    cudaMalloc(&storage, size);
  const int count = *(unsigned long long *)arguments[1];
  return cub::DeviceReduce::Sum(storage, size, *(const unsigned **)arguments[0], *(unsigned **)arguments[2], count, stream);
}
