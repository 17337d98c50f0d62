// cub::DeviceReduce has a host side, so it is built as a shared library.

#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

extern "C" int cub_version() { return CUB_VERSION; }

// As CUB's own call: a null `storage` asks only for its size.
extern "C" int cub_device_sum(void *storage, size_t *storage_size, const unsigned *values,
                              unsigned *total, int count, cudaStream_t stream) {
  return cub::DeviceReduce::Sum(storage, *storage_size, values, total, count, stream);
}
