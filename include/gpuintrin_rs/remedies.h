// The part of gpuintrin_rs.h that asks for the flags which avoid compiler bugs. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// A header cannot see such a flag, so pkg-config and CMake define a macro along with it.

// Clang 19, and every clang for SPIR-V, assumes that C and C++ functions are not convergent, and moves their calls into
// branches.
#if defined(__OPTIMIZE__) && !defined(GPUINTRIN_RS_CONVERGENT) && (__clang_major__ == 19 || defined(__GPU_RS_IS_SPIRV)) && \
    !(defined(__HIP__) || defined(__CUDA__) || defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__) || defined(_OPENMP))
#error "under this clang, a function that uses other lanes gives wrong results unless it is inlined: add -fconvergent-functions -DGPUINTRIN_RS_CONVERGENT"

#elif __is_target_arch(amdgcn) && __clang_major__ < 24
#if defined(__GFX11__) && defined(__OPTIMIZE__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define __GPU_RS_BUG "this clang's dual issue can read a stale register on gfx11: "
#elif __clang_major__ == 23 && (defined(__GFX11__) || defined(__GFX12__))
#define __GPU_RS_BUG "this clang packs 16-bit values wrongly for this GPU: "
#elif __clang_major__ > 19 && __clang_major__ < 23 && !defined(__OPTIMIZE__)
#define __GPU_RS_BUG "this clang loses spilled registers at -O0: "
#endif

#if defined(__HIP__) && !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
#define __GPU_RS_REMEDY "add --config=PREFIX/lib/gpuintrin-rs/hip-remedies.cfg, also when linking"
#elif defined(__HIP__)
// These clangs have no option for OpenMP's device link that is also accepted when a program does not offload.
#elif defined(_OPENMP) && __clang_major__ < 21 && !defined(GPUINTRIN_RS_OFFLOAD_OPT)
#define __GPU_RS_REMEDY                                                                            \
  "add -DGPUINTRIN_RS_OFFLOAD_OPT, and link with "                                                 \
  "-Wl,--offload-opt=-amdgpu-enable-vopd=0,--offload-opt=-amdgpu-prealloc-sgpr-spill-vgprs"
#elif defined(_OPENMP) && !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
#define __GPU_RS_REMEDY "add --config=PREFIX/lib/gpuintrin-rs/openmp-remedies.cfg, also when linking"
#elif !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
#define __GPU_RS_REMEDY                                                                            \
  "add -mllvm=-disable-adv-copy-opt -mllvm=-amdgpu-prealloc-sgpr-spill-vgprs -mllvm=-amdgpu-enable-vopd=0 " \
  "-Xclang=-target-feature -Xclang=-real-true16 -DGPUINTRIN_RS_AMDGPU_FLAGS"
#endif

// Unlike `#error`, this stops only a command that generates code, and not bindgen or an editor.
#if defined(__GPU_RS_BUG) && defined(__GPU_RS_REMEDY)
#ifdef __HIP__
#define __GPU_RS_ON_DEVICE __attribute__((device))
#else
#define __GPU_RS_ON_DEVICE
#endif
#ifdef _OPENMP
#pragma omp begin declare target
#endif
__GPU_RS_ON_DEVICE __attribute__((__error__(__GPU_RS_BUG __GPU_RS_REMEDY))) void __gpu_rs_lacks_flags(void);
__GPU_RS_ON_DEVICE __attribute__((__used__)) static void __gpu_rs_check_flags(void) { __gpu_rs_lacks_flags(); }
#ifdef _OPENMP
#pragma omp end declare target
#endif
#undef __GPU_RS_ON_DEVICE
#endif
#undef __GPU_RS_BUG
#undef __GPU_RS_REMEDY

// HIP and OpenMP get the flag for 16-bit values through `-Wp`, so it is lost if preprocessing is a separate step. Such
// a step leaves the macro in this pragma unexpanded, and the compiler then fails with the macro's name.
#if __clang_major__ == 23 && (defined(__GFX11__) || defined(__GFX12__)) && (defined(__HIP__) || defined(_OPENMP)) && \
    !defined(GPUINTRIN_RS_SAVE_TEMPS)
#define __gpu_rs_save_temps_needs_the_flags_of_compiler_faults_md 1
static inline void __gpu_rs_check_one_step(void) {
#pragma clang loop unroll_count(__gpu_rs_save_temps_needs_the_flags_of_compiler_faults_md)
  while (0) {
  }
}
#undef __gpu_rs_save_temps_needs_the_flags_of_compiler_faults_md
#endif
#endif

// Those flags give each function its own target features, so `-mattr=+wavefrontsize64` at link time would be silently
// ignored. That option does apply to file-scope assembly, so this wave32 instruction makes such a link fail.
#if __is_target_arch(amdgcn) && defined(GPUINTRIN_RS_AMDGPU_FLAGS) && !defined(__amdgcn_processor__) &&        \
    !defined(GPUINTRIN_WAVE_SIZE)
__asm__(".ifdef .amdgcn.gfx_generation_number\n"
        ".if .amdgcn.gfx_generation_number >= 10\n"
        ".pushsection .gpuintrin.wave32, \"e\"\n"
        "v_cmp_eq_u32 vcc_lo, v0, v0 ; gpuintrin-rs: for 64 lanes, compile with -mwavefrontsize64 -DGPUINTRIN_WAVE_SIZE=64\n"
        ".popsection\n"
        ".endif\n"
        ".endif");
#endif
