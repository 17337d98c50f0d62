// gpuintrin::tile and gpuintrin::block. With HIP, a header may come before this file, or as AFTER.

#include "halves.hpp"
#include "numbers.hpp"
#include "own_types.hpp"
#include "probe.h"
#include "rows.hpp"

#ifdef AFTER
#include AFTER
#endif

#ifdef __CUDACC__
// These come after the library's header here, and before it in offload/kernels.cu.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define BUILT_IN __half, __half2, __nv_bfloat16, __nv_bfloat162
#else
typedef _Float16 HalfPair __attribute__((ext_vector_type(2)));
#ifdef __SPIRV__
// SPIR-V has no __bf16.
#define BUILT_IN _Float16, HalfPair, _Float16, HalfPair, 11
#else
typedef __bf16 BrainPair __attribute__((vector_size(4)));
#define BUILT_IN _Float16, HalfPair, __bf16, BrainPair
#endif
#endif

#ifdef HALVES
KERNEL void halves(uint32_t *out) { out[checks::id()] = checks::halves<HALVES>(); }
#else
KERNEL void halves(uint32_t *out) { out[checks::id()] = checks::halves<BUILT_IN>(); }
KERNEL void numbers(uint32_t *out) { out[checks::id()] = checks::numbers(); }
KERNEL void own_types(uint32_t *out) { out[checks::id()] = checks::own_types(); }
KERNEL void rows(uint32_t *out) { out[checks::id()] = checks::rows<BUILT_IN>(out); }
#endif
