//! C, C++ and OpenCL C for a bare GPU target, and CUDA.

use gpuintrin_c_tests::offload::build_cuda_kernels;

use crate::*;

tests! {
    the_oldest_standard_of_each_language_works: quick(22);
    every_standard_works_with_a_mix_of_flags: long(19, 22, 23);
    opencl_pointers_keep_their_address_space: quick(22) long(19, 23);
    opencl_passes_private_arrays_to_the_library: quick(22) long(19, 23);
    c_and_cuda_assemble_for_nvidia: quick(22) long(19, 23);
    cuda_builds_with_nvidias_headers: long(19, 22, 23);
}

/// The languages alternate, starting with their oldest standards.
const STANDARDS: &str = "c99 c++11 CL1.2 c11 c++14 CL2.0 c17 c++17 CL3.0 c23 c++20";

fn the_oldest_standard_of_each_language_works(project: &Project) -> Result<()> {
    check_standards(project, 3)
}

fn every_standard_works_with_a_mix_of_flags(project: &Project) -> Result<()> {
    check_standards(project, usize::MAX)
}

/// Each of the first `count` standards takes the next GPU and the next of eight mixes of flags. Each clang starts at a
/// different index.
fn check_standards(project: &Project, count: usize) -> Result<()> {
    let major = project.clang.major;
    let standards = STANDARDS.split(' ').zip(["c", "c++", "cl"].repeat(4));
    for (index, (standard, language)) in (major as usize..).zip(standards).take(count) {
        let target = match AMD_TARGETS[index % AMD_TARGETS.len()] {
            Target { gpu: "gfx950", .. } if major == 19 => Target::new("gfx908", 64),
            target => target,
        };
        let [is_debug, is_version_6, has_lto] = [1, 2, 4].map(|bit| index & bit != 0);
        let mut flags = flags_for(target);
        flags += if is_debug { " -O0 -g" } else { " -O2" };
        flags += match (is_version_6, major) {
            (false, _) => " -mcode-object-version=5",
            // Clang 19 warns that version 6 is unfinished, and no flag turns off only that warning.
            (true, 19) => " -mcode-object-version=6 -w",
            (true, _) => " -mcode-object-version=6",
        };
        // The system's linker cannot read clang 23's bitcode.
        if has_lto && major != 23 {
            flags += " -flto";
        }
        // From version 21, clang keeps a callable copy of each OpenCL kernel, and warns if it uses shared memory.
        flags += match (language == "cl" && major >= 21, has_lto) {
            (true, true) => {
                " -mllvm -amdgpu-internalize-symbols -Wl,-mllvm,-amdgpu-internalize-symbols"
            }
            (true, false) => " -mllvm -amdgpu-internalize-symbols",
            (false, _) => " -DTWO_FILES",
        };
        flags += &format!(" -pedantic -x {language} -std={standard} first.c second.c");
        let program = project.program("amdgcn", &flags)?;
        probe::check_both_files(&program, target.wave_size).context(flags)?;
    }
    Ok(())
}

fn opencl_pointers_keep_their_address_space(project: &Project) -> Result<()> {
    for standard in ["CL1.2", "CL2.0"] {
        // Without optimisation the pointers really pass through a call.
        let flags = format!("-mcpu=gfx90a -O0 -cl-std={standard} pointers.cl");
        let (program, mut kinds) = (project.program("amdgcn", &flags)?, [9_u32; 3]);
        let arguments = &mut [Arg::output(&mut kinds)];
        program.run("kinds", Launch::linear(1, 1), arguments)?;
        assert_eq!(kinds, [0, 1, 2], "{standard}");
    }
    Ok(())
}

fn opencl_passes_private_arrays_to_the_library(project: &Project) -> Result<()> {
    for flags in [
        "-cl-std=CL1.2 -mcpu=gfx1100 -O2",
        "-cl-std=CL2.0 -mcpu=gfx90a -O0",
    ] {
        let flags = format!("{flags} -xcl -pedantic -mllvm=-amdgpu-internalize-symbols in_place.c");
        probe::check_in_place(&project.program("amdgcn", &flags)?).context(flags)?;
    }
    Ok(())
}

fn c_and_cuda_assemble_for_nvidia(project: &Project) -> Result<()> {
    const CUDA: &str = "-xcuda -nocudainc -nocudalib";
    let cuda = |gpu| {
        let version = flags::ptx_version(gpu);
        format!("{CUDA} --cuda-device-only --offload-arch={gpu} {version}")
    };
    for (gpu, flags) in [
        ("sm_70", flags_for("sm_70")),
        ("sm_90", flags_for("sm_90")),
        ("sm_70", cuda("sm_70")),
        ("sm_80", cuda("sm_80")),
    ] {
        project.compile("nvptx64", &format!("{flags} -O2 -S first.c"))?;
        let ptx = project.assemble_ptx("out", gpu)?;
        assert!(ptx.contains(".entry first(") && !ptx.contains(".func"));
        assert_eq!(ptx.contains("redux.sync"), gpu != "sm_70", "{gpu}");
    }

    // The host's compilation also parses the device code and the C++ header.
    let runtime = r#"extern "C" int cudaSetupArgument(void *, unsigned long, unsigned long);
        extern "C" int cudaLaunch(void *);
        struct dim3 { unsigned x, y, z; };
        extern "C" int cudaLaunchKernel(void *, dim3, dim3, void **, unsigned long, void *);"#;
    project.write("runtime.h", runtime)?;
    let flags = format!("{CUDA} --cuda-host-only -c -include runtime.h overloads.cpp");
    project.compile("nvptx64", &flags)
}

/// `make test-gpu` runs the program.
fn cuda_builds_with_nvidias_headers(project: &Project) -> Result<()> {
    build_cuda_kernels(project, "sm_80".parse()?, "out")
}
