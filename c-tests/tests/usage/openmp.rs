//! OpenMP offload: the host fallback runs for real, and AMD's kernels run in the interpreter.

use std::process::Command;

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use gpuintrin_c_tests::offload::{self, REGIONS};
use gpuintrin_harness::examples::languages;
use gpuintrin_harness::project::{Project, silently};
use gpuintrin_harness::{Arg, Launch, Target};

use crate::probe::{self, BLOCKS, THREADS};
use crate::{example, kernel, remedies};

under_each_clang!(
    host_fallback,
    bare_kernel,
    ordinary_region_compiles,
    each_place_gets_its_check
);

/// The numbers that a program prints on the host.
pub fn printed(project: &Project, program: &str) -> Result<Vec<u32>> {
    let text = project.run_on_host(program)?;
    text.lines().map(|line| Ok(line.parse()?)).collect()
}

pub fn check_one_lane(project: &Project, program: &str) -> Result<()> {
    assert_eq!(printed(project, program)?, probe::expected(1, 1, 1));
    Ok(())
}

/// Writes the code for `gpu` in the program `app` to the file `device`.
fn take_device_code(project: &Project, gpu: &str) -> Result<()> {
    let image = format!("--image=file=device,arch={gpu}");
    run(project.llvm("llvm-offload-binary")?.args(["app", &image])).map(drop)
}

/// In the order of the source, since each name ends in its line.
fn kernels(project: &Project, code: &str) -> Result<Vec<String>> {
    let symbols = run(project.llvm("llvm-nm")?.args(["-j", code]))?;
    let names = symbols.lines().filter_map(|name| name.strip_suffix(".kd"));
    let mut names = Vec::from_iter(names.map(String::from));
    names.sort_by_key(|name| name.rsplit("_l").next()?.parse::<u32>().ok());
    Ok(names)
}

/// Runs the kernel in the file `device`.
pub fn check_bare_kernel(project: &Project, blocks: u32, expected: &[u32]) -> Result<()> {
    let name = kernels(project, "device")?.pop().context("no kernel")?;
    let mut out = vec![0; expected.len()];
    // The runtime's own argument comes first, until clang 23.
    let mut arguments = [Arg::value(0_u64), Arg::output(&mut out)];
    if project.clang.major >= 23 {
        arguments.reverse();
    }
    (project.load("device")?).run(&name, Launch::linear(blocks, THREADS), &mut arguments)?;
    assert_eq!(out, expected);
    Ok(())
}

fn host_fallback(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for options in [["-xc", "-O0", "-g"], ["-xc++", "-O2", "-std=c++11"]] {
        let mut clang = project.clang_with_libomp()?;
        project.build(clang.args(options).arg(kernel("openmp.c")), "openmp", "app")?;
        check_one_lane(&project, "app")?;
    }
    Ok(())
}

fn bare_kernel(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    compile_bare_gfx1100(&project, "openmp.c")?;
    check_bare_gfx1100(&project, "device.o")
}

/// Writes `device.o`.
pub fn compile_bare_gfx1100(project: &Project, source: &str) -> Result<()> {
    let mut clang = project.clang()?;
    clang.args(["--offload-arch=gfx1100", "--offload-device-only", "-c"]);
    // The flags of `link_gfx1100` stand in for the option that this macro promises.
    clang.args(["-nogpulib", "-O2", "-DBARE", OFFLOAD_OPT[0]]);
    project.compile(clang.arg(kernel(source)), "openmp", "device.o")
}

/// Writes `device`.
pub fn link_gfx1100(project: &Project, object: &str) -> Result<()> {
    let mut link = project.clang()?;
    link.args(project.flags("amdgcn", &["--libs"])?);
    silently(link.args(["-mcpu=gfx1100", "-flto", object, "-o", "device"]))
}

/// Links the device's object file, and runs its kernel.
pub fn check_bare_gfx1100(project: &Project, object: &str) -> Result<()> {
    link_gfx1100(project, object)?;
    check_bare_kernel(project, BLOCKS, &probe::expected(BLOCKS, THREADS, 32))
}

/// Only clang 19 has a device runtime here to link these with.
fn ordinary_region_compiles(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    for (gpu, instruction) in [
        (&["--offload-arch=gfx942"][..], "llvm.amdgcn.update.dpp"),
        (
            &["--offload-arch=sm_80", "--cuda-feature=+ptx70"],
            "redux.sync.add",
        ),
    ] {
        let mut clang = project.clang()?;
        clang.args(gpu).args(["--offload-device-only", "-nogpulib"]);
        clang.args(["-O2", "-S", "-emit-llvm"]);
        project.compile(clang.arg(example("openmp/primes.c")), "openmp", "out.ll")?;
        let module = std::fs::read_to_string(project.path("out.ll"))?;
        assert!(module.contains(instruction) && !module.contains("@__gpu_"));
    }
    Ok(())
}

/// Later clangs cannot link these, but must choose the checks that are run under clang 19.
fn each_place_gets_its_check(major: u32) -> Result<()> {
    let project = Project::new(major)?;
    let checks = ["omp_get_team_size", "vote.ballot", "(i32 8)"];
    let call = "*out = __gpu_block_scan_add_u32(1);";
    for (check, version, directive, body) in [
        (
            checks[0],
            "45",
            "teams distribute parallel for",
            &*format!("for (int i = 0; i < 9; i++) {call}"),
        ),
        (checks[1], "51", "teams", call),
        (checks[2], "52", "parallel", "helper(out);"),
    ] {
        let source = format!(
            "#include <gpuintrin_rs.h>
             static inline __attribute__((unused)) void helper(unsigned *out) {{ {call} }}
             void run(unsigned *out) {{
             #pragma omp target {directive}
             {body}
             }}"
        );
        let mut clang = project.clang()?;
        clang.args(["--offload-arch=sm_70", "--cuda-feature=+ptx63", "-nogpulib"]);
        clang.args(["--offload-device-only", "-O1", "-S", "-emit-llvm"]);
        clang.arg(format!("-fopenmp-version={version}"));
        project.compile(
            clang.arg(project.write("user.c", &source)?),
            "openmp",
            "out.ll",
        )?;
        let module = std::fs::read_to_string(project.path("out.ll"))?;
        let found = checks.iter().filter(|it| module.contains(**it));
        assert_eq!(Vec::from_iter(found), [&check], "{directive}");
    }
    Ok(())
}

#[test]
fn one_program_holds_device_code_and_falls_back() -> Result<()> {
    let project = Project::new(22)?;
    let mut clang = project.clang_with_libomp()?;
    clang.args(["--offload-arch=gfx90a", "-nogpulib", "-O2", "-DBARE"]);
    project.build(clang.arg(kernel("openmp.c")), "openmp", "app")?;
    check_one_lane(&project, "app")?;
    take_device_code(&project, "gfx90a")?;
    check_bare_kernel(&project, BLOCKS, &probe::expected(BLOCKS, THREADS, 64))
}

#[test]
#[ignore = "make test-full runs it"]
fn with_the_device_runtime_a_block_function_is_right_or_traps() -> Result<()> {
    let project = Project::new(19)?;
    // Below -O2, clang 19 crashes on this program for AMD, with or without the library.
    for (gpu, lanes, options) in [
        ("gfx942", 64, ["-xc", "-O2"]),
        ("gfx1100", 32, ["-xc++", "-O3"]),
    ] {
        let mut clang = offload::clang_for_openmp(&project, Target::new(gpu, lanes))?;
        clang.args(OFFLOAD_OPT);
        clang
            .args(options)
            .arg(offload::source("regions.c"))
            .arg("-lstdc++");
        project.build(&mut clang, "openmp", "app")?;
        take_device_code(&project, gpu)?;
        let (program, kernels) = (project.load("device")?, kernels(&project, "device")?);
        assert_eq!(kernels.len(), REGIONS.len());
        let sums = |kernel: &str, threads, start: u32| {
            let launch = Launch::linear(offload::BLOCKS, threads);
            let mut sums = vec![start; (offload::BLOCKS * offload::THREADS) as usize];
            let arguments = &mut [Arg::value(0_u64), Arg::output(&mut sums)];
            match program.run(kernel, launch, arguments) {
                Err(error) if error.to_string().starts_with("trap") => Ok(None),
                ended => ended.map(|_| Some(sums)),
            }
        };
        for (kernel, (region, outcome)) in kernels.iter().zip(REGIONS) {
            let found = sums(kernel, offload::THREADS, 0)?;
            assert_eq!(found, outcome.sums(lanes), "{region} on {gpu}");
        }
        let generic_in_place = kernels.last().context("no kernel")?;
        for way in 1..=6 {
            let found = sums(generic_in_place, offload::THREADS, way)?;
            assert_eq!(found, None, "way {way} on {gpu}");
        }
        // In the first four, a last wave of one lane must not pass for the runtime's.
        for kernel in &kernels[..4] {
            let found = sums(kernel, 65, 0)?.context("it traps")?[0];
            let is_twice = kernel.contains("helper");
            assert_eq!(found, if is_twice { 2080 * 65 / 128 } else { 2080 });
        }
    }
    Ok(())
}

/// What clang 19 needs for gfx11, beside pkg-config's flags. The second is for the link.
const OFFLOAD_OPT: [&str; 2] = [
    "-DGPUINTRIN_RS_OFFLOAD_OPT",
    "-Wl,--offload-opt=-amdgpu-enable-vopd=0,--offload-opt=-amdgpu-prealloc-sgpr-spill-vgprs",
];

/// Compiles `body` of `kernels/remedies.c`, and gives the command that links it. The code is generated there.
fn separate_link(project: &Project, gpu: &str, body: &str, options: &[&str]) -> Result<Command> {
    let for_gpu = [&format!("--offload-arch={gpu}"), "-nogpulib", "-O2"];
    let mut clang = project.clang()?;
    clang.args(for_gpu).args(["-c", &format!("-DBODY={body}")]);
    clang.args(options.first()).arg(kernel("remedies.c"));
    project.compile(&mut clang, "openmp", "app.o")?;
    let mut link = project.clang_with_libomp()?;
    link.args(for_gpu).args(["app.o", "-o", "app"]);
    link.args(project.flags("openmp", &["--libs"])?)
        .args(options.last());
    Ok(link)
}

#[test]
fn a_separate_link_gets_the_remedies() -> Result<()> {
    for (major, gpu, body, options, expected) in [
        (22, "gfx942", "scalar_in_loop", &[][..], [0, 1, 2, 3]),
        (22, "gfx1100", "dual_issue", &[], [4; 4]),
        (19, "gfx1100", "dual_issue", &OFFLOAD_OPT, [4; 4]),
    ] {
        let project = Project::new(major)?;
        silently(&mut separate_link(&project, gpu, body, options)?)?;
        take_device_code(&project, gpu)?;
        let (program, name) = (project.load("device")?, &kernels(&project, "device")?[0]);
        let mut out = [0_u32; 40];
        let arguments = &mut [Arg::value(0_u64), Arg::output(&mut out)];
        program.run(name, Launch::linear(1, 4), arguments)?;
        assert_eq!(out[..4], expected, "{body} under clang {major}");
        assert!(!remedies::has_dual_issue(&program, name)?);
    }
    Ok(())
}

#[test]
fn clang_19_names_what_its_link_needs_for_gfx11() -> Result<()> {
    let project = Project::new(19)?;
    let refusal = run(&mut separate_link(&project, "gfx1100", "dual_issue", &[])?).unwrap_err();
    let message = format!("{refusal:#}");
    assert!(
        OFFLOAD_OPT.iter().all(|it| message.contains(it)),
        "{message}"
    );
    Ok(())
}

#[test]
fn the_example() -> Result<()> {
    languages::primes(&Project::new(22)?, &example("openmp/primes.c"))
}

#[test]
fn the_host_library_has_only_our_names_and_needs_only_libc() -> Result<()> {
    let project = Project::new(22)?;
    let archive = project.prefix.join("lib/libgpuintrin_rs.a");
    let mut nm = project.llvm("llvm-nm")?;
    let defined = run(nm.args(["-gUj"]).arg(&archive))?;
    let names = defined.lines().filter(|line| !line.ends_with(':'));
    let (ours, others): (Vec<_>, Vec<_>) =
        (names.filter(|name| !name.is_empty())).partition(|name| name.starts_with("__gpu_"));
    assert!(ours.len() > 102 && others.is_empty(), "{others:?}");

    // A shared library also shows that the code is position-independent.
    let mut link = project.clang()?;
    link.args([
        "-shared",
        "-nostdlib",
        "-Wl,-z,defs,-z,text,--whole-archive",
    ]);
    silently(link.arg(archive).args(["-Wl,--no-whole-archive", "-lc"]))
}
