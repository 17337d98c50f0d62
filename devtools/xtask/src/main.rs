//! What the Makefile's targets do. Each first installs the tools that it lacks.

mod command;
mod debian;
mod later_llvm;
mod lint;
mod needs;
mod setup;

use anyhow::{Result, bail};
use command::{cargo, run, run_tool};
use gpuintrin_package::toolkit::LATER_RUST;
use needs::Needs;
use std::ffi::OsString;
use std::process::{Command, ExitCode};
use std::thread;
use std::time::Instant;

const HELP: &str = "\
make demo [FILE=path]  Count a file's lines, words and bytes in a C kernel
make test              Lint, then run every test that needs no GPU
make test-full         Also every function under every clang, and 20,000 fresh random kernels
make test-gpu          Run the C and Rust suites, random kernels and the examples on this machine's GPU
make bench             Count AMDGPU instructions beside clang's header and rocPRIM
make bench-gpu         Time calls and whole kernels on this machine's NVIDIA GPU, beside clang's header and CUB
make install [PREFIX=/usr/local] [DESTDIR=dir] [CLANG=clang-NN]
                       Install the headers, the bitcode and the pkg-config and CMake files
make dist              Make a tarball of the same files
make lint              Run rustfmt, rustdoc, and clippy for the host and each GPU family
make generate          Rewrite the generated exports and header

Each target first installs the tools that it lacks, system packages among them, and says which
before it does.";

const RANDOM_KERNELS: &str = "20000";

/// The tests that run again where another Rust or LLVM builds the library and the Rust kernels.
const UNDER_OTHER_TOOLS: [&str; 6] = [
    "devices::",
    "operations::",
    "floats::",
    "convergence::",
    "sample_under_clang_19",
    "sm_90::everything_assembles",
];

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
            println!("{HELP}");
            Ok(())
        }
        "demo" => tool(needs::LIBRARY, "gpuintrin-demo", &["wc"]),
        "install" => tool(needs::LIBRARY, "gpuintrin-package", &["install"]),
        "dist" => tool(needs::DIST, "gpuintrin-package", &["dist"]),
        "bench" => tool(needs::BENCH, "gpuintrin-bench", &["amdgpu"]),
        "bench-gpu" => {
            setup::install(needs::ON_GPU)?;
            let out = gpuintrin_package::paths::target_dir().join("bench/nvidia");
            let options = [&["--out".into(), out.into()], extra].concat();
            run_tool("on-gpu", &["build-and-run", "bench"], &options)
        }
        "generate" => {
            setup::install(needs::GENERATE)?;
            run(&mut cargo(&[
                "run",
                "--package=gpuintrin-package",
                "--example=generate",
            ]))
        }
        "test-gpu" => {
            setup::install(needs::ON_GPU)?;
            let mut arguments = vec!["build-and-run", "c", "rust", "examples"];
            match debian::mirror() {
                Ok(_) => setup::install(needs::OFFLOAD).map(|()| arguments.push("offload"))?,
                Err(cause) => println!("Left out: whole OpenMP and CUDA programs, as {cause}."),
            }
            run_tool("on-gpu", &arguments, extra)
        }
        "lint" => setup::install(needs::LINT).and_then(|()| lint::all()),
        "test" => test(false),
        "test-full" => test(true),
        "set-up-tests" => setup::install(needs::TEST),
        other => bail!("there is no target `{other}`\n\n{HELP}"),
    }
}

fn test(is_full: bool) -> Result<()> {
    let mut times = Vec::new();
    timed(&mut times, "set-up", || {
        setup::install(needs::TEST)?;
        setup::install(if is_full { needs::LONG_TESTS } else { &[] })
    })?;
    let tests = || cargo(&["test", "--workspace", "--all-features"]);
    timed(&mut times, "lint and build", || {
        thread::scope(|scope| {
            // Much of the library's build keeps only one core busy.
            let library = scope.spawn(gpuintrin_package::stage);
            lint::all()?;
            run(tests().arg("--no-run"))?;
            library.join().expect("the library's build panicked")
        })
    })?;
    let mut outcome = Ok(());
    if is_full {
        let later_rust = vec![("GPUINTRIN_RUSTC", LATER_RUST.installed()?.join("bin/rustc"))];
        for (phase, variables) in [
            ("later Rust", later_rust),
            ("later LLVM", later_llvm::variables()?),
        ] {
            let mut tests = tests();
            tests
                .args(["--test=suite", "--no-fail-fast", "--"])
                .args(UNDER_OTHER_TOOLS);
            outcome = outcome.and(timed(&mut times, phase, || run(tests.envs(variables))));
        }
    }
    outcome = outcome.and(timed(&mut times, "tests", || {
        thread::scope(|scope| {
            let random = is_full.then(|| scope.spawn(run_random_kernels));
            let mut tests = tests();
            tests.args(["--no-fail-fast", "--"]);
            let tested = run(tests.args(is_full.then_some("--include-ignored")));
            tested.and(random.map_or(Ok(()), |it| it.join().expect("it only starts programs")))
        })
    }));
    println!("\nTime: {}.", times.join(", "));
    if !is_full {
        println!("Left out: the long matrix; `make test-full` runs it.");
    }
    println!("Left out: the tests on a real GPU; `make test-gpu` runs them.");
    outcome.inspect(|()| println!("All other tests passed."))
}

/// At a low priority, so that they take the cores that the other tests leave idle.
fn run_random_kernels() -> Result<()> {
    let program = gpuintrin_package::paths::target_dir().join("debug/random-programs");
    let with = |options: &[&str]| run(Command::new("nice").arg(&program).args(options));
    with(&["--count", RANDOM_KERNELS]).and(with(&["--generic"]))
}

fn timed<T>(times: &mut Vec<String>, phase: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(format!("{phase} {} s", start.elapsed().as_secs()));
    result
}
