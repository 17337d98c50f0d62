//! From a C source to code for one GPU, compiled only when something that goes in has changed.

use crate::{Once, Target, library, once, root, target_dir};
use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

/// Whose implementation a kernel gets for `<gpuintrin.h>` or `"gpuintrin_rs.h"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Header {
    Ours,
    Clang,
}

/// One run of clang: by default clang 22, our header and `-O2 -Wall -Wextra -Werror`.
#[derive(Clone, Debug)]
pub struct Compile {
    source: PathBuf,
    target: Target,
    clang: u32,
    header: Header,
    flags: Vec<OsString>,
}

impl Compile {
    pub fn new(source: &Path, target: Target) -> Self {
        let flags = ["-O2", "-Wall", "-Wextra", "-Werror"]
            .map(OsString::from)
            .into();
        Self {
            source: source.into(),
            target,
            clang: 22,
            header: Header::Ours,
            flags,
        }
    }

    pub fn clang(self, major: u32) -> Self {
        Self {
            clang: major,
            ..self
        }
    }

    pub fn header(self, header: Header) -> Self {
        Self { header, ..self }
    }

    /// Adds a flag after the defaults, so that `-O0` overrides `-O2`.
    pub fn flag(self, flag: impl AsRef<OsStr>) -> Self {
        self.flags([flag])
    }

    pub fn flags(mut self, flags: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.flags
            .extend(flags.into_iter().map(|flag| flag.as_ref().into()));
        self
    }

    /// Gives the path of a linked code object for AMD, or of PTX for NVIDIA.
    pub fn run(&self) -> Result<PathBuf> {
        self.run_cached().with_context(|| {
            let Self {
                source,
                target,
                clang,
                ..
            } = self;
            format!(
                "cannot compile {} for {target} with clang {clang}",
                source.display()
            )
        })
    }

    fn run_cached(&self) -> Result<PathBuf> {
        let mut command = self.command()?;
        let recipe = recipe_hash(&command, &fs::read(&self.source)?);
        let cache = cache_folder();
        let stem = self.source.file_stem().unwrap_or_default().display();
        let dependencies = cache.join(format!("{stem}-{recipe:016x}.d"));
        // Which headers went in is known only from an earlier run of the same recipe.
        let output = |dependencies: &Path| -> Result<PathBuf> {
            let headers = prerequisites(&fs::read_to_string(dependencies)?);
            let contents: Result<Vec<_>, _> = headers.iter().map(fs::read).collect();
            let (target, hash) = (self.target, hash((recipe, contents?)));
            Ok(cache.join(format!(
                "{stem}-{target}-{hash:016x}.{}",
                target.extension()
            )))
        };
        if let Some(output) = output(&dependencies).ok().filter(|path| path.exists()) {
            return Ok(output);
        }

        fs::create_dir_all(&cache)?;
        let scratch = tempfile::tempdir_in(&cache)?;
        let [new_output, new_dependencies] = ["out", "out.d"].map(|name| scratch.path().join(name));
        command
            .args(["-MD", "-MT", "out", "-MF"])
            .arg(&new_dependencies);
        process::run(command.arg("-o").arg(&new_output))?;
        let output = output(&new_dependencies)?;
        fs::rename(new_output, &output)?;
        fs::rename(new_dependencies, dependencies)?;
        Ok(output)
    }

    fn command(&self) -> Result<Command> {
        let Target { gpu, wave_size } = self.target;
        let mut command = clang(self.clang)?;
        command.args(["-nogpulib", "-nostdlibinc"]);
        let bitcode = if self.target.is_amd() {
            command.args([
                "--target=amdgcn-amd-amdhsa",
                &format!("-mcpu={gpu}"),
                "-nostdlib",
            ]);
            command.args((wave_size == 64).then_some("-mwavefrontsize64"));
            // conda-forge's clang comes without a linker.
            command.arg(joined("--ld-path=", linker()?));
            "amdgcn.bc"
        } else {
            command.args([
                "--target=nvptx64-nvidia-cuda",
                &format!("-march={gpu}"),
                "-S",
            ]);
            // With no CUDA installed, clang assumes a PTX version that has no warp primitives.
            command.arg(match gpu {
                "sm_70" => "--cuda-feature=+ptx63",
                "sm_80" => "--cuda-feature=+ptx70",
                _ => "--cuda-feature=+ptx78",
            });
            "nvptx64.bc"
        };
        match self.header {
            Header::Ours => {
                let tree = library()?;
                command.arg(joined("-I", &tree.join("include")));
                command.arg(joined("-I", &tree.join("include/gpuintrin_rs/compat")));
                command.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
                command.arg(tree.join("lib/gpuintrin-rs").join(bitcode));
            }
            Header::Clang => {
                command.arg(joined("-I", &root().join("tools/harness/clang-header")));
            }
        }
        command.args(&self.flags).arg(path::absolute(&self.source)?);
        Ok(command)
    }
}

fn clang(major: u32) -> Result<Command> {
    static FOUND: Mutex<BTreeMap<u32, Clang>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().expect("finding clang does not panic");
    Ok(match found.entry(major) {
        Entry::Occupied(entry) => entry.get().command(),
        Entry::Vacant(entry) => entry.insert(Clang::find(major)?).command(),
    })
}

fn linker() -> Result<&'static Path> {
    static PATH: Once<PathBuf> = Once::new();
    Ok(once(&PATH, || Llvm::find()?.tool("ld.lld"))?)
}

fn cache_folder() -> PathBuf {
    target_dir().join("kernels")
}

fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].into_iter().collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Covers the source, the command line, and the version of each other file that it names: the
/// compiler and the bitcode are too large to read every time.
fn recipe_hash(command: &Command, source: &[u8]) -> u64 {
    let words: Vec<_> = [command.get_program()]
        .into_iter()
        .chain(command.get_args())
        .collect();
    let (_source, others) = words.split_last().expect("the source comes last");
    let files = others.iter().filter_map(|word| fs::metadata(word).ok());
    let versions: Vec<_> = files
        .filter(fs::Metadata::is_file)
        .map(|file| (file.len(), file.modified().ok()))
        .collect();
    hash((source, &words, versions))
}

/// The files named in a make rule that clang wrote.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let unescape = |word: &str| {
        word.replace('\0', " ")
            .replace("\\#", "#")
            .replace("$$", "$")
    };
    rule.split_ascii_whitespace()
        .skip(1)
        .map(|word| unescape(word).into())
        .collect()
}
