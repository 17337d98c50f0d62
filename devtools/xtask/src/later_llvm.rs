//! Launchers for LLVM 23's tools, which need the libc of Debian's unstable release.

use anyhow::Result;
use cargo_gpuintrin::toolchain::{Clang, Rustc};
use gpuintrin_package::toolkit::LLVM_23;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

const TOOLS: &str = "llvm-link opt llc ld.lld llvm-ar llvm-mc llvm-nm llvm-objcopy llvm-objdump \
    llvm-offload-binary clang-linker-wrapper";

/// Starts the tool that this script is named after, under the unpacked libc.
const LAUNCHER: &str = r#"#!/bin/sh
usr=$(dirname "$0")/../usr
exec "$usr"/lib/*-linux-gnu/ld-linux-*.so.? --library-path "$(echo "$usr"/lib/*-linux-gnu)" \
  "$usr/lib/llvm-23/bin/$(basename "$0")" "$@"
"#;

/// A rustc that reports LLVM 23 as its version, so that the build picks LLVM 23's tools for its output.
const RUSTC: &str = r#"#!/bin/sh
[ "$1" = -vV ] || exec "$REAL_RUSTC" "$@"
"$REAL_RUSTC" -vV | sed 's/^LLVM version: .*/LLVM version: 23.1.0/'
"#;

/// The environment variables that make the library and Rust kernels go through LLVM 23's tools.
pub fn variables() -> Result<Vec<(&'static str, PathBuf)>> {
    let real = Rustc::for_gpu()?.sysroot.join("bin/rustc");
    let claiming = LLVM_23.installed()?.join("bin/rustc");
    Ok(vec![("GPUINTRIN_RUSTC", claiming), ("REAL_RUSTC", real)])
}

pub fn add_launchers(tree: &Path) -> Result<()> {
    let bin = tree.join("bin");
    fs::create_dir(&bin)?;
    let launchers = TOOLS.split(' ').map(|tool| (tool, LAUNCHER));
    for (name, script) in launchers.chain([("rustc", RUSTC)]) {
        fs::write(bin.join(name), script)?;
        fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755))?;
    }
    Ok(symlink(Clang::find(23)?.path, bin.join("clang"))?)
}
