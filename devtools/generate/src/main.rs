//! Writes the C exports, the headers and the reference's tables from `ffi/exports.toml`, and the
//! header's choice of family from the table of GPUs.

mod block_functions;
mod exports;
mod family;
mod overloads;
mod reference;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Each generated file, with the text that it should have.
fn generated_files() -> Result<[(PathBuf, String); 6]> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let table = table::Table::parse(&fs::read_to_string(root.join("ffi/exports.toml"))?)
        .context("cannot read ffi/exports.toml")?;
    let (module, header) = exports::module_and_header(&table, &root.join("ffi/cbindgen.toml"))?;
    let page = root.join("docs/reference.md");
    let reference = reference::with_tables(&fs::read_to_string(&page)?, &table)?;
    let parts = root.join("include/gpuintrin_rs");
    Ok([
        (root.join("ffi/src/exports.rs"), module),
        (root.join("include/gpuintrin_rs.h"), header),
        (parts.join("overloads.hpp"), overloads::header(&table)?),
        (
            parts.join("block_functions.h"),
            block_functions::header(&table),
        ),
        (parts.join("family.h"), family::header()),
        (page, reference),
    ])
}

/// The comment that starts a part of the headers.
fn banner(source: &str) -> String {
    format!(
        "// Generated from {source} by `make generate`. Do not include it yourself.\n\
         // SPDX-License-Identifier: MIT OR Apache-2.0\n\n"
    )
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
        let is_fresh = fs::read_to_string(&path).is_ok_and(|old| old == text);
        assert!(is_fresh, "{} is stale; run `make generate`", path.display());
    }
    Ok(())
}
