// What the timed loop needs in CUDA, for CUB and the hand-written loops alike.

#include <cuda/functional>
#include <cuda/std/type_traits>

#define KERNEL extern "C" __global__
#define NOT_INLINED static __device__ __noinline__
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

#include "chain.h"

// CUB picks its fast paths by these very types.
using op_add = cuda::std::plus<>;
using op_and = cuda::std::bit_and<>;
using op_or = cuda::std::bit_or<>;
using op_xor = cuda::std::bit_xor<>;
using op_min = cuda::minimum<>;
using op_max = cuda::maximum<>;
OPERATOR(minnum, fmin(a, b))
OPERATOR(maxnum, fmax(a, b))

// CUDA's shuffles take only numbers.
template <class T, class Shuffle> INLINED T by_fields(T x, Shuffle shuffle) {
  if constexpr (cuda::std::is_same_v<T, affine>)
    return {shuffle(x.scale), shuffle(x.offset)};
  else if constexpr (cuda::std::is_same_v<T, welford>)
    return {shuffle(x.count), shuffle(x.mean), shuffle(x.squares)};
  else
    return shuffle(x);
}

#define SHUFFLE(kind, mask, x, n, width)                                                           \
  by_fields(x, [&](auto field) { return __##kind##_sync(mask, field, n, width); })
