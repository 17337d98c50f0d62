//! `make test`, and the parts of `make test-full`.

use crate::command::{cargo, run, run_tool};
use crate::needs::{self, Needs};
use crate::{later_llvm, lint, setup};
use anyhow::{Context, Result, ensure};
use gpuintrin_package::toolkit::LATER_RUSTS;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::Instant;

/// A name, what the part has, the tools that it needs beyond those of `make test`, and how to run it.
type Part = (&'static str, &'static str, Needs, fn() -> Result<()>);

/// The files of the C suite that are parts of their own.
const LARGE_FILES: [&str; 6] = [
    "functions::",
    "bodies::",
    "sweeps::",
    "nvptx::",
    "cpu::",
    "spirv::",
];

#[rustfmt::skip]
pub const PARTS: [Part; 15] = [
    ("quick", "make test", &[], quick),
    ("functions", "Every function on every AMD target, under every clang and level", needs::COMPILERS, || of_suite("functions::")),
    ("bodies", "The same kernels as HIP and CUDA, under clang, nvcc and NVRTC", needs::COMPILERS, || of_suite("bodies::")),
    ("sweeps", "Every result into each common instruction, a branch and a loop", &[], || of_suite("sweeps::")),
    ("nvptx", "The same kernels through NVIDIA's assembler", needs::COMPILERS, || of_suite("nvptx::")),
    ("cpu", "The same kernels on the CPU launch, and its race check", &[], || of_suite("cpu::")),
    ("spirv", "The same kernels on Intel's OpenCL runtime", needs::OPENCL, || of_suite("spirv::")),
    ("c", "The rest of the C suite", &[], || long(&["--test=suite"], &LARGE_FILES.map(|it| ["--skip", it]).concat())),
    ("usage", "The installed library with each language and build system", needs::USAGE, || long(&["--test=usage"], &[])),
    ("rust", "The Rust API on every target", needs::TEST_GPU, || long(&["--test=rust"], &[])),
    ("limits", "The limits on instructions, on every AMD target", needs::PEERS, || long(&["--bin=gpuintrin-bench"], &[])),
    ("tools", "cargo gpuintrin, the host crate, the interpreter and the harness", needs::TOOLS, of_tools),
    ("random", "25,000 random kernels on fresh seeds", needs::COMPILERS, random_kernels),
    ("later-rust", "Samples that each later Rust builds", needs::LATER, || {
        LATER_RUSTS.iter().try_for_each(|it| under_other_tools(vec![("GPUINTRIN_RUSTC", it.installed()?.join("bin/rustc"))]))
    }),
    ("later-llvm", "Samples that go through LLVM 23", needs::LATER, || under_other_tools(later_llvm::variables()?)),
];

/// Runs the parts of these `names`, or all without any. One that fails does not stop the others.
pub fn parts(names: &[OsString]) -> Result<()> {
    let find = |name: &OsString| {
        let all = PARTS.map(|part| part.0).join(", ");
        (PARTS.iter().find(|part| name == part.0))
            .with_context(|| format!("there is no part {name:?}; the parts are {all}"))
    };
    let parts: Vec<&Part> = match names {
        [] => PARTS.iter().collect(),
        _ => names.iter().map(find).collect::<Result<_>>()?,
    };
    setup::install(&Vec::from_iter(
        parts
            .iter()
            .flat_map(|part| part.2)
            .chain(needs::TEST)
            .copied(),
    ))?;
    let (mut summary, mut failed) = (String::new(), 0);
    for (name, .., test) in &parts {
        let start = Instant::now();
        let outcome =
            test().map_or_else(|error| format!("FAILED: {error:#}"), |()| "passed".into());
        summary += &format!("{name:>12} {:5} s  {outcome}\n", start.elapsed().as_secs());
        failed += usize::from(outcome != "passed");
    }
    println!("\n{summary}");
    if parts.len() < PARTS.len() {
        println!("Left out: the other parts of `make test-full`, which `make help` lists.");
    }
    println!("Left out: the tests on a real GPU; `make test-gpu` runs them.");
    ensure!(failed == 0, "{failed} of the parts failed");
    Ok(())
}

/// Selecting the workspace gives each dependency the same features every time.
fn cargo_test(programs: &[&str]) -> Command {
    cargo(
        &[
            &["test", "--workspace", "--all-features", "--no-fail-fast"],
            programs,
        ]
        .concat(),
    )
}

fn quick() -> Result<()> {
    thread::scope(|scope| {
        // Much of the library's build keeps only one core busy.
        let library = scope.spawn(gpuintrin_package::stage);
        lint::all()?;
        run(&mut cargo_test(&["--no-run"]))?;
        library.join().expect("the library's build panicked")
    })?;
    run(&mut cargo_test(&[]))
}

fn long(programs: &[&str], filters: &[&str]) -> Result<()> {
    run(cargo_test(programs).args(["--", "--ignored"]).args(filters))
}

fn of_suite(file: &str) -> Result<()> {
    long(&["--test=suite"], &[file])
}

fn of_tools() -> Result<()> {
    long(
        &[
            "--lib",
            "--test=command",
            "--test=drivers",
            "--test=interpreter",
            "--test=harness",
            "--test=xtask",
        ],
        &[],
    )
}

fn random_kernels() -> Result<()> {
    let with = |options| run_tool("random-programs", options, &[]);
    let with_bitcode = with(&["--count=20000"]).and(with(&["--with=generic"]));
    with_bitcode.and(with(&["--with=bodies", "--count=4000"]))
}

fn under_other_tools(variables: Vec<(&str, PathBuf)>) -> Result<()> {
    let with = |program, filters: &[&str]| {
        run(cargo_test(&[program])
            .arg("--")
            .args(filters)
            .envs(variables.clone()))
    };
    let long = [
        "--ignored",
        "floats::ptx_",
        "floats::amdgpu_",
        "floats::gfx942",
        "operations::ptx_",
        "operations::gfx90a",
        "--skip=never_end",
    ];
    with("--test=rust", &["devices::", "convergence::"])
        .and(with("--test=rust", &long))
        .and(with("--test=suite", &["::sample"]))
        .and(with("--test=suite", &["nvptx::"]))
}
