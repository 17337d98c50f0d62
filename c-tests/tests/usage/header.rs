//! How the C header gets on with other code, and what it says when it cannot work.

use std::collections::BTreeSet;

use crate::*;

tests! {
    only_reserved_names_are_defined: quick(22) long(19, 23);
    an_unsupported_target_is_told_what_is_needed: quick(22) long(19, 23);
    clang_17_is_told_to_optimise: long(17);
    only_the_targets_own_vendor_header_is_accepted: quick(22) long(19, 23);
    another_compiler_is_told_to_use_clang: quick(22);
    a_gpu_newer_than_the_library_gets_a_warning_and_no_error: quick(23);
    clangs_header_may_follow_but_not_precede: quick(22);
    code_for_clangs_header_builds_with_a_clang_that_has_none: quick(19);
    a_constant_width_must_be_a_power_of_two: quick(22);
    a_constant_row_must_be_within_the_limits: quick(22) long(19, 23);
    the_version_macros_agree_with_pkg_config: quick(22);
    builtin_assume_applies_to_the_getters: quick(22) long(19, 23);
    only_what_a_thread_cannot_change_is_const: quick(22);
}

const AMDGCN: &str = "--target=amdgcn-amd-amdhsa -nogpulib -nostdlibinc";
const NVPTX: &str = "--target=nvptx64-nvidia-cuda -nogpulib -nostdlibinc";
const HIP: &str = "-xhip -nogpuinc -nogpulib";
const CUDA: &str = "-xcuda -nogpuinc -nogpulib";

/// Clang for gfx942 with `include/` alone, so that `<gpuintrin.h>` is clang's own.
fn without_compat(project: &Project, flags: &str) -> Result<Command> {
    project.cc(&format!("-I$PREFIX/include {AMDGCN} -mcpu=gfx942 {flags}"))
}

fn only_reserved_names_are_defined(project: &Project) -> Result<()> {
    let users_macros = "#define bool struct flag
        #define x 1
        #define width 2
        #define lane_mask 3
        #include <gpuintrin_rs.h>
        bool { int a, b; };
        _Static_assert(sizeof(bool) == 8 && sizeof(__gpu_any(1, 1)) == 1, \"\");";
    let users_types = "#include <gpuintrin_rs.h>
        typedef long bool, true, false;
        int __local, __global, __private, __constant, __generic, __kernel;";
    for source in [users_macros, users_types] {
        project.write("user.c", source)?;
        silently(without_compat(project, "-std=c11 -fsyntax-only user.c")?)?;
    }

    let macros = |header: &str| -> Result<BTreeSet<String>> {
        let listing = run(without_compat(project, "-E -dM -xc++ /dev/null -include")?.arg(header))?;
        let names = listing.lines().filter_map(|line| line.split(' ').nth(1));
        Ok(names.map(String::from).collect())
    };
    let added = &macros("gpuintrin_rs.hpp")? - &macros("stdint.h")?;
    let expected = "GPUINTRIN_RS_VERSION GPUINTRIN_RS_VERSION_MAJOR GPUINTRIN_RS_VERSION_MINOR \
        GPUINTRIN_RS_VERSION_PATCH __AMDGPUINTRIN_H __GPUINTRIN_H __GPUINTRIN_RS_H __GPUINTRIN_RS_HPP \
        __GPU_ACQUIRE __GPU_ACQ_REL __GPU_ASCENDING __GPU_BLOCK_SCRATCH(__count,__threads) __GPU_DESCENDING \
        __GPU_DEVICE_NUM_LANES __GPU_NUM_LANES __GPU_RELAXED __GPU_RELEASE __GPU_RS_SCRATCH(__count,__threads) \
        __GPU_SCATTER_CACHE(__slots,_Tp) __GPU_SCOPE_BLOCK __GPU_SCOPE_DEVICE __GPU_SCOPE_SYSTEM __GPU_SEQ_CST \
        __GPU_TILE_SCRATCH(__count,__width) __GPU_X_DIM __GPU_Y_DIM __GPU_Z_DIM __gpu_constant __gpu_generic \
        __gpu_global __gpu_kernel __gpu_local __gpu_private";
    assert_eq!(Vec::from_iter(added).join(" "), expected);
    Ok(())
}

fn an_unsupported_target_is_told_what_is_needed(project: &Project) -> Result<()> {
    for (target, gpu, words) in [
        (AMDGCN, "-mcpu=gfx803", "from gfx900"),
        (HIP, "--offload-device-only --offload-arch=gfx803", "gfx900"),
        (NVPTX, "-march=sm_60", "from sm_70"),
        (NVPTX, "-march=sm_70", "--cuda-feature=+ptx63"),
        ("", "", "--target=amdgcn-amd-amdhsa"),
    ] {
        let flags = format!("-I$PREFIX/include {target} {gpu} -S first.c");
        assert_one_error(project.cc(&flags)?, words);
    }
    Ok(())
}

fn clang_17_is_told_to_optimise(project: &Project) -> Result<()> {
    let flags = format!(
        "-I$PREFIX/include {HIP} --offload-device-only --offload-arch=gfx90a -O0 -S first.c"
    );
    assert_one_error(project.cc(&flags)?, "add -O1");
    let as_clang_16 = format!("{flags} -U__clang_major__ -D__clang_major__=16");
    assert_one_error(project.cc(&as_clang_16)?, "clang 17 or later");
    Ok(())
}

fn only_the_targets_own_vendor_header_is_accepted(project: &Project) -> Result<()> {
    const COMPAT: &str = "include/gpuintrin_rs/compat";
    let (amd, nvidia, major) = ("amdgpuintrin.h", "nvptxintrin.h", project.clang.major);
    let on_host = |language, gpu| format!("{language} --offload-arch={gpu} --offload-host-only");
    let mut targets = vec![
        (amd, nvidia, format!("{AMDGCN} -mcpu=gfx942")),
        (nvidia, amd, format!("{NVPTX} -march=sm_80")),
        (amd, nvidia, on_host(HIP, "gfx90a")),
        (nvidia, amd, on_host(CUDA, "sm_80")),
    ];
    targets.extend((major >= 22).then(|| ("spirvintrin.h", amd, flags_for("spirv64"))));
    for (own, other, flags) in targets {
        let with = |folder: &str, headers: &[&str]| {
            let includes = String::from_iter(headers.iter().map(|it| format!("#include <{it}>\n")));
            project.write("user.c", &(includes + "int dim = __GPU_X_DIM;"))?;
            project.cc(&format!("-I$PREFIX/{folder} {flags} -fsyntax-only user.c"))
        };
        silently(with(COMPAT, &["gpuintrin.h", own])?)?;
        silently(with(COMPAT, &[own])?)?;
        let wrong_vendor = with(COMPAT, &["gpuintrin.h", other])?;
        assert_one_error(wrong_vendor, &format!("<{other}> is only for"));
        if major > 19 {
            silently(with("include", &["gpuintrin_rs.h", "gpuintrin.h", own])?)?;
        }
    }
    Ok(())
}

fn another_compiler_is_told_to_use_clang(project: &Project) -> Result<()> {
    let gcc = project.command("gcc", "-I$PREFIX/include -c first.c");
    assert_one_error(gcc, "needs clang, or nvcc");
    let as_clang_18 = "-U__clang_major__ -D__clang_major__=18 -c first.c";
    assert_one_error(without_compat(project, as_clang_18)?, "needs clang 19");
    Ok(())
}

fn a_gpu_newer_than_the_library_gets_a_warning_and_no_error(project: &Project) -> Result<()> {
    let flags = "-mcpu=gfx1310 -O2 -c first.c";
    let output = project.cc_for("amdgcn", flags)?.output()?;
    let messages = String::from_utf8(output.stderr)?;
    let is_warned = messages.contains("warning: \"this GPU is newer");
    assert!(output.status.success() && is_warned, "{messages}");
    Ok(())
}

fn clangs_header_may_follow_but_not_precede(project: &Project) -> Result<()> {
    let clangs_first = "-include gpuintrin.h -include gpuintrin_rs.h -O2 first.c";
    let ours_first = "-include gpuintrin_rs.h -include gpuintrin.h -O2 first.c";
    let mut clang = without_compat(project, clangs_first)?;
    assert_one_error(clang.arg("-c"), "gpuintrin_rs.h before");

    // The plainest command that the manual gives.
    let flags = format!("{ours_first} -nostdlib {LINK_BITCODE} -o out");
    silently(without_compat(project, &flags)?)?;
    probe::check(&project.load("out")?, "first", 64)?;

    // With pkg-config's flags, both names lead to our header.
    let flags = format!("-I$PREFIX/include -mcpu=gfx942 {clangs_first}");
    probe::check(&project.program("amdgcn", &flags)?, "first", 64)
}

fn code_for_clangs_header_builds_with_a_clang_that_has_none(project: &Project) -> Result<()> {
    let source = "#include <gpuintrin.h>
        #include <amdgpuintrin.h>
        [[clang::loader_uninitialized]] static __gpu_local uint32_t slots[64];
        __gpu_kernel void reverse(__gpu_global uint32_t *out) {
          uint32_t id = __gpu_thread_id(__GPU_X_DIM);
          slots[id] = __gpu_lane_scan_u32(__gpu_lane_mask(), 1);
          __gpu_sync_threads();
          out[id] = slots[63 - id];
        }";
    project.write("unchanged.c", source)?;
    let program = project.program("amdgcn", "-mcpu=gfx90a -O2 unchanged.c")?;
    let out = probe::output(&program, "reverse", 64, 64)?;
    assert!(out.into_iter().eq((1..=64).rev()));
    Ok(())
}

fn a_constant_width_must_be_a_power_of_two(project: &Project) -> Result<()> {
    for (language, call) in [
        ("c", "__gpu_tile_add_u32(1, 7)"),
        ("c", "__gpu_shuffle_idx_f64(1, 0, 1, 0)"),
        ("cl", "__gpu_tile_batch_add_u32(values, 2, 48)"),
        ("c++", "__gpu_tile_reduce_with(values, 8, 0, 0, 3)"),
    ] {
        let source =
            format!("void f(void) {{ uint32_t values[2] = {{0}}; (void)values, {call}; }}");
        project.write("bad", &source)?;
        let flags = format!("-include gpuintrin_rs.h -c -x{language} bad");
        let clang = without_compat(project, &flags)?;
        assert_one_error(clang, "the width must be a power of two");
    }
    Ok(())
}

fn a_constant_row_must_be_within_the_limits(project: &Project) -> Result<()> {
    let compile = |language: &str, call: &str| {
        let source = format!(
            "void f(uint32_t *x) {{ char room[__GPU_TILE_SCRATCH(4, 8)]; (void)room, {call}; }}"
        );
        project.write("row", &source)?;
        without_compat(
            project,
            &format!("-include gpuintrin_rs.h -fsyntax-only -x{language} row"),
        )
    };
    #[rustfmt::skip]
    let cases = [
        ("c", "__gpu_tile_sort_items_u32(x, 0, x, 8)", "1 to 32 keys"),
        ("c++", "__gpu_block_load_row_u32(x, x, 33, x, 1, 0)", "1 to 32 keys"),
        ("c", "__gpu_tile_top_k_u32(x, x, 4, 33, room, 8)", "k is at most"),
        ("c++", "__gpu_block_top_k_u32(x, x, 32, 4097, x)", "k is at most"),
        ("c", "__gpu_tile_argsort_items_u32(x, x, 4, room, 16)", "scratch is too small"),
        ("c++", "__gpu_tile_store_row_u32(x, 8, x, 1, room, 8)", "scratch is too small"),
    ];
    for (language, call, words) in cases {
        assert_one_error(compile(language, call)?, words);
    }
    silently(compile("c", "__gpu_tile_top_k_u32(x, x, 4, 32, room, 8)")?)
}

fn the_version_macros_agree_with_pkg_config(project: &Project) -> Result<()> {
    let version = project.pkg_config("amdgcn", "--modversion")?.concat();
    let number =
        (version.split('.')).try_fold(0, |sum, part| part.parse().map(|it: u32| sum * 100 + it))?;
    let source = format!("#if GPUINTRIN_RS_VERSION != {number}\n#error\n#endif");
    project.write("version.c", &source)?;
    let flags = "-I$PREFIX/include -include gpuintrin_rs.h -fsyntax-only version.c";
    silently(project.cc(&format!("{NVPTX} -march=sm_80 {flags}"))?)
}

/// Clang ignores an assumption about a function that is not declared `const`.
fn builtin_assume_applies_to_the_getters(project: &Project) -> Result<()> {
    let source = "#include <gpuintrin_rs.h>
        uint32_t block_size(void) {
          __builtin_assume(__gpu_num_threads_x() == 256);
          return __gpu_num_threads(__GPU_X_DIM);
        }";
    project.write("assume.c", source)?;
    for (usage, gpu) in [("amdgcn", "gfx942"), ("nvptx64", "sm_80")] {
        let module = project.ir(usage, &(flags_for(gpu) + " -O2 assume.c"))?;
        assert!(module.contains("ret i32 256"), "{module}");
    }
    Ok(())
}

/// Clang merges calls of a `const` function, which is wrong if the result depends on the active lanes.
fn only_what_a_thread_cannot_change_is_const(project: &Project) -> Result<()> {
    let flags = flags_for("gfx942") + " -E $PREFIX/include/gpuintrin_rs.h";
    let declarations = run(&mut project.cc(&flags)?)?;
    let mut names = Vec::new();
    for line in declarations.lines().filter(|it| it.contains("__const__")) {
        let (_, rest) = line.split_once(" __gpu_").context("no name")?;
        names.extend(rest.split('(').next());
    }
    let by_axis = ["num_blocks", "block_id", "num_threads", "thread_id"]
        .map(|name| format!("{name}_x {name}_y {name}_z {name}"));
    let others = "global_id flat_thread_id wave_id num_waves num_lanes lane_id lanemask_lt \
        lanemask_le lanemask_eq lanemask_ge lanemask_gt lane_rank lane_in is_ptr_local is_ptr_private";
    assert_eq!(names.join(" "), format!("{} {others}", by_axis.join(" ")));
    Ok(())
}
