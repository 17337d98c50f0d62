//! Whole OpenMP and CUDA programs.

use crate::Job;
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::offload::{self, CUDA_KERNELS, Outcome, REGIONS};
use gpuintrin_harness::examples::languages::PRIMES;
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Bundle, Cuda, Failures, Target, root};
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
    let primes = openmp(target, "-O2", root().join("examples/openmp/primes.c"));
    let count_of_primes = vec![("", Some(PRIMES.to_owned()))];
    let mut jobs = vec![job(target, "primes", 19, primes, count_of_primes)];
    for level in ["-O0", "-O2"] {
        let (name, cases) = (format!("regions{level}"), REGIONS.map(case));
        let regions = openmp(target, level, offload::source("regions.c"));
        jobs.push(job(target, &name, 19, regions, cases.into()));
    }
    for clang in [19, 22, 23] {
        let (name, cases) = (format!("cuda-clang{clang}"), CUDA_KERNELS.map(case));
        let build = move |project: &_| offload::build_cuda_kernels(project, target, "app");
        jobs.push(job(target, &name, clang, build, cases.into()));
    }
    for cuda in Cuda::FOR_CARD.into_iter().filter(|it| it.knows(target.gpu)) {
        let (name, cases) = (format!("cuda-nvcc{cuda}"), CUDA_KERNELS.map(case));
        let build =
            move |project: &_| offload::build_cuda_kernels_by_nvcc(project, cuda, target, "app");
        jobs.push(job(target, &name, 22, build, cases.into()));
    }
    jobs
}

/// Writes the program `app`.
trait Build: Fn(&Project) -> Result<()> + Send + Sync + 'static {}
impl<F: Fn(&Project) -> Result<()> + Send + Sync + 'static> Build for F {}

/// Each argument that a program is run with, and what the program must print for it.
type Cases = Vec<(&'static str, Option<String>)>;

fn openmp(target: Target, level: &'static str, source: PathBuf) -> impl Build {
    move |project: &Project| {
        let mut clang = offload::clang_for_openmp(project, target)?;
        project.build(clang.arg(level).arg(&source), "openmp", "app")
    }
}

fn job(target: Target, name: &str, clang: u32, build: impl Build, cases: Cases) -> Job {
    let build = move |folder: &Path| {
        let project = Project::new(clang)?;
        build(&project)?;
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
