// The part of gpuintrin_rs.h that shows a kernel's memory to the CPU launch. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// The address spaces are empty here, because sanitizers instrument only the default one.
#define __gpu_generic
#define __gpu_global
#define __gpu_local
#define __gpu_constant
#define __gpu_private

// Shared arrays go in their own section. `__gpu_local` cannot name it, since it also appears in pointer types, so the
// attribute that every such array has does it.
#define loader_uninitialized __section__(".gpuintrin.shared") // Write it in __attribute__((...)).
#define __loader_uninitialized__ loader_uninitialized

#if __has_feature(thread_sanitizer)
#ifdef __cplusplus
extern "C" {
#endif
void __gpu_rs_cpu_scope(const volatile void *__atomic, int __scope);
void __gpu_rs_cpu_update(const volatile void *__atomic, __SIZE_TYPE__ __size, int __order, int __scope);
void __gpu_rs_cpu_loadN(const void *__at, __SIZE_TYPE__ __size);
void __gpu_rs_cpu_storeN(const void *__at, __SIZE_TYPE__ __size);
#ifdef __cplusplus
}
#endif

// ThreadSanitizer's instrumentation drops an atomic's scope, and skips min, max and float additions altogether. These
// macros report both to the launch.
#define __GPU_RS_AT(__pointer, __scope)                                                            \
  __extension__({                                                                                  \
    __auto_type __gpu_rs_at = (__pointer);                                                         \
    __gpu_rs_cpu_scope(__gpu_rs_at, __scope);                                                      \
    __gpu_rs_at;                                                                                   \
  })
#define __GPU_RS_UPDATE(__builtin, __is_extreme, __pointer, __value, __order, __scope, ...)        \
  __extension__({                                                                                  \
    __auto_type __gpu_rs_to = (__pointer);                                                         \
    __auto_type __gpu_rs_by = (__value);                                                           \
    if (__is_extreme || __builtin_classify_type(*__gpu_rs_to) == __builtin_classify_type(0.0))     \
      __gpu_rs_cpu_update(__gpu_rs_to, sizeof *__gpu_rs_to, __order, __scope);                     \
    else                                                                                           \
      __gpu_rs_cpu_scope(__gpu_rs_to, __scope);                                                    \
    __builtin(__gpu_rs_to, __gpu_rs_by, __VA_ARGS__);                                              \
  })
#define __GPU_RS_PLAIN(__builtin, __is_extreme, __pointer, __value, __order)                       \
  __GPU_RS_UPDATE(__builtin, __is_extreme, __pointer, __value, __order, __MEMORY_SCOPE_SYSTEM, __order)
#define __GPU_RS_SCOPED(__builtin, __is_extreme, __pointer, __value, __order, __scope)             \
  __GPU_RS_UPDATE(__builtin, __is_extreme, __pointer, __value, __order, __scope, __order, __scope)

#define __atomic_fetch_add(...) __GPU_RS_PLAIN(__atomic_fetch_add, 0, __VA_ARGS__)
#define __atomic_fetch_sub(...) __GPU_RS_PLAIN(__atomic_fetch_sub, 0, __VA_ARGS__)
#define __atomic_add_fetch(...) __GPU_RS_PLAIN(__atomic_add_fetch, 0, __VA_ARGS__)
#define __atomic_sub_fetch(...) __GPU_RS_PLAIN(__atomic_sub_fetch, 0, __VA_ARGS__)
#define __atomic_fetch_min(...) __GPU_RS_PLAIN(__atomic_fetch_min, 1, __VA_ARGS__)
#define __atomic_fetch_max(...) __GPU_RS_PLAIN(__atomic_fetch_max, 1, __VA_ARGS__)
#define __atomic_min_fetch(...) __GPU_RS_PLAIN(__atomic_min_fetch, 1, __VA_ARGS__)
#define __atomic_max_fetch(...) __GPU_RS_PLAIN(__atomic_max_fetch, 1, __VA_ARGS__)
#define __scoped_atomic_fetch_add(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_add, 0, __VA_ARGS__)
#define __scoped_atomic_add_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_add_fetch, 0, __VA_ARGS__)
#define __scoped_atomic_fetch_sub(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_sub, 0, __VA_ARGS__)
#define __scoped_atomic_sub_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_sub_fetch, 0, __VA_ARGS__)
#define __scoped_atomic_fetch_and(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_and, 0, __VA_ARGS__)
#define __scoped_atomic_and_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_and_fetch, 0, __VA_ARGS__)
#define __scoped_atomic_fetch_or(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_or, 0, __VA_ARGS__)
#define __scoped_atomic_or_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_or_fetch, 0, __VA_ARGS__)
#define __scoped_atomic_fetch_xor(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_xor, 0, __VA_ARGS__)
#define __scoped_atomic_xor_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_xor_fetch, 0, __VA_ARGS__)
#define __scoped_atomic_fetch_nand(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_nand, 0, __VA_ARGS__)
#define __scoped_atomic_nand_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_nand_fetch, 0, __VA_ARGS__)
#define __scoped_atomic_fetch_min(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_min, 1, __VA_ARGS__)
#define __scoped_atomic_min_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_min_fetch, 1, __VA_ARGS__)
#define __scoped_atomic_fetch_max(...) __GPU_RS_SCOPED(__scoped_atomic_fetch_max, 1, __VA_ARGS__)
#define __scoped_atomic_max_fetch(...) __GPU_RS_SCOPED(__scoped_atomic_max_fetch, 1, __VA_ARGS__)
#define __scoped_atomic_load_n(__p, __o, __s) __scoped_atomic_load_n(__GPU_RS_AT(__p, __s), __o, __s)
#define __scoped_atomic_load(__p, __v, __o, __s) __scoped_atomic_load(__GPU_RS_AT(__p, __s), __v, __o, __s)
#define __scoped_atomic_store(__p, __v, __o, __s) __scoped_atomic_store(__GPU_RS_AT(__p, __s), __v, __o, __s)
#define __scoped_atomic_store_n(__p, __v, __o, __s) __scoped_atomic_store_n(__GPU_RS_AT(__p, __s), __v, __o, __s)
#define __scoped_atomic_exchange_n(__p, __v, __o, __s) __scoped_atomic_exchange_n(__GPU_RS_AT(__p, __s), __v, __o, __s)
#define __scoped_atomic_exchange(__p, __v, __r, __o, __s) __scoped_atomic_exchange(__GPU_RS_AT(__p, __s), __v, __r, __o, __s)
#define __scoped_atomic_compare_exchange(__p, __e, __d, __w, __o, __f, __s)                        \
  __scoped_atomic_compare_exchange(__GPU_RS_AT(__p, __s), __e, __d, __w, __o, __f, __s)
#define __scoped_atomic_compare_exchange_n(__p, __e, __d, __w, __o, __f, __s)                      \
  __scoped_atomic_compare_exchange_n(__GPU_RS_AT(__p, __s), __e, __d, __w, __o, __f, __s)
#define __scoped_atomic_thread_fence(__o, __s) (__gpu_rs_cpu_scope(0, __s), __scoped_atomic_thread_fence(__o, __s))

// No instrumentation sees a masked access, so these macros report each enabled element to the launch.
#if __has_builtin(__builtin_masked_gather)
#define __GPU_RS_MASKED(__kind, __mask, __indices, __pointer, __offset, ...)                       \
  __extension__({                                                                                  \
    __auto_type __gpu_rs_m = (__mask);                                                             \
    __attribute__((__unused__)) __auto_type __gpu_rs_x = (__indices);                              \
    __auto_type __gpu_rs_p = (__pointer);                                                          \
    for (unsigned __gpu_rs_i = 0, __gpu_rs_n = 0; __gpu_rs_i < __builtin_vectorelements(__gpu_rs_m); ++__gpu_rs_i) \
      if (__gpu_rs_m[__gpu_rs_i])                                                                  \
        __gpu_rs_cpu_##__kind##N(__gpu_rs_p + (__offset), sizeof *__gpu_rs_p), ++__gpu_rs_n;       \
    __VA_ARGS__;                                                                                   \
  })

#define __builtin_masked_load(__m, __p, ...)                                                       \
  __GPU_RS_MASKED(load, __m, 0, __p, __gpu_rs_i, __builtin_masked_load(__gpu_rs_m, __gpu_rs_p __VA_OPT__(, ) __VA_ARGS__))
#define __builtin_masked_expand_load(__m, __p, ...)                                                \
  __GPU_RS_MASKED(load, __m, 0, __p, __gpu_rs_n, __builtin_masked_expand_load(__gpu_rs_m, __gpu_rs_p __VA_OPT__(, ) __VA_ARGS__))
#define __builtin_masked_gather(__m, __x, __p, ...)                                                \
  __GPU_RS_MASKED(load, __m, __x, __p, __gpu_rs_x[__gpu_rs_i],                                     \
                  __builtin_masked_gather(__gpu_rs_m, __gpu_rs_x, __gpu_rs_p __VA_OPT__(, ) __VA_ARGS__))
#define __builtin_masked_store(__m, __v, __p)                                                      \
  __GPU_RS_MASKED(store, __m, 0, __p, __gpu_rs_i, __builtin_masked_store(__gpu_rs_m, __v, __gpu_rs_p))
#define __builtin_masked_compress_store(__m, __v, __p)                                             \
  __GPU_RS_MASKED(store, __m, 0, __p, __gpu_rs_n, __builtin_masked_compress_store(__gpu_rs_m, __v, __gpu_rs_p))
#define __builtin_masked_scatter(__m, __x, __v, __p)                                               \
  __GPU_RS_MASKED(store, __m, __x, __p, __gpu_rs_x[__gpu_rs_i], __builtin_masked_scatter(__gpu_rs_m, __gpu_rs_x, __v, __gpu_rs_p))
#endif
#endif
