// The checks of a row's constant arguments. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// `__most` and `__least` bound the row's threads. A tile's width may exceed the wave's size.
#define __GPU_RS_ROW(__count, __k, __scratch, __least, __most)                                     \
  __GPU_RS_REFUSE((__count) < 1 || (__count) > 32, "a thread holds 1 to 32 keys of a row")         \
  __GPU_RS_REFUSE((__k) > 4096 || 1ll * (__k) > 1ll * (__count) * (__most), "k is at most the number of keys in the row") \
  __GPU_RS_REFUSE(__GPU_RS_BYTES_AT(__scratch) < __GPU_RS_SCRATCH(__count, (__least) < 32 ? (__least) : 32), \
                  "the scratch is too small: size it with __GPU_TILE_SCRATCH or __GPU_BLOCK_SCRATCH")

#if defined(__GPU_RS_NVCC)
template <class _Tp> struct __gpu_rs_bytes { static const unsigned long long __value = ~0ull; };
template <class _Tp, unsigned long long _Count> struct __gpu_rs_bytes<_Tp (&)[_Count]> {
  static const unsigned long long __value = sizeof(_Tp) * _Count;
};
#define __GPU_RS_BYTES_AT(__scratch) __gpu_rs_bytes<decltype((__scratch))>::__value
// NVRTC has no `__builtin_constant_p`, but a lambda captures a variable only if it is no constant.
#define __GPU_RS_REFUSE(__is_wrong, __message)                                                     \
  {                                                                                                \
    const int __wrong = __is_wrong;                                                                \
    auto __probe = [=] { return __wrong; };                                                        \
    static_assert(sizeof(__probe) > 1 || !__wrong, __message);                                     \
    (void)__probe();                                                                               \
  }
#define __GPU_RS_CHECKED(__checks) (void)[&] { __checks }
#elif defined(__clang__) && !defined(__GPU_RS_ON_CPU)
#define __GPU_RS_BYTES_AT(__scratch) __builtin_object_size(__scratch, 0)
#define __GPU_RS_REFUSE(__is_wrong, __message) __attribute__((__diagnose_if__(__is_wrong, __message, "error")))
#define __GPU_RS_CHECKED(__checks) __checks
#else
#define __GPU_RS_CHECKED(__checks)
#endif
