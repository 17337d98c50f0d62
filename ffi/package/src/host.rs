//! The static library that an OpenMP target region calls when it runs on the host.
//!
//! It holds the exports' object file alone. A Rust `staticlib` would add a panic handler and
//! compiler builtins, which clash with those of any other Rust library in the program.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::{cargo, run};
use cargo_gpuintrin::toolchain::{Llvm, Rustc};
use tempfile::TempDir;

const RUSTC_FLAGS: [&str; 4] = [
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Crelocation-model=pic",
    "-Cembed-bitcode=no",
];

const OBJECT: &str = "gpuintrin_rs.o";

/// Neither library calls `libm`, so one cheap build of it serves both. At level 0 it would end up in the CPU library.
const SHARED_LEVEL: &str = "--config=profile.release.package.libm.opt-level=1";

/// [`Llvm::command`] in a scratch folder.
pub fn tool(line: &str, scratch: &TempDir) -> Result<Command> {
    let mut command = Llvm::find()?.command(line)?;
    command.current_dir(scratch);
    Ok(command)
}

/// Cargo's `task`, for a package that goes into a C program.
pub fn cargo_for(task: &str, package: &str, root: &Path, target_dir: &Path) -> Result<Command> {
    // Panics name their source files, which must not show where the library was built.
    let (home, sysroot) = (home::cargo_home()?, Rustc::of_user()?.sysroot);
    let hide =
        [root, &home, &sysroot].map(|path| format!("--remap-path-prefix={}=", path.display()));
    let flags = [RUSTC_FLAGS.join("\x1f"), hide.join("\x1f")].join("\x1f");
    let mut cargo = cargo();
    cargo
        .args([task, "--quiet", "--release", "--package", package])
        .args([SHARED_LEVEL, "--manifest-path"])
        .arg(root.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(target_dir.join("gpuintrin/host"))
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("CARGO_INCREMENTAL", "0");
    Ok(cargo)
}

/// Builds the checkout at `root`, and writes the archive to the absolute path `output`.
pub fn write_library(root: &Path, target_dir: &Path, output: &Path) -> Result<()> {
    run(&mut cargo_for("build", "gpuintrin-ffi", root, target_dir)?)?;
    let rlib = target_dir.join("gpuintrin/host/release/libgpuintrin_ffi.rlib");

    let scratch = tempfile::tempdir()?;
    let tool = |line| tool(line, &scratch);
    let members = run(tool("llvm-ar xv")?.arg(rlib))?;
    let object = members.split_whitespace().find(|it| it.ends_with(".o"));
    let object = object.context("gpuintrin-ffi has no object file")?;
    run(tool("llvm-objcopy --strip-unneeded")?.args([object, OBJECT]))?;

    let needed = run(tool("llvm-nm --undefined-only --demangle")?.arg(OBJECT))?;
    ensure!(
        !needed.contains("::"),
        "the host library calls Rust code that it does not hold; \
         mark that #[inline], or remove the panic:\n{needed}"
    );
    run(tool("llvm-ar rcsD")?.arg(output).arg(OBJECT)).map(drop)
}
