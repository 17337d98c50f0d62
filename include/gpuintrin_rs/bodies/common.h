// What the generated bodies are written with, on every GPU. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// The library's build translates each function from LLVM IR into a file of this folder. An intrinsic `llvm.NAME`
// becomes `__ir_NAME`, and the build fails unless this file or the vendor's defines that. Floats travel as their
// bits, so that flags such as -ffast-math reach only the few operations on them.

typedef bool __ir1;
typedef unsigned char __ir8;
typedef unsigned short __ir16;
typedef unsigned __ir32;
typedef unsigned long long __ir64;
typedef char *__irp0;

#ifdef __GPU_RS_NVCC
#define __GPU_RS_OP static __device__ __forceinline__
#define __GPU_RS_SHARED __shared__
#define __GPU_RS_BEGIN_BODIES
#define __GPU_RS_END_BODIES
#define __GPU_RS_BODY template <unsigned _IsAssumed> __GPU_RS_OP
#define __GPU_RS_BRANCHING_BODY __GPU_RS_BODY
#define __GPU_RS_SUBROUTINE __GPU_RS_BODY
#define __GPU_RS_SCOPED <_IsAssumed>
#define __GPU_RS_UNROLLED _Pragma("unroll")
typedef uint4 __ir128;
#else
#define __GPU_RS_SCOPED
#define __GPU_RS_UNROLLED _Pragma("clang loop unroll(full)")
typedef unsigned __ir128 __attribute__((__ext_vector_type__(4), __may_alias__));
#define __GPU_RS_OP static inline __attribute__((device, __always_inline__))
#define __GPU_RS_SHARED __attribute__((shared))

// A friend that a class template defines is an ordinary function, but clang checks its dependent code only if it is
// called. That saves a third of the time to read the bodies.
#define __GPU_RS_BEGIN_BODIES template <class __ir1, class __ir8, class __ir16, class __ir32, class __ir64, class __irp0> struct __ir_bodies {
#define __GPU_RS_END_BODIES }; static_assert(sizeof(__ir_bodies<__ir1, __ir8, __ir16, __ir32, __ir64, __irp0>), "");
#define __GPU_RS_BODY friend __attribute__((device, __always_inline__))

// Unoptimised, clang 20 to 22 can lose a spilled register in a loop (LLVM PR 186348), depending on the code round
// it. A function of its own is compiled the same way for every caller.
#if defined(__GPU_RS_IS_AMDGCN) && !defined(__OPTIMIZE__)
#define __GPU_RS_BRANCHING_BODY friend __attribute__((device, __noinline__))
#define __GPU_RS_SUBROUTINE static __attribute__((device, __noinline__))
#else
#define __GPU_RS_BRANCHING_BODY __GPU_RS_BODY
#define __GPU_RS_SUBROUTINE static __attribute__((device, __always_inline__))
#endif
#endif
#define __GPU_RS_ROLLED _Pragma("unroll 1")

__GPU_RS_OP __ir32 __ir_bits(float __x) { return __builtin_bit_cast(__ir32, __x); }
__GPU_RS_OP __ir64 __ir_bits(double __x) { return __builtin_bit_cast(__ir64, __x); }
__GPU_RS_OP float __ir_float(__ir32 __x) { return __builtin_bit_cast(float, __x); }
__GPU_RS_OP double __ir_float(__ir64 __x) { return __builtin_bit_cast(double, __x); }

// As a function, a choice evaluates both operands first, and so needs no branch.
#define __GPU_RS_SELECT(__name, _Tp) __GPU_RS_OP _Tp __name(bool __c, _Tp __a, _Tp __b) { return __c ? __a : __b; }
__GPU_RS_SELECT(__ir_select1, __ir1)
__GPU_RS_SELECT(__ir_select8, __ir8)
__GPU_RS_SELECT(__ir_select16, __ir16)
__GPU_RS_SELECT(__ir_select32, __ir32)
__GPU_RS_SELECT(__ir_select64, __ir64)
__GPU_RS_SELECT(__ir_selectp0, __irp0)

#define __GPU_RS_REPLACING(__name, __element)                                                           \
  __GPU_RS_OP __ir128 __name(__ir128 __all, __ir32 __one) { return __all.__element = __one, __all; }
__GPU_RS_REPLACING(__ir_with_x, x)
__GPU_RS_REPLACING(__ir_with_y, y)
__GPU_RS_REPLACING(__ir_with_z, z)
__GPU_RS_REPLACING(__ir_with_w, w)

#define __GPU_RS_BINARY(__name, _Tp, __result) __GPU_RS_OP _Tp __name(_Tp __a, _Tp __b) { return __result; }
__GPU_RS_BINARY(__ir_umin_i32, __ir32, __a < __b ? __a : __b)
__GPU_RS_BINARY(__ir_umin_i64, __ir64, __a < __b ? __a : __b)
__GPU_RS_BINARY(__ir_umax_i32, __ir32, __a > __b ? __a : __b)
__GPU_RS_BINARY(__ir_umax_i64, __ir64, __a > __b ? __a : __b)
__GPU_RS_BINARY(__ir_smin_i32, __ir32, (int)__a < (int)__b ? __a : __b)
__GPU_RS_BINARY(__ir_smin_i64, __ir64, (long long)__a < (long long)__b ? __a : __b)
__GPU_RS_BINARY(__ir_smax_i32, __ir32, (int)__a > (int)__b ? __a : __b)
__GPU_RS_BINARY(__ir_smax_i64, __ir64, (long long)__a > (long long)__b ? __a : __b)
__GPU_RS_BINARY(__ir_uadd_sat_i32, __ir32, __a + __b < __a ? ~0u : __a + __b)
__GPU_RS_BINARY(__ir_usub_sat_i32, __ir32, __a > __b ? __a - __b : 0)

__GPU_RS_OP __ir32 __ir_fshl_i32(__ir32 __high, __ir32 __low, __ir32 __n) {
  return __n % 32 ? __high << __n % 32 | __low >> (32 - __n % 32) : __high;
}
__GPU_RS_OP __ir64 __ir_fshr_i64(__ir64 __high, __ir64 __low, __ir64 __n) {
  return __n % 64 ? __low >> __n % 64 | __high << (64 - __n % 64) : __low;
}
__GPU_RS_OP void __ir_assume(bool __c) { __builtin_assume(__c); }

#ifdef __GPU_RS_NVCC
__GPU_RS_OP __ir32 __ir_ctpop_i32(__ir32 __x) { return __popc(__x); }
__GPU_RS_OP __ir32 __ir_ctlz_i32(__ir32 __x, bool) { return __clz(__x); }
__GPU_RS_OP __ir32 __ir_cttz_i32(__ir32 __x, bool) { return __clz(__brev(__x)); }
__GPU_RS_OP void __ir_memcpy(__irp0 __to, __irp0 __from, __ir64 __size, bool) { memcpy(__to, __from, __size); }
__GPU_RS_OP void __ir_memset(__irp0 __to, __ir8 __byte, __ir64 __size, bool) { memset(__to, __byte, __size); }
__GPU_RS_OP void __ir_trap() { __trap(); }
#else
// The flag says that the count for 0 is never used.
#define __GPU_RS_ZEROS(__name, _Tp, __builtin)                                                     \
  __GPU_RS_OP _Tp __name(_Tp __x, bool __is_nonzero) { return __is_nonzero || __x ? __builtin(__x) : 8 * sizeof __x; }
__GPU_RS_ZEROS(__ir_ctlz_i32, __ir32, __builtin_clz)
__GPU_RS_ZEROS(__ir_ctlz_i64, __ir64, __builtin_clzll)
__GPU_RS_ZEROS(__ir_cttz_i32, __ir32, __builtin_ctz)
__GPU_RS_ZEROS(__ir_cttz_i64, __ir64, __builtin_ctzll)
__GPU_RS_OP __ir32 __ir_ctpop_i32(__ir32 __x) { return __builtin_popcount(__x); }
__GPU_RS_OP __ir64 __ir_ctpop_i64(__ir64 __x) { return __builtin_popcountll(__x); }
__GPU_RS_OP void __ir_memcpy(__irp0 __to, __irp0 __from, __ir64 __size, bool) { __builtin_memcpy(__to, __from, __size); }
__GPU_RS_OP void __ir_memset(__irp0 __to, __ir8 __byte, __ir64 __size, bool) { __builtin_memset(__to, __byte, __size); }
__GPU_RS_OP void __ir_trap() { __builtin_trap(); }
__GPU_RS_OP bool __ir_is_constant_i16(__ir16 __x) { return __builtin_constant_p(__x); }
__GPU_RS_OP bool __ir_is_constant_i32(__ir32 __x) { return __builtin_constant_p(__x); }
__GPU_RS_OP bool __ir_is_constant_i64(__ir64 __x) { return __builtin_constant_p(__x); }
#endif
