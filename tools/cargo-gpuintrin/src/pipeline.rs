//! Compiles a crate to one LLVM module that is safe to optimise.
//!
//! rustc does not know that a call may involve other lanes. Its MIR jump threading copies such
//! calls into branches, and it marks no function `convergent`, so LLVM would do the same. Here
//! neither gets to optimise until every function has been marked.

use std::borrow::Borrow;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};
use gpuintrin_targets::{Family, Target, Vendor};

use crate::passes::{Job, Stage};
use crate::process::run;
use crate::sysroot::Sysroot;
use crate::toolchain::{Llvm, Rustc};

/// The flags that every crate is compiled with for a GPU, including `core`.
pub const RUSTC_FLAGS: &[&str] = &[
    "-Zmir-enable-passes=-JumpThreading",
    "-Cno-prepopulate-passes",
    // Leaves bitcode in the rlib, where machine code would be.
    "-Clinker-plugin-lto",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
];

/// Stops rustc from inlining the conversions of `half`, whose bodies the pass `convert-halves` replaces.
const KEEP_CALLS: &str = "-Zinline-mir=no";

/// Simplifies each function before it is inlined. LLVM's own pipelines first inline every `#[inline(always)]` function
/// unsimplified, which takes three times as long on this code.
pub const INLINE_SIMPLIFIED: &str =
    "cgscc(inline,function(sroa,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce";

/// Cargo, set up for one GPU.
pub struct DeviceBuild {
    pub target: Target,
    pub llvm: Llvm,
    /// Starts as [`RUSTC_FLAGS`] and [`KEEP_CALLS`].
    pub rustc_flags: Vec<String>,
    /// Shared by all GPUs, so that build scripts compile once. Cargo keeps their crates apart.
    build_dir: PathBuf,
    /// This GPU's own folder.
    pub target_dir: PathBuf,
    sysroot: Sysroot,
}

/// A crate and all its dependencies.
pub struct Linked {
    pub crate_name: String,
    /// The crate's own rlib.
    pub library: PathBuf,
    /// What cargo has reported on each crate and build script.
    pub messages: Vec<Message>,
    /// Text IR: not yet optimised, and tied to no GPU.
    pub module: String,
}

impl DeviceBuild {
    /// Checks the tools and compiles `core` if need be. Each GPU gets its own folder under
    /// `target_dir`, so that building for one does not make another stale.
    pub fn new(target: Target, target_dir: &Path) -> Result<Self> {
        let llvm = Llvm::find()?;
        llvm.tool("clang")?;
        let build_dir = std::path::absolute(target_dir.join("gpuintrin"))?;
        let flags = RUSTC_FLAGS.iter().copied().chain([KEEP_CALLS]);
        Ok(Self {
            sysroot: Sysroot::get(target)?,
            target_dir: build_dir.join(target.gpu),
            build_dir,
            rustc_flags: flags.map(String::from).collect(),
            target,
            llvm,
        })
    }

    /// A build of the C library. That does not use `half`, so rustc may inline.
    pub fn for_family(family: &Family, target_dir: &Path) -> Result<Self> {
        let mut build = Self::new(family.compiled_for().parse()?, target_dir)?;
        build.rustc_flags.retain(|flag| flag != KEEP_CALLS);
        build.rustc_flags.push("--cfg=gpuintrin_library".into());
        if family.vendor == Vendor::Spirv {
            build.rustc_flags.push("--cfg=gpuintrin_spirv".into());
            build.target_dir.set_file_name(family.name);
        }
        Ok(build)
    }

    /// `cargo SUBCOMMAND` for this GPU, such as `check` or `clippy`. The caller adds the package.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let (triple, gpu) = (self.target.vendor().triple(), self.target.gpu);
        let mut flags = OsString::from(self.rustc_flags.join("\x1f"));
        // Kernels are always optimised, and at level 0 rustc omits the sizes of arguments. This flag overrides a
        // package's own level, and `CARGO_PROFILE_RELEASE_OPT_LEVEL` keeps cargo's other flags consistent with it.
        flags.push("\x1f-Copt-level=3");
        flags.push(format!("\x1f-Ctarget-cpu={gpu}\x1f--sysroot\x1f"));
        flags.push(&self.sysroot.root);

        let mut cargo = Rustc::for_gpu()?.cargo()?;
        cargo
            .args([subcommand, "--release", "--target", triple, "--target-dir"])
            .arg(&self.target_dir)
            .env("CARGO_BUILD_BUILD_DIR", &self.build_dir)
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_ENCODED_RUSTFLAGS", flags)
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3")
            // With LTO or incremental builds rustc would run LLVM's passes after all.
            .env("CARGO_PROFILE_RELEASE_LTO", "off")
            .env("CARGO_INCREMENTAL", "0")
            // Tells the `gpuintrin` crate which version of the passes its IR will go through.
            .env("GPUINTRIN_PIPELINE", "2")
            .env(format!("CC_{triple}"), self.llvm.tool("clang")?)
            .env(format!("AR_{triple}"), self.llvm.tool("llvm-ar")?);
        Ok(cargo)
    }

    /// The module that [`Self::link`] makes.
    pub fn linked_ir(&self, select: impl FnOnce(&mut Command)) -> Result<String> {
        Ok(self.link(select)?.module)
    }

    /// Compiles and links a package's library. `select` adds cargo's arguments for the package.
    pub fn link(&self, select: impl FnOnce(&mut Command)) -> Result<Linked> {
        let mut cargo = self.cargo("rustc")?;
        cargo.args(["--lib", "--crate-type=rlib"]);
        select(&mut cargo);
        let triple = self.target.vendor().triple();
        let device_dirs = [self.build_dir.join(triple), self.target_dir.join(triple)];
        let messages = build(&mut cargo)?;
        let files = artifacts(&messages).flat_map(|artifact| &artifact.filenames);
        let rlibs = files.filter(|file| file.extension() == Some("rlib"));
        let mut libraries = Vec::from_iter(rlibs.map(PathBuf::from));
        libraries.retain(|rlib| device_dirs.iter().any(|dir| rlib.starts_with(dir)));
        // The package itself comes after its dependencies.
        let library = libraries.last().context("cargo built no library")?.clone();
        let stem = library.file_stem().unwrap_or_default().to_string_lossy();
        let crate_name = stem.replacen("lib", "", 1);

        let mut linker = self.llvm.command("llvm-link --ignore-non-bitcode -S")?;
        let linked = run(linker.args(libraries).args(self.sysroot.libraries()));
        const UNREADABLE: &str = "rustc wrote bitcode that LLVM cannot read, as it does for a \
            `#[used]` static on AMDGPU; remove that attribute";
        let linked =
            linked.map_err(|error| match error.to_string().contains("parsing member") {
                true => error.context(UNREADABLE),
                false => error,
            })?;
        let module = Job::new(self.target, &self.llvm).run(Stage::Linked, &linked)?;
        Ok(Linked {
            crate_name,
            library,
            messages,
            module,
        })
    }

    /// Runs `passes` over `module`, after dropping everything that `roots` do not need.
    pub fn optimise(&self, module: &str, roots: &[&str], passes: &str) -> Result<String> {
        optimise(&self.llvm, module, roots, passes, &[])
    }
}

/// Runs `opt` with `passes` and `flags` over `module`, after dropping everything that `roots` do not need.
pub fn optimise(
    llvm: &Llvm,
    module: &str,
    roots: &[impl Borrow<str>],
    passes: &str,
    flags: &[String],
) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let [input, list] = ["module.ll", "roots"].map(|name| scratch.path().join(name));
    fs::write(&input, module)?;
    fs::write(&list, roots.join("\n"))?;
    run(llvm
        .command("opt -S -o -")?
        .arg(format!("-passes=internalize,globaldce,{passes}"))
        .arg("-internalize-public-api-file")
        .arg(list)
        .args(flags)
        .arg(input))
}

/// Runs a cargo build, with its errors going to the user, and returns its report.
fn build(cargo: &mut Command) -> Result<Vec<Message>> {
    cargo.arg("--message-format=json-render-diagnostics");
    let output = cargo.stderr(Stdio::inherit()).output();
    let Output { status, stdout, .. } = output.context("cannot run cargo")?;
    ensure!(
        status.success(),
        "the build failed; see cargo's errors above"
    );
    Ok(Message::parse_stream(&*stdout).flatten().collect())
}

/// What cargo has compiled. Its other messages include whatever procedural macros have printed.
pub fn artifacts(messages: &[Message]) -> impl Iterator<Item = &Artifact> {
    messages.iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    })
}
