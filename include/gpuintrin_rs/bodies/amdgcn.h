// AMDGPU's intrinsics for the generated bodies, under clang 17 and later. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

#pragma clang system_header
#include "common.h"

#define __GPU_RS_IN_SHARED __attribute__((__address_space__(3)))
typedef __GPU_RS_IN_SHARED char *__irp3;
__GPU_RS_SELECT(__ir_selectp3, __irp3)

// Ties a value to a vector register. The compiler then knows nothing about it.
template <class _Tp> __GPU_RS_OP _Tp __ir_pinned(_Tp __x) {
  __asm__("" : "+v"(__x));
  return __x;
}

// The next three avoid compiler bugs for which the bitcode takes flags. With those flags, they do nothing.
//
// On gfx11, a dual-issue pair can read a cross-lane result before it has been written (LLVM PR 220348). This waits
// for all vector writes.
template <class _Tp> __GPU_RS_OP _Tp __ir_settled(_Tp __x) {
#if defined(__GFX11__) && __GPU_DEVICE_NUM_LANES == 32 && __clang_major__ < 24 && !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
  __asm__("s_waitcnt_depctr 0xfff" : "+v"(__x));
#endif
  return __x;
}

// If the choice folds away, `__moved` fuses with its user, which is then never half of a pair.
__GPU_RS_OP __ir32 __ir_select_settled(bool __c, __ir32 __moved, __ir32 __identity) {
  return __ir_select32(__c, __builtin_constant_p(__c) ? __moved : __ir_settled(__moved), __identity);
}

// On gfx90a to gfx950, a lane that has left a loop can get a scalar result of a later iteration (LLVM PR 203256).
template <class _Tp> __GPU_RS_OP _Tp __ir_per_lane(_Tp __x) {
#if __clang_major__ == 22 && __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64) && !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
  return __ir_pinned<decltype(+__x)>(__x);
#else
  return __x;
#endif
}

// Clang ignores `float_control` on this target. So under fast math, an operand is hidden instead: the library's own
// identities are NaNs and infinities, which the compiler would take for undefined.
template <class _Tp> __GPU_RS_OP decltype(__ir_float(_Tp())) __ir_operand(_Tp __x) {
#if __FINITE_MATH_ONLY__
  __x = __ir_pinned(__x);
#endif
  return __ir_float(__x);
}

#define __GPU_RS_SUM(__name, _Tp)                                                                  \
  __GPU_RS_OP _Tp __name(_Tp __a, _Tp __b) {                                                       \
    _Pragma("clang fp reassociate(off) contract(off)") return __ir_bits(__ir_float(__a) + __ir_float(__b)); \
  }
__GPU_RS_SUM(__ir_fadd_f32, __ir32)
__GPU_RS_SUM(__ir_fadd_f64, __ir64)
__GPU_RS_BINARY(__ir_minnum_f32, __ir32, __ir_bits(__builtin_fminf(__ir_operand(__a), __ir_operand(__b))))
__GPU_RS_BINARY(__ir_minnum_f64, __ir64, __ir_bits(__builtin_fmin(__ir_operand(__a), __ir_operand(__b))))
__GPU_RS_BINARY(__ir_maxnum_f32, __ir32, __ir_bits(__builtin_fmaxf(__ir_operand(__a), __ir_operand(__b))))
__GPU_RS_BINARY(__ir_maxnum_f64, __ir64, __ir_bits(__builtin_fmax(__ir_operand(__a), __ir_operand(__b))))
__GPU_RS_OP bool __ir_fcmp_oeq_f32(__ir32 __a, __ir32 __b) { return __ir_float(__a) == __ir_float(__b); }
__GPU_RS_OP bool __ir_fcmp_oeq_f64(__ir64 __a, __ir64 __b) { return __ir_float(__a) == __ir_float(__b); }
__GPU_RS_OP bool __ir_fcmp_uno_f32(__ir32 __a, __ir32 __b) { return __builtin_isunordered(__ir_float(__a), __ir_float(__b)); }
__GPU_RS_OP bool __ir_fcmp_uno_f64(__ir64 __a, __ir64 __b) { return __builtin_isunordered(__ir_float(__a), __ir_float(__b)); }

// Some operands must be constants even in unoptimised code, so most of these are macros. Each result is
// unsigned, as the bodies expect.
#define __ir_workitem_id_x __builtin_amdgcn_workitem_id_x
#define __ir_workitem_id_y __builtin_amdgcn_workitem_id_y
#define __ir_workitem_id_z __builtin_amdgcn_workitem_id_z
#define __ir_workgroup_id_x __builtin_amdgcn_workgroup_id_x
#define __ir_workgroup_id_y __builtin_amdgcn_workgroup_id_y
#define __ir_workgroup_id_z __builtin_amdgcn_workgroup_id_z
#define __ir_mbcnt_lo __builtin_amdgcn_mbcnt_lo
#define __ir_mbcnt_hi __builtin_amdgcn_mbcnt_hi
#define __ir_ds_bpermute(...) __ir32(__builtin_amdgcn_ds_bpermute(__VA_ARGS__))
#define __ir_update_dpp_i32(...) __ir32(__builtin_amdgcn_update_dpp(__VA_ARGS__))
#define __ir_permlane16_i32(...) __ir32(__builtin_amdgcn_permlane16(__VA_ARGS__))
#define __ir_permlanex16_i32(...) __ir32(__builtin_amdgcn_permlanex16(__VA_ARGS__))
#define __ir_permlane64_i32(...) __ir32(__builtin_amdgcn_permlane64(__VA_ARGS__))
#define __ir_permlane64_f32(...) __ir32(__builtin_amdgcn_permlane64(__VA_ARGS__))
#define __ir_permlane32_swap(...) __builtin_bit_cast(__ir64, __builtin_amdgcn_permlane32_swap(__VA_ARGS__))
#define __ir_readfirstlane_i32(...) __ir32(__builtin_amdgcn_readfirstlane(__VA_ARGS__))
#define __ir_readfirstlane_f32(...) __ir32(__builtin_amdgcn_readfirstlane(__VA_ARGS__))
#define __ir_readlane_i32(...) __ir32(__builtin_amdgcn_readlane(__VA_ARGS__))
#define __ir_readlane_f32(...) __ir32(__builtin_amdgcn_readlane(__VA_ARGS__))
#define __ir_readlane_f64 __ir_readlane_i64
#define __ir_s_barrier __builtin_amdgcn_s_barrier
#define __ir_wave_barrier __builtin_amdgcn_wave_barrier
#define __ir_s_sleep __builtin_amdgcn_s_sleep
#define __ir_endpgm __builtin_amdgcn_endpgm
#define __ir_is_shared __builtin_amdgcn_is_shared
#define __ir_is_private __builtin_amdgcn_is_private
#define __ir_wavefrontsize() __ir32(__GPU_DEVICE_NUM_LANES)
#define __ir_fence __builtin_amdgcn_fence

#if __GPU_DEVICE_NUM_LANES == 32
#define __ir_ballot_i64 __builtin_amdgcn_ballot_w32
#else
#define __ir_ballot_i64 __builtin_amdgcn_ballot_w64
#endif

// An empty `asm` would also count as a write to memory, after which no load is scalar.
__attribute__((device)) void __ir_sideeffect() __asm__("llvm.sideeffect");

__GPU_RS_OP __ir64 __ir_readfirstlane_i64(__ir64 __x) {
  return __ir_readfirstlane_i32(__x) | (__ir64)__ir_readfirstlane_i32(__x >> 32) << 32;
}
__GPU_RS_OP __ir64 __ir_readlane_i64(__ir64 __x, __ir32 __lane) {
  return __ir_readlane_i32(__x, __lane) | (__ir64)__ir_readlane_i32(__x >> 32, __lane) << 32;
}

// Before version 19, clang reads a counter of 20 bits on gfx1030, although that has one of 64.
#if __clang_major__ < 19 && __has_builtin(__builtin_amdgcn_s_memtime)
#define __ir_readcyclecounter __builtin_amdgcn_s_memtime
#else
#define __ir_readcyclecounter __builtin_readcyclecounter
#endif

#if __clang_major__ >= 19
#define __ir_local_fence(...) __builtin_amdgcn_fence(__VA_ARGS__, "local")
#define __ir_readsteadycounter __builtin_readsteadycounter
#else
#define __ir_local_fence __builtin_amdgcn_fence
#if __has_builtin(__builtin_amdgcn_s_sendmsg_rtnl)
#define __ir_readsteadycounter() __builtin_amdgcn_s_sendmsg_rtnl(/* MSG_RTN_GET_REALTIME */ 0x83)
#else
#define __ir_readsteadycounter __builtin_amdgcn_s_memrealtime
#endif
#endif

// A pointer to the implicit kernel arguments is an offset in those of code object v5.
typedef __ir32 __irp4;
#define __ir_implicitarg_ptr() 0
#define __GPU_RS_CONSTANT(_Tp, __start, __offset)                                                  \
  (*(const __attribute__((__address_space__(4))) _Tp *)((const __attribute__((__address_space__(4))) char *)__start + (__offset)))
#if __clang_major__ >= 18
#define __ir_implicit_argument(_Tp, __offset) __GPU_RS_CONSTANT(_Tp, __builtin_amdgcn_implicitarg_ptr(), __offset)
#else
// Clang 17 writes v4 unless it is told otherwise, and takes all blocks to be whole. Both versions have the dispatch packet.
#define __ir_implicit_argument(_Tp, __offset) (_Tp)__ir_from_dispatch_packet(__offset)
__GPU_RS_OP __ir32 __ir_from_dispatch_packet(__irp4 __offset) {
  if (__offset >= 18)
    return 0;
  const __ir32 __dim = __offset < 12 ? __offset / 4 : (__offset - 12) / 2;
  const __ir32 __block_size = __GPU_RS_CONSTANT(__ir16, __builtin_amdgcn_dispatch_ptr(), 4 + 2 * __dim);
  if (__offset >= 12)
    return __block_size;
  const __ir32 __blocks = __GPU_RS_CONSTANT(__ir32, __builtin_amdgcn_dispatch_ptr(), 12 + 4 * __dim) / __block_size;
  __builtin_assume((__dim == 0 ? __ir_workgroup_id_x() : __dim == 1 ? __ir_workgroup_id_y() : __ir_workgroup_id_z()) < __blocks);
  return __blocks;
}
#endif

// All atomics are relaxed. `_Tp` says whether the operation is signed, unsigned or of floats.
#define __ir_scope_workgroup __HIP_MEMORY_SCOPE_WORKGROUP
#define __ir_scope_agent __HIP_MEMORY_SCOPE_AGENT
#define __ir_scope_system __HIP_MEMORY_SCOPE_SYSTEM
#define __ir_atomic_load(_Tp, __scope, __at) __hip_atomic_load((_Tp *)__at, __ATOMIC_RELAXED, __scope)
#define __ir_atomic_store(_Tp, __scope, __at, __x) __hip_atomic_store((_Tp *)__at, __x, __ATOMIC_RELAXED, __scope)
#define __ir_atomic_cmpxchg(_Tp, __scope, __at, __expected, __x)                                   \
  ({                                                                                               \
    _Tp __old = __expected;                                                                        \
    __hip_atomic_compare_exchange_strong((_Tp *)__at, &__old, __x, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __scope); \
    __old;                                                                                         \
  })

// As in the bitcode, only the system's scope may be on the host's memory.
#if __has_extension(clang_atomic_attributes)
#define __GPU_RS_ATOMIC_ON(...) [[clang::atomic(__VA_ARGS__)]]
#else
#define __GPU_RS_ATOMIC_ON(...)
#endif
#define __ir_atomic_update(__operation, _Tp, __scope, __at, __x)                                   \
  ({                                                                                               \
    _Tp __old, __operand = __builtin_bit_cast(_Tp, __x);                                           \
    if (__scope == __ir_scope_system) __GPU_RS_ATOMIC_ON(fine_grained_memory, remote_memory) {     \
      __old = __hip_atomic_##__operation((_Tp *)__at, __operand, __ATOMIC_RELAXED, __scope);       \
    } else __GPU_RS_ATOMIC_ON(no_fine_grained_memory, no_remote_memory, ignore_denormal_mode) {    \
      __old = __hip_atomic_##__operation((_Tp *)__at, __operand, __ATOMIC_RELAXED, __scope);       \
    }                                                                                              \
    __builtin_bit_cast(decltype(+__x), __old);                                                     \
  })
