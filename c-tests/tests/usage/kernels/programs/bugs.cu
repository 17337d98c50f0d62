// Programs with bugs. `main` runs the case that its argument names, and returns 0 without checking any error.
// The tests find the lines that a report must name by their comments.

#include <cassert>
#include <cstdio>
#include <cstring>

constexpr int N = 8;
constexpr size_t BYTES = N * sizeof(int);

// Case NAME launches NAME_kernel, if it has a kernel of its own. It may use these variables.
static int *zeros, *p, host[2 * N];
__device__ int counts[N];
__constant__ int weights[N];

__global__ void past_end_kernel(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // past_end
static void past_end() {
  cudaMalloc(&p, BYTES); // past_end allocated
  past_end_kernel<<<3, 3>>>(p);
}

__global__ void before_start_kernel(int *in, int *out) { *out = in[int(threadIdx.x) - 1]; } // before_start
static void before_start() {
  cudaMallocManaged(&p, BYTES); // before_start allocated
  before_start_kernel<<<1, 1>>>(p, zeros);
}

__global__ void past_variable_kernel() { atomicAdd(&counts[threadIdx.x], 1); } // past_variable
static void past_variable() { past_variable_kernel<<<1, N + 1>>>(); }

__global__ void past_constant_kernel(int *out) { out[threadIdx.x] = weights[threadIdx.x + 1]; } // past_constant
static void past_constant() { past_constant_kernel<<<1, N>>>(zeros); }

__global__ void past_shared_kernel(int *out, int shift) {
  __shared__ int tile[N];
  tile[threadIdx.x + shift] = threadIdx.x; // past_shared
  __syncthreads();
  out[threadIdx.x] = tile[N - 1 - threadIdx.x];
}
static void past_shared() { past_shared_kernel<<<1, N>>>(zeros, 1); }

__global__ void before_shared_kernel(int *out) {
  __shared__ int halo[N];
  halo[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = halo[int(threadIdx.x) - 1]; // before_shared
}
static void before_shared() { before_shared_kernel<<<1, N>>>(zeros); }

__global__ void past_dynamic_kernel() {
  extern __shared__ int sized_at_launch[];
  sized_at_launch[threadIdx.x] = 1; // past_dynamic
}
static void past_dynamic() { past_dynamic_kernel<<<1, N, N>>>(); }

// An optimiser may merge the two stores into one that has no line.
__global__ void in_branch_kernel(int *odd, int *even, int n) {
  if (n % 2)
    odd[N] = 1; // in_branch
  else
    even[N] = 1;
}
static void in_branch() {
  cudaMalloc(&p, BYTES); // in_branch allocated
  in_branch_kernel<<<1, 1>>>(p, zeros, 1);
}

__global__ void first_guess_kernel(int *at) {
  int old = *at, seen; // first_guess
  while ((seen = atomicCAS(at, old, old * 2 + 1)) != old)
    old = seen;
}
static void first_guess() { first_guess_kernel<<<1, 2>>>(zeros); }

static void host_as_device() {
  cudaMemcpy(&p, zeros, sizeof p, cudaMemcpyDeviceToDevice); // host_as_device
}

static void managed_after_free() {
  cudaMallocManaged(&p, BYTES); // managed_after_free allocated
  cudaFree(p);                  // managed_after_free freed
  fwrite(p, 1, BYTES, stdout);  // managed_after_free
}

__global__ void after_free_kernel(int *out) { *out = 1; } // after_free
static void after_free() {
  cudaMalloc(&p, BYTES); // after_free allocated
  cudaFree(p);           // after_free freed
  // The allocator must not hide the bug by reusing the address.
  cudaMalloc(&zeros, BYTES);
  after_free_kernel<<<1, 1>>>(p);
}

__global__ void after_reset_kernel(int *out) { *out = 1; } // after_reset
static void after_reset() {
  cudaMalloc(&p, BYTES); // after_reset allocated
  cudaDeviceReset();
  after_reset_kernel<<<1, 1>>>(p);
}

__global__ void after_delete_kernel(int *out) {
  int *volatile values = new int[N](); // after_delete allocated
  delete[] values;                     // after_delete freed
  *out = values[1];                    // after_delete
}
static void after_delete() { after_delete_kernel<<<1, 1>>>(zeros); }

static void second_free() {
  cudaMalloc(&p, BYTES); // second_free allocated
  cudaFree(p);           // second_free freed
  cudaFree(p);           // second_free
}

static void copy_past_end() {
  cudaMalloc(&p, BYTES);                                    // copy_past_end allocated
  cudaMemcpy(p, host, sizeof host, cudaMemcpyHostToDevice); // copy_past_end
}

static void copy_after_free() {
  cudaMalloc(&p, BYTES);                              // copy_after_free allocated
  cudaFree(p);                                        // copy_after_free freed
  cudaMemcpy(host, p, BYTES, cudaMemcpyDeviceToHost); // copy_after_free
}

static void copy_past_symbol() { cudaMemcpyToSymbol(weights, host, sizeof host); } // copy_past_symbol

// The fill takes a count of bytes, not of values.
__global__ void unwritten_kernel(int *sums) { sums[threadIdx.x] += 1; } // unwritten
static void unwritten() {
  cudaMalloc(&p, BYTES); // unwritten allocated
  cudaMemset(p, 0, N);
  unwritten_kernel<<<1, N>>>(p);
}

__global__ void unwritten_copy_kernel(int *sum) { *sum += 1; } // unwritten_copy
static void unwritten_copy() {
  int *from;
  cudaMalloc(&from, BYTES);
  cudaMalloc(&p, BYTES); // unwritten_copy allocated
  cudaMemcpy(p, from, BYTES, cudaMemcpyDeviceToDevice);
  unwritten_copy_kernel<<<1, 1>>>(p);
}

__global__ void unwritten_shared_kernel(int *out) {
  __shared__ int sum;
  atomicAdd(&sum, 1); // unwritten_shared
  if (__syncthreads_and(1) && threadIdx.x == 0)
    *out = sum;
}
static void unwritten_shared() { unwritten_shared_kernel<<<1, N>>>(zeros); }

static void host_reads_device() {
  cudaMalloc(&p, BYTES);     // host_reads_device allocated
  std::printf("%d\n", p[1]); // host_reads_device
}

__global__ void device_writes_host_kernel(int *out) { *out = 1; } // device_writes_host
static void device_writes_host() { device_writes_host_kernel<<<1, 1>>>(host); }

__global__ void null_pointer_kernel(int *out) { out[1] = 1; } // null_pointer
static void null_pointer() { null_pointer_kernel<<<1, 1>>>(nullptr); }

__global__ void race_kernel(int *sum) { *sum += 1; } // race
static void race() { race_kernel<<<2, 1>>>(zeros); }

// The barrier after the write is missing.
__global__ void broadcast_kernel(int *out) {
  __shared__ int value;
  if (threadIdx.x == 0)
    value = 5;
  out[threadIdx.x] = value; // broadcast
}
static void broadcast() { broadcast_kernel<<<1, N>>>(zeros); }

__global__ void assertion_kernel() { assert(threadIdx.x < 5); } // assertion
static void assertion() { assertion_kernel<<<1, N>>>(); }

__global__ void large_block_kernel() {}
static void large_block() { large_block_kernel<<<1, 1025>>>(); } // large_block

__global__ void __launch_bounds__(64) past_bounds_kernel() {}
static void past_bounds() { past_bounds_kernel<<<1, 128>>>(); } // past_bounds

// For going on after a report: three bugs, of which the first happens twice.
static void several() {
  past_end();
  past_end();
  race();
  unwritten();
}

// A refused launch is forgotten once it has been read, but a kernel's bug stays until the reset.
static void errors() {
  large_block();
  std::puts(cudaGetErrorName(cudaPeekAtLastError()));
  std::puts(cudaGetErrorName(cudaGetLastError()));
  std::puts(cudaGetErrorName(cudaGetLastError()));
  past_end();
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
  std::puts(cudaGetErrorName(cudaGetLastError()));
  std::puts(cudaGetErrorName(cudaMalloc(&p, BYTES)));
  cudaDeviceReset();
  std::puts(cudaGetErrorName(cudaMalloc(&p, BYTES)));
}

#define CASE(name) {#name, name}
static const struct {
  const char *name;
  void (*run)();
} cases[] = {
    CASE(past_end), CASE(before_start), CASE(past_variable), CASE(past_constant), CASE(past_shared),
    CASE(before_shared), CASE(past_dynamic), CASE(in_branch), CASE(first_guess), CASE(host_as_device),
    CASE(managed_after_free), CASE(after_free),
    CASE(after_reset), CASE(after_delete), CASE(second_free), CASE(copy_past_end), CASE(copy_after_free),
    CASE(copy_past_symbol), CASE(unwritten), CASE(unwritten_copy), CASE(unwritten_shared), CASE(host_reads_device),
    CASE(device_writes_host), CASE(null_pointer), CASE(race), CASE(broadcast), CASE(assertion),
    CASE(large_block), CASE(past_bounds), CASE(several), CASE(errors),
};

int main(int argc, char **argv) {
  cudaMalloc(&zeros, BYTES);
  cudaMemset(zeros, 0, BYTES);
  for (const auto &each : cases)
    if (argc == 2 && std::strcmp(argv[1], each.name) == 0) {
      each.run();
      return 0;
    }
  std::fputs("no such case\n", stderr);
  return 2;
}
