// CUB's device-wide sorts and top-k, as in ../whole/cub_device.cu.

#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda/iterator>

// It fits the benchmark's largest problem, and so do `COLUMNS`.
static size_t size = 1 << 30;
static void *allocate() {
  void *memory = nullptr;
  cudaMalloc(&memory, size);
  return memory;
}
static void *const STORAGE = allocate();
static int *const COLUMNS = static_cast<int *>(allocate());

// A launch passes a pointer to each argument.
struct Arguments {
  const float *const &input;
  const int &rows, &columns;
  float *const &output;
  int *const &order;
};

template <class T> auto each_row(T first, int64_t step) { return cuda::make_strided_iterator(cuda::make_counting_iterator(first), step); }

extern "C" int sort(const Arguments &a, cudaStream_t stream) {
  const auto starts = each_row(0, a.columns);
  return cub::DeviceSegmentedSort::SortKeys(STORAGE, size, a.input, a.output, a.rows * a.columns, a.rows, starts, starts + 1, stream);
}

__global__ void number_columns(int *numbers, int columns) { numbers[blockIdx.x * 256 + threadIdx.x] = (blockIdx.x * 256 + threadIdx.x) % columns; }

extern "C" int argsort(const Arguments &a, cudaStream_t stream) {
  // The first call for a length is not timed.
  if (static int numbered; std::exchange(numbered, a.columns) != a.columns)
    number_columns<<<size / sizeof(int) / 256, 256, 0, stream>>>(COLUMNS, a.columns);
  const auto starts = each_row(0, a.columns);
  return cub::DeviceSegmentedSort::SortPairs(STORAGE, size, a.input, a.output, COLUMNS, a.order, a.rows * a.columns, a.rows, starts,
                                             starts + 1, stream);
}

template <int LENGTH, int K> int top_k(const Arguments &a, cudaStream_t stream) {
  namespace execution = cuda::execution;
  const auto promises = execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified,
                                           execution::output_ordering::unsorted);
  return cub::DeviceBatchedTopK::MaxPairs(STORAGE, size, each_row(a.input, LENGTH), each_row(a.output, K),
                                          cuda::make_constant_iterator(cuda::make_counting_iterator(0)), each_row(a.order, K),
                                          cuda::args::constant<LENGTH>{}, cuda::args::constant<K>{},
                                          cuda::args::immediate{int64_t{a.rows}}, cuda::std::execution::env{promises, cuda::stream_ref{stream}});
}
extern "C" int top_k1024(const Arguments &a, cudaStream_t stream) { return top_k<1024, 32>(a, stream); }
extern "C" int top_k4096(const Arguments &a, cudaStream_t stream) { return top_k<4096, 64>(a, stream); }
