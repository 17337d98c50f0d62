//! The flags against faults of one clang: each is needed, and each build system passes it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, assert_one_error, silently};
use gpuintrin_harness::{Arg, Launch, Program};
use gpuintrin_package::flags;
use gpuintrin_package::remedies::{self, *};

use crate::kernel;

under_each_clang!(pkg_config_has_them, cmake_has_them);

/// Each fault shows in one of these.
const BUILDS: [(&str, &str); 3] = [("gfx942", "-O2"), ("gfx942", "-O0"), ("gfx1100", "-O2")];

/// `spill_in_loop` of `kernels/remedies.c`, for one thread.
fn finishes_its_loops(t: u32) -> bool {
    let returns = |i: u32, j: u32| {
        let in_inner_loop = (0..t % 2 + 1).any(|k| (t + k) % 3 == 2);
        in_inner_loop && !(t + i).is_multiple_of(8) || (t + j) % 8 == 2
    };
    let mut rounds = (0..3).filter(|i| !(t + i).is_multiple_of(3));
    !rounds.any(|i| (0..t % 3 + 1).any(|j| returns(i, j)))
}

/// The kernels that give a wrong value, or that the interpreter stops.
fn wrong_kernels(program: &Program) -> Vec<&'static str> {
    let finishing = Vec::from_iter((0..64).map(|t| u32::from(finishes_its_loops(t))));
    let kernels: [(_, &[u32]); 5] = [
        ("helper", &[4; 4]),
        ("scalar_in_loop", &[0, 1, 2, 3]),
        ("spill_in_loop", &finishing),
        ("packed_halves", &[0x3c00; 4]),
        ("dual_issue", &[4; 4]),
    ];
    let is_wrong = |(name, expected): &(&str, &[u32])| {
        let (mut out, launch) = ([0_u32; 64], Launch::linear(1, expected.len() as u32));
        let ended = program.run(name, launch, &mut [Arg::output(&mut out)]);
        ended.is_err() || !out.starts_with(expected)
    };
    Vec::from_iter(kernels.into_iter().filter(is_wrong).map(|it| it.0))
}

fn check(project: &Project, code: &str) -> Result<()> {
    let wrong = wrong_kernels(&project.load(code)?);
    ensure!(wrong.is_empty(), "wrong: {wrong:?}");
    Ok(())
}

pub fn has_dual_issue(program: &Program, kernel: &str) -> Result<bool> {
    let assembly = program.kernel(kernel)?.assembly();
    Ok(assembly.iter().any(|line| line.starts_with("v_dual_")))
}

fn hip_device_code(project: &Project, gpu: &str, level: &str) -> Result<Command> {
    let mut clang = project.clang()?;
    clang.args(["-xhip", &format!("--offload-arch={gpu}"), level, "-c"]);
    clang.args(["-nogpulib", "-nogpuinc", "--no-offload-new-driver"]);
    clang.args(["--offload-device-only", "--no-gpu-bundle-output"]);
    clang.arg(kernel("remedies.c"));
    Ok(clang)
}

fn pkg_config_has_them(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (gpu, level) in BUILDS {
        // No linker here reads clang 23's bitcode.
        let linkable = if major == 23 { 1 } else { 2 };
        for lto in &["-fno-lto", "-flto"][..linkable] {
            let mut clang = project.clang()?;
            clang.args([&format!("-mcpu={gpu}"), level, lto]);
            project.build(clang.arg(kernel("remedies.c")), "amdgcn", "out")?;
            check(&project, "out").with_context(|| format!("{gpu} {level} {lto}"))?;
        }
        project.compile(&mut hip_device_code(&project, gpu, level)?, "hip", "hip")?;
        check(&project, "hip").with_context(|| format!("HIP, {gpu} {level}"))?;
    }

    let mut clang = project.clang()?;
    clang
        .args(flags::for_target("sm_80".parse()?))
        .args(["-O2", "-S"]);
    project.compile(clang.arg(kernel("remedies.c")), "nvptx64", "out.ptx")?;
    let ptx = project.assemble_ptx("out.ptx", "sm_80")?;
    let (_, helper) = ptx.split_once(".entry helper(").expect("it is there");
    assert_eq!(helper.matches("call.uni").count(), 1, "{helper}");
    Ok(())
}

fn cmake_has_them(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    fs::copy(kernel("remedies.c"), project.path("remedies.c"))?;
    // One clang comes without a linker, so this stops at object files.
    let mut lists = "cmake_minimum_required(VERSION 3.21)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        project(remedies C)
        find_package(gpuintrin-rs REQUIRED)\n"
        .to_owned();
    for (gpu, level) in BUILDS {
        lists += &format!(
            "add_library({gpu}{level} OBJECT remedies.c)
            target_link_libraries({gpu}{level} gpuintrin-rs::amdgcn)
            target_compile_options({gpu}{level} PRIVATE -mcpu={gpu} {level})\n"
        );
    }
    project.write("CMakeLists.txt", &lists)?;
    run(&mut project.cmake(&project.path("")))?;
    project.cmake_build()?;
    for (gpu, level) in BUILDS {
        let object = format!("build/CMakeFiles/{gpu}{level}.dir/remedies.c.o");
        run((project.llvm("ld.lld")?).args(["-shared", &object, "-o", "out"]))?;
        check(&project, "out").with_context(|| format!("{gpu} {level}"))?;
    }
    Ok(())
}

/// The manual's command without pkg-config, less its flags against faults.
fn plain_command(project: &Project, gpu: &str, level: &str) -> Result<Command> {
    let mut clang = project.clang()?;
    clang.args(flags::for_target(gpu.parse()?));
    clang.args([level, "-nostdlib", "-pedantic", "-o", "out"]);
    clang.arg("-isystem").arg(project.prefix.join("include"));
    clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
    clang.arg(project.prefix.join("lib/gpuintrin-rs/amdgcn.bc"));
    clang.arg(kernel("remedies.c"));
    Ok(clang)
}

fn amdgpu_flags() -> Vec<&'static str> {
    Vec::from_iter(remedies::AMDGPU.iter().flat_map(|it| it.flags).copied())
}

#[test]
fn each_is_needed() -> Result<()> {
    for (remedy, (gpu, level), kernel) in [
        (CONVERGENT_CALLS, BUILDS[0], "helper"),
        (SCALARS_IN_LOOPS, BUILDS[0], "scalar_in_loop"),
        (SPILLS_IN_LOOPS, BUILDS[1], "spill_in_loop"),
        (PACKED_HALVES, BUILDS[2], "packed_halves"),
        (DUAL_ISSUE, BUILDS[2], "dual_issue"),
    ] {
        let project = Project::new(remedy.clang)?;
        let mut others = [CONVERGENT_CALLS.flags, &amdgpu_flags()].concat();
        others.retain(|flag| flag.starts_with("-D") || !remedy.flags.contains(flag));
        silently(plain_command(&project, gpu, level)?.args(others))?;
        let wrong = wrong_kernels(&project.load("out")?);
        assert!(
            wrong.contains(&kernel),
            "{kernel} is right without its flag"
        );
    }
    Ok(())
}

#[test]
fn saved_assembly_of_16_bit_code_assembles_with_the_manuals_flags() -> Result<()> {
    let project = Project::new(PACKED_HALVES.clang)?;
    let source = "void shift(unsigned short *x) { x[0] >>= x[1] & 15; x[2] *= x[3]; }";
    let mut clang = project.clang()?;
    clang.args(["-mcpu=gfx1100", "-O2", "-c", "-save-temps"]);
    clang.arg(project.write("shift.c", source)?);
    let refusal = project.compile(&mut clang, "amdgcn", "out").unwrap_err();
    assert!(refusal.to_string().contains("operands are not valid"));
    silently(clang.args(PACKED_HALVES_ASSEMBLER))
}

#[test]
fn hip_with_saved_temporaries_fails_until_it_has_the_flags() -> Result<()> {
    let project = Project::new(PACKED_HALVES.clang)?;
    let mut clang = hip_device_code(&project, "gfx1100", "-O2")?;
    let refusal = project.compile(clang.arg("-save-temps"), "hip", "out");
    let refusal = refusal.unwrap_err().to_string();
    assert!(refusal.contains("save_temps_needs_the_flags"), "{refusal}");
    clang
        .args(PACKED_HALVES.flags)
        .args(PACKED_HALVES_ASSEMBLER);
    run(clang.args(["-DGPUINTRIN_RS_SAVE_TEMPS", "-Wno-error"]))?;
    check(&project, "out")
}

#[test]
fn a_command_that_lacks_one_fails_and_names_it() -> Result<()> {
    let for_amdgpu = amdgpu_flags();
    for (major, gpu, level, missing) in [
        (19, "gfx942", "-O2", CONVERGENT_CALLS.flags),
        (22, "gfx942", "-O0", &for_amdgpu),
        (22, "gfx1150", "-O2", &for_amdgpu),
        (23, "gfx1201", "-O2", &for_amdgpu),
    ] {
        let project = Project::new(major)?;
        let mut clang = plain_command(&project, gpu, level)?;
        assert_one_error(&mut clang, &missing.join(" "));
        silently(clang.args(missing))?;
    }
    let project = Project::new(22)?;
    let mut hip = hip_device_code(&project, "gfx1100", "-O2")?;
    hip.arg("-I").arg(project.prefix.join("include"));
    assert_one_error(&mut hip, "lib/gpuintrin-rs/hip-remedies.cfg");
    Ok(())
}

#[test]
fn dual_issue_stays_where_it_is_sound() -> Result<()> {
    let project = Project::new(22)?;
    for (gpu, is_sound) in [("gfx1150", false), ("gfx1201", true)] {
        project.compile(&mut hip_device_code(&project, gpu, "-O2")?, "hip", "hip")?;
        let found = has_dual_issue(&project.load("hip")?, "dual_issue")?;
        assert_eq!(found, is_sound, "{gpu}");
    }

    // What the manual says, for a command that cannot tell the GPU.
    let mut clang = project.clang()?;
    clang.args(project.flags("amdgcn", &["--cflags", "--libs"])?);
    clang.args(["-mllvm=-amdgpu-enable-vopd=1", "-mcpu=gfx1201", "-O2"]);
    silently(clang.arg(kernel("remedies.c")).args(["-o", "out"]))?;
    assert!(has_dual_issue(&project.load("out")?, "dual_issue")?);
    Ok(())
}

/// Its code is generated in the link, where the flags must arrive too.
#[test]
fn hip_has_them_in_a_separate_link() -> Result<()> {
    let project = Project::new(22)?;
    let rdc = [
        "-fgpu-rdc",
        "-O2",
        "--offload-arch=gfx942",
        "--offload-arch=gfx1100",
    ];
    for driver in ["--no-offload-new-driver", "--offload-new-driver"] {
        let mut clang = project.hip()?;
        clang
            .args(rdc)
            .args([driver, "-c", "-fPIC", "-Qunused-arguments"]);
        clang.args(["-include", "hip/hip_runtime.h"]);
        project.compile(clang.arg(kernel("remedies.c")), "hip", "remedies.o")?;
        let mut link = project.clang()?;
        link.args(rdc).args([driver, "--hip-link", "-shared"]);
        link.args(project.flags("hip", &["--libs"])?);
        silently(link.args(["remedies.o", "-lamdhip64", "-o", "library"]))?;
        for gpu in ["gfx942", "gfx1100"] {
            let wrong = wrong_kernels(&project.load_bundled("library", gpu)?);
            assert!(wrong.is_empty(), "{wrong:?} on {gpu} with {driver}");
        }
    }
    Ok(())
}
