//! Builds the library's bitcode, and installs and packs it.

mod bitcode;
mod bodies;
mod build_systems;
mod compiled;
mod contents;
mod cpu;
mod fingerprint;
pub mod flags;
mod host;
mod oldest_clang;
mod passes;
pub mod paths;
mod producer;
mod ptx_atomics;
pub mod remedies;
mod spirv;
mod stand_in;
pub mod toolkit;
mod tree;
mod wheel;

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, OLDEST_CLANG};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Brings the install tree under `target/` up to date, and returns its path.
///
/// Many processes may call this at once. A file is replaced atomically, and only if its content changes. This waits for
/// a lock and then uses rayon, so do not call it from a worker of a shared thread pool.
pub fn stage() -> Result<PathBuf> {
    let checkout = Checkout::lock()?;
    let prefix = checkout.target.join("stage");
    let tree = contents::of(&checkout, &Clang::oldest()?)?;
    tree.write(&prefix)?;
    tree.remove_others(&prefix)?;
    Ok(prefix)
}

/// Installs under `prefix`, with bitcode for `clang` and every later one.
pub fn install(prefix: &Path, clang: &Clang) -> Result<()> {
    let prefix = path::absolute(prefix)?;
    tree::check_writable(&prefix).with_context(|| {
        let prefix = prefix.display();
        format!("cannot install in {prefix}; give a PREFIX that you can write to")
    })?;
    contents::of(&Checkout::lock()?, clang)?.write(&prefix)
}

/// Packs the install tree for every supported clang as a tarball, and its headers as a wheel. Returns both paths.
///
/// Their bytes depend only on the sources and on the versions of the tools.
pub fn dist() -> Result<[PathBuf; 2]> {
    let clang = Clang::find(OLDEST_CLANG)?;
    let checkout = Checkout::lock()?;
    let name = format!("gpuintrin-rs-{VERSION}-{ARCH}-{OS}");
    let folder = checkout.target.join("dist");
    fs::create_dir_all(&folder)?;
    let scratch = tempfile::tempdir_in(&folder)?;
    let tree = contents::of(&checkout, &clang)?;
    tree.write(&scratch.path().join(&name))?;
    let (wheel, content) = wheel::of(&tree)?;
    fs::write(scratch.path().join(&wheel), content)?;

    let tarball = format!("{name}.tar.gz");
    run(Command::new("tar")
        .current_dir(&scratch)
        .env_remove("TAR_OPTIONS")
        .env_remove("GZIP")
        .args(["--format=ustar", "--sort=name", "--mtime=2000-01-01T00:00Z"])
        .args(["--owner=0", "--group=0", "--numeric-owner"])
        .args(["--mode=a-s,u=rwX,go=rX", "--use-compress-program=gzip -n"])
        .args(["--create", "--file", &tarball, &name]))
    .context("cannot pack the tarball, which takes GNU tar and gzip")?;
    for file in [&tarball, &wheel] {
        fs::rename(scratch.path().join(file), folder.join(file))?;
    }
    Ok([tarball, wheel].map(|file| folder.join(file)))
}

/// The sources and their build folder. While this value lives, no other process can package them.
struct Checkout {
    root: &'static Path,
    target: PathBuf,
    _lock: File,
}

impl Checkout {
    fn lock() -> Result<Self> {
        let (root, target) = (paths::root(), paths::target_dir());
        let lock = fs::create_dir_all(&target)
            .and_then(|()| File::create(target.join("stage.lock")))
            .with_context(|| format!("cannot write in {}", target.display()))?;
        lock.lock()?;
        Ok(Self {
            root,
            target,
            _lock: lock,
        })
    }
}
