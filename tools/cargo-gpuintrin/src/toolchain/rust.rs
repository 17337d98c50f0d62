//! The Rust that compiles for a GPU.
//!
//! A GPU build uses unstable features and edits rustc's IR. So it uses a Rust release that it is tested with, whichever
//! release the user has.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, iter};

use anyhow::{Context, Result, anyhow, ensure};

use super::{cache_dir, number_after};
use crate::process::{self, run};

/// The minor versions of the tested releases.
const TESTED: RangeInclusive<u32> = 95..=98;

/// The environment variable that names a rustc to use instead.
const OVERRIDE: &str = "GPUINTRIN_RUSTC";

#[derive(Clone, Debug)]
pub struct Rustc {
    pub release: String,
    pub llvm_major: u32,
    /// Tells apart two builds of one release, such as nightlies.
    pub commit: String,
    program: PathBuf,
    pub sysroot: PathBuf,
}

impl Rustc {
    /// The rustc that cargo would use.
    pub fn of_user() -> Result<Self> {
        Self::at(users_program())
    }

    /// The user's rustc if that release is tested, or else a tested one from rustup, which is installed if need be.
    pub fn for_gpu() -> Result<&'static Self> {
        static CHOSEN: OnceLock<Result<Rustc, String>> = OnceLock::new();
        let chosen = CHOSEN.get_or_init(|| Self::choose().map_err(|error| format!("{error:#}")));
        chosen.as_ref().map_err(|message| anyhow!("{message}"))
    }

    fn choose() -> Result<Self> {
        let tested = format!("Rust 1.{} to 1.{}", TESTED.start(), TESTED.end());
        if let Some(program) = env::var_os(OVERRIDE).filter(|program| !program.is_empty()) {
            let named = which::which(&program).map_err(Into::into);
            let named = named.and_then(Self::at);
            let named = named.with_context(|| {
                let program = program.display();
                format!("{OVERRIDE} is `{program}`; set it to the path of a rustc, or unset it")
            })?;
            if !named.is_tested() {
                eprintln!(
                    "warning: {OVERRIDE} names Rust {}, and GPU builds are tested only with {tested}; \
                     they may fail or give wrong code",
                    named.release
                );
            }
            return Ok(named);
        }

        let own = Self::of_user()?;
        if own.is_tested() {
            return Ok(own);
        }
        let why = format!("GPU builds need {tested}, and yours is {}", own.release);
        let chosen = match Self::from_rustup() {
            Some(installed) => installed,
            None => Self::install(&why)?,
        };
        eprintln!("{:>12} Rust {} from rustup: {why}", "Using", chosen.release);
        Ok(chosen)
    }

    /// The newest tested release among rustup's toolchains, whatever it is named there.
    fn from_rustup() -> Option<Self> {
        let rustup = |arguments: &[&str]| run(Command::new("rustup").args(arguments)).ok();
        let list = rustup(&["toolchain", "list"])?;
        let names = list.lines().filter_map(|line| line.split(' ').next());
        let programs = names.filter_map(|name| rustup(&["which", "--toolchain", name, "rustc"]));
        let all = programs.filter_map(|program| Self::at(program.trim_end().into()).ok());
        all.filter(Self::is_tested).max_by_key(Self::minor)
    }

    fn install(why: &str) -> Result<Self> {
        let release = format!("1.{}.0", TESTED.start());
        let arguments = format!(
            "toolchain install {release} --profile minimal --component rust-src,clippy --no-self-update"
        );
        let advice = || {
            format!(
                "{why}. Set {OVERRIDE} to the path of such a rustc or, with rustup, run:\n\n    \
                 rustup {arguments}\n\nCause"
            )
        };
        let rustup = which::which("rustup").ok().context("there is no rustup");
        let mut rustup = Command::new(rustup.with_context(advice)?);
        eprintln!("{:>12} Rust {release} with rustup: {why}", "Installing");
        // Standard output is for the paths of what is built.
        rustup.args(arguments.split(' ')).stdout(Stdio::null());
        let has_worked = rustup.status().is_ok_and(|status| status.success());
        let installed = has_worked.then(Self::from_rustup).flatten();
        (installed.context("rustup could not install it")).with_context(advice)
    }

    fn at(program: PathBuf) -> Result<Self> {
        let version = run(Command::new(&program).arg("-vV"))?;
        let sysroot = run(Command::new(&program).args(["--print", "sysroot"]))?;
        let field = |label| version.lines().find_map(|line| line.strip_prefix(label));
        let parsed = || {
            Some(Self {
                release: field("release: ")?.to_owned(),
                commit: field("commit-hash: ")?.to_owned(),
                llvm_major: number_after(&version, "LLVM version: ")?,
                sysroot: sysroot.trim_end().into(),
                program,
            })
        };
        parsed().with_context(|| format!("cannot read the output of `rustc -vV`:\n{version}"))
    }

    fn minor(&self) -> Option<u32> {
        number_after(&self.release, "1.")
    }

    /// A beta or a nightly does not count, even if it has the number of a tested release.
    pub(crate) fn is_tested(&self) -> bool {
        let is_stable = self.release.starts_with("1.") && !self.release.contains('-');
        is_stable && self.minor().is_some_and(|minor| TESTED.contains(&minor))
    }

    pub(crate) fn command(&self) -> Command {
        self.with_toolchain(&self.program)
    }

    /// `program`, with this toolchain as the one that rustup and its proxies use.
    pub fn with_toolchain(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        if self.program != users_program() {
            let name = self.sysroot.file_name().filter(|_| self.is_rustups());
            command.env("RUSTUP_TOOLCHAIN", name.unwrap_or(self.sysroot.as_ref()));
        }
        command
    }

    fn is_rustups(&self) -> bool {
        let parent = self.sysroot.parent();
        parent.is_some_and(|it| it.ends_with("toolchains"))
    }

    /// The cargo of this toolchain. A later cargo may pass flags that this rustc does not know.
    pub fn cargo(&self) -> Result<Command> {
        if self.program == users_program() {
            return Ok(process::cargo());
        }
        let bin = self.sysroot.join("bin");
        ensure!(
            bin.join("cargo").is_file(),
            "Rust {} has no cargo in {}; install it there",
            self.release,
            bin.display()
        );
        let mut cargo = self.with_toolchain(bin.join("cargo"));
        // Cargo looks there for clippy.
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(iter::once(bin).chain(env::split_paths(&path)))?;
        cargo.env("PATH", path).env("RUSTC", &self.program);
        cargo.env_remove("CARGO");
        Ok(cargo)
    }

    /// The folder with the source of `core`: the toolchain's own, or a copy in the cache folder.
    pub fn library_source(&self) -> Result<PathBuf> {
        let cached = cache_dir()?.join(format!("rust-src-{}", self.release));
        let mut libraries = [&self.sysroot, &cached]
            .map(|root| root.join("lib/rustlib/src/rust/library"))
            .into_iter();
        let found = libraries.find(|library| library.join("core/src/lib.rs").is_file());
        found.with_context(|| {
            let is_other = self.program != users_program() && self.is_rustups();
            let name = self.sysroot.file_name().filter(|_| is_other);
            let option = name.map(|name| format!(" --toolchain {}", name.display()));
            format!(
                "cannot find the library source of Rust {}; run `rustup component add rust-src{}`",
                self.release,
                option.unwrap_or_default()
            )
        })
    }
}

fn users_program() -> PathBuf {
    env::var_os("RUSTC").unwrap_or("rustc".into()).into()
}
