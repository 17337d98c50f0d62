//! The kernels' sources: fixed headers, and a generated file with one line for each kernel.

use anyhow::{Context, Result};
use gpuintrin_harness::{root, target_dir};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

/// The folder of the fixed sources.
pub fn kernels() -> PathBuf {
    root().join("devtools/bench/kernels")
}

/// A source that includes `header` and then has `lines`.
pub fn text(header: &str, lines: &[String]) -> String {
    format!("#include \"{header}\"\n\n{}\n", lines.join("\n"))
}

/// Writes such a source, and gives its path.
pub fn generate(name: &str, header: &str, lines: &[String]) -> Result<PathBuf> {
    let text = text(header, lines);
    // Runs that ask for different rows may overlap.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
    let path = target_dir().join(format!("bench/sources/{hash:016x}/{name}"));
    write(&path, text)?;
    Ok(path)
}

/// Writes the whole file or nothing, making its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        let partial = scratch.path().join("partial");
        fs::write(&partial, contents)?;
        fs::rename(partial, path)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
