//! Whole OpenMP and CUDA programs.

use crate::Job;
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::offload::{self, CUDA_KERNELS, Outcome, REGIONS};
use gpuintrin_harness::examples::languages::PRIMES;
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Bundle, Failures, Target, root};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

/// What `timeout` ends with when the time is up.
const TIMED_OUT: i32 = 124;

pub fn add_libraries(bundle: &Bundle) -> Result<()> {
    for library in ["libomp.so.5", "libomptarget.so.19.1"] {
        bundle.add(
            &format!("offload/{library}"),
            &offload::openmp_libraries()?.join(library),
        )?;
    }
    // The runtime opens itself under this name, and must not find a second copy.
    Ok(symlink("libomp.so.5", bundle.path("offload/libomp.so"))?)
}

pub fn jobs(target: Target) -> impl Iterator<Item = Job> {
    let printed = move |&(argument, outcome): &(&'static str, Outcome)| {
        let sums = outcome.sums(target.wave_size);
        (
            argument,
            sums.map(|sums| String::from_iter(sums.iter().map(|sum| format!("{sum}\n")))),
        )
    };
    // Each program's name and clang, its level and source if it is OpenMP, and what it prints for each argument.
    let primes = Some(("-O2", root().join("examples/openmp/primes.c")));
    let mut programs = vec![(
        "primes".into(),
        19,
        primes,
        vec![("", Some(PRIMES.to_owned()))],
    )];
    for level in ["-O0", "-O2"] {
        let regions = Some((level, offload::source("regions.c")));
        programs.push((
            format!("regions{level}"),
            19,
            regions,
            REGIONS.iter().map(printed).collect(),
        ));
    }
    programs.extend([19, 22, 23].map(|clang| {
        (
            format!("cuda-clang{clang}"),
            clang,
            None,
            CUDA_KERNELS.iter().map(printed).collect(),
        )
    }));
    programs.into_iter().map(
        move |(name, clang, openmp, cases): (String, _, _, Vec<_>)| {
            let build = move |folder: &Path| {
                let project = Project::new(clang)?;
                match &openmp {
                    Some((level, source)) => project.build(
                        offload::clang_for_openmp(&project, target)?
                            .arg(level)
                            .arg(source),
                        "openmp",
                        "app",
                    )?,
                    None => offload::build_cuda_kernels(&project, target, "app")?,
                }
                std::fs::copy(project.path("app"), folder.join("app"))?;
                Ok(folder.join("app"))
            };
            let check = move |_: &_, program: &Path| {
                Failures::among(cases.iter().map(|(argument, expected)| {
                    check(program, argument, expected.as_deref()).context(*argument)
                }))
            };
            Job {
                name: format!("offload/{target}-{name}"),
                target,
                build: Box::new(build),
                check: Box::new(check),
            }
        },
    )
}

/// A program that is not expected to print anything must trap.
fn check(program: &Path, argument: &str, expected: Option<&str>) -> Result<()> {
    let others = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = program
        .parent()
        .map(Into::into)
        .into_iter()
        .chain(std::env::split_paths(&others));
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
        None => ["illegal instruction", "launch failure"]
            .iter()
            .any(|it| messages.contains(it)),
    };
    let start = Vec::from_iter(printed.lines().take(4));
    ensure!(is_right, "{}, after {start:?}\n{messages}", output.status);
    Ok(())
}
