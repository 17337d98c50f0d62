// The functions that take pointers, as an OpenCL kernel or an OpenMP program. probe.rs has the model.

#include <gpuintrin_rs.h>

#define FIELDS 12

#ifdef _OPENMP
#include <stdio.h>

#pragma omp begin declare target
// This operator does not commute: after an odd step, the next one goes backwards.
static void then(void *lower, const void *upper, void *context) {
  uint32_t *a = lower, b = *(const uint32_t *)upper;
  *a = *a & *(uint32_t *)context ? *a - b : *a + b;
}
#pragma omp end declare target

int main(void) {
  static uint32_t results[128 * FIELDS];
  uint32_t *out = results;
#ifdef BARE
#pragma omp target teams ompx_bare num_teams(1) thread_limit(128) map(from : out[ : 128 * FIELDS])
#else
#pragma omp target map(from : out[ : FIELDS])
#endif
#else
__kernel void in_place(__global uint32_t *out) {
#endif
  {
    // OpenMP's host has one thread, and must ignore this.
    __gpu_assume_block_size(128, 1, 1);
    uint32_t id = __gpu_thread_id_x(), x = id * id + 3, total, of_items, whole = x, own = x;
    uint32_t in_tile[2] = {x, 1}, in_block[2] = {x, 1}, items[2] = {x, 1};
    __gpu_tile_batch_add_u32(in_tile, 2, 8);
    __gpu_block_batch_add_u32(in_block, 2);
    uint32_t below = __gpu_block_exclusive_scan_add_u32(x, &total);
    __gpu_block_exclusive_scan_items_add_u32(items, 2, &of_items);
    __gpu_block_scan_items_add_u32(&in_block[1], 1);
#ifdef _OPENMP
    uint32_t odd = 1;
    __gpu_block_reduce_with(&whole, sizeof whole, then, &odd);
    __gpu_block_scan_with(&own, sizeof own, then, &odd);
#endif
    uint32_t last = __gpu_block_broadcast_u32(x, __gpu_num_threads_x() - 1);
    uint32_t rank = __gpu_block_exclusive_scan_add_u32(1, 0);
    const uint32_t fields[FIELDS] = {in_tile[0], in_tile[1], in_block[0], in_block[1], below, total,
                                     items[1],   of_items,   last,        rank,        whole, own};
    for (int field = 0; field < FIELDS; field++)
      out[id * FIELDS + field] = fields[field];
  }
#ifdef _OPENMP
  for (int field = 0; field < FIELDS; field++)
    printf("%u\n", out[field]);
#endif
}
