// The kernels whose executed instructions ceilings.txt bounds.

#include <gpuintrin_rs.h>

typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;
typedef float f32;
typedef double f64;

#define UNUSED __attribute__((unused))

// Values and results lie 8 bytes apart, whatever their type.
#define KERNEL(name, T, call)                                                                      \
  __gpu_kernel void name(u64 *slots, UNUSED const u64 *masks, UNUSED u64 mask, UNUSED u32 n,       \
                         UNUSED u32 width) {                                                       \
    const u32 t = __gpu_thread_id_x();                                                             \
    const T x = *(const T *)&slots[t];                                                             \
    *(__typeof__(call) *)&slots[t] = call;                                                         \
  }

#define BLOCK(name, T) KERNEL(name, T, __gpu_##name(x))

#define WAVE(name, T)                                                                              \
  KERNEL(name##_ones, T, __gpu_##name(~0ull, x))                                                   \
  KERNEL(name##_running, T, __gpu_##name(__gpu_lane_mask(), x))                                    \
  KERNEL(name##_argument, T, __gpu_##name(mask, x))                                                \
  KERNEL(name##_groups, T, __gpu_##name(masks[t], x))

#define SHUFFLE(name, T)                                                                           \
  KERNEL(name##_ones, T, __gpu_##name(~0ull, 1, x, __gpu_num_lanes()))                             \
  KERNEL(name##_running, T, __gpu_##name(__gpu_lane_mask(), 2, x, 16))                             \
  KERNEL(name##_argument, T, __gpu_##name(mask, n, x, width))                                      \
  KERNEL(name##_groups, T, __gpu_##name(masks[t], t % 3, x, __gpu_num_lanes()))
