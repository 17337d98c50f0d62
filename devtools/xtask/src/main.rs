//! Carries out the Makefile's targets. Each target first installs the tools that it lacks.

mod command;
mod debian;
mod later_llvm;
mod lint;
mod needs;
mod setup;
mod test;

use anyhow::{Result, bail};
use command::{cargo, run, run_tool};
use needs::Needs;
use std::ffi::OsString;
use std::process::ExitCode;

const HELP: &str = "\
make demo [FILE=path]  Count a file's lines, words and bytes in a C kernel
make test              Lint, then run every test that needs no GPU
make test-full [PARTS=\"names\"]
                       Run all the parts below, which takes hours, or only those named
make test-gpu          Run the C and Rust suites, random kernels and the examples on this machine's GPU
make bench             Count AMDGPU instructions beside clang's header and rocPRIM
make bench-gpu         Time calls and whole kernels on this machine's NVIDIA GPU, beside clang's header and CUB
make install [PREFIX=/usr/local] [DESTDIR=dir] [CLANG=clang-NN]
                       Install the headers, the bitcode and the pkg-config and CMake files
make dist              Make a tarball of the same files, and a Python wheel of the headers
make lint              Run rustfmt, rustdoc, clippy for the host and each GPU family, ruff and mypy
make generate          Rewrite the generated exports and header

Each target first installs the tools that it lacks, system packages among them, and says which
before it does.";

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(dispatch(&Vec::from_iter(std::env::args_os().skip(1))))
}

/// The arguments after the target's name go to the tool that does its work.
fn dispatch(arguments: &[OsString]) -> Result<()> {
    let Some((target, extra)) = arguments.split_first() else {
        bail!("name a target\n\n{HELP}");
    };
    let tool = |needs: Needs, name: &str, arguments: &[&str]| {
        setup::install(needs)?;
        run_tool(name, arguments, extra)
    };
    match target.to_string_lossy().as_ref() {
        "help" => {
            println!("{HELP}\n\nThe parts of make test-full:");
            (test::PARTS.iter()).for_each(|(name, has, ..)| println!("  {name:21}{has}"));
            Ok(())
        }
        "demo" => tool(needs::LIBRARY, "gpuintrin-demo", &["wc"]),
        "install" => tool(needs::LIBRARY, "gpuintrin-package", &["install"]),
        "dist" => tool(needs::DIST, "gpuintrin-package", &["dist"]),
        "bench" => tool(needs::BENCH, "gpuintrin-bench", &["amdgpu"]),
        "bench-gpu" => tool(needs::BENCH_GPU, "gpuintrin-bench", &["nvidia"]),
        "generate" => {
            setup::install(needs::GENERATE)?;
            let mut cargo = cargo(&["run", "--package=gpuintrin-package"]);
            run(cargo.arg("--example=generate"))
        }
        "test-gpu" => {
            setup::install(needs::TEST_GPU)?;
            let mut arguments = vec!["build-and-run", "c", "rust", "examples"];
            match debian::mirror() {
                Ok(_) => setup::install(needs::OFFLOAD).map(|()| arguments.push("offload"))?,
                Err(cause) => println!("Left out: whole OpenMP and CUDA programs, as {cause}."),
            }
            run_tool("on-gpu", &arguments, extra)
        }
        "lint" => setup::install(needs::LINT).and_then(|()| lint::all()),
        "test" => test::parts(&["quick".into()]),
        "test-full" => test::parts(extra),
        "set-up-tests" => setup::install(needs::TEST),
        other => bail!("there is no target `{other}`\n\n{HELP}"),
    }
}
