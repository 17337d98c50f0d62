//! Caches the compiled library under `target/compiled`, by the hash of its inputs.

use std::cmp::Reverse;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_gpuintrin::process::with_progress;
use cargo_gpuintrin::toolchain::Clang;
use gpuintrin_targets::{FAMILIES, Family};

use crate::bitcode::Bitcode;
use crate::bodies::{self, Headers};
use crate::tree::read;
use crate::{Checkout, bitcode, cpu, fingerprint, host};

/// Enough builds to switch between a few branches without recompiling.
const BUILDS_KEPT: usize = 4;

pub const HOST_LIBRARY: &str = "host.a";
pub const CPU_LIBRARY: &str = "cpu.a";
pub const CPU_WRAPS: &str = "cpu.rsp";
pub const PROGRAM_LIBRARY: &str = "program.a";
pub const PROGRAM_WRAPS: &str = "program.rsp";
pub const COMMAND: &str = "gpuintrin-cpu-cc";

/// A folder with the IR of each family and each bitcode file, what has been made of it so far, and the host's libraries.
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
        self.made_of(file.triple(), writer, |ir, output| {
            bitcode::assemble(ir, file, clang, output)
        })
    }

    /// The family's functions in C++, to go with the headers of the checkout at `root`.
    pub fn bodies(&self, family: &Family, root: &Path) -> Result<Vec<u8>> {
        let headers = Headers::read(root, family.vendor)?;
        let hash =
            BuildHasherDefault::<DefaultHasher>::new().hash_one((env!("TRANSLATOR"), &headers));
        self.made_of(family.name, hash, |ir, output| {
            let bodies = bodies::translate(ir, family, &headers).with_context(|| {
                let name = family.name;
                format!("cannot translate the IR for {name} to C++; build with a tested Rust, or extend ffi/package/src/bodies")
            })?;
            Ok(fs::write(output, bodies)?)
        })
    }

    /// What `make` writes for the IR of that `name`. It runs once for each hash of its other `inputs`.
    fn made_of(
        &self,
        name: &str,
        inputs: u64,
        make: impl FnOnce(&str, &Path) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let path = self.0.join(format!("{name}-{inputs:016x}"));
        if !path.exists() {
            let ir = fs::read_to_string(self.0.join(name).with_extension("ll"))?;
            let unfinished = path.with_extension("part");
            make(&ir, &unfinished)?;
            fs::rename(unfinished, &path)?;
        }
        read(&path)
    }

    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        read(&self.0.join(name))
    }
}

fn build(Checkout { root, target, .. }: &Checkout, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    let for_the_host = || {
        host::write_library(root, target, &folder.join(HOST_LIBRARY))?;
        cpu::write_files(root, target, folder)
    };
    // Either half alone leaves cores idle.
    let subject = "gpuintrin-rs for the host and for each family of GPUs";
    let (modules, libraries) = with_progress("Compiling", subject, || {
        rayon::join(|| bitcode::portable_ir(root, target), for_the_host)
    });
    libraries?;
    let [families, files] = modules?;
    let names = FAMILIES.iter().map(|it| it.name);
    let names = names.chain(Bitcode::ALL.map(Bitcode::triple));
    for (name, module) in names.zip(families.into_iter().chain(files)) {
        fs::write(folder.join(name).with_extension("ll"), module)?;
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
