// The part of gpuintrin_rs.h that asks for the flags against this compiler's faults. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// No macro shows such a flag, so pkg-config and CMake define one beside it.

// Clang 19, and for SPIR-V every clang, takes a C or C++ function for one that involves no other lane,
// and moves its calls into branches.
#if defined(__OPTIMIZE__) && !defined(GPUINTRIN_RS_CONVERGENT) && (__clang_major__ == 19 || defined(__GPU_RS_IS_SPIRV)) && \
    !(defined(__HIP__) || defined(__CUDA__) || defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__) || defined(_OPENMP))
#error "under this clang, a function that uses other lanes gives wrong results unless it is inlined: add -fconvergent-functions -DGPUINTRIN_RS_CONVERGENT"

#elif __is_target_arch(amdgcn) && __clang_major__ < 24
#if defined(__GFX11__) && defined(__OPTIMIZE__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define __GPU_RS_FAULT "this clang's dual issue can read a stale register on gfx11: "
#elif __clang_major__ == 23 && (defined(__GFX11__) || defined(__GFX12__))
#define __GPU_RS_FAULT "this clang packs 16-bit values wrongly for this GPU: "
#elif __clang_major__ > 19 && __clang_major__ < 23 && !defined(__OPTIMIZE__)
#define __GPU_RS_FAULT "this clang loses spilled registers at -O0: "
#endif

#if defined(__HIP__) && !defined(GPUINTRIN_RS_AMDGPU_FLAGS)
#define __GPU_RS_REMEDY "add --config=PREFIX/lib/gpuintrin-rs/hip-remedies.cfg, also when linking"
#elif defined(__HIP__)
// These clangs have no option for OpenMP's link that a program without offloading would accept too.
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
#if defined(__GPU_RS_FAULT) && defined(__GPU_RS_REMEDY)
#ifdef __HIP__
#define __GPU_RS_ON_DEVICE __attribute__((device))
#else
#define __GPU_RS_ON_DEVICE
#endif
#ifdef _OPENMP
#pragma omp begin declare target
#endif
__GPU_RS_ON_DEVICE __attribute__((__error__(__GPU_RS_FAULT __GPU_RS_REMEDY))) void __gpu_rs_lacks_flags(void);
__GPU_RS_ON_DEVICE __attribute__((__used__)) static void __gpu_rs_check_flags(void) { __gpu_rs_lacks_flags(); }
#ifdef _OPENMP
#pragma omp end declare target
#endif
#undef __GPU_RS_ON_DEVICE
#endif
#undef __GPU_RS_FAULT
#undef __GPU_RS_REMEDY

// HIP and OpenMP get the flag for 16-bit values through `-Wp`, which misses the compiler if preprocessing is a
// step of its own. That step leaves a macro in this pragma unexpanded, so the next one stops at its name.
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

// Those flags give each function target features of its own, so a link's `-mattr=+wavefrontsize64` would be
// ignored. It does reach file-scope assembly, where this instruction of wave32 then stops the link.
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
