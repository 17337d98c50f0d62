// A valid CUDA program that checks its kernels against scalar host code, in waves of 32 or 64.
// It prints only failed checks. With the vendor's prefix replaced, it is also a valid HIP program.

#ifdef __HIPCC__
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#else
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#endif

#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <thread>
#include <vector>

static std::atomic<int> failures;

static void check(bool holds, int line, const char *text) {
  if (!holds) {
    std::fprintf(stderr, "line %d: %s\n", line, text);
    ++failures;
  }
}
#define CHECK(...) check((__VA_ARGS__), __LINE__, #__VA_ARGS__)
#define OK(...) CHECK((__VA_ARGS__) == cudaSuccess)

// Device memory starts unwritten, so a kernel's write that the checker misses causes a report later.
template <class T> struct Buffer {
  T *data = nullptr;
  size_t count;
  explicit Buffer(size_t n) : count(n) { OK(cudaMalloc(&data, n * sizeof(T))); }
  explicit Buffer(const std::vector<T> &from) : Buffer(from.size()) {
    OK(cudaMemcpy(data, from.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { OK(cudaFree(data)); }
  std::vector<T> read() const {
    std::vector<T> to(count);
    OK(cudaMemcpy(to.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    return to;
  }
};
using Ints = std::vector<int>;

template <class F> static Ints on_host(int n, F f) {
  Ints values;
  for (int i = 0; i < n; ++i)
    values.push_back(f(i));
  return values;
}

template <class F> __global__ void tabulate(int *out, int n, F f) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = f(i);
}

template <class F> static Ints on_device(int n, F f) {
  Buffer<int> out(n);
  tabulate<<<(n + 63) / 64, 64>>>(out.data, n, f);
  return out.read();
}

namespace {
__global__ void anonymous(int *out) { out[0] = 1; }
} // namespace
extern "C" __global__ void unmangled(int *out) { out[1] = 2; }
namespace outer {
template <int N, class T> static __global__ void defaulted(T *out, int add = 1) { out[2] = N + add; }
} // namespace outer
__global__ void overloaded(int *out) { out[3] = 4; }
__global__ void overloaded(int *out, int value) { out[4] = value; }
__global__ void by_address(int *out, short value) { out[5] = value; }

static void kernel_names() {
  Buffer<int> out(6);
  void (*const pointer)(int *) = anonymous;
  pointer<<<1, 1>>>(out.data);
  unmangled<<<1, 1>>>(out.data);
  outer::defaulted<2><<<1, 1>>>(out.data);
  overloaded<<<1, 1>>>(out.data);
  overloaded<<<1, 1>>>(out.data, 5);
  short six = 6;
  void *arguments[] = {&out.data, &six};
  OK(cudaLaunchKernel((const void *)by_address, dim3(1), dim3(1), arguments, 0, nullptr));
  CHECK(out.read() == Ints{1, 2, 3, 4, 5, 6});
}

struct Empty {};
struct alignas(64) Aligned { int value; };
struct Padded { char small; double large; };

// Each thread has its own copy of the arguments, so changing them is not a race.
__global__ void take(bool flag, Empty, char c, Aligned aligned, Padded padded, std::array<int, 99> many, int *out) {
  aligned.value += threadIdx.x;
  many[threadIdx.x] += many[98];
  out[threadIdx.x] = flag + c + aligned.value + padded.small + int(padded.large) + many[threadIdx.x] +
                     int(uintptr_t(&aligned) % alignof(Aligned));
}

static void arguments() {
  Buffer<int> out(4);
  std::array<int, 99> many{};
  many[98] = 32;
  take<<<1, 4>>>(true, Empty{}, 2, Aligned{4}, Padded{8, 16}, many, out.data);
  CHECK(out.read() == Ints{63, 64, 65, 66});
}

struct Shape {
  __device__ virtual int area(int scale) const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area(int scale) const override { return side * side * scale; }
};
__global__ void create(Shape **shape) { *shape = new Square(3); }
__global__ void destroy(Shape **shape) { delete *shape; }

__host__ __device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
__device__ int (*device_function)(int) = factorial;

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define IS_DEVICE 1
#else
#define IS_DEVICE 0
#endif
__host__ __device__ int is_device() { return IS_DEVICE; }

static void language() {
  const int step = 7;
  const auto mixed = [=] __host__ __device__(int i) {
    constexpr int primes[] = {2, 3, 5, 7};
    return step * primes[i % 4] + "text"[i % 4] + int(std::sqrt(float(i * i))) + int(std::fmax(i, 9.0));
  };
  CHECK(on_device(100, mixed) == on_host(100, mixed));
  CHECK(on_device(1, [] __device__(int) { return is_device(); }) == Ints{1} && !is_device());

  Buffer<Shape *> owner(1);
  Shape **const shape = owner.data;
  create<<<1, 1>>>(shape);
  CHECK(on_device(3, [=] __device__(int i) { return (*shape)->area(i); }) == Ints{0, 9, 18});
  destroy<<<1, 1>>>(shape);

  int (*function)(int) = nullptr;
  OK(cudaMemcpyFromSymbol(&function, device_function, sizeof function));
  CHECK(on_device(5, [=] __device__(int i) { return function(i); }) == Ints{1, 1, 2, 6, 24});
}

template <class F> static Ints negated(F f) {
  return on_device(1, [=] __device__(int i) { return -f(i); });
}

// A lambda or a type that only one pass sees changes the mangled names of the later ones.
static void local_types() {
#if !IS_DEVICE
  CHECK([](int i) { return i == 1; }(1));
#endif
  CHECK(on_device(1, [] __device__(int) { return 1; }) == Ints{1});
  if (sizeof(int) == 1)
    on_device(1, [] __device__(int) { return 2; });
  CHECK(negated([] __device__(int) { return 3; }) == Ints{-3} && negated([] __device__(int) { return 4; }) == Ints{-4});
#if IS_DEVICE
  // With these, the later lambdas' numbers have one digit for the host and two for the device.
  [](int) {}(0), [](int) {}(0), [](int) {}(0), [](int) {}(0), [](int) {}(0), [](int) {}(0), [](int) {}(0);
  {
    struct Local { __device__ int operator()(int) const { return 0; } };
    struct { __device__ int operator()(int) const { return 0; } } unnamed;
  }
#endif
  CHECK(on_device(1, [] __device__(int) { return 5; }) == Ints{5});
  struct Local { __device__ int operator()(int) const { return 6; } };
  struct { __device__ int operator()(int) const { return 7; } } unnamed;
  CHECK(on_device(1, Local{}) == Ints{6} && on_device(1, unnamed) == Ints{7});
}

static void numbers() {
  // A GPU's conversions to integers saturate, whereas x86 returns the most negative value.
  const Buffer<float> floats({1e20f, -1e20f, NAN, 2.5f});
  const float *const in = floats.data;
  CHECK(on_device(4, [=] __device__(int i) { return __float2int_rn(in[i]); }) == Ints{INT32_MAX, INT32_MIN, 0, 2});
  CHECK(on_device(3, [] __device__(int i) { return __clz(i) + 100 * __ffs(i); }) == Ints{32, 131, 230});
  // Above 2,048 a half holds only even numbers, and ties round to an even significand.
  const auto add = [] __device__(int i) { return int(__half2float(__hadd(__float2half(2048), __float2half(i)))); };
  CHECK(on_device(4, add) == Ints{2048, 2048, 2050, 2052});
}

static __device__ int counts[4] = {1, 2, 3, 4};
__device__ int *second_count = counts + 1;
__device__ int zeros[4];
__device__ const int squares[] = {0, 1, 4, 9};
template <class T> __device__ T bias = T(10);
__constant__ int weights[4];
__managed__ int visits = 5;
// The host names only one of these, whose mangled names differ as those of two lambdas do.
static __device__ int STAGE1_a, STAGE2_a;

__global__ void use_variables(int *out) {
  const int i = threadIdx.x;
  out[i] = *second_count + zeros[i] + squares[i] + bias<int> + int(bias<float>) + weights[i] + STAGE1_a + STAGE2_a;
  atomicAdd(&visits, 1);
}

static void variables() {
  const int values[] = {100, 200};
  OK(cudaMemcpyToSymbol(weights, values, sizeof values, 2 * sizeof(int)));
  OK(cudaMemcpyToSymbol(bias<int>, values, sizeof(int)));
  OK(cudaMemcpyToSymbol(STAGE2_a, values, sizeof(int)));
  void *address = nullptr;
  OK(cudaGetSymbolAddress(&address, counts));
  OK(cudaMemcpy(address, values, sizeof values, cudaMemcpyHostToDevice));
  ++visits;
  Buffer<int> out(4);
  use_variables<<<1, 4>>>(out.data);
  CHECK(out.read() == Ints{410, 411, 514, 619});
  CHECK(visits == 10);
}

// All extern arrays start at the same address, whatever their names and types.
extern __shared__ double dynamic_doubles[];
template <class T> __global__ void reverse(T *values) {
  extern __shared__ __align__(8) unsigned char dynamic_bytes[];
  __shared__ Padded staged[64];
  const int i = threadIdx.x, mirror = blockDim.x - 1 - i;
  reinterpret_cast<T *>(dynamic_bytes)[i] = values[i];
  staged[i].small = 1;
  staged[i].large = i;
  __syncthreads();
  const Padded copy = staged[mirror]; // This also reads the padding, which nobody wrote.
  values[i] = reinterpret_cast<T *>(dynamic_doubles)[int(copy.large)] + copy.small;
}

// The last block to finish adds up the sums of all blocks.
__device__ unsigned tickets;
__global__ void __launch_bounds__(128) sum(const int *in, int n, int *of_blocks, int *total) {
  __shared__ int of_tiles[4];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = i < n ? in[i] : 0;
  const auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  for (int distance = 16; distance; distance /= 2)
    value += tile.shfl_xor(value, distance);
  if (tile.thread_rank() == 0)
    of_tiles[threadIdx.x / 32] = value;
  cooperative_groups::tiled_partition<128>(cooperative_groups::this_thread_block()).sync();
  if (threadIdx.x != 0)
    return;
  of_blocks[blockIdx.x] = of_tiles[0] + of_tiles[1] + of_tiles[2] + of_tiles[3];
  __threadfence();
  if (atomicInc(&tickets, gridDim.x) != gridDim.x - 1)
    return;
  __threadfence();
  *total = 0;
  for (unsigned block = 0; block < gridDim.x; ++block)
    *total += of_blocks[block];
}

// Only thread 0 touches `total` in the loop. An optimiser may hoist that read for all threads, but it is not a race.
__global__ void owner_adds(int *out, unsigned n) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  for (unsigned i = 0; i < n; ++i)
    if (threadIdx.x == i * 100)
      total += i + 1;
  __syncthreads();
  out[threadIdx.x] = total;
}

static void cooperation() {
  Buffer<int> totals(2);
  owner_adds<<<1, 2>>>(totals.data, 4);
  CHECK(totals.read() == Ints{1, 1});

  Buffer<int> ints(on_host(50, [](int i) { return i * i; }));
  reverse<<<1, 50, 50 * sizeof(int)>>>(ints.data);
  CHECK(ints.read() == on_host(50, [](int i) { return (49 - i) * (49 - i) + 1; }));
  Buffer<double> doubles({0.5, 1.5});
  reverse<<<1, 2, 2 * sizeof(double)>>>(doubles.data);
  CHECK(doubles.read() == std::vector<double>{2.5, 1.5});

  Buffer<int> in(on_host(300, [](int i) { return i; })), of_blocks(3), total(1);
  sum<<<3, 128>>>(in.data, 300, of_blocks.data, total.data);
  CHECK(total.read() == Ints{299 * 300 / 2});

  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, (const void *)sum));
  CHECK(attributes.maxThreadsPerBlock == 128);

  int lanes = 0;
#ifdef __HIPCC__
  OK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  const auto last_lane = [] __device__(int i) { return __shfl(i, warpSize - 1); };
#else
  OK(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  const auto last_lane = [] __device__(int i) { return __shfl_sync(__activemask(), i, warpSize - 1); };
#endif
  CHECK(on_device(128, last_lane) == on_host(128, [=](int i) { return i | (lanes - 1); }));
}

__global__ void increment(int *values, size_t pitch = 0) {
  ++values[threadIdx.y * pitch / sizeof(int) + threadIdx.x];
}

static void memory() {
  int *pitched, rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
  size_t pitch;
  OK(cudaMallocPitch((void **)&pitched, &pitch, sizeof rows[0], 2));
  OK(cudaMemcpy2D(pitched, pitch, rows, sizeof rows[0], sizeof rows[0], 2, cudaMemcpyHostToDevice));
  increment<<<1, dim3(3, 2)>>>(pitched, pitch);
  OK(cudaMemcpy2D(rows, sizeof rows[0], pitched, pitch, sizeof rows[0], 2, cudaMemcpyDefault));
  CHECK(rows[0][0] == 2 && rows[1][2] == 7);
  OK(cudaFree(pitched));

  Ints registered{1, 2};
  int *mapped;
  OK(cudaHostRegister(registered.data(), 2 * sizeof(int), cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer((void **)&mapped, registered.data(), 0));
  increment<<<1, 2>>>(mapped);
  OK(cudaDeviceSynchronize());
  OK(cudaHostUnregister(registered.data()));
  CHECK(registered == Ints{2, 3});

  // A program may recover from this error, so it must not cause a report.
  CHECK(cudaMalloc(&mapped, size_t(1) << 50) == cudaErrorMemoryAllocation);
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
  OK(cudaFree(nullptr));
}

// A captured launch runs once for each launch of the graph, and not during the capture.
static void replay_graph() {
  Buffer<int> value(1);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaMemsetAsync(value.data, 0, sizeof(int), stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  increment<<<1, 1, 0, stream>>>(value.data);
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  for (int i = 0; i < 3; ++i)
    OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(value.read() == Ints{3});
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaStreamDestroy(stream));
}

static void host_threads() {
  std::thread threads[3];
  for (std::thread &thread : threads)
    thread = std::thread(replay_graph);
  for (std::thread &thread : threads)
    thread.join();
}

// The vendors register a file's kernels before its constructors run.
static const Ints before_main = [] {
  Buffer<int> value(Ints{41});
  increment<<<1, 1>>>(value.data);
  return value.read();
}();

int main() {
  CHECK(before_main == Ints{42});
  kernel_names();
  arguments();
  language();
  local_types();
  numbers();
  variables();
  cooperation();
  memory();
  host_threads();
  OK(cudaDeviceSynchronize());
  OK(cudaGetLastError());
  return failures != 0;
}
