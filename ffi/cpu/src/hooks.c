// The hooks that our compile flags make every program call, with or without a sanitizer.

#include <stdbool.h>
#include <stddef.h>

void __gpu_rs_cpu_access(const void *at, size_t size, bool writes, void *caller);

// HWAddressSanitizer's pass calls these for the accesses that -fsanitize=thread skips, such as wide vectors and odd
// sizes. They are written in C because Rust cannot read a function's return address.
void __gpu_rs_cpu_loadN(const void *at, size_t size) { __gpu_rs_cpu_access(at, size, false, __builtin_return_address(0)); }
void __gpu_rs_cpu_storeN(const void *at, size_t size) { __gpu_rs_cpu_access(at, size, true, __builtin_return_address(0)); }

// ThreadSanitizer's instrumentation already reports accesses of these sizes.
#define IGNORE(size)                                                                               \
  void __gpu_rs_cpu_load##size(const void *at) { (void)at; }                                       \
  void __gpu_rs_cpu_store##size(const void *at) { (void)at; }
IGNORE(1)
IGNORE(2)
IGNORE(4)
IGNORE(8)
IGNORE(16)

// The hooks of flow.rs under their own names, for code that the linker's --wrap has not reached, such as a
// shared library of kernels.
#define UNWRAPPED(name, parameters, ...)                                                           \
  void __wrap_##name parameters;                                                                   \
  __attribute__((weak)) void name parameters { __wrap_##name(__VA_ARGS__); }
UNWRAPPED(__sanitizer_cov_trace_pc_guard_init, (void *start, void *end), start, end)
UNWRAPPED(__sanitizer_cov_pcs_init, (void *start, void *end), start, end)
UNWRAPPED(__sanitizer_cov_cfs_init, (void *start, void *end), start, end)
UNWRAPPED(__sanitizer_cov_trace_pc_guard, (void *guard), guard)
UNWRAPPED(__cyg_profile_func_enter, (void *function, void *caller), function, caller)
UNWRAPPED(__cyg_profile_func_exit, (void *function, void *caller), function, caller)
