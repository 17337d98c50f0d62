//! One bitcode file for all of a vendor's GPUs, which every supported clang can read.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_gpuintrin::ir::{
    defined_function, map_lines, opcode, postcondition, shared_memory, with_attribute,
};
use cargo_gpuintrin::pipeline::{DeviceBuild, INLINE_SIMPLIFIED, KEEP_CALLS};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use gpuintrin_targets::{Family, Vendor};
use rayon::prelude::*;

use crate::oldest_clang;

const EXPORT_PREFIX: &str = "__gpu_";

/// Builds the crates of the checkout at `root` into text IR that [`assemble`] takes.
pub fn portable_ir(root: &Path, target_dir: &Path, vendor: Vendor) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let build = |family: &Family| {
        let module = family_ir(root, target_dir, family)?;
        let write = |(suffix, module): (String, String)| {
            let path = scratch.path().join(format!("{suffix}.ll"));
            let named = map_exports(
                "name-by-family",
                &module,
                &format!("_{suffix}("),
                |line, name| line.replacen(name, &format!("{name}_{suffix}"), 1),
            )?;
            fs::write(&path, named)?;
            Ok(path)
        };
        by_wave_size(family, module)?
            .into_iter()
            .map(write)
            .collect()
    };
    let families = Vec::from_iter(vendor.families()).into_par_iter();
    let modules: Vec<Vec<_>> = families.map(build).collect::<Result<_>>()?;
    let linker = Llvm::find()?.tool("llvm-link")?;
    let linked = run(Command::new(linker)
        .args(["-S", "-o", "-"])
        .args(modules.concat()))?;
    // Under LTO the other families' functions must be dropped before they reach the back end,
    // but all must survive being compiled as a plain input.
    let droppable = map_exports("make-droppable", &linked, "weak_odr hidden", |line, _| {
        let line = line.replacen("dso_local ", "", 1);
        line.replacen("define ", "define weak_odr hidden ", 1)
    })?;
    oldest_clang::translate(&droppable)
}

/// Writes bitcode that `clang` and every later one can read.
pub fn assemble(module: &str, vendor: Vendor, clang: &Clang, output: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("library.ll");
    fs::write(&source, module)?;
    // The driver would add its own ideas of a GPU and of a CUDA installation.
    run(Command::new(&clang.path)
        .args(["-cc1", "-triple", vendor.triple()])
        .args(["-emit-llvm-bc", "-disable-llvm-passes", "-Werror", "-o"])
        .args([output, &source]))?;
    Ok(())
}

/// The exports for one family, each a single function.
fn family_ir(root: &Path, target_dir: &Path, family: &Family) -> Result<String> {
    let mut build = DeviceBuild::new(family.compiled_for().parse()?, target_dir)?;
    build.rustc_flags.retain(|flag| flag != KEEP_CALLS);
    let module = build.linked_ir(|cargo| {
        cargo.args(["--quiet", "--package", "gpuintrin-ffi", "--manifest-path"]);
        cargo.arg(root.join("Cargo.toml"));
    })?;
    let names = module.lines().filter_map(defined_function);
    let exports: Vec<&str> = names
        .filter(|name| name.starts_with(EXPORT_PREFIX))
        .collect();

    // The block collectives read slots that no wave has written, and then ignore them.
    let module = shared_memory::initialise(&module)?;
    // A call would hide constant masks and widths.
    let inlined = map_exports("inline-exports", &module, " alwaysinline", |line, _| {
        with_attribute(line, "alwaysinline")
    })?;
    // This pipeline only simplifies. The full one would settle `llvm.is.constant` too early.
    // Rust's names hold hashes of the checkout's path, so they go.
    let passes = format!("{INLINE_SIMPLIFIED},thinlto-pre-link<O2>,strip,name-anon-globals");
    let simplified = build.optimise(&inlined, &exports, &passes)?;

    for function in simplified.split("\ndefine ").skip(1) {
        let head = function.lines().next().unwrap_or_default();
        // The caller's operator takes addresses, until it is inlined too.
        let may_use_stack = head.contains("_with(");
        ensure!(
            head.contains(EXPORT_PREFIX) && (may_use_stack || !function.contains(" alloca ")),
            "an export for {} still makes a call or uses the stack; look for a panic or a closure \
             that is not inlined: {head}",
            family.name
        );
    }
    Ok(simplified)
}

/// The module under its suffix and, if the family has several wave sizes, a copy for each. The copies
/// are for clang 19, which does not fold the read of it but, unlike later ones, tells the header the size.
fn by_wave_size(family: &Family, module: String) -> Result<Vec<(String, String)>> {
    const READ: &str = "@llvm.amdgcn.wavefrontsize()";
    let suffix = family.name;
    let sizes = family
        .wave_sizes
        .iter()
        .filter(|_| family.wave_sizes.len() > 1 && !family.is_generic());
    let copy = |size| {
        let copy = map_lines(&module, |line| match line.split_once(" = ") {
            Some((result, call)) if call.contains(READ) => {
                format!("{result} = add i32 0, {size}").into()
            }
            _ => line.into(),
        });
        let is_read = |line: &str| line.contains("wavefrontsize(") && opcode(line).is_some();
        let copy = postcondition("fix-wave-size", copy, is_read)?;
        Ok((format!("{suffix}_wave{size}"), copy))
    };
    let mut variants: Vec<_> = sizes.map(copy).collect::<Result<_>>()?;
    variants.push((suffix.to_owned(), module));
    Ok(variants)
}

/// Rewrites the line that defines each export, given that line and the export's name. Afterwards the
/// line must have `mark`.
fn map_exports(
    pass: &str,
    module: &str,
    mark: &str,
    edit: impl Fn(&str, &str) -> String,
) -> Result<String> {
    let edited = map_lines(module, |line| match defined_function(line) {
        Some(name) if name.starts_with(EXPORT_PREFIX) => edit(line, name).into(),
        _ => line.into(),
    });
    postcondition(pass, edited, |line| {
        line.starts_with("define") && line.contains(EXPORT_PREFIX) && !line.contains(mark)
    })
}
