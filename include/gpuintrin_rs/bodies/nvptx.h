// NVPTX's intrinsics for the generated bodies, under nvcc, NVRTC and clang. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#include "common.h"

// Shared memory is reached through generic pointers, and the compiler infers the space.
typedef __irp0 __irp3;
#define __GPU_RS_IN_SHARED

// This is assembly, because nvcc's fast math would flush denormals, and it would fuse a sum with the caller's product.
#define __GPU_RS_PURE(__name, _Tp, __class, __instruction)                                         \
  __GPU_RS_OP _Tp __name(_Tp __a, _Tp __b) {                                                       \
    asm(__instruction " %0, %1, %2;" : "=" __class(__a) : __class(__a), __class(__b));             \
    return __a;                                                                                    \
  }
__GPU_RS_PURE(__ir_fadd_f32, __ir32, "r", "add.rn.f32")
__GPU_RS_PURE(__ir_fadd_f64, __ir64, "l", "add.rn.f64")
__GPU_RS_PURE(__ir_minnum_f32, __ir32, "r", "min.f32")
__GPU_RS_PURE(__ir_minnum_f64, __ir64, "l", "min.f64")
__GPU_RS_PURE(__ir_maxnum_f32, __ir32, "r", "max.f32")
__GPU_RS_PURE(__ir_maxnum_f64, __ir64, "l", "max.f64")

#define __GPU_RS_COMPARE(__name, _Tp, __class, __instruction)                                      \
  __GPU_RS_OP bool __name(_Tp __a, _Tp __b) {                                                      \
    __ir32 __r;                                                                                    \
    asm("{ .reg .pred p; " __instruction " p, %1, %2; selp.u32 %0, 1, 0, p; }" : "=r"(__r) : __class(__a), __class(__b)); \
    return __r;                                                                                    \
  }
__GPU_RS_COMPARE(__ir_fcmp_oeq_f32, __ir32, "r", "setp.eq.f32")
__GPU_RS_COMPARE(__ir_fcmp_oeq_f64, __ir64, "l", "setp.eq.f64")
__GPU_RS_COMPARE(__ir_fcmp_uno_f32, __ir32, "r", "setp.nan.f32")
__GPU_RS_COMPARE(__ir_fcmp_uno_f64, __ir64, "l", "setp.nan.f64")

// Each row has the result's type, the name and the parameters, and then nvcc's spelling and clang's.
#ifdef __GPU_RS_NVCC
#define __GPU_RS_EITHER(_Tp, __name, __parameters, __nvcc, __clang) __GPU_RS_OP _Tp __name __parameters { return __nvcc; }

// The back end's three questions about constants. Yes leaves a run-time count to a plain loop.
#define __ir_is_constant_i16(__size) ((void)(__size), _IsAssumed != 0)
__GPU_RS_OP bool __ir_is_constant_i32(__ir32) { return true; }
__GPU_RS_OP bool __ir_is_constant_i64(__ir64) { return false; }

// This is a guard against ptxas, which nvcc must not fold, and so gets a permutation that changes nothing.
__GPU_RS_BINARY(__ir_mul24_ui, __ir32, __byte_perm(__a, 0, 0x3210) * __b)

// nvcc moves nothing that depends on assembly out of a loop. So where a mask needs much arithmetic on the lane id,
// that id comes from the thread's.
__GPU_RS_OP __ir32 __ir_hoistable_laneid() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}
__GPU_RS_OP __ir32 __ir_hoistable_lanemask_lt() { return (1u << __ir_hoistable_laneid()) - 1; }

__GPU_RS_OP __ir32 __ir_laneid() {
  __ir32 __r;
  asm("mov.u32 %0, %%laneid;" : "=r"(__r));
  __builtin_assume(__r < 32);
  return __r;
}

__GPU_RS_OP __ir32 __ir_lanemask_lt() {
  __ir32 __r;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(__r));
  return __r;
}

// CUDA's shuffles cannot take the last operand as it is.
#define __GPU_RS_SHUFFLE(__name, __mode)                                                           \
  __GPU_RS_OP __ir32 __name(__ir32 __mask, __ir32 __x, __ir32 __n, __ir32 __bounds) {              \
    asm volatile("shfl.sync." #__mode ".b32 %0, %1, %2, %3, %4;" : "=r"(__x) : "r"(__x), "r"(__n), "r"(__bounds), "r"(__mask)); \
    return __x;                                                                                    \
  }
#else
#define __GPU_RS_EITHER(_Tp, __name, __parameters, __nvcc, __clang) __GPU_RS_OP _Tp __name __parameters { return __clang; }
#define __GPU_RS_SHUFFLE(__name, __mode)                                                           \
  __GPU_RS_OP __ir32 __name(__ir32 __mask, __ir32 __x, __ir32 __n, __ir32 __bounds) {              \
    return __nvvm_shfl_sync_##__mode##_i32(__mask, __x, __n, __bounds);                            \
  }
__GPU_RS_BINARY(__ir_mul24_ui, __ir32, __nvvm_mul24_ui(__a, __b))
#define __ir_hoistable_laneid __ir_laneid
#define __ir_hoistable_lanemask_lt __ir_lanemask_lt
__GPU_RS_OP __ir32 __ir_laneid() { return __nvvm_read_ptx_sreg_laneid(); }
__GPU_RS_OP __ir32 __ir_lanemask_lt() { return __nvvm_read_ptx_sreg_lanemask_lt(); }
#endif

__GPU_RS_SHUFFLE(__ir_shfl_sync_idx_i32, idx)
__GPU_RS_SHUFFLE(__ir_shfl_sync_up_i32, up)
__GPU_RS_SHUFFLE(__ir_shfl_sync_down_i32, down)
__GPU_RS_SHUFFLE(__ir_shfl_sync_bfly_i32, bfly)

__GPU_RS_EITHER(__ir32, __ir_tid_x, (), threadIdx.x, __nvvm_read_ptx_sreg_tid_x())
__GPU_RS_EITHER(__ir32, __ir_tid_y, (), threadIdx.y, __nvvm_read_ptx_sreg_tid_y())
__GPU_RS_EITHER(__ir32, __ir_tid_z, (), threadIdx.z, __nvvm_read_ptx_sreg_tid_z())
__GPU_RS_EITHER(__ir32, __ir_ntid_x, (), blockDim.x, __nvvm_read_ptx_sreg_ntid_x())
__GPU_RS_EITHER(__ir32, __ir_ntid_y, (), blockDim.y, __nvvm_read_ptx_sreg_ntid_y())
__GPU_RS_EITHER(__ir32, __ir_ntid_z, (), blockDim.z, __nvvm_read_ptx_sreg_ntid_z())
__GPU_RS_EITHER(__ir32, __ir_ctaid_x, (), blockIdx.x, __nvvm_read_ptx_sreg_ctaid_x())
__GPU_RS_EITHER(__ir32, __ir_ctaid_y, (), blockIdx.y, __nvvm_read_ptx_sreg_ctaid_y())
__GPU_RS_EITHER(__ir32, __ir_ctaid_z, (), blockIdx.z, __nvvm_read_ptx_sreg_ctaid_z())
__GPU_RS_EITHER(__ir32, __ir_nctaid_x, (), gridDim.x, __nvvm_read_ptx_sreg_nctaid_x())
__GPU_RS_EITHER(__ir32, __ir_nctaid_y, (), gridDim.y, __nvvm_read_ptx_sreg_nctaid_y())
__GPU_RS_EITHER(__ir32, __ir_nctaid_z, (), gridDim.z, __nvvm_read_ptx_sreg_nctaid_z())
__GPU_RS_EITHER(__ir64, __ir_clock64, (), clock64(), __nvvm_read_ptx_sreg_clock64())
__GPU_RS_EITHER(bool, __ir_vote_any_sync, (__ir32 __m, bool __c), __any_sync(__m, __c), __nvvm_vote_any_sync(__m, __c))
__GPU_RS_EITHER(__ir32, __ir_vote_ballot_sync, (__ir32 __m, bool __c), __ballot_sync(__m, __c), __nvvm_vote_ballot_sync(__m, __c))
__GPU_RS_EITHER(__ir32, __ir_match_any_sync_i32, (__ir32 __m, __ir32 __x), __match_any_sync(__m, __x), __nvvm_match_any_sync_i32(__m, __x))
__GPU_RS_EITHER(__ir32, __ir_match_any_sync_i64, (__ir32 __m, __ir64 __x), __match_any_sync(__m, __x), __nvvm_match_any_sync_i64(__m, __x))
__GPU_RS_EITHER(void, __ir_bar_warp_sync, (__ir32 __m), __syncwarp(__m), __nvvm_bar_warp_sync(__m))
__GPU_RS_EITHER(void, __ir_membar_cta, (), __threadfence_block(), __nvvm_membar_cta())
__GPU_RS_EITHER(void, __ir_membar_gl, (), __threadfence(), __nvvm_membar_gl())
__GPU_RS_EITHER(void, __ir_membar_sys, (), __threadfence_system(), __nvvm_membar_sys())
__GPU_RS_EITHER(bool, __ir_isspacep_shared, (__irp0 __p), __isShared(__p), __nvvm_isspacep_shared(__p))
__GPU_RS_EITHER(bool, __ir_isspacep_global, (__irp0 __p), __isGlobal(__p), __nvvm_isspacep_global(__p))
__GPU_RS_EITHER(bool, __ir_isspacep_local, (__irp0 __p), __isLocal(__p), __nvvm_isspacep_local(__p))

// This is a guard against ptxas before CUDA 12.5. Written as plain arithmetic, it folds away.
#if (defined(__GPU_RS_NVCC) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1205) ||        \
    (defined(CUDA_VERSION) && CUDA_VERSION >= 12050)
__GPU_RS_OP __ir32 __ir_sad_ui(__ir32 __a, __ir32 __b, __ir32 __c) { return (__a < __b ? __b - __a : __a - __b) + __c; }
#else
__GPU_RS_EITHER(__ir32, __ir_sad_ui, (__ir32 __a, __ir32 __b, __ir32 __c), __usad(__a, __b, __c), __nvvm_sad_ui(__a, __b, __c))
#endif

#if __CUDA_ARCH__ >= 800
__GPU_RS_EITHER(__ir32, __ir_redux_sync_add, (__ir32 __x, __ir32 __m), __reduce_add_sync(__m, __x), __nvvm_redux_sync_add(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_min, (__ir32 __x, __ir32 __m), __reduce_min_sync(__m, (int)__x), __nvvm_redux_sync_min(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_max, (__ir32 __x, __ir32 __m), __reduce_max_sync(__m, (int)__x), __nvvm_redux_sync_max(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_umin, (__ir32 __x, __ir32 __m), __reduce_min_sync(__m, __x), __nvvm_redux_sync_umin(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_umax, (__ir32 __x, __ir32 __m), __reduce_max_sync(__m, __x), __nvvm_redux_sync_umax(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_and, (__ir32 __x, __ir32 __m), __reduce_and_sync(__m, __x), __nvvm_redux_sync_and(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_or, (__ir32 __x, __ir32 __m), __reduce_or_sync(__m, __x), __nvvm_redux_sync_or(__x, __m))
__GPU_RS_EITHER(__ir32, __ir_redux_sync_xor, (__ir32 __x, __ir32 __m), __reduce_xor_sync(__m, __x), __nvvm_redux_sync_xor(__x, __m))
#endif

// Clang has builtins for these two only from version 19 on.
__GPU_RS_OP void __ir_nanosleep(__ir32 __n) { asm volatile("nanosleep.u32 %0;" : : "r"(__n)); }

__GPU_RS_OP __ir32 __ir_activemask() {
  __ir32 __r;
  asm volatile("activemask.b32 %0;" : "=r"(__r));
  return __r;
}
