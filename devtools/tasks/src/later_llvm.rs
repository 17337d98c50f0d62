//! LLVM 23's tools, which only Debian's unstable release has. They are unpacked into the cache folder
//! with that release's libc, and the system is left alone.

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Rustc, cache_dir};
use gpuintrin_package::paths::llvm_23_prefix;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

const TOOLS: &str = "llvm-link opt llc ld.lld llvm-ar llvm-mc llvm-nm llvm-objcopy llvm-objdump";

/// Starts the tool of its own name under the unpacked libc.
const LAUNCHER: &str = r#"#!/bin/sh
usr=$(dirname "$0")/../usr
exec "$usr"/lib/*-linux-gnu/ld-linux-*.so.? --library-path "$(echo "$usr"/lib/*-linux-gnu)" \
  "$usr/lib/llvm-23/bin/$(basename "$0")" "$@"
"#;

/// A rustc that claims LLVM 23, so that those tools read its output.
const RUSTC: &str = r#"#!/bin/sh
[ "$1" = -vV ] || exec "$REAL_RUSTC" "$@"
"$REAL_RUSTC" -vV | sed 's/^LLVM version: .*/LLVM version: 23.1.0/'
"#;

/// The environment in which the library and Rust kernels go through those tools.
pub fn variables() -> Result<Vec<(&'static str, PathBuf)>> {
    let real = Rustc::for_gpu()?.sysroot.join("bin/rustc");
    let claiming = llvm_23_prefix()?.join("bin/rustc");
    Ok(vec![("GPUINTRIN_RUSTC", claiming), ("REAL_RUSTC", real)])
}

pub fn install() -> Result<()> {
    let scratch = tempfile::tempdir_in(cache_dir()?)?;
    let tree = scratch.path().join("tree");
    for package in download(scratch.path())? {
        run(Command::new("dpkg-deb").arg("-x").args([&package, &tree]))?;
    }
    let bin = tree.join("bin");
    fs::create_dir(&bin)?;
    let launchers = TOOLS.split(' ').map(|tool| (tool, LAUNCHER));
    for (name, script) in launchers.chain([("rustc", RUSTC)]) {
        fs::write(bin.join(name), script)?;
        fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755))?;
    }
    symlink(Clang::find(23)?.path, bin.join("clang"))?;
    Ok(fs::rename(tree, llvm_23_prefix()?)?)
}

/// The packages with all that they depend on, from the mirror that this machine uses.
fn download(scratch: &Path) -> Result<Vec<PathBuf>> {
    let query = ["indextargets", "--format=$(REPO_URI)", "Label: Debian"];
    let mirrors = run(Command::new("apt-get").args(query)).unwrap_or_default();
    let mirror = mirrors.lines().next();
    let mirror = mirror.context("apt knows no Debian mirror; on Debian, run `apt-get update`")?;
    fs::write(scratch.join("list"), format!("deb {mirror} sid main\n"))?;
    fs::write(scratch.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial"] {
        fs::create_dir_all(scratch.join(folder))?;
    }
    let places = [
        ("Etc::SourceList", "list"),
        ("Etc::SourceParts", "none"),
        ("State::Lists", "lists"),
        ("State::Status", "status"),
        ("Cache", ""),
    ];
    let places = places.map(|(key, name)| format!("-oDir::{key}={}", scratch.join(name).display()));
    for arguments in [
        "update --error-on=any",
        "install --yes --download-only --no-install-recommends llvm-23 lld-23",
    ] {
        let mut apt_get = Command::new("apt-get");
        run(apt_get.args(&places).args(arguments.split(' ')))?;
    }
    let files = fs::read_dir(scratch.join("archives"))?.map(|entry| Ok(entry?.path()));
    let mut files: Vec<_> = files.collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|it| it == "deb"));
    Ok(files)
}
