//! Whole OpenMP and CUDA programs. They hold machine code, so a card runs only those built for it.

use crate::run::Run;
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::offload;
use gpuintrin_c_tests::offload::{CUDA_KERNELS, Outcome, REGIONS, openmp_libraries};
use gpuintrin_harness::examples::languages::PRIMES;
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Bundle, Target, root};
use rayon::prelude::*;
use std::os::unix::fs::symlink;
use std::process::Command;

const CLANGS: [u32; 3] = [19, 22, 23];
const LEVELS: [&str; 2] = ["-O0", "-O2"];
/// What `timeout` ends with when the time is up.
const TIMED_OUT: i32 = 124;

fn name(program: &str, target: Target) -> String {
    format!("offload/{target}-{program}")
}

pub fn build(bundle: &Bundle) -> Result<()> {
    for library in ["libomp.so.5", "libomptarget.so.19.1"] {
        let file = openmp_libraries()?.join(library);
        bundle.add(&format!("offload/{library}"), &file)?;
    }
    // The runtime opens itself under this name, and must not find a second copy.
    symlink("libomp.so.5", bundle.path("offload/libomp.so"))?;
    let targets = bundle.targets().par_iter().filter(|it| !it.is_amd());
    targets.try_for_each(|&target| {
        eprintln!("Compiling the OpenMP and CUDA programs for {target}");
        let regions = LEVELS.map(|level| ("regions", offload::source("regions.c"), level));
        let primes = ("primes", root().join("examples/openmp/primes.c"), "-O2");
        for (program, source, level) in regions.into_iter().chain([primes]) {
            let project = Project::new(19)?;
            let mut clang = offload::clang_for_openmp(&project, target)?;
            project.build(clang.arg(level).arg(source), "openmp", "app")?;
            let name = name(&format!("{program}{level}"), target);
            bundle.add(&name, &project.path("app"))?;
        }
        CLANGS.iter().try_for_each(|&major| {
            let project = Project::new(major)?;
            offload::build_cuda_kernels(&project, target, "app")?;
            let name = name(&format!("cuda-clang{major}"), target);
            bundle.add(&name, &project.path("app"))
        })
    })
}

pub fn run(run: &Run, architecture: &str) {
    let is_own = |target: &&Target| !target.is_amd() && target.gpu == architecture;
    let Some(&target) = run.targets.iter().find(is_own) else {
        return println!("left out: OpenMP and CUDA programs, as none is for {architecture}");
    };
    let printed = |outcome: Outcome| {
        let sums = outcome.sums(target.wave_size)?;
        Some(String::from_iter(sums.iter().map(|sum| format!("{sum}\n"))))
    };
    let mut cases = vec![("primes-O2".to_owned(), "", Some(PRIMES.to_owned()))];
    for level in LEVELS {
        cases.extend(REGIONS.map(|(it, ends)| (format!("regions{level}"), it, printed(ends))));
    }
    for major in CLANGS {
        let program = format!("cuda-clang{major}");
        cases.extend(CUDA_KERNELS.map(|(it, ends)| (program.clone(), it, printed(ends))));
    }
    cases.par_iter().for_each(|(program, argument, expected)| {
        let name = name(program, target);
        let check = || check(run.bundle, &name, argument, expected.as_deref());
        run.check_one(format!("{name} {argument}").trim_end(), check);
    });
}

/// A program that is not expected to print anything must trap.
fn check(bundle: &Bundle, program: &str, argument: &str, expected: Option<&str>) -> Result<()> {
    let others = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = std::iter::once(bundle.path("offload")).chain(std::env::split_paths(&others));
    let mut command = Command::new("timeout");
    command.arg("30").arg(bundle.path(program)).arg(argument);
    command.env("LD_LIBRARY_PATH", std::env::join_paths(folders)?);
    command.env("OMP_TARGET_OFFLOAD", "mandatory");
    let output = command.output().context("cannot run `timeout`")?;
    ensure!(output.status.code() != Some(TIMED_OUT), "it hangs");
    let printed = String::from_utf8_lossy(&output.stdout);
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_right = match expected {
        Some(expected) => output.status.success() && printed == expected,
        // The driver's words for a trap depend on the GPU.
        None => ["illegal instruction", "launch failure"]
            .iter()
            .any(|it| messages.contains(it)),
    };
    let start = Vec::from_iter(printed.lines().take(4));
    ensure!(is_right, "{}, after {start:?}\n{messages}", output.status);
    Ok(())
}
