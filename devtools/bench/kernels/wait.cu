// Keeps the GPU busy while the host queues launches. With no time to wait, it is an empty kernel.

extern "C" __global__ void wait_cycles(unsigned cycles) {
  if (cycles != 0)
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}
