//! Finding rustc, LLVM and clang.

mod rust;

use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use self::rust::Rustc;
use crate::process::run;

/// The oldest clang that can use the library.
pub const OLDEST_CLANG: u32 = 19;

/// The versions looked for under names such as `clang-22`.
const MAJORS: RangeInclusive<u32> = OLDEST_CLANG..=40;

/// The folder that all checkouts share, for the compiled `core` and for tools that no system package has.
pub fn cache_dir() -> Result<PathBuf> {
    let base = match env::var_os("XDG_CACHE_HOME").filter(|dir| !dir.is_empty()) {
        Some(dir) => PathBuf::from(dir),
        None => env::home_dir()
            .context("there is no home folder for the cache; set XDG_CACHE_HOME")?
            .join(".cache"),
    };
    Ok(base.join("gpuintrin-rs"))
}

/// The number that follows `label` in a program's version text.
fn number_after(text: &str, label: &str) -> Option<u32> {
    let (_, rest) = text.split_once(label)?;
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok()
}

#[derive(Clone, Debug)]
pub struct Clang {
    pub major: u32,
    pub path: PathBuf,
}

impl Clang {
    /// The clang with this path, or this name on `PATH`. It must be new enough for the bitcode.
    pub fn at(path: impl AsRef<Path>) -> Result<Self> {
        let Self { major, path } = Self::of_any_version(path)?;
        ensure!(
            major >= OLDEST_CLANG,
            "{} is clang {major}; gpuintrin-rs needs clang {OLDEST_CLANG} or later",
            path.display()
        );
        Ok(Self { major, path })
    }

    fn of_any_version(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display();
        let path = which::which(path.as_ref()).ok();
        let path =
            path.with_context(|| format!("cannot find {name}; install it or give its path"))?;
        let version = run(Command::new(&path).arg("--version"))?;
        let major = number_after(&version, "clang version ")
            .with_context(|| format!("{} is not clang; name a clang", path.display()))?;
        Ok(Self { major, path })
    }

    /// Clang of exactly this version, from `PATH` or the cache folder.
    pub fn find(major: u32) -> Result<Self> {
        let name = format!("clang-{major}");
        let cached = cache_dir()?.join(&name).join("bin").join(&name);
        [PathBuf::from(&name), cached, PathBuf::from("clang")]
            .into_iter()
            .filter_map(|path| Self::of_any_version(path).ok())
            .find(|clang| clang.major == major)
            .with_context(|| format!("cannot find {name}; install it (apt-get install {name})"))
    }

    /// The oldest supported clang on this machine.
    pub fn oldest() -> Result<Self> {
        MAJORS.into_iter().find_map(|major| Self::find(major).ok()).with_context(|| {
            format!("cannot find clang {OLDEST_CLANG} or later; install one (apt-get install clang-22)")
        })
    }

    /// A command that no configuration file beside the compiler can alter.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.arg("--no-default-config");
        command
    }
}

/// The LLVM tools that can read what rustc emits.
#[derive(Clone, Debug)]
pub struct Llvm {
    pub major: u32,
    /// The folder that holds this version's tools under their plain names.
    bin: PathBuf,
}

impl Llvm {
    /// The oldest LLVM on `PATH`, or else in the cache folder, that is at least as new as rustc's.
    pub fn find() -> Result<Self> {
        // A failure is not kept, since the caller may then install the tools.
        static FOUND: OnceLock<Llvm> = OnceLock::new();
        if let Some(found) = FOUND.get() {
            return Ok(found.clone());
        }
        let needed = Rustc::for_gpu()?.llvm_major;
        let names = (needed..=*MAJORS.end()).map(|major| format!("llvm-link-{major}"));
        let cached = cache_dir()?.join(format!("llvm-{needed}/bin/llvm-link"));
        for name in names.map(PathBuf::from).chain(["llvm-link".into(), cached]) {
            let Ok(path) = which::which(name) else {
                continue;
            };
            let version = run(Command::new(&path).arg("--version"))?;
            if let Some(major) = number_after(&version, "LLVM version ").filter(|&m| m >= needed) {
                let mut bin = path.canonicalize()?;
                bin.pop();
                return Ok(FOUND.get_or_init(|| Self { major, bin }).clone());
            }
        }
        bail!(
            "cannot find llvm-link {needed} or later, which this rustc's output needs; \
             install it (apt-get install llvm-{needed} clang-{needed} lld-{needed})"
        )
    }

    /// The path of a tool such as `opt`, `clang` or `ld.lld`.
    pub fn tool(&self, name: &str) -> Result<PathBuf> {
        let major = self.major;
        let package = match name {
            "clang" => "clang",
            "ld.lld" => "lld",
            _ => "llvm",
        };
        let path = which::which(self.bin.join(name));
        let path = path.or_else(|_| which::which(format!("{name}-{major}")));
        let advice = format!("install it (apt-get install {package}-{major})");
        path.map_err(|_| anyhow!("cannot find {name} {major}; {advice}"))
    }

    /// The command that `line` starts: a [tool](Self::tool) and some arguments, with spaces between them.
    pub fn command(&self, line: &str) -> Result<Command> {
        let mut words = line.split_whitespace();
        let mut command = Command::new(self.tool(words.next().unwrap_or_default())?);
        command.args(words);
        Ok(command)
    }
}
