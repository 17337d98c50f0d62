//! Makes a build use LLVM 23's tools, although no Rust has that LLVM yet.

use anyhow::Result;
use cargo_gpuintrin::toolchain::{Clang, Rustc};
use gpuintrin_package::toolkit::LLVM_23;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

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

pub fn add_compilers(tree: &Path) -> Result<()> {
    let bin = tree.join("bin");
    fs::write(bin.join("rustc"), RUSTC)?;
    fs::set_permissions(bin.join("rustc"), fs::Permissions::from_mode(0o755))?;
    Ok(symlink(Clang::find(23)?.path, bin.join("clang"))?)
}
