//! Compiles a crate's kernels for some GPUs, so that `gpuintrin_host::include_kernels!` can embed them.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! gpuintrin_build::Build::new("kernels")
//!     .gpus(["sm_80", "gfx942"])
//!     .compile();
//! ```
//!
//! It needs the tools that `cargo gpuintrin build` does, but not that command.
#![warn(missing_docs)]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::{gpu, ir};
use cargo_metadata::MetadataCommand;

const GPUS: &str = "GPUINTRIN_GPUS";

/// What to compile.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is compiled"]
pub struct Build {
    folder: PathBuf,
    gpus: Vec<String>,
    features: Vec<String>,
    has_default_features: bool,
}

impl Build {
    /// The crate in `folder`, which may be relative to this package. The kernels of its dependencies come too.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            gpus: Vec::new(),
            features: Vec::new(),
            has_default_features: true,
        }
    }

    /// Adds GPUs, such as `gfx942` or `sm_80`. NVIDIA's code also runs on every later GPU of theirs.
    ///
    /// The environment variable `GPUINTRIN_GPUS` replaces the list with its own, which has commas between
    /// the names. If that is empty, the program runs only on the CPU, and the build needs nothing but Rust.
    pub fn gpus(mut self, gpus: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.gpus.extend(gpus.into_iter().map(Into::into));
        self
    }

    /// Turns on features of the crate. They should be those that this package turns on.
    pub fn features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.features.extend(features.into_iter().map(Into::into));
        self
    }

    /// Turns off the crate's default features.
    pub fn no_default_features(mut self) -> Self {
        self.has_default_features = false;
        self
    }

    /// Compiles the kernels, or else fails the build with the cause.
    pub fn compile(self) {
        if let Err(error) = self.try_compile() {
            eprintln!("error: {error:#}");
            std::process::exit(1);
        }
    }

    fn try_compile(mut self) -> Result<()> {
        // The crate may be this very package.
        if env::var_os("GPUINTRIN_PIPELINE").is_some() {
            return Ok(());
        }
        let out = PathBuf::from(env::var_os("OUT_DIR").context("call `Build` in build.rs")?);
        println!("cargo::rerun-if-env-changed={GPUS}\ncargo::rerun-if-env-changed=GPUINTRIN_RUSTC");
        if let Some(list) = env::var_os(GPUS) {
            let list = list.to_string_lossy().replace(',', " ");
            self.gpus = list.split_whitespace().map(String::from).collect();
        }
        self.gpus.sort();
        self.gpus.dedup();
        let manifest = std::path::absolute(self.folder.join("Cargo.toml"))?;
        ensure!(
            manifest.is_file(),
            "there is no {}; give `Build::new` the folder of the kernels' crate",
            manifest.display()
        );

        let mut table = String::new();
        let targets = self.gpus.iter().map(|name| gpu::named(name));
        for target in targets.collect::<Result<Vec<_>>>()? {
            let (gpu, image) = (
                target.gpu,
                out.join(format!("{}.{}", target.gpu, target.extension())),
            );
            let build = DeviceBuild::new(target, &out).with_context(|| {
                format!("cannot build for {gpu} (with an empty {GPUS}, the program runs on the CPU alone)")
            })?;
            let linked = build.link(|cargo| {
                cargo.arg("--manifest-path").arg(&manifest);
                cargo.args(self.features.iter().flat_map(|it| ["--features", it]));
                cargo.args((!self.has_default_features).then_some("--no-default-features"));
                // Under clippy, the outer build has already linted the crate.
                cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
            })?;
            build.write_device_code(&linked.module, None, &image)?;
            watch_sources(&linked.library.with_extension("d"))?;
            let signatures = ir::entry::signatures(&linked.module);
            writeln!(
                table,
                "Code {{ gpu: {gpu:?}, image: ::core::include_bytes!({image:?}), signatures: &{signatures:?} }},"
            )?;
        }
        let workspace = MetadataCommand::new()
            .manifest_path(&manifest)
            .no_deps()
            .exec()?;
        let lock = workspace.workspace_root.join("Cargo.lock").into();
        for path in [manifest, lock].iter().filter(|path| path.exists()) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        let list = out.join("kernels.rs");
        fs::write(&list, format!("[\n{table}]\n"))?;
        println!("cargo::rustc-env=GPUINTRIN_KERNELS={}", list.display());
        Ok(())
    }
}

/// Passes on the files that cargo has listed as a library's sources, in make's syntax.
fn watch_sources(list: &Path) -> Result<()> {
    let rule =
        fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
    for path in rule.replace("\\ ", "\0").split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", path.replace('\0', " "));
    }
    Ok(())
}
