// A wave's sum on this library's C++ header, on CUB's warp header, or on no header.

#if defined(ON_OURS)
#include <gpuintrin_rs.hpp>
#elif defined(ON_CUB)
#include <cub/warp/warp_reduce.cuh>
#endif

extern "C" __attribute__((global)) void sum(float *o) {
#if defined(ON_OURS)
  *o = gpuintrin::tile::reduce_add<32>(o[__gpu_thread_id_x()]);
#elif defined(ON_CUB)
  __shared__ cub::WarpReduce<float>::TempStorage storage;
  *o = cub::WarpReduce<float>(storage).Sum(o[threadIdx.x]);
#else
  *o += o[1];
#endif
}
