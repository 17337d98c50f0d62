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

mod features;
mod host_build;
mod watch;

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::{gpu, ir};

use crate::features::{Features, Stated};
use crate::watch::Watch;

const GPUS: &str = "GPUINTRIN_GPUS";

/// What to compile.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is compiled"]
pub struct Build {
    folder: PathBuf,
    gpus: Vec<String>,
    features: Stated,
}

impl Build {
    /// The crate in `folder`, which may be relative to this package. The kernels of its dependencies come too.
    ///
    /// It is built with the features that the program's own copy of the crate has.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            gpus: Vec::new(),
            features: Stated::default(),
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

    /// Names features that the program's copy of the crate may have although the GPU's code lacks them, such as
    /// `serde`, or `helper/log` of the crate `helper`. They must not change what a kernel computes.
    ///
    /// `std` and `alloc` always count as host-only features.
    pub fn host_only_features(
        mut self,
        features: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let names = features.into_iter().map(Into::into);
        self.features.host_only.extend(names);
        self
    }

    /// States the crate's features beyond its default ones. The build fails if the program's copy has others.
    pub fn features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = features.into_iter().map(Into::into);
        self.features.on.extend(names);
        self
    }

    /// States that the crate's default features are off. The build fails if the program's copy has one.
    pub fn no_default_features(mut self) -> Self {
        self.features.has_no_defaults = true;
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
        println!("cargo::rerun-if-env-changed={GPUS}");
        // If the kernels are in this very package, the GPU build runs this script again, and must not recurse.
        if env::var_os("GPUINTRIN_PIPELINE").is_some() {
            return Ok(());
        }
        let out = PathBuf::from(env::var_os("OUT_DIR").context("call `Build` in build.rs")?);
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

        let table = match self.gpus.is_empty() {
            true => String::new(),
            false => self.compile_for_each_gpu(&manifest, &out)?,
        };
        let list = out.join("kernels.rs");
        fs::write(&list, format!("[\n{table}]\n"))?;
        println!("cargo::rustc-env=GPUINTRIN_KERNELS={}", list.display());
        Ok(())
    }

    /// Returns the rows of the table that `include_kernels!` reads.
    fn compile_for_each_gpu(&self, manifest: &Path, out: &Path) -> Result<String> {
        let targets = self.gpus.iter().map(|name| gpu::named(name));
        let targets = targets.collect::<Result<Vec<_>>>()?;
        let (mut table, mut watch) = (String::new(), Watch::new(out));
        let features = Features::find(&self.features, manifest, &mut watch)?;
        for target in targets {
            let gpu = target.gpu;
            let build = DeviceBuild::new(target, out).with_context(|| {
                format!("cannot build for {gpu} (with an empty {GPUS}, the program runs on the CPU alone)")
            })?;
            let linked = build.link(|cargo| {
                cargo.arg("--manifest-path").arg(manifest);
                cargo.args(features.arguments());
                // Under clippy, the outer build has already linted the crate.
                cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
                // The build scripts of the inner build would take these variables for their own package's.
                let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
                let is_own =
                    |it: &String| it.starts_with("CARGO_FEATURE_") || it.starts_with("CARGO_CFG_");
                for name in names.filter(is_own) {
                    cargo.env_remove(name);
                }
            });
            let linked = linked.map_err(|error| features.explain(error))?;
            features.check(&linked.messages, &mut watch)?;
            refuse_mutable_statics(&linked.module)?;
            watch.inputs_of(&linked)?;

            let image = out.join(format!("{gpu}.{}", target.extension()));
            write_unless_fresh(&build, &linked.module, &image)?;
            let signatures = ir::entry::signatures(&linked.module);
            writeln!(
                table,
                "Code {{ gpu: {gpu:?}, image: ::core::include_bytes!({image:?}), signatures: &{signatures:?} }},"
            )?;
        }
        watch.tell_cargo()?;
        Ok(table)
    }
}

/// On the CPU a kernel shares a mutable static with the program, whereas each GPU has its own copy.
fn refuse_mutable_statics(module: &str) -> Result<()> {
    if let Some((kernel, symbol)) = ir::statics::find_mutable(module) {
        bail!(
            "the kernel `{kernel}` uses the mutable static `{:#}`, of which a GPU would have its own \
             copy and the program another; pass the kernel a `Buffer` instead, or use `shared!`",
            rustc_demangle::demangle(&symbol)
        );
    }
    Ok(())
}

/// Skips code generation, the slowest step, if the module and the tools are the same as in the last build.
fn write_unless_fresh(build: &DeviceBuild, module: &str, image: &Path) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    module.hash(&mut hasher);
    for program in [env::current_exe()?, build.llvm.tool("llc")?] {
        fs::metadata(program)?.modified()?.hash(&mut hasher);
    }
    let (stamp, hash) = (image.with_extension("hash"), hasher.finish().to_string());
    if !image.exists() || fs::read_to_string(&stamp).ok().as_ref() != Some(&hash) {
        // An interrupted build must not leave the old hash beside new code.
        fs::write(&stamp, "")?;
        build.write_device_code(module, None, image)?;
        fs::write(&stamp, hash)?;
    }
    Ok(())
}
