//! C, C++ and OpenCL C for a bare GPU target, and CUDA.

use anyhow::{Context, Result};
use gpuintrin_harness::project::{Project, silently};
use gpuintrin_harness::{AMD_TARGETS, Arg, Launch, Target};
use gpuintrin_package::flags;
use gpuintrin_package::remedies::{self, CONVERGENT_CALLS};
use gpuintrin_package::toolkit::LLVM_23;

use crate::{kernel, probe};

under_each_clang!(opencl_pointers_keep_their_kind, c_and_cuda_for_nvidia);
under_each_clang!(slow every_standard_and_option);
under_each_clang!(slow cpp_overloads);

const STANDARDS: [(&str, &str); 11] = [
    ("c", "c99"),
    ("c++", "c++11"),
    ("cl", "CL1.2"),
    ("c", "c11"),
    ("c++", "c++14"),
    ("cl", "CL2.0"),
    ("c", "c17"),
    ("c++", "c++17"),
    ("cl", "CL3.0"),
    ("c", "c23"),
    ("c++", "c++20"),
];

/// Each standard takes the next GPU and the next of the eight mixes of options. Each clang starts
/// at another place.
fn every_standard_and_option(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (turn, (language, standard)) in (major as usize..).zip(STANDARDS) {
        let target = match AMD_TARGETS[turn % AMD_TARGETS.len()] {
            Target { gpu: "gfx950", .. } if major == 19 => Target::new("gfx908", 64),
            target => target,
        };
        let mut options = [vec!["-O2"], vec!["-O0", "-g"]][turn & 1].clone();
        options.push(["-mcode-object-version=5", "-mcode-object-version=6"][turn >> 1 & 1]);
        // Only `make test-full` has a linker that reads clang 23's bitcode.
        options.extend((turn & 4 != 0 && major != 23).then_some("-flto"));
        if major == 19 && turn & 2 != 0 {
            // It warns that version 6 is unfinished, under no flag of its own.
            options.push("-w");
        }
        if language == "cl" && major >= 21 {
            // It keeps a callable copy of each kernel, and warns if that uses any shared memory.
            options.extend(["-mllvm", "-amdgpu-internalize-symbols"]);
            options.extend((turn & 4 != 0).then_some("-Wl,-mllvm,-amdgpu-internalize-symbols"));
        } else {
            options.push("-DTWO_FILES");
        }

        let check = || {
            let mut clang = project.clang()?;
            clang.args(flags::for_target(target));
            clang.args(&options).arg("-pedantic");
            clang.args(["-x", language, &format!("-std={standard}")]);
            clang.args([kernel("first.c"), kernel("second.c")]);
            project.build(&mut clang, "amdgcn", "out")?;
            let program = project.load("out")?;
            probe::check(&program, "first", target.wave_size)?;
            probe::check(&program, "second", target.wave_size)
        };
        check().with_context(|| format!("{standard} for {target} with {options:?}"))?;
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_bitcode_can_be_an_input_of_lto() -> Result<()> {
    check_as_input(19, Target::new("gfx1100", 32), "-Wl,")?;
    check_as_input(22, Target::new("gfx942", 64), "-Wl,")
}

/// Without `-Wl,` it is first optimised whole, which is slow.
#[test]
#[ignore = "make test-full runs it"]
fn the_bitcode_can_be_a_plain_input_of_lto() -> Result<()> {
    check_as_input(22, Target::new("gfx1030", 64), "")
}

fn check_as_input(major: u32, target: Target, route: &str) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.clang()?;
    clang.args(flags::for_target(target));
    clang.args(["-O2", "-flto", "-nostdlib", "-o", "out"]);
    clang.args(CONVERGENT_CALLS.flags);
    clang.args(remedies::AMDGPU.iter().flat_map(|it| it.flags));
    clang.args(
        flags::for_back_end(target)
            .iter()
            .map(|it| format!("-Wl,{it}")),
    );
    clang.arg("-I").arg(project.prefix.join("include"));
    let bitcode = project.prefix.join("lib/gpuintrin-rs/amdgcn.bc");
    clang.arg(format!("{route}{}", bitcode.display()));
    silently(clang.arg(kernel("first.c")))?;
    let program = project.load("out")?;
    probe::check(&program, "first", target.wave_size).context(target)?;
    let assembly = program.kernel("first")?.assembly().join("\n");
    assert!(!assembly.contains("s_swappc"), "a call remains on {target}");
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn lto_under_clang_23() -> Result<()> {
    let project = Project::new(23)?;
    let linker = LLVM_23.installed()?.join("bin/ld.lld");
    for target in AMD_TARGETS {
        let mut clang = project.clang()?;
        clang.args(flags::for_target(target));
        clang.arg(format!("--ld-path={}", linker.display()));
        clang.args(["-O2", "-flto", "-DTWO_FILES"]);
        clang.args([kernel("first.c"), kernel("second.c")]);
        project.build(&mut clang, "amdgcn", "out")?;
        let program = project.load("out")?;
        for name in ["first", "second"] {
            probe::check(&program, name, target.wave_size).context(target)?;
        }
    }
    Ok(())
}

fn opencl_pointers_keep_their_kind(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for standard in ["-cl-std=CL1.2", "-cl-std=CL2.0"] {
        // Without optimisation the pointers really pass through a call.
        let mut clang = project.clang()?;
        clang.args(["-mcpu=gfx90a", "-O0", standard]);
        project.build(clang.arg(kernel("pointers.cl")), "amdgcn", "out")?;
        let mut kinds = [9_u32; 3];
        let launch = Launch::linear(1, 1);
        (project.load("out")?).run("kinds", launch, &mut [Arg::output(&mut kinds)])?;
        assert_eq!(kinds, [0, 1, 2], "{standard}");
    }
    Ok(())
}

fn cpp_overloads(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let mut clang = project.clang()?;
    clang.args(match major {
        19 => ["-mcpu=gfx90a", "-std=c++11"],
        22 => ["-mcpu=gfx1100", "-std=c++17"],
        _ => ["-mcpu=gfx1201", "-std=c++20"],
    });
    clang.args(["-O1", "-pedantic", "-Wconversion"]);
    project.build(clang.arg(kernel("overloads.cpp")), "amdgcn", "out")?;
    probe::check_overloads(&project)
}

fn c_and_cuda_for_nvidia(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let cuda = ["-xcuda", "-nocudainc", "-nocudalib", "--cuda-device-only"];
    for (is_cuda, gpu) in [
        (false, "sm_70"),
        (false, "sm_90"),
        (true, "sm_70"),
        (true, "sm_80"),
    ] {
        let mut clang = project.clang()?;
        if is_cuda {
            clang.args(cuda).arg(flags::ptx_version(gpu));
            clang.arg(format!("--offload-arch={gpu}"));
        } else {
            clang.args(flags::for_target(gpu.parse()?));
        }
        clang.args(["-O2", "-S"]);
        project.compile(clang.arg(kernel("first.c")), "nvptx64", "out.ptx")?;
        let ptx = project.assemble_ptx("out.ptx", gpu)?;
        assert!(ptx.contains(".entry first(") && !ptx.contains(".func"));
        assert_eq!(ptx.contains("redux.sync"), gpu != "sm_70", "{gpu}");
    }
    // The host pass sees the device code and the C++ header too.
    let mut clang = project.clang()?;
    clang.args(&cuda[..3]).args(["--cuda-host-only", "-c"]);
    clang.arg("-include").arg(project.write(
        "runtime.h",
        r#"extern "C" int cudaSetupArgument(void *, unsigned long, unsigned long);
           extern "C" int cudaLaunch(void *);
           struct dim3 { unsigned x, y, z; };
           extern "C" int cudaLaunchKernel(void *, dim3, dim3, void **, unsigned long, void *);"#,
    )?);
    project.compile(clang.arg(kernel("overloads.cpp")), "nvptx64", "host.o")
}

/// `make test-gpu` runs the program.
#[test]
#[ignore = "make test-full runs it"]
fn cuda_with_nvidias_headers_builds() -> Result<()> {
    for major in [19, 22, 23] {
        gpuintrin_c_tests::offload::build_cuda_kernels(
            &Project::new(major)?,
            "sm_80".parse()?,
            "app",
        )?;
    }
    Ok(())
}

/// Without LTO, only a kernel's own file can use the block functions' shared memory.
#[test]
fn with_lto_another_file_may_call_a_block_function() -> Result<()> {
    let project = Project::new(22)?;
    let helper = project.write(
        "helper.c",
        "#include <gpuintrin_rs.h>
         __attribute__((noinline)) uint32_t total(uint32_t x) { return __gpu_block_reduce_add_u32(x); }",
    )?;
    let caller = project.write(
        "caller.c",
        "#include <gpuintrin_rs.h>
         uint32_t total(uint32_t x);
         __gpu_kernel void both(uint32_t *out) {
           out[__gpu_thread_id_x()] = total(__gpu_block_scan_add_u32(1));
         }",
    )?;
    let mut clang = project.clang()?;
    clang.args(["-mcpu=gfx1100", "-O2", "-flto"]);
    project.build(clang.args([helper, caller]), "amdgcn", "out")?;
    assert_eq!(project.output("out", "both", 100)?, [5050; 100]);
    Ok(())
}
