//! Whole OpenMP and CUDA programs.

use crate::Job;
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::offload::{self, CUDA_KERNELS, Outcome, REGIONS};
use gpuintrin_harness::examples::languages::PRIMES;
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Bundle, Failures, Target, root};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The exit code of `timeout` when the time is up.
const TIMED_OUT: i32 = 124;

pub fn add_libraries(bundle: &Bundle) -> Result<()> {
    for library in ["libomp.so.5", "libomptarget.so.19.1"] {
        let installed = offload::openmp_libraries()?.join(library);
        bundle.add(&format!("offload/{library}"), &installed)?;
    }
    // The runtime opens itself under this name, and must not find a second copy.
    Ok(symlink("libomp.so.5", bundle.path("offload/libomp.so"))?)
}

pub fn jobs(target: Target) -> Vec<Job> {
    let lines = |sums: Vec<u32>| String::from_iter(sums.iter().map(|sum| format!("{sum}\n")));
    let printed = |outcome: Outcome| outcome.sums(target.wave_size).map(lines);
    let case = |(argument, outcome)| (argument, printed(outcome));
    let primes = Some(("-O2", root().join("examples/openmp/primes.c")));
    let count_of_primes = vec![("", Some(PRIMES.to_owned()))];
    let mut jobs = vec![job(target, "primes", 19, primes, count_of_primes)];
    for level in ["-O0", "-O2"] {
        let (name, cases) = (format!("regions{level}"), REGIONS.map(case));
        let regions = Some((level, offload::source("regions.c")));
        jobs.push(job(target, &name, 19, regions, cases.into()));
    }
    for clang in [19, 22, 23] {
        let (name, cases) = (format!("cuda-clang{clang}"), CUDA_KERNELS.map(case));
        jobs.push(job(target, &name, clang, None, cases.into()));
    }
    jobs
}

/// An OpenMP program's level of optimisation and its source.
type OpenMp = (&'static str, PathBuf);
/// Each argument that a program is run with, and what the program must print for it.
type Cases = Vec<(&'static str, Option<String>)>;

/// Without `openmp`, the program is that of the CUDA kernels.
fn job(target: Target, name: &str, clang: u32, openmp: Option<OpenMp>, cases: Cases) -> Job {
    let build = move |folder: &Path| {
        let project = Project::new(clang)?;
        if let Some((level, source)) = &openmp {
            let mut clang = offload::clang_for_openmp(&project, target)?;
            project.build(clang.arg(level).arg(source), "openmp", "app")?;
        } else {
            offload::build_cuda_kernels(&project, target, "app")?;
        }
        std::fs::copy(project.path("app"), folder.join("app"))?;
        Ok(folder.join("app"))
    };
    let check = move |_: &_, program: &Path| {
        Failures::among(cases.iter().map(|(argument, expected)| {
            check(program, argument, expected.as_deref()).context(*argument)
        }))
    };
    let name = format!("offload/{target}-{name}");
    Job::new(name, target, Box::new(build), Box::new(check))
}

/// A program that is not expected to print anything must trap.
fn check(program: &Path, argument: &str, expected: Option<&str>) -> Result<()> {
    let others = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let own = program.parent().map(PathBuf::from);
    let folders = own.into_iter().chain(std::env::split_paths(&others));
    let mut command = Command::new("timeout");
    command.arg("30").arg(program).arg(argument);
    command.env("LD_LIBRARY_PATH", std::env::join_paths(folders)?);
    command.env("OMP_TARGET_OFFLOAD", "mandatory");
    let output = command.output().context("cannot run `timeout`")?;
    ensure!(output.status.code() != Some(TIMED_OUT), "it hangs");
    let printed = String::from_utf8_lossy(&output.stdout);
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_right = match expected {
        Some(expected) => output.status.success() && printed == expected,
        // The driver's words for a trap depend on the GPU.
        None => messages.contains("illegal instruction") || messages.contains("launch failure"),
    };
    let start = Vec::from_iter(printed.lines().take(4));
    ensure!(is_right, "{}, after {start:?}\n{messages}", output.status);
    Ok(())
}
