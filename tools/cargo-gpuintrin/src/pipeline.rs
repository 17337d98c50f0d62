//! From a crate to one LLVM module that is safe to optimise.
//!
//! rustc does not know that a call may involve other lanes. Its MIR jump threading copies such
//! calls into branches, and it marks no function `convergent`, so LLVM would do the same. Here
//! neither gets to optimise until every function has been marked.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::run;
use crate::sysroot::Sysroot;
use crate::toolchain::{Clang, Llvm};
use crate::{Gpu, Vendor, ir};

/// What every crate on a GPU is compiled with, `core` included.
pub const RUSTC_FLAGS: &[&str] = &[
    "-Zmir-enable-passes=-JumpThreading",
    "-Cno-prepopulate-passes",
    // Leaves bitcode in the rlib, where machine code would be.
    "-Clinker-plugin-lto",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
];

/// Cargo, set up for one GPU.
pub struct DeviceBuild {
    pub gpu: Gpu,
    pub llvm: Llvm,
    /// Starts as [`RUSTC_FLAGS`].
    pub rustc_flags: Vec<String>,
    /// Shared by all GPUs, so that build scripts compile once. Cargo keeps their crates apart.
    build_dir: PathBuf,
    target_dir: PathBuf,
    sysroot: Sysroot,
}

impl DeviceBuild {
    /// Checks the tools and compiles `core` if need be. Each GPU gets its own folder under
    /// `target_dir`, so that building for one does not make another stale.
    pub fn new(gpu: Gpu, target_dir: &Path) -> Result<Self> {
        let llvm = Llvm::find()?;
        llvm.tool("clang")?;
        let build_dir = std::path::absolute(target_dir.join("gpuintrin"))?;
        Ok(Self {
            sysroot: Sysroot::get(gpu.vendor())?,
            target_dir: build_dir.join(gpu.name()),
            build_dir,
            rustc_flags: RUSTC_FLAGS.iter().map(|&flag| flag.to_owned()).collect(),
            gpu,
            llvm,
        })
    }

    /// `cargo SUBCOMMAND` for this GPU, such as `check` or `clippy`. The caller adds the package.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let triple = self.gpu.vendor().triple();
        let mut flags = OsString::from(self.rustc_flags.join("\x1f"));
        flags.push(format!("\x1f-Ctarget-cpu={}\x1f--sysroot\x1f", self.gpu));
        flags.push(&self.sysroot.root);

        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo
            .args([subcommand, "--release", "--target", triple, "--target-dir"])
            .arg(&self.target_dir)
            .env("CARGO_BUILD_BUILD_DIR", &self.build_dir)
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_ENCODED_RUSTFLAGS", flags)
            // With LTO or incremental builds rustc would run LLVM's passes after all.
            .env("CARGO_PROFILE_RELEASE_LTO", "off")
            .env("CARGO_INCREMENTAL", "0")
            // Tells the `gpuintrin` crate that its IR will go through `ir::prepare`.
            .env("GPUINTRIN_PIPELINE", "1")
            .env(format!("CC_{triple}"), self.llvm.tool("clang")?)
            .env(format!("AR_{triple}"), self.llvm.tool("llvm-ar")?);
        Ok(cargo)
    }

    /// Compiles a package's library, and returns it linked with all its dependencies as text IR:
    /// not yet optimised, and tied to no GPU. `select` adds cargo's arguments for the package.
    pub fn linked_ir(&self, select: impl FnOnce(&mut Command)) -> Result<String> {
        let mut cargo = self.cargo("rustc")?;
        cargo.args(["--lib", "--crate-type=rlib"]);
        select(&mut cargo);
        let triple = self.gpu.vendor().triple();
        let device_dirs = [self.build_dir.join(triple), self.target_dir.join(triple)];
        let mut libraries = built_rlibs(&mut cargo)?;
        libraries.retain(|rlib| device_dirs.iter().any(|dir| rlib.starts_with(dir)));

        let linked = run(Command::new(self.llvm.tool("llvm-link")?)
            .args(["--ignore-non-bitcode", "-S", "-o", "-"])
            .args(libraries)
            .args(self.sysroot.libraries()))?;
        Ok(ir::prepare(&linked, self.gpu.vendor()))
    }

    /// Runs `passes` over `module`, after dropping everything that `roots` do not need.
    pub fn optimise(&self, module: &str, roots: &[&str], passes: &str) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        let [input, list] = ["module.ll", "roots"].map(|name| scratch.path().join(name));
        fs::write(&input, module)?;
        fs::write(&list, roots.join("\n"))?;
        run(Command::new(self.llvm.tool("opt")?)
            .arg(format!("-passes=internalize,globaldce,{passes}"))
            .arg("-internalize-public-api-file")
            .arg(list)
            .args(["-S", "-o", "-"])
            .arg(input))
    }

    /// Optimises `module` for this GPU, and writes a code object or PTX to `output`.
    pub fn write_device_code(
        &self,
        module: &str,
        clang_flags: &[&str],
        output: &Path,
    ) -> Result<()> {
        let folder = output.parent().context("the output has no file name")?;
        let scratch = tempfile::tempdir_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let [input, compiled, linked] =
            ["kernels.ll", "compiled", "linked"].map(|name| scratch.path().join(name));
        fs::write(&input, module)?;

        let vendor = self.gpu.vendor();
        let mut clang = Clang::at(self.llvm.tool("clang")?)?.command();
        clang.arg(format!("--target={}", vendor.triple()));
        match vendor {
            Vendor::Amd => clang
                .arg(format!("-mcpu={}", self.gpu))
                .args(["-c", "-nogpulib"]),
            // sm_70 starts at PTX 6.0, which lacks `activemask` and `nanosleep`.
            Vendor::Nvidia if matches!(self.gpu.name(), "sm_70" | "sm_72") => clang
                .arg(format!("-march={}", self.gpu))
                .args(["-S", "--cuda-feature=+ptx63"]),
            Vendor::Nvidia => clang.arg(format!("-march={}", self.gpu)).arg("-S"),
        };
        run(clang
            .arg("-O3")
            .args(clang_flags)
            .arg(input)
            .arg("-o")
            .arg(&compiled))?;
        let finished = match vendor {
            Vendor::Amd => {
                let mut linker = Command::new(self.llvm.tool("ld.lld")?);
                linker.args(["-shared", "--no-undefined"]).arg(compiled);
                run(linker.arg("-o").arg(&linked))?;
                linked
            }
            Vendor::Nvidia => compiled,
        };
        Ok(fs::rename(finished, output)?)
    }
}

/// Runs a cargo build, with its messages going to the user, and returns the rlibs that it covers.
pub fn built_rlibs(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    let output = cargo
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "the build failed; see cargo's errors above"
    );
    let mut rlibs = Vec::new();
    // Procedural macros may print to standard output too.
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        let files = message["filenames"].as_array().into_iter().flatten();
        let files = files.filter_map(Value::as_str);
        rlibs.extend(
            files
                .filter(|file| file.ends_with(".rlib"))
                .map(PathBuf::from),
        );
    }
    Ok(rlibs)
}
