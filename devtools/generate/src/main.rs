//! Writes the C exports, the header and the reference's tables from `ffi/exports.toml`.

mod exports;
mod reference;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Each generated file, with the text that it should have.
fn generated_files() -> Result<[(PathBuf, String); 3]> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let table = toml::from_str(&fs::read_to_string(root.join("ffi/exports.toml"))?)
        .context("cannot read ffi/exports.toml")?;
    let (module, header) = exports::module_and_header(&table, &root.join("ffi/cbindgen.toml"))?;
    let page = root.join("docs/reference.md");
    let reference = reference::with_tables(&fs::read_to_string(&page)?, &table)?;
    Ok([
        (root.join("ffi/src/exports.rs"), module),
        (root.join("include/gpuintrin_rs.h"), header),
        (page, reference),
    ])
}

fn main() -> Result<()> {
    for (path, text) in generated_files()? {
        if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            fs::write(path, text)?;
        }
    }
    Ok(())
}

#[test]
fn regenerating_changes_nothing() -> Result<()> {
    for (path, text) in generated_files()? {
        let is_fresh = fs::read_to_string(&path)? == text;
        assert!(is_fresh, "{} is stale; run `make generate`", path.display());
    }
    Ok(())
}
