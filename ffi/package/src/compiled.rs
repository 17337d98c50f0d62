//! Caches the compiled library under `target/compiled`, by the hash of its inputs.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_gpuintrin::process::with_progress;
use cargo_gpuintrin::toolchain::Clang;

use crate::bitcode::Bitcode;
use crate::tree::read;
use crate::{Checkout, bitcode, cpu, fingerprint, host};

/// Enough builds to switch between a few branches without recompiling.
const BUILDS_KEPT: usize = 4;

pub const HOST_LIBRARY: &str = "host.a";
pub const CPU_LIBRARY: &str = "cpu.a";
pub const CPU_WRAPS: &str = "cpu.rsp";

/// A folder with each file's portable IR, the bitcode made of it so far, and the host's libraries.
pub struct Compiled(PathBuf);

impl Compiled {
    pub fn get(checkout: &Checkout) -> Result<Self> {
        let cache = checkout.target.join("compiled");
        loop {
            let inputs = fingerprint::of_library(checkout.root)?;
            let folder = cache.join(format!("{inputs:016x}"));
            if folder.exists() {
                return Ok(Self(folder));
            }
            fs::create_dir_all(&cache)?;
            remove_old_builds(&cache)?;
            let scratch = tempfile::tempdir_in(&cache)?;
            let built = scratch.path().join("built");
            build(checkout, &built)?;
            // If a source changed during the build, the result matches neither hash, so the loop builds again.
            if fingerprint::of_library(checkout.root)? == inputs {
                fs::rename(built, &folder)?;
                return Ok(Self(folder));
            }
        }
    }

    pub fn bitcode(&self, file: Bitcode, clang: &Clang) -> Result<Vec<u8>> {
        let writer = fingerprint::of_program(&clang.path)?;
        let path = self.0.join(format!("{}-{writer:016x}.bc", file.triple()));
        if !path.exists() {
            let module = fs::read_to_string(ir_path(&self.0, file))?;
            let unfinished = path.with_extension("part");
            bitcode::assemble(&module, file, clang, &unfinished)?;
            fs::rename(unfinished, &path)?;
        }
        read(&path)
    }

    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        read(&self.0.join(name))
    }
}

fn ir_path(folder: &Path, file: Bitcode) -> PathBuf {
    folder.join(format!("{}.ll", file.triple()))
}

fn build(Checkout { root, target, .. }: &Checkout, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    let for_the_host = || {
        host::write_library(root, target, &folder.join(HOST_LIBRARY))?;
        let wraps = cpu::write_library(root, target, &folder.join(CPU_LIBRARY))?;
        anyhow::Ok(fs::write(folder.join(CPU_WRAPS), wraps)?)
    };
    // Either half alone leaves cores idle.
    let subject = "gpuintrin-rs for the host and for each family of GPUs";
    let (modules, libraries) = with_progress("Compiling", subject, || {
        rayon::join(|| bitcode::portable_ir(root, target), for_the_host)
    });
    libraries?;
    for (file, module) in Bitcode::ALL.into_iter().zip(modules?) {
        fs::write(ir_path(folder, file), module)?;
    }
    Ok(())
}

fn remove_old_builds(cache: &Path) -> Result<()> {
    let mut builds = Vec::new();
    for entry in fs::read_dir(cache)? {
        let entry = entry?;
        builds.push((Reverse(entry.metadata()?.modified()?), entry.path()));
    }
    builds.sort();
    for (_, folder) in builds.into_iter().skip(BUILDS_KEPT - 1) {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
