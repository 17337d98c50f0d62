//! Link-time optimisation, and code that names no GPU until it is linked.

use gpuintrin_harness::remedies::CONVERGENT_CALLS;

use crate::remedies::amdgpu_flags;
use crate::*;

tests! {
    one_object_file_links_for_every_amd_gpu: quick(22) long(19, 24);
    one_bitcode_file_serves_every_nvidia_gpu: quick(22) long(19, 23, 24);
    lto_links_two_files: long(23);
    with_lto_another_file_may_call_a_block_function: quick(22);
}

/// From clang 24 on, some input of the link must have been compiled for the GPU. An empty file does.
const NAME_THE_GPU: &str = "-nogpulib -xc /dev/null";
const WAVE64: &str = "-mwavefrontsize64 -DGPUINTRIN_WAVE_SIZE=64";

fn one_object_file_links_for_every_amd_gpu(project: &Project) -> Result<()> {
    for (object, flags) in [("any.o", ""), ("wave64.o", WAVE64)] {
        let flags = format!("-O2 -flto -c {flags} first.c -o {object}");
        silently(project.cc_for("amdgcn", &flags)?)?;
    }
    let linker = |object, gpu| {
        project.linker(
            "amdgcn",
            &format!("-mcpu={gpu} -flto {object} {NAME_THE_GPU}"),
        )
    };
    for (object, gpu, lanes) in [
        ("any.o", "gfx942", 64),
        ("any.o", "gfx1100", 32),
        ("wave64.o", "gfx1030", 64),
    ] {
        silently(linker(object, gpu)?)?;
        probe::check(&project.load("out")?, "first", lanes).context(gpu)?;
    }

    // The link is too late to choose the wave size, because each function's own target features would win.
    let refusal = run(linker("any.o", "gfx1030")?.arg("-Wl,-mllvm=-mattr=+wavefrontsize64"));
    if project.clang.major >= 24 {
        // This linker ignores the option.
        return probe::check(&project.load("out")?, "first", 32);
    }
    assert!(format!("{:#}", refusal.unwrap_err()).contains(WAVE64));
    Ok(())
}

fn one_bitcode_file_serves_every_nvidia_gpu(project: &Project) -> Result<()> {
    let target = "--target=nvptx64-nvidia-cuda -nogpulib -nostdlibinc";
    silently(project.cc_for("nvptx64", &format!("{target} -O2 -emit-llvm -c first.c"))?)?;
    for gpu in ["sm_70", "sm_90"] {
        let flags = flags_for(gpu) + " -O2 -S -Qunused-arguments first.bc -o out";
        silently(project.cc(&flags)?)?;
        assert!(project.assemble_ptx("out", gpu)?.contains("shfl.sync"));
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_bitcode_can_be_an_input_of_lto() -> Result<()> {
    // Without `-Wl,`, clang first optimises the whole library, which is slow.
    for (major, target, route) in [
        (19, Target::new("gfx1100", 32), "-Wl,"),
        (22, Target::new("gfx942", 64), "-Wl,"),
        (22, Target::new("gfx1030", 64), ""),
    ] {
        let mut project = project(major)?;
        // `-Wl,` would split the usual prefix at its comma.
        project.prefix = project.prefix.canonicalize()?;
        let library = format!("-I$PREFIX/include {route}$PREFIX/lib/gpuintrin-rs/amdgcn.bc");
        let mut clang = project.cc(&format!("-O2 -flto -nostdlib {library} first.c -o out"))?;
        clang.args(flags::for_target(target));
        clang.args(CONVERGENT_CALLS.flags).args(amdgpu_flags());
        let for_linker = |flag| format!("-Wl,{flag}");
        silently(clang.args(flags::for_back_end(target).iter().map(for_linker)))?;
        let program = project.load("out")?;
        probe::check(&program, "first", target.wave_size).context(target)?;
        assert_eq!(program.footprint("first")?.calls, 0, "{target}");
    }
    Ok(())
}

fn lto_links_two_files(project: &Project) -> Result<()> {
    let linker = toolkit::LLVM_23.installed()?.join("bin/ld.lld");
    for target in AMD_TARGETS {
        let flags = flags_for(target) + " -O2 -flto -DTWO_FILES first.c second.c -o out";
        let mut clang = project.cc_for("amdgcn", &flags)?;
        silently(clang.arg(format!("--ld-path={}", linker.display())))?;
        probe::check_both_files(&project.load("out")?, target.wave_size).context(target)?;
    }
    Ok(())
}

/// Without LTO, only a kernel's own file can use the block functions' shared memory.
fn with_lto_another_file_may_call_a_block_function(project: &Project) -> Result<()> {
    let helper = "#include <gpuintrin_rs.h>
        __attribute__((noinline)) uint32_t total(uint32_t x) { return __gpu_block_reduce_add_u32(x); }";
    let caller = "#include <gpuintrin_rs.h>
        uint32_t total(uint32_t x);
        __gpu_kernel void both(uint32_t *out) {
          out[__gpu_thread_id_x()] = total(__gpu_block_scan_add_u32(1));
        }";
    project.write("helper.c", helper)?;
    project.write("caller.c", caller)?;
    let program = project.program("amdgcn", "-mcpu=gfx1100 -O2 -flto helper.c caller.c")?;
    assert_eq!(probe::output(&program, "both", 100, 100)?, [5050; 100]);
    Ok(())
}
