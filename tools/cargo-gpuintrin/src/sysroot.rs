//! `core` for a GPU target, compiled once for each rustc and kept in the cache folder.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gpuintrin_targets::{Target, Vendor};

use crate::pipeline::RUSTC_FLAGS;
use crate::process::{run, with_progress};
use crate::toolchain::{Rustc, cache_dir};

const COMPILER_BUILTINS: &str = include_str!("sysroot/compiler_builtins.rs");

const FLAGS: &[&str] = &[
    "--edition=2024",
    "--crate-type=rlib",
    "--cap-lints=allow",
    "-Copt-level=3",
    // Code is then generated only for what a kernel uses, which takes seconds instead of minutes.
    "-Zcross-crate-inline-threshold=always",
    "-Zforce-unstable-if-unmarked",
];

pub(crate) struct Sysroot {
    pub(crate) root: PathBuf,
    vendor: Vendor,
    gpu: &'static str,
}

impl Sysroot {
    /// The cached sysroot, built first if it is missing.
    pub(crate) fn get(target: Target) -> Result<Self> {
        let (rustc, vendor) = (Rustc::for_gpu()?, target.vendor());
        // One `core` serves all GPUs of a vendor, but later Rust releases refuse one that was compiled for another GPU.
        let gpu = match rustc.is_tested() {
            true => vendor.oldest(),
            false => target.gpu,
        };
        let mut hasher = DefaultHasher::new();
        (&rustc.commit, RUSTC_FLAGS, FLAGS, COMPILER_BUILTINS).hash(&mut hasher);
        let name = format!("{gpu}-{}-{:x}", rustc.release, hasher.finish());
        let parent = cache_dir()?.join("core");
        let root = parent.join(&name);
        if !root.exists() {
            let source = rustc.library_source()?;
            fs::create_dir_all(&parent)
                .with_context(|| format!("cannot create {}", parent.display()))?;
            let lock = File::create(parent.join(name + ".lock"))?;
            lock.lock()?;
            if !root.exists() {
                let staging = tempfile::tempdir_in(&parent)?;
                let staged = Self {
                    root: staging.path().join("sysroot"),
                    vendor,
                    gpu,
                };
                let subject = format!("core for {} (once for each rustc)", vendor.triple());
                with_progress("Compiling", &subject, || staged.build(&source))?;
                fs::rename(&staged.root, &root)?;
            }
        }
        Ok(Self { root, vendor, gpu })
    }

    pub(crate) fn libraries(&self) -> [PathBuf; 2] {
        ["libcore.rlib", "libcompiler_builtins.rlib"].map(|name| self.library_dir().join(name))
    }

    fn library_dir(&self) -> PathBuf {
        let target = self.root.join("lib/rustlib").join(self.vendor.triple());
        target.join("lib")
    }

    fn build(&self, library_source: &Path) -> Result<()> {
        fs::create_dir_all(self.library_dir())?;
        let builtins = self.root.join("compiler_builtins.rs");
        fs::write(&builtins, COMPILER_BUILTINS)?;
        self.compile("core", &library_source.join("core/src/lib.rs"))?;
        self.compile("compiler_builtins", &builtins)
    }

    fn compile(&self, name: &str, source: &Path) -> Result<()> {
        run(Rustc::for_gpu()?
            .command()
            .env("RUSTC_BOOTSTRAP", "1")
            .args(["--crate-name", name, "--target", self.vendor.triple()])
            .arg(format!("-Ctarget-cpu={}", self.gpu))
            .args(RUSTC_FLAGS)
            .args(FLAGS)
            .arg("--sysroot")
            .arg(&self.root)
            .arg("--out-dir")
            .arg(self.library_dir())
            .arg(source))?;
        Ok(())
    }
}
