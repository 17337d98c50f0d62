//! The static library that an OpenMP target region calls when it runs on the host.
//!
//! It holds the exports' object file alone. A Rust `staticlib` would add a panic handler and
//! compiler builtins, which clash with those of any other Rust library in the program.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::pipeline::built_rlibs;
use cargo_gpuintrin::process::{cargo, run};
use cargo_gpuintrin::toolchain::{Llvm, Rustc};

const RUSTC_FLAGS: [&str; 4] = [
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Crelocation-model=pic",
    "-Cembed-bitcode=no",
];

const OBJECT: &str = "gpuintrin_rs.o";

/// Cargo's `subcommand`, for a package that goes into a C program.
pub fn cargo_for(
    subcommand: &str,
    package: &str,
    root: &Path,
    target_dir: &Path,
) -> Result<Command> {
    // Panics name their source files, which must not show where the library was built.
    let (home, sysroot) = (home::cargo_home()?, Rustc::of_user()?.sysroot);
    let hide =
        [root, &home, &sysroot].map(|path| format!("--remap-path-prefix={}=", path.display()));
    let flags = [RUSTC_FLAGS.join("\x1f"), hide.join("\x1f")].join("\x1f");
    let mut cargo = cargo();
    cargo
        .args([subcommand, "--quiet", "--release", "--package", package])
        .arg("--manifest-path")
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
    let mut cargo = cargo_for("build", "gpuintrin-ffi", root, target_dir)?;
    let rlibs = built_rlibs(&mut cargo)?;
    let rlib = (rlibs.iter())
        .find(|rlib| rlib.ends_with("libgpuintrin_ffi.rlib"))
        .context("cargo did not build gpuintrin-ffi")?;

    let (llvm, scratch) = (Llvm::find()?, tempfile::tempdir()?);
    let tool = |name| -> Result<Command> {
        let mut command = Command::new(llvm.tool(name)?);
        command.current_dir(&scratch);
        Ok(command)
    };
    let members = run(tool("llvm-ar")?.arg("xv").arg(rlib))?;
    let object = (members.split_whitespace())
        .find(|member| member.ends_with(".o"))
        .context("gpuintrin-ffi has no object file")?;
    run(tool("llvm-objcopy")?.args(["--strip-unneeded", object, OBJECT]))?;

    let needed = run(tool("llvm-nm")?.args(["--undefined-only", "--demangle", OBJECT]))?;
    ensure!(
        !needed.contains("::"),
        "the host library calls Rust code that it does not hold; \
         mark that #[inline], or remove the panic:\n{needed}"
    );
    run(tool("llvm-ar")?.arg("rcsD").arg(output).arg(OBJECT))?;
    Ok(())
}
