// Finds the least and the greatest of a million numbers, with two atomics for each block.
//
//   clang++ --offload-arch=gfx942 -O2 range.hip -o range -lamdhip64 \
//     $(pkg-config --cflags --libs gpuintrin-rs-hip)

#include <hip/hip_runtime.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <gpuintrin_rs.hpp>

struct Range {
  int least, greatest;
};

extern "C" __global__ void find_range(const int *values, unsigned count, Range *range) {
  uint64_t i = __gpu_global_id(__GPU_X_DIM);
  // Every thread of a block must call, so those past the end repeat the first value.
  int value = values[i < count ? i : 0];
  int least = gpuintrin::block_reduce_min(value);
  int greatest = gpuintrin::block_reduce_max(value);
  if (__gpu_thread_id_x() == 0) {
    atomicMin(&range->least, least);
    atomicMax(&range->greatest, greatest);
  }
}

static void check(hipError_t status) {
  if (status != hipSuccess) {
    std::fprintf(stderr, "HIP failed: %s\n", hipGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

int main() {
  const unsigned count = 1000000, block = 256;
  int *values;
  Range *range;
  check(hipMallocManaged(&values, count * sizeof(int)));
  check(hipMallocManaged(&range, sizeof(Range)));
  for (unsigned i = 0; i < count; i++)
    values[i] = std::rand() - RAND_MAX / 2;
  *range = {INT_MAX, INT_MIN};

  find_range<<<(count + block - 1) / block, block>>>(values, count, range);
  check(hipGetLastError());
  check(hipDeviceSynchronize());
  std::printf("from %d to %d\n", range->least, range->greatest);
}
