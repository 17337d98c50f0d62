//! How the header gets on with other code, and what it says when it cannot work.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, assert_one_error, silently};
use gpuintrin_package::flags::BARE;

use crate::{kernel, probe};

under_each_clang!(leaks_nothing, names_what_is_needed, the_vendors_headers);

const AMDGCN: [&str; 3] = ["--target=amdgcn-amd-amdhsa", BARE[0], BARE[1]];
const NVPTX: [&str; 3] = ["--target=nvptx64-nvidia-cuda", BARE[0], BARE[1]];

/// Clang with `include/` alone, so that `<gpuintrin.h>` is its own.
fn without_compat(project: &Project, flags: &[&str]) -> Result<Command> {
    let mut clang = project.clang()?;
    clang.arg("-I").arg(project.prefix.join("include"));
    clang.args(flags);
    Ok(clang)
}

fn leaks_nothing(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let own_names = project.write(
        "own.c",
        "#define bool struct flag
         #define x 1
         #define width 2
         #define lane_mask 3
         #include <gpuintrin_rs.h>
         bool { int a, b; };
         _Static_assert(sizeof(bool) == 8 && sizeof(__gpu_any(1, 1)) == 1, \"\");",
    )?;
    let own_types = project.write(
        "types.c",
        "#include <gpuintrin_rs.h>
         typedef long bool, true, false;
         int __local, __global, __private, __constant, __generic, __kernel;",
    )?;
    let mut clang = without_compat(&project, &AMDGCN)?;
    clang.args(["-mcpu=gfx942", "-std=c11", "-fsyntax-only"]);
    silently(clang.args([own_names, own_types]))?;

    let macros = |header: &str| -> Result<BTreeSet<String>> {
        let mut clang = without_compat(&project, &AMDGCN)?;
        clang.args(["-mcpu=gfx942", "-E", "-dM", "-include", header]);
        let listing = run(clang.arg(project.write("empty.cpp", "")?))?;
        let names = listing.lines().filter_map(|line| line.split(' ').nth(1));
        Ok(names.map(String::from).collect())
    };
    let added = &macros("gpuintrin_rs.hpp")? - &macros("stdint.h")?;
    let expected = "GPUINTRIN_RS_VERSION GPUINTRIN_RS_VERSION_MAJOR GPUINTRIN_RS_VERSION_MINOR \
        GPUINTRIN_RS_VERSION_PATCH __AMDGPUINTRIN_H __GPUINTRIN_H __GPUINTRIN_RS_H __GPUINTRIN_RS_HPP \
        __GPU_DEVICE_NUM_LANES __GPU_NUM_LANES __GPU_X_DIM __GPU_Y_DIM __GPU_Z_DIM __gpu_constant __gpu_generic \
        __gpu_global __gpu_kernel __gpu_local __gpu_private";
    assert_eq!(Vec::from_iter(added).join(" "), expected);
    Ok(())
}

fn names_what_is_needed(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let on = |target: [&'static str; 3], gpu| [&target[..], &[gpu]].concat();
    let hip = ["-xhip", "-nogpulib", "-nogpuinc", "--offload-device-only"];
    for (flags, words) in [
        (on(AMDGCN, "-mcpu=gfx803"), "from gfx900"),
        ([&hip[..], &["--offload-arch=gfx803"]].concat(), "gfx900"),
        (on(NVPTX, "-march=sm_60"), "from sm_70"),
        (on(NVPTX, "-march=sm_70"), "--cuda-feature=+ptx63"),
        (vec![], "--target=amdgcn-amd-amdhsa"),
    ] {
        let mut clang = without_compat(&project, &flags)?;
        assert_one_error(clang.arg("-S").arg(kernel("first.c")), words);
    }
    Ok(())
}

fn the_vendors_headers(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let (amd, nvidia) = ("amdgpuintrin.h", "nvptxintrin.h");
    let hip = ["-xhip", "--offload-arch=gfx90a", "-nogpuinc", "-nogpulib"];
    let cuda = ["-xcuda", "--offload-arch=sm_80", "-nogpuinc", "-nogpulib"];
    let spirv = (major >= 22).then(|| {
        (
            "spirvintrin.h",
            amd,
            vec!["--target=spirv64", "-nostdlibinc"],
        )
    });
    let others = [
        (amd, nvidia, [&AMDGCN[..], &["-mcpu=gfx942"]].concat()),
        (nvidia, amd, [&NVPTX[..], &["-march=sm_80"]].concat()),
        (amd, nvidia, [&hip[..], &["--offload-host-only"]].concat()),
        (nvidia, amd, [&cuda[..], &["--offload-host-only"]].concat()),
    ];
    for (own, other, flags) in others.into_iter().chain(spirv) {
        let with = |folder: &str, headers: &[&str]| -> Result<Command> {
            let includes = headers.iter().map(|it| format!("#include <{it}>\n"));
            let source = String::from_iter(includes) + "int dim = __GPU_X_DIM;";
            let mut clang = project.clang()?;
            clang.arg("-I").arg(project.prefix.join(folder));
            clang.args(&flags).arg("-fsyntax-only");
            clang.arg(project.write("user.c", &source)?);
            Ok(clang)
        };
        let compat = "include/gpuintrin_rs/compat";
        silently(&mut with(compat, &["gpuintrin.h", own])?)?;
        silently(&mut with(compat, &[own])?)?;
        let mut wrong_vendor = with(compat, &["gpuintrin.h", other])?;
        assert_one_error(&mut wrong_vendor, &format!("<{other}> is only for"));
        if major > 19 {
            silently(&mut with(
                "include",
                &["gpuintrin_rs.h", "gpuintrin.h", own],
            )?)?;
        }
    }
    Ok(())
}

#[test]
fn another_compiler_is_told_to_use_clang() -> Result<()> {
    let project = Project::new(22)?;
    let mut gcc = project.command("gcc");
    gcc.arg("-I").arg(project.prefix.join("include"));
    assert_one_error(gcc.arg("-c").arg(kernel("first.c")), "needs clang 19");

    let flags = ["-U__clang_major__", "-D__clang_major__=18", "-mcpu=gfx942"];
    let mut old = without_compat(&project, &AMDGCN)?;
    old.args(flags).arg("-c").arg(kernel("first.c"));
    assert_one_error(&mut old, "needs clang 19");
    Ok(())
}

#[test]
fn clangs_header_may_follow_but_not_precede() -> Result<()> {
    let project = Project::new(22)?;
    let with = |headers: [&str; 2]| -> Result<Command> {
        let mut clang = without_compat(&project, &AMDGCN)?;
        clang.args(headers.iter().flat_map(|header| ["-include", header]));
        clang.args(["-mcpu=gfx942", "-O2"]).arg(kernel("first.c"));
        Ok(clang)
    };
    let clangs_first = ["gpuintrin.h", "gpuintrin_rs.h"];
    assert_one_error(with(clangs_first)?.arg("-c"), "gpuintrin_rs.h before");

    // The plainest command that the manual gives.
    let mut clang = with(["gpuintrin_rs.h", "gpuintrin.h"])?;
    clang.args(["-nostdlib", "-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
    clang.arg(project.prefix.join("lib/gpuintrin-rs/amdgcn.bc"));
    silently(clang.args(["-o", "out"]))?;
    probe::check(&project.load("out")?, "first", 64)?;

    // With pkg-config's flags, both names are ours.
    project.build(&mut with(clangs_first)?, "amdgcn", "compat")?;
    probe::check(&project.load("compat")?, "first", 64)
}

#[test]
fn code_for_clangs_header_builds_with_a_clang_that_has_none() -> Result<()> {
    let project = Project::new(19)?;
    let source = project.write(
        "unchanged.c",
        "#include <gpuintrin.h>
         #include <amdgpuintrin.h>
         [[clang::loader_uninitialized]] static __gpu_local uint32_t slots[64];
         __gpu_kernel void reverse(__gpu_global uint32_t *out) {
           uint32_t id = __gpu_thread_id(__GPU_X_DIM);
           slots[id] = __gpu_lane_scan_u32(__gpu_lane_mask(), 1);
           __gpu_sync_threads();
           out[id] = slots[63 - id];
         }",
    )?;
    let mut clang = project.clang()?;
    clang.args(["-mcpu=gfx90a", "-O2"]).arg(source);
    project.build(&mut clang, "amdgcn", "out")?;
    let out: [u32; 64] = project.output("out", "reverse", 64)?;
    assert!(out.into_iter().eq((1..=64).rev()));
    Ok(())
}

#[test]
fn the_cpp_header_refuses_what_it_cannot_forward() -> Result<()> {
    let project = Project::new(22)?;
    for (code, words) in [
        (
            "struct S { ~S(); }; S f(S s) { return gpuintrin::broadcast(1, s); }",
            "trivially copyable",
        ),
        (
            "int f() { return gpuintrin::lane_xor(1, 0.5); }",
            "ambiguous",
        ),
        (
            "int f() { return gpuintrin::tile::sort<12>(1); }",
            "a power of two",
        ),
        (
            "int f() { return gpuintrin::rotate_up(1, 1, 5, 12); }",
            "a power of two",
        ),
        (
            "float f(float x) { return gpuintrin::shuffle_xor(1, x, 16); }",
            "(lane_mask, n, x), unlike CUDA's",
        ),
    ] {
        let mut clang = without_compat(&project, &AMDGCN)?;
        clang.args(["-mcpu=gfx942", "-c", "-include", "gpuintrin_rs.hpp"]);
        assert_one_error(clang.arg(project.write("bad.cpp", code)?), words);
    }
    Ok(())
}

#[test]
fn a_constant_width_must_be_a_power_of_two() -> Result<()> {
    let project = Project::new(22)?;
    for (language, call) in [
        ("-xc", "__gpu_tile_add_u32(1, 7)"),
        ("-xc", "__gpu_shuffle_idx_f64(1, 0, 1, 0)"),
        ("-xcl", "__gpu_tile_batch_add_u32(values, 2, 48)"),
        ("-xc++", "__gpu_tile_reduce_with(values, 8, 0, 0, 3)"),
    ] {
        let source =
            format!("void f(void) {{ uint32_t values[2] = {{0}}; (void)values, {call}; }}");
        let mut clang = without_compat(&project, &AMDGCN)?;
        clang.args([language, "-mcpu=gfx942", "-c", "-include", "gpuintrin_rs.h"]);
        clang.arg(project.write("bad", &source)?);
        assert_one_error(&mut clang, "the width must be a power of two");
    }
    Ok(())
}

#[test]
fn the_version_macros_agree_with_pkg_config() -> Result<()> {
    let project = Project::new(22)?;
    let version = project.flags("amdgcn", &["--modversion"])?.concat();
    let number =
        (version.split('.')).try_fold(0, |sum, part| part.parse().map(|it: u32| sum * 100 + it))?;
    let source = format!(
        "#include <gpuintrin_rs.h>
         #if GPUINTRIN_RS_VERSION != {number}
         #error
         #endif"
    );
    let mut clang = without_compat(&project, &NVPTX)?;
    clang.args(["-march=sm_80", "-fsyntax-only"]);
    silently(clang.arg(project.write("version.c", &source)?))
}
