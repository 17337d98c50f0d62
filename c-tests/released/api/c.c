// What c.txt cannot show: the meaning of the released macros and attributes. It is compiled as C and as C++.

#include <gpuintrin.h>
#include <gpuintrin_rs.h>

__attribute__((noreturn)) void never_returns(void) { __gpu_exit(); }

#if !defined(__GPU_X_DIM) || __GPU_X_DIM != 0 || __GPU_Y_DIM != 1 || __GPU_Z_DIM != 2
#error "a dimension has changed its number"
#endif

#define SPACE(name, number)                                                                        \
  extern __gpu_##name int *points_to_##name;                                                       \
  extern __attribute__((address_space(number))) int *points_to_##name;

SPACE(generic, 0) SPACE(global, 1) SPACE(local, 3) SPACE(constant, 4) SPACE(private, 5)

__gpu_kernel void kernel(void) {}
