//! One bitcode file for all of a vendor's GPUs, which every supported clang can read.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_gpuintrin::ir::{
    defined_function, initialise_shared_memory, map_lines, pattern, with_attribute,
};
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use gpuintrin_targets::{Family, Vendor};
use rayon::prelude::*;

const EXPORT_PREFIX: &str = "__gpu_";

/// Builds the crates of the checkout at `root` into text IR that [`assemble`] takes.
pub fn portable_ir(root: &Path, target_dir: &Path, vendor: Vendor) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let build = |family: &Family| {
        let module = family_ir(root, target_dir, family)?;
        let write = |(suffix, module): (String, String)| {
            let path = scratch.path().join(format!("{suffix}.ll"));
            let named = map_exports(&module, |line, name| {
                line.replacen(name, &format!("{name}_{suffix}"), 1)
            });
            fs::write(&path, named)?;
            Ok(path)
        };
        by_wave_size(family, module)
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
    let droppable = map_exports(&linked, |line, _| {
        let line = line.replacen("dso_local ", "", 1);
        line.replacen("define ", "define weak_odr hidden ", 1)
    });
    Ok(for_oldest_clang(&droppable))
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
    let build = DeviceBuild::new(family.tested[0].parse()?, target_dir)?;
    let module = build.linked_ir(|cargo| {
        cargo.args(["--quiet", "--package", "gpuintrin-ffi", "--manifest-path"]);
        cargo.arg(root.join("Cargo.toml"));
    })?;
    let names = module.lines().filter_map(defined_function);
    let exports: Vec<&str> = names
        .filter(|name| name.starts_with(EXPORT_PREFIX))
        .collect();

    // The block collectives read slots that no wave has written, and then ignore them.
    let module = initialise_shared_memory(&module);
    // A call would hide constant masks and widths.
    let inlined = map_exports(&module, |line, _| with_attribute(line, "alwaysinline"));
    // This pipeline only simplifies. The full one would settle `llvm.is.constant` too early.
    // Rust's names hold hashes of the checkout's path, so they go.
    let passes = "thinlto-pre-link<O2>,strip,name-anon-globals";
    let simplified = build.optimise(&inlined, &exports, passes)?;

    let mut functions = simplified.lines().filter_map(defined_function);
    ensure!(
        functions.all(|name| name.starts_with(EXPORT_PREFIX)) && !simplified.contains(" alloca "),
        "an export for {} still makes a call or uses the stack; look for a panic or a closure \
         that is not inlined",
        family.name
    );
    Ok(simplified)
}

/// The module under its suffix and, if the family has several wave sizes, a copy for each. The copies
/// are for clang 19, which does not fold the read of it but, unlike later ones, tells the header the size.
fn by_wave_size(family: &Family, module: String) -> Vec<(String, String)> {
    const READ: &str = "@llvm.amdgcn.wavefrontsize()";
    let suffix = family.name;
    let sizes = family
        .wave_sizes
        .iter()
        .filter(|_| family.wave_sizes.len() > 1);
    let copy = |size| {
        let copy = map_lines(&module, |line| match line.split_once(" = ") {
            Some((result, call)) if call.contains(READ) => {
                format!("{result} = add i32 0, {size}").into()
            }
            _ => line.into(),
        });
        (format!("{suffix}_wave{size}"), copy)
    };
    let mut variants: Vec<_> = sizes.map(copy).collect();
    variants.push((suffix.to_owned(), module));
    variants
}

/// Rewrites the line that defines each export, given that line and the export's name.
fn map_exports(module: &str, edit: impl Fn(&str, &str) -> String) -> String {
    map_lines(module, |line| match defined_function(line) {
        Some(name) if name.starts_with(EXPORT_PREFIX) => edit(line, name).into(),
        _ => line.into(),
    })
}

/// Removes what LLVM has learnt to say since version 19, and what ties the module to this build.
/// All of it is only a hint to the optimiser.
fn for_oldest_clang(module: &str) -> String {
    let newer = pattern(concat!(
        r" (nocreateundeforpoison|samesign|dead_on_return|captures\([^)]*\)|initializes\(\(.*?\)\))",
        r"|, (errnomem|target_mem\d*): \w+",
        r#"| "amdgpu-(no-[\w-]+|agpr-alloc)"(="\w*")?"#,
    ));
    let of_this_build = ["; ModuleID", "target datalayout", "!llvm."];
    map_lines(module, |line| -> Cow<str> {
        if of_this_build.iter().any(|start| line.starts_with(start)) {
            "".into()
        } else if line.starts_with("source_filename") {
            r#"source_filename = "gpuintrin-rs""#.into()
        } else if let Some(node) = line.strip_suffix(SHARED_ONLY_TAG) {
            format!("{node}!{{{SHARED_ONLY_TAG}, {OLD_SHARED_ONLY_TAG}}}").into()
        } else if line.contains(BALLOT) {
            // LLVM 19 merges two calls only if their attributes agree, and the caller's
            // `__gpu_lane_mask()` gains this one. Unmerged, the test of that mask would not fold.
            line.replace(BALLOT, "call noundef i64 @llvm.amdgcn.ballot")
                .into()
        } else {
            newer.replace_all(line, "")
        }
    })
}

const BALLOT: &str = "call i64 @llvm.amdgcn.ballot";

/// Limits a fence to shared memory. Each clang ignores the spelling that it does not know.
const SHARED_ONLY_TAG: &str = r#"!{!"amdgpu-synchronize-as", !"local"}"#;
const OLD_SHARED_ONLY_TAG: &str = r#"!{!"amdgpu-as", !"local"}"#;
