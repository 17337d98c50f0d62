#include <gpuintrin_rs.h>

#define KIND(pointer) (__gpu_is_ptr_local(pointer) + 2 * __gpu_is_ptr_private(pointer))

__kernel void kinds(__global uint32_t *out) {
  __local int in_block;
  int in_thread = in_block = 0;
  out[0] = KIND(out);
  out[1] = KIND(&in_block);
  out[2] = KIND(&in_thread);
}
