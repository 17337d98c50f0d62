// Compiles HIP and CUDA kernels as C++11 or later, and launches them on the CPU. Include it before them.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef __GPUINTRIN_RS_CPU_HPP
#define __GPUINTRIN_RS_CPU_HPP

#ifndef __cplusplus
#error "gpuintrin_rs_cpu.hpp is for C++; in C, include gpuintrin_rs_cpu.h"
#else

#include "gpuintrin_rs_cpu.h"

#include "gpuintrin_rs.hpp"

// Without debug information of its own, a wrapper's errors are reported at the line that calls it.
#define __GPU_RS_INLINE __attribute__((__always_inline__, __nodebug__)) inline
// As a template, a wrapper gives way to a function of the same name in the program or in the C library.
#define __GPU_RS_FUNCTION template <int = 0> __GPU_RS_INLINE
#define __GPU_RS_LACKS(__what) __attribute__((__unavailable__("the CPU launch has no " __what)))

// Each part may use those before it.
#include "gpuintrin_rs/cpu/vectors.hpp"
#include "gpuintrin_rs/cpu/rounding.hpp"
#include "gpuintrin_rs/cpu/math.hpp"
#include "gpuintrin_rs/cpu/integers.hpp"
#include "gpuintrin_rs/cpu/functions.hpp"
#include "gpuintrin_rs/cpu/language.hpp"

// As GPUINTRIN_CPU_EXTERN_LOCAL, for a kernel's `extern __shared__ T NAME[]`.
#define GPUINTRIN_CPU_EXTERN_SHARED(NAME) __GPU_RS_DYNAMIC(#NAME, "tls_dynamic", "awT")

namespace gpuintrin {
namespace cpu {

// A launch with the arguments of CUDA's <<<blocks, threads, bytes>>>, and all other settings at their defaults.
inline gpuintrin_cpu_launch shape(dim3 __blocks, dim3 __threads, size_t __dynamic_shared = 0) {
  return {{__blocks.x, __blocks.y, __blocks.z}, {__threads.x, __threads.y, __threads.z}, 0, __dynamic_shared, 0, 0, 0, 0};
}

template <class _Tp> struct __same {
  typedef _Tp __type;
};

template <class _Call> __attribute__((__nodebug__)) void __body(void *__call) noexcept { (*static_cast<_Call *>(__call))(); }

// gpuintrin_cpu_run for a kernel and its arguments, of which each thread gets its own copy.
template <class... _Parameters>
__attribute__((__nodebug__)) int run(const gpuintrin_cpu_launch &__launch, void (*__kernel)(_Parameters...),
                                     typename __same<_Parameters>::__type... __arguments) {
  // The volatile pointer prevents inlining, since a kernel inlined into a `nodebug` function loses its line numbers.
  void (*volatile __opaque)(_Parameters...) = __kernel;
  auto __call = [&]() __attribute__((__nodebug__)) { __opaque(__arguments...); };
  return gpuintrin_cpu_run(&__launch, __body<decltype(__call)>, &__call);
}

} // namespace cpu
} // namespace gpuintrin

#endif
#endif
