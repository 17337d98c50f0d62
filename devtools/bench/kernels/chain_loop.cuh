// The timed loop on shuffles as one writes them by hand. A group's lanes are `Stride` apart.

#include "chain_cuda.cuh"

// A reduction either meets in every lane, or in the first, which then tells the others.
enum Way { BUTTERFLY, DOWN };

template <class Op, int Width, Way How = BUTTERFLY, int Stride = 1, class T>
INLINED T tile_reduce(T x, u32 mask = ~0u) {
#pragma unroll
  for (int n = Stride; n < Width; n *= 2) {
    if constexpr (How == DOWN) {
      x = Op{}(x, SHUFFLE(shfl_down, mask, x, n, Width));
    } else {
      const T other = SHUFFLE(shfl_xor, mask, x, n, 32);
      // Partners get the same bits from an operator on a struct only if they agree on the order.
      const bool is_upper = cuda::std::is_class_v<T> && threadIdx.x & n;
      x = Op{}(is_upper ? T(other) : T(x), is_upper ? T(x) : T(other));
    }
  }
  return How == DOWN ? SHUFFLE(shfl, mask, x, 0, Width) : x;
}

template <class Op, int Width, int Stride = 1, class T> INLINED T tile_scan(T x, u32 mask = ~0u) {
#pragma unroll
  for (int n = Stride; n < Width; n *= 2) {
    const T lower = SHUFFLE(shfl_up, mask, x, n, Width);
    if (threadIdx.x % Width >= n)
      x = Op{}(lower, x);
  }
  return x;
}

template <int Width, class T> INLINED T tile_exclusive_sum(T x) {
  const T inclusive = tile_scan<op_add, Width>(x);
  if constexpr (cuda::std::is_integral_v<T>) {
    return inclusive - x;
  } else {
    const T below = __shfl_up_sync(~0u, inclusive, 1, Width);
    return threadIdx.x % Width ? below : 0;
  }
}

template <int Width, class T> INLINED u32 tile_argmax(T x) {
  static_assert(Width == 32);
  using Max = cuda::std::conditional_t<cuda::std::is_integral_v<T>, op_max, op_maxnum>;
  return __ffs(__ballot_sync(~0u, x == tile_reduce<Max, Width>(x))) - 1;
}

// Bitonic. Each merge starts with a mirror image, so that every run ascends.
template <int Width, class T> INLINED T tile_sort(T x) {
#pragma unroll
  for (int run = 2; run <= Width; run *= 2) {
#pragma unroll
    for (int n = run / 2; n > 0; n /= 2) {
      const T other = __shfl_xor_sync(~0u, x, n == run / 2 ? run - 1 : n);
      x = threadIdx.x & n ? max(x, other) : min(x, other);
    }
  }
  return x;
}

template <class Op, int Threads, Way How = BUTTERFLY, class T> INLINED T block_reduce(T x) {
  constexpr int WARPS = Threads / 32;
  __shared__ T totals[WARPS];
  x = tile_reduce<Op, 32, How>(x);
  if (threadIdx.x % 32 == 0)
    totals[threadIdx.x / 32] = x;
  __syncthreads();
  x = totals[threadIdx.x % WARPS];
  __syncthreads();
  return tile_reduce<Op, WARPS, How>(x);
}

template <class Op, int Threads, class T> INLINED T block_scan(T x) {
  constexpr int WARPS = Threads / 32;
  __shared__ T totals[WARPS];
  const u32 warp = threadIdx.x / 32;
  x = tile_scan<Op, 32>(x);
  if (threadIdx.x % 32 == 31)
    totals[warp] = x;
  __syncthreads();
  const T total = totals[threadIdx.x % WARPS];
  __syncthreads();
  const T so_far = tile_scan<Op, WARPS>(total), below = SHUFFLE(shfl, ~0u, so_far, warp - 1, WARPS);
  return warp ? Op{}(below, x) : x;
}
