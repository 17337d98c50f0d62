//! The flags that work around compiler bugs: each is needed, and each build system passes it.

use gpuintrin_harness::remedies::*;

use crate::*;

tests! {
    pkg_config_passes_the_workarounds: quick(22) long(19, 23);
    cmake_passes_the_workarounds: long(19, 22, 23);
    save_temps_fails_on_16_bit_code_until_it_has_the_manuals_flags: long(23);
    dual_issue_stays_on_for_gpus_without_its_bug: long(22);
    a_separate_hip_link_gets_the_workarounds: long(22);
}

/// Each compiler bug shows with one of these GPUs and optimisation levels.
const BUILDS: [(&str, &str); 3] = [("gfx942", "-O2"), ("gfx942", "-O0"), ("gfx1100", "-O2")];

/// The model of `spill_in_loop` in `kernels/remedies.c`, for thread `t`.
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
        let out = probe::output(program, name, expected.len() as u32, 64);
        !out.is_ok_and(|out| out.starts_with(expected))
    };
    Vec::from_iter(kernels.into_iter().filter(is_wrong).map(|it| it.0))
}

fn check(program: &Program) -> Result<()> {
    let wrong = wrong_kernels(program);
    ensure!(wrong.is_empty(), "wrong: {wrong:?}");
    Ok(())
}

pub fn has_dual_issue(program: &Program, kernel: &str) -> Result<bool> {
    Ok(!program.instructions_like(kernel, &["v_dual_"])?.is_empty())
}

pub fn amdgpu_flags() -> Vec<&'static str> {
    Vec::from_iter(AMDGPU.iter().flat_map(|it| it.flags).copied())
}

/// The flags that compile `remedies.c` as HIP's device code.
fn as_hip(gpu: &str, level: &str) -> String {
    let device = format!("{NO_SDK} {DEVICE_ONLY} --no-offload-new-driver");
    format!("-xhip --offload-arch={gpu} {level} {device} -c remedies.c")
}

fn pkg_config_passes_the_workarounds(project: &Project) -> Result<()> {
    for (gpu, level) in BUILDS {
        let as_c = |lto| format!("-mcpu={gpu} {level} {lto} remedies.c");
        let mut builds = vec![("amdgcn", as_c("-fno-lto")), ("hip", as_hip(gpu, level))];
        // The system's linker cannot read clang 23's bitcode.
        builds.extend((project.clang.major != 23).then(|| ("amdgcn", as_c("-flto"))));
        for (usage, flags) in builds {
            check(&project.program(usage, &flags)?).context(flags)?;
        }
    }

    project.compile("nvptx64", &(flags_for("sm_80") + " -O2 -S remedies.c"))?;
    let ptx = project.assemble_ptx("out", "sm_80")?;
    let (_, helper) = ptx.split_once(".entry helper(").context("no kernel")?;
    assert_eq!(helper.matches("call.uni").count(), 1, "{helper}");
    Ok(())
}

fn cmake_passes_the_workarounds(project: &Project) -> Result<()> {
    // Clang 23 comes without a linker, so CMake stops at object files.
    let mut lists = "set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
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
    run(&mut cmake::configure(project, &lists)?)?;
    project.cmake_build()?;
    for (gpu, level) in BUILDS {
        let object = format!("build/CMakeFiles/{gpu}{level}.dir/remedies.c.o");
        run(project.llvm("ld.lld", "-shared -o out")?.arg(&object))?;
        check(&project.load("out")?).context(object)?;
    }
    Ok(())
}

/// The manual's command without pkg-config, and without its workarounds.
fn plain_command(project: &Project, gpu: &str, level: &str) -> Result<Command> {
    let flags = flags_for(gpu) + " -nostdlib -pedantic -isystem $PREFIX/include";
    project.cc(&format!("{flags} {level} {LINK_BITCODE} remedies.c -o out"))
}

#[test]
#[ignore = "make test-full runs it"]
fn each_workaround_is_needed() -> Result<()> {
    for (remedy, (gpu, level), kernel) in [
        (CONVERGENT_CALLS, BUILDS[0], "helper"),
        (SCALARS_IN_LOOPS, BUILDS[0], "scalar_in_loop"),
        (SPILLS_IN_LOOPS, BUILDS[1], "spill_in_loop"),
        (PACKED_HALVES, BUILDS[2], "packed_halves"),
        (DUAL_ISSUE, BUILDS[2], "dual_issue"),
    ] {
        let project = project(remedy.clang)?;
        let mut others = [CONVERGENT_CALLS.flags, &amdgpu_flags()].concat();
        others.retain(|flag| flag.starts_with("-D") || !remedy.flags.contains(flag));
        silently(plain_command(&project, gpu, level)?.args(others))?;
        let is_needed = wrong_kernels(&project.load("out")?).contains(&kernel);
        assert!(is_needed, "{kernel} is right without its flag");
    }
    Ok(())
}

fn save_temps_fails_on_16_bit_code_until_it_has_the_manuals_flags(project: &Project) -> Result<()> {
    let source = "void shift(unsigned short *x) { x[0] >>= x[1] & 15; x[2] *= x[3]; }";
    project.write("shift.c", source)?;
    let mut clang = project.cc_for("amdgcn", "-mcpu=gfx1100 -O2 -c -save-temps shift.c")?;
    let refusal = silently(&mut clang).unwrap_err().to_string();
    assert!(refusal.contains("operands are not valid"), "{refusal}");
    silently(clang.args(PACKED_HALVES_ASSEMBLER))?;

    let mut hip = project.cc_for("hip", &(as_hip("gfx1100", "-O2") + " -save-temps -o out"))?;
    let refusal = run(&mut hip).unwrap_err().to_string();
    assert!(refusal.contains("save_temps_needs_the_flags"), "{refusal}");
    hip.args(PACKED_HALVES.flags).args(PACKED_HALVES_ASSEMBLER);
    run(hip.args(["-DGPUINTRIN_RS_SAVE_TEMPS", "-Wno-error"]))?;
    check(&project.load("out")?)
}

#[test]
fn a_command_that_lacks_a_workaround_fails_and_names_it() -> Result<()> {
    let for_amdgpu = amdgpu_flags();
    for (major, gpu, level, missing) in [
        (19, "gfx942", "-O2", CONVERGENT_CALLS.flags),
        (22, "gfx942", "-O0", &for_amdgpu),
        (22, "gfx1150", "-O2", &for_amdgpu),
        (23, "gfx1201", "-O2", &for_amdgpu),
    ] {
        let project = project(major)?;
        let mut clang = plain_command(&project, gpu, level)?;
        assert_one_error(&mut clang, &missing.join(" "));
        silently(clang.args(missing))?;
    }
    let (project, flags) = (project(22)?, as_hip("gfx1100", "-O2"));
    let hip = project.cc(&(flags + " -I$PREFIX/include -DGPUINTRIN_RS_BITCODE"))?;
    assert_one_error(hip, "lib/gpuintrin-rs/hip-remedies.cfg");
    Ok(())
}

fn dual_issue_stays_on_for_gpus_without_its_bug(project: &Project) -> Result<()> {
    // What the manual advises where pkg-config's flags cannot tell the GPU.
    let by_hand = "-mllvm=-amdgpu-enable-vopd=1 -mcpu=gfx1201 -O2 remedies.c";
    for (usage, flags, is_on) in [
        ("hip", &*as_hip("gfx1150", "-O2"), false),
        ("hip", &as_hip("gfx1201", "-O2"), true),
        ("amdgcn", by_hand, true),
    ] {
        let program = project.program(usage, flags)?;
        assert_eq!(has_dual_issue(&program, "dual_issue")?, is_on, "{flags}");
    }
    Ok(())
}

/// With `-fgpu-rdc`, the link generates the code.
fn a_separate_hip_link_gets_the_workarounds(project: &Project) -> Result<()> {
    let hip = project.hip_runtime_flags() + " -xhip -include hip/hip_runtime.h";
    for driver in ["--no-offload-new-driver", "--offload-new-driver"] {
        let rdc = format!("-fgpu-rdc -O2 --offload-arch=gfx942 --offload-arch=gfx1100 {driver}");
        let flags = format!("{hip} {rdc} -fPIC -Qunused-arguments -c remedies.c");
        silently(project.cc_for("hip", &flags)?)?;
        let flags = format!("{rdc} --hip-link -shared remedies.o -lamdhip64");
        silently(project.linker("hip", &flags)?)?;
        for gpu in ["gfx942", "gfx1100"] {
            check(&project.load_bundled("out", gpu)?).context(format!("{gpu} {driver}"))?;
        }
    }
    Ok(())
}
