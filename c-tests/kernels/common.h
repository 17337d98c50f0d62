// What every kernel of the suite starts with. It compiles on clang's header too, and as CUDA and HIP.

#include <gpuintrin.h>

#if defined(__CUDACC__) || defined(__CUDA__) || defined(__HIP__)
#undef __gpu_kernel
#define __gpu_kernel extern "C" __attribute__((global))
#define ON_DEVICE __attribute__((device))
#define SHARED static __attribute__((shared))
#define CONSTANT static const __attribute__((constant))
#define restrict __restrict__
#define __auto_type auto
#define _Bool bool
#else
#define ON_DEVICE
#define SHARED static __gpu_local __attribute__((loader_uninitialized))
#define CONSTANT static const __gpu_constant
#endif

// AFTER runs statements, and then gives a value. NVRTC has no statement expressions, and neither compiler these builtins.
#ifdef __CUDACC__
#define AFTER(value, ...) [&] { __VA_ARGS__; return value; }()
#define __atomic_load_n(pointer, order) __gpu_atomic_load_u32(pointer, __GPU_RELAXED, __GPU_SCOPE_DEVICE)
#define __atomic_store_n(pointer, x, order) __gpu_atomic_store_u32(pointer, x, __GPU_RELAXED, __GPU_SCOPE_DEVICE)
#define __builtin_ctz(x) (__ffs(x) - 1)
#define __builtin_popcountll __popcll
#define __builtin_fma fma
#define __builtin_fmaf fmaf
#else
#define AFTER(value, ...) ({ __VA_ARGS__; value; })
#endif

#ifdef __CUDACC_RTC__
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef short int16_t;
typedef uint64_t uintptr_t;
#define UINT64_MAX (~0ull)
#else
#include <stdint.h>
#endif

#define UNUSED __attribute__((unused))
#define HELPER static inline ON_DEVICE UNUSED __attribute__((always_inline))
#define NOT_INLINED static ON_DEVICE UNUSED __attribute__((noinline))
#define ALL_LANES UINT64_MAX

// Values come and go as their bits, zero-extended to 64.
#define VALUE_TYPE(name, Type, Bits)                                           \
  typedef Type name;                                                           \
  HELPER Type as_##name(uint64_t bits) {                                       \
    return __builtin_bit_cast(Type, (Bits)bits);                               \
  }                                                                            \
  HELPER uint64_t bits_of_##name(Type x) { return __builtin_bit_cast(Bits, x); }

VALUE_TYPE(u32, uint32_t, uint32_t)
VALUE_TYPE(u64, uint64_t, uint64_t)
VALUE_TYPE(i32, int32_t, uint32_t)
VALUE_TYPE(i64, int64_t, uint64_t)
VALUE_TYPE(f32, float, uint32_t)
VALUE_TYPE(f64, double, uint64_t)

// This thread's place in the buffers of a one-dimensional launch.
HELPER u32 slot_1d(void) {
  return __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
}

// The same for any launch. A partial block leaves some of its slots unused.
HELPER u32 slot_3d(void) {
  u32 slot = __gpu_block_id_z();
  slot = slot * __gpu_num_blocks_y() + __gpu_block_id_y();
  slot = slot * __gpu_num_blocks_x() + __gpu_block_id_x();
  slot = slot * __gpu_num_threads_z() + __gpu_thread_id_z();
  slot = slot * __gpu_num_threads_y() + __gpu_thread_id_y();
  return slot * __gpu_num_threads_x() + __gpu_thread_id_x();
}

// Each round, every thread takes the value of the thread opposite to it and adds one.
#define EXCHANGE(board, BARRIER)                                               \
  u32 t = __gpu_thread_id_x();                                                 \
  u32 x = values[t];                                                           \
  for (u32 round = 0; round < rounds; ++round) {                               \
    board[t] = x;                                                              \
    BARRIER;                                                                   \
    x = board[__gpu_num_threads_x() - 1 - t] + 1;                              \
    BARRIER;                                                                   \
  }                                                                            \
  values[t] = x;
