//! Writes the C exports, the headers and the reference's tables from `ffi/exports.toml`, and the
//! header's version and its choice of family from the table of GPUs.

mod block_functions;
mod calls;
mod checks;
mod exports;
mod family;
mod overloads;
mod reference;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Each generated file, with the text that it should have.
fn generated_files() -> Result<[(PathBuf, String); 9]> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let table = table::Table::parse(&fs::read_to_string(root.join("ffi/exports.toml"))?)
        .context("cannot read ffi/exports.toml")?;
    let (module, header) = exports::module_and_header(&table, &root.join("ffi/cbindgen.toml"))?;
    let page = root.join("docs/reference.md");
    let reference = reference::with_tables(&fs::read_to_string(&page)?, &table)?;
    let parts = root.join("include/gpuintrin_rs");
    let block_functions = block_functions::header(&table);
    Ok([
        (root.join("ffi/src/exports.rs"), module),
        (root.join("include/gpuintrin_rs.h"), header),
        (parts.join("overloads.hpp"), overloads::header(&table)?),
        (parts.join("block_functions.h"), block_functions),
        (parts.join("calls.h"), calls::header(&table)),
        (parts.join("checks.h"), checks::header(&table)),
        (parts.join("family.h"), family::header()),
        (parts.join("version.h"), version_header()),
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

fn version_header() -> String {
    let parts = [
        ("MAJOR", env!("CARGO_PKG_VERSION_MAJOR")),
        ("MINOR", env!("CARGO_PKG_VERSION_MINOR")),
        ("PATCH", env!("CARGO_PKG_VERSION_PATCH")),
    ];
    let lines =
        parts.map(|(part, number)| format!("#define GPUINTRIN_RS_VERSION_{part} {number}\n"));
    let whole = "#define GPUINTRIN_RS_VERSION \\\n  (GPUINTRIN_RS_VERSION_MAJOR * 10000 + \
        GPUINTRIN_RS_VERSION_MINOR * 100 + GPUINTRIN_RS_VERSION_PATCH)\n";
    banner("Cargo.toml") + &lines.concat() + whole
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
