//! OpenMP offload: the host fallback runs for real, and AMD's kernels run in the interpreter.

use gpuintrin_c_tests::offload::{self, REGIONS};
use gpuintrin_harness::examples::languages;

use crate::probe::{BLOCKS, THREADS};
use crate::*;

tests! {
    the_example_is_right: quick(22);
    the_host_fallback_has_one_thread: quick(22) long(19, 23);
    bare_kernels_are_right: quick(22) long(19, 23);
    one_program_holds_device_code_and_falls_back: long(22);
    an_ordinary_region_gets_the_librarys_code: quick(22) long(19, 23);
    a_block_function_gets_the_check_that_suits_its_region: quick(22) long(19, 23);
    with_the_device_runtime_a_block_function_is_right_or_traps: long(19);
    a_separate_link_gets_the_workarounds: long(19, 22);
    a_link_for_gfx11_is_told_what_it_lacks: quick(19);
    the_host_library_has_only_our_names_and_needs_only_libc: quick(22);
}

/// What clang 19 needs for gfx11, beside pkg-config's flags: a macro that tells the header about a flag for the link.
const OFFLOAD_OPT_MACRO: &str = "-DGPUINTRIN_RS_OFFLOAD_OPT";
const OFFLOAD_OPT: &str =
    "-Wl,--offload-opt=-amdgpu-enable-vopd=0,--offload-opt=-amdgpu-prealloc-sgpr-spill-vgprs";

/// Checks the numbers that `program` prints when it runs on the host.
pub fn check_on_host(project: &Project, program: &str, expected: &[u32]) -> Result<()> {
    let lines = String::from_iter(expected.iter().map(|it| format!("{it}\n")));
    assert_eq!(project.run_on_host(program)?, lines);
    Ok(())
}

/// Builds a whole program as the file `out`.
fn build(project: &Project, flags: &str) -> Result<()> {
    let mut clang = project.clang_with_libomp()?;
    project.build(clang.args(project.words(flags)), "openmp", "out")
}

/// Extracts the code for `gpu` from the program `out` into the file `device`.
fn extract_device_code(project: &Project, gpu: &str) -> Result<()> {
    let flags = format!("out --image=file=device,arch={gpu}");
    run(&mut project.llvm("llvm-offload-binary", &flags)?).map(drop)
}

/// The names of the kernels in the file `code`, in source order. Each name ends in its line number.
fn kernels(project: &Project, code: &str) -> Result<Vec<String>> {
    let symbols = run(project.llvm("llvm-nm", "-j")?.arg(code))?;
    let names = symbols.lines().filter_map(|name| name.strip_suffix(".kd"));
    let mut names = Vec::from_iter(names.map(String::from));
    names.sort_by_key(|name| name.rsplit("_l").next()?.parse::<u32>().ok());
    Ok(names)
}

/// Checks what the only kernel in the file `code` writes at the start of a buffer of zeros.
fn check_kernel(project: &Project, code: &str, launch: Launch, expected: &[u32]) -> Result<()> {
    let name = kernels(project, code)?.pop().context("no kernel")?;
    // The kernels of `remedies.c` use 40 words.
    let mut out = vec![0; expected.len().max(40)];
    // The runtime's own argument comes first, until clang 23.
    let mut arguments = [Arg::value(0_u64), Arg::output(&mut out)];
    if project.clang.major >= 23 {
        arguments.reverse();
    }
    project.load(code)?.run(&name, launch, &mut arguments)?;
    assert_eq!(out[..expected.len()], *expected);
    Ok(())
}

/// Links the device's `object` file for gfx1100, and checks what `blocks` blocks of its kernel write.
pub fn check_object(project: &Project, object: &str, blocks: u32, expected: &[u32]) -> Result<()> {
    silently(project.linker("amdgcn", &format!("-mcpu=gfx1100 -flto {object}"))?)?;
    check_kernel(project, "out", Launch::linear(blocks, THREADS), expected)
}

fn the_example_is_right(project: &Project) -> Result<()> {
    languages::primes(project, &example("openmp/primes.c"))
}

fn the_host_fallback_has_one_thread(project: &Project) -> Result<()> {
    for (flags, expected) in [
        ("-xc -O0 -g openmp.c", probe::expected(1, 1, 1)),
        ("-xc++ -O2 -std=c++11 openmp.c", probe::expected(1, 1, 1)),
        ("-O2 in_place.c", probe::expected_in_place(1, true)),
    ] {
        build(project, flags)?;
        check_on_host(project, "out", &expected)?;
    }
    Ok(())
}

fn bare_kernels_are_right(project: &Project) -> Result<()> {
    for (source, blocks, expected) in [
        ("openmp.c", BLOCKS, probe::expected(BLOCKS, THREADS, 32)),
        ("in_place.c", 1, probe::expected_in_place(THREADS, true)),
    ] {
        // The link in `check_object` gets the workarounds from pkg-config, in place of `OFFLOAD_OPT`.
        let flags = "--offload-arch=gfx1100 --offload-device-only -nogpulib -O2 -DBARE -c";
        let flags = format!("{flags} {OFFLOAD_OPT_MACRO} {source} -o device.o");
        silently(project.cc_for("openmp", &flags)?)?;
        check_object(project, "device.o", blocks, &expected)?;
    }
    Ok(())
}

fn one_program_holds_device_code_and_falls_back(project: &Project) -> Result<()> {
    let flags = "--offload-arch=gfx90a -nogpulib -O2 -DBARE openmp.c";
    build(project, flags)?;
    check_on_host(project, "out", &probe::expected(1, 1, 1))?;
    extract_device_code(project, "gfx90a")?;
    let launch = Launch::linear(BLOCKS, THREADS);
    let expected = probe::expected(BLOCKS, THREADS, 64);
    check_kernel(project, "device", launch, &expected)
}

/// The region is not linked, since the tests have a device runtime only for clang 19.
fn an_ordinary_region_gets_the_librarys_code(project: &Project) -> Result<()> {
    for (gpu, instruction) in [
        ("gfx942", "llvm.amdgcn.update.dpp"),
        ("sm_80 --cuda-feature=+ptx70", "redux.sync.add"),
    ] {
        let flags = "--offload-device-only -nogpulib -O2 $ROOT/examples/openmp/primes.c";
        let module = project.ir("openmp", &format!("--offload-arch={gpu} {flags}"))?;
        assert!(module.contains(instruction) && !module.contains("@__gpu_"));
    }
    Ok(())
}

/// A block function checks that the whole block can reach it. Those checks run only under clang 19, in the next test,
/// so later clangs must at least choose the same ones.
fn a_block_function_gets_the_check_that_suits_its_region(project: &Project) -> Result<()> {
    let checks = ["omp_get_team_size", "vote.ballot", "(i32 8)"];
    let call = "*out = __gpu_block_scan_add_u32(1);";
    let in_loop = format!("for (int i = 0; i < 9; i++) {call}");
    for (check, version, directive, body) in [
        (checks[0], 45, "teams distribute parallel for", &*in_loop),
        (checks[1], 51, "teams", call),
        (checks[2], 52, "parallel", "helper(out);"),
    ] {
        let source = format!(
            "#include <gpuintrin_rs.h>
             static inline __attribute__((unused)) void helper(unsigned *out) {{ {call} }}
             void run(unsigned *out) {{
             #pragma omp target {directive}
             {body}
             }}"
        );
        project.write("user.c", &source)?;
        let gpu = "--offload-arch=sm_70 --cuda-feature=+ptx63 -nogpulib --offload-device-only";
        let flags = format!("{gpu} -O1 -fopenmp-version={version} user.c");
        let module = project.ir("openmp", &flags)?;
        let found = checks.iter().filter(|it| module.contains(**it));
        assert_eq!(Vec::from_iter(found), [&check], "{directive}");
    }
    Ok(())
}

fn with_the_device_runtime_a_block_function_is_right_or_traps(project: &Project) -> Result<()> {
    // Below -O2, clang 19 crashes on this program for AMD, with or without the library.
    for (gpu, lanes, flags) in [("gfx942", 64, "-xc -O2"), ("gfx1100", 32, "-xc++ -O3")] {
        let mut clang = offload::clang_for_openmp(project, Target::new(gpu, lanes))?;
        clang.args([OFFLOAD_OPT_MACRO, OFFLOAD_OPT]);
        clang.args(flags.split(' ')).arg("-lstdc++");
        project.build(clang.arg(offload::source("regions.c")), "openmp", "out")?;
        extract_device_code(project, gpu)?;
        let (program, kernels) = (project.load("device")?, kernels(project, "device")?);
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
        // In the bare and SPMD regions, a last wave of one lane must not be taken for the runtime's main thread.
        for (kernel, (region, _)) in kernels.iter().zip(&REGIONS[..4]) {
            let found = sums(kernel, 65, 0)?.context("it traps")?[0];
            let is_twice = region.contains("helper");
            assert_eq!(found, if is_twice { 2080 * 65 / 128 } else { 2080 });
        }
    }
    Ok(())
}

/// Compiles the function `body` of `remedies.c`, and returns the command that links it and generates its code.
fn separate_link(project: &Project, gpu: &str, body: &str, flag: &str) -> Result<Command> {
    let gpu = format!("--offload-arch={gpu} -nogpulib -O2");
    let flags = format!("{gpu} -DBODY={body} {flag} -c remedies.c");
    silently(project.cc_for("openmp", &flags)?)?;
    project.linker("openmp", &format!("{gpu} remedies.o"))
}

fn a_separate_link_gets_the_workarounds(project: &Project) -> Result<()> {
    let mut cases = vec![("gfx1100", "dual_issue", [4; 4])];
    let is_19 = project.clang.major == 19;
    cases.extend((!is_19).then_some(("gfx942", "scalar_in_loop", [0, 1, 2, 3])));
    for (gpu, body, expected) in cases {
        let flag = if is_19 { OFFLOAD_OPT_MACRO } else { "" };
        silently(separate_link(project, gpu, body, flag)?.args(is_19.then_some(OFFLOAD_OPT)))?;
        extract_device_code(project, gpu)?;
        check_kernel(project, "device", Launch::linear(1, 4), &expected)?;
        let name = &kernels(project, "device")?[0];
        assert!(!remedies::has_dual_issue(&project.load("device")?, name)?);
    }
    Ok(())
}

fn a_link_for_gfx11_is_told_what_it_lacks(project: &Project) -> Result<()> {
    let refusal = run(&mut separate_link(project, "gfx1100", "dual_issue", "")?);
    let message = refusal.unwrap_err().to_string();
    let names_both = message.contains(OFFLOAD_OPT_MACRO) && message.contains(OFFLOAD_OPT);
    assert!(names_both, "{message}");
    Ok(())
}

fn the_host_library_has_only_our_names_and_needs_only_libc(project: &Project) -> Result<()> {
    const ARCHIVE: &str = "$PREFIX/lib/libgpuintrin_rs.a";
    let defined = run(project.llvm("llvm-nm", ARCHIVE)?.arg("-gUj"))?;
    let names = defined.lines().filter(|line| !line.ends_with(':'));
    let (ours, others): (Vec<_>, Vec<_>) =
        (names.filter(|name| !name.is_empty())).partition(|name| name.starts_with("__gpu_"));
    assert!(ours.len() > 102 && others.is_empty(), "{others:?}");

    // A shared library also shows that the code is position-independent.
    let flags = format!("-shared -nostdlib -Wl,-z,defs,-z,text,--whole-archive {ARCHIVE}");
    silently(project.cc(&flags)?.args(["-Wl,--no-whole-archive", "-lc"]))
}
