//! The Rust module of exports, and the header that cbindgen makes of it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Error, Result, ensure};
use regex_lite::Regex;

use crate::table::{Family, Table};

const PREAMBLE: &str = "\
// Generated from ffi/exports.toml. Edit that, and run `make generate`.

use core::ffi::{c_int, c_void};

use gpuintrin::__private::{self as raw, Combine};
use gpuintrin::memory::{self, Scope};
use gpuintrin::{LaneMask, Width, block, grid, op, thread, tile, wave};

use crate::{along, atomic, lanes, with_total};
";

/// The texts of `exports.rs` and of the header.
pub fn module_and_header(table: &Table, cbindgen_toml: &Path) -> Result<(String, String)> {
    let mut module = PREAMBLE.to_owned();
    for function in table.families().flat_map(|it| table.functions(&it)) {
        module += &export(&function, table)?;
    }

    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("exports.rs");
    fs::write(&source, module)?;
    let mut rustfmt = Command::new("rustfmt");
    let formatted = rustfmt.arg("--edition=2024").arg(&source).status();
    let formatted = formatted.context("cannot run rustfmt; run `rustup component add rustfmt`")?;
    ensure!(formatted.success(), "a row of the table is not valid Rust");

    let config = cbindgen::Config::from_file(cbindgen_toml).map_err(Error::msg)?;
    let mut header = Vec::new();
    let bindings = cbindgen::Builder::new().with_config(config);
    bindings.with_src(&source).generate()?.write(&mut header);
    // cbindgen cannot name an address space, which OpenCL needs.
    let header = String::from_utf8(header)?;
    let header = Regex::new(r"\w+ \*__")?.replace_all(&header, "__GPU_RS_FLAT $0");
    Ok((fs::read_to_string(source)?, header.into_owned()))
}

fn export(function: &Family, table: &Table) -> Result<String> {
    let symbol = format!("__gpu_{}", function.name);
    let (mut signature, mut call) = (function.signature.clone(), function.call.clone());
    // Only reserved names are safe from the macros of the code that includes the header.
    for (parameter, _) in function.parts().0 {
        let word = Regex::new(&format!(r"\b{parameter}\b"))?;
        signature = word.replace_all(&signature, "__$0").into_owned();
        call = word.replace_all(&call, "__$0").into_owned();
    }

    let (mut text, mut safety) = (format!("\n/// {}\n", function.doc), "");
    if let Some(contract) = &function.contract {
        let promise = table.contracts.get(contract);
        let promise = promise.with_context(|| format!("{symbol} has an unknown contract"))?;
        text += &format!("///\n/// # Safety\n/// {promise}\n");
        // In Rust a collective is safe, unless it takes a pointer or an unchecked width.
        if !Regex::new(r"^(wave|block)::")?.is_match(&call) || call.contains("unchecked") {
            let reason = "the C caller keeps the contract above";
            call = format!("// SAFETY: {reason}.\nunsafe {{ {call} }}");
        }
        safety = "unsafe";
    }
    text += &format!("/// cbindgen:postfix=__GPU_RS_SYMBOL({symbol})\n");
    let attribute = match function.parts().1 {
        // cbindgen's own `no_return` would come between the declarator and the symbol.
        Some("!") => Some("__noreturn__"),
        _ => function.is_const.then_some("__const__"),
    };
    if let Some(attribute) = attribute {
        text += &format!("/// cbindgen:prefix=__GPU_RS_API __attribute__(({attribute}))\n");
    }
    let of_arch = |arch| format!("target_arch = {arch:?}");
    let conditions = [
        function.only.as_ref().map(of_arch),
        function.not_in_spirv.then(|| "not(gpuintrin_spirv)".into()),
        function.limit.map(|_| "not(opencl)".into()),
    ];
    for condition in conditions.iter().flatten() {
        text += &format!("#[cfg({condition})]\n");
    }
    text += "#[unsafe(no_mangle)]\n";
    Ok(text + &format!("pub {safety} extern \"C\" fn {symbol}{signature} {{\n{call}\n}}\n"))
}
