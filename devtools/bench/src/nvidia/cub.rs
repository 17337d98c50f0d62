//! The pinned CUB travels in the bundle, because the one beside nvcc may be older.

use anyhow::Result;
use gpuintrin_harness::{Bundle, toolkit::CUB};
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = "cub";

/// For nvcc's `-I`.
pub fn include_folder(bundle: &Bundle) -> PathBuf {
    bundle.path(FOLDER)
}

/// Adds the headers, unless they are there.
pub fn add_to(bundle: &Bundle) -> Result<()> {
    if include_folder(bundle).exists() {
        return Ok(());
    }
    add_tree(bundle, FOLDER, &CUB.installed()?.join("include"))
}

fn add_tree(bundle: &Bundle, name: &str, path: &Path) -> Result<()> {
    if !path.is_dir() {
        return bundle.add(name, path);
    }
    fs::read_dir(path)?.try_for_each(|entry| {
        let entry = entry?;
        let name = format!("{name}/{}", entry.file_name().display());
        add_tree(bundle, &name, &entry.path())
    })
}
