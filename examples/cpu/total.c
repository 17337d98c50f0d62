// A kernel and its test, which needs no GPU.
//
//   clang -fsanitize=thread total.c -o total $(pkg-config --cflags --libs gpuintrin-rs-cpu) && ./total

#include <gpuintrin_rs_cpu.h>
#include <stdio.h>

// Adds `values` to `*sum`, with one atomic for each block.
__gpu_kernel void total(const uint32_t *values, uint32_t *sum) {
  static __gpu_local uint32_t of_waves[32] __attribute__((loader_uninitialized));
  const uint32_t value = values[__gpu_global_id(__GPU_X_DIM)];
  const uint32_t of_wave = __gpu_lane_add_u32(~0ull, value);
  if (__gpu_lane_id() == 0)
    of_waves[__gpu_wave_id()] = of_wave;
  __gpu_sync_threads();
  if (__gpu_thread_id_x() == 0) {
    uint32_t of_block = 0;
    for (uint32_t wave = 0; wave < __gpu_num_waves(); ++wave)
      of_block += of_waves[wave];
    __atomic_fetch_add(sum, of_block, __ATOMIC_RELAXED);
  }
}

struct arguments {
  uint32_t values[1024], sum;
};

static void body(void *context) {
  struct arguments *arguments = context;
  total(arguments->values, &arguments->sum);
}

int main(void) {
  struct arguments arguments = {.sum = 0};
  for (uint32_t i = 0; i < 1024; ++i)
    arguments.values[i] = i;
  gpuintrin_cpu_launch launch = {.blocks = {4, 1, 1}, .threads = {256, 1, 1}, .wave_size = 64, .seed = 1};
  if (gpuintrin_cpu_run(&launch, body, &arguments))
    return 1;
  printf("%u\n", arguments.sum);
  return arguments.sum != 1023 * 1024 / 2;
}
