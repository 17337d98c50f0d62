//! One bitcode file for each of clang's targets, which every supported clang can read.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_gpuintrin::ir::{
    defined_function, map_lines, opcode, postcondition, shared_memory, with_attribute,
};
use cargo_gpuintrin::pipeline::{DeviceBuild, INLINE_SIMPLIFIED};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use gpuintrin_targets::{FAMILIES, Family, Vendor};
use rayon::prelude::*;

use crate::oldest_clang;
use crate::spirv::{self, Pointers};

const EXPORT_PREFIX: &str = "__gpu_";

/// One of the installed files.
#[derive(Clone, Copy, PartialEq)]
pub enum Bitcode {
    Amdgcn,
    Nvptx64,
    Spirv64,
    /// This and the next keep functions in other address spaces, so no two can share a declaration.
    Spirv64Intel,
    AmdgcnSpirv,
}

impl Bitcode {
    pub const ALL: [Self; 5] = [
        Self::Amdgcn,
        Self::Nvptx64,
        Self::Spirv64,
        Self::Spirv64Intel,
        Self::AmdgcnSpirv,
    ];

    pub fn triple(self) -> &'static str {
        match self {
            Self::Amdgcn => Vendor::Amd.triple(),
            Self::Nvptx64 => Vendor::Nvidia.triple(),
            Self::Spirv64 => Vendor::Spirv.triple(),
            Self::Spirv64Intel => "spirv64-intel",
            Self::AmdgcnSpirv => "spirv64-amd-amdhsa",
        }
    }

    pub fn path(self) -> &'static str {
        match self {
            Self::Amdgcn => "lib/gpuintrin-rs/amdgcn.bc",
            Self::Nvptx64 => "lib/gpuintrin-rs/nvptx64.bc",
            Self::Spirv64 => "lib/gpuintrin-rs/spirv64.bc",
            Self::Spirv64Intel => "lib/gpuintrin-rs/spirv64-intel.bc",
            Self::AmdgcnSpirv => "lib/gpuintrin-rs/amdgcnspirv.bc",
        }
    }

    /// The copies of a family's exports that this file has, each under the suffix of its symbols.
    fn variants(self, exports: &Exports) -> Result<Vec<(String, String)>> {
        let Exports { family, module, .. } = exports;
        let converted = |suffix: &str, module: &str, pointers| {
            let module = spirv::convert(module, self.triple(), pointers)?;
            anyhow::Ok((format!("{}{suffix}", family.name), module))
        };
        Ok(match (self, family.vendor) {
            (Self::Amdgcn, Vendor::Amd) | (Self::Nvptx64, Vendor::Nvidia) => {
                by_wave_size(family, module)?
            }
            (Self::Spirv64, Vendor::Spirv) => {
                // OpenCL C has no operators of the caller's, and only a generic pointer can be tested.
                let (generic, private) = (exports.without("_with")?, exports.without("_is_ptr_")?);
                vec![
                    converted("", &generic, Pointers::Generic)?,
                    converted(
                        "_whole",
                        &spirv::with_whole_blocks(&generic),
                        Pointers::Generic,
                    )?,
                    converted("_private", &private, Pointers::Private)?,
                ]
            }
            (Self::Spirv64Intel, Vendor::Spirv) => vec![converted("", module, Pointers::Generic)?],
            (Self::AmdgcnSpirv, _) if family.is_generic() => {
                vec![converted("_spirv", module, Pointers::Generic)?]
            }
            _ => Vec::new(),
        })
    }
}

/// Those of one family, each a single function.
struct Exports {
    family: &'static Family,
    build: DeviceBuild,
    module: String,
}

impl Exports {
    /// The module without the exports that have `part` in their names, or what only they need.
    fn without(&self, part: &str) -> Result<String> {
        let names = self.module.lines().filter_map(defined_function);
        let kept = Vec::from_iter(names.filter(|name| !name.contains(part)));
        self.build.optimise(&self.module, &kept, "verify")
    }
}

/// Builds the crates of the checkout at `root` into text IR that [`assemble`] takes, for each of [`Bitcode::ALL`].
pub fn portable_ir(root: &Path, target_dir: &Path) -> Result<Vec<String>> {
    let families: Vec<_> = FAMILIES
        .par_iter()
        .with_max_len(1)
        .map(|family| compile(root, target_dir, family))
        .collect::<Result<_>>()?;
    let files = Bitcode::ALL.into_par_iter().with_max_len(1);
    files.map(|bitcode| link(bitcode, &families)).collect()
}

fn link(bitcode: Bitcode, families: &[Exports]) -> Result<String> {
    let (scratch, mut modules) = (tempfile::tempdir()?, Vec::new());
    for exports in families {
        for (suffix, module) in bitcode.variants(exports)? {
            let path = scratch.path().join(format!("{suffix}.ll"));
            let rename =
                |line: &str, name: &str| line.replacen(name, &format!("{name}_{suffix}"), 1);
            fs::write(
                &path,
                map_exports("name-by-family", &module, &format!("_{suffix}("), rename)?,
            )?;
            modules.push(path);
        }
    }
    let linker = Llvm::find()?.tool("llvm-link")?;
    let linked = run(Command::new(linker).args(["-S", "-o", "-"]).args(modules))?;
    // Under LTO the other families' functions must be dropped before they reach the back end,
    // but all must survive being compiled as a plain input.
    let droppable = map_exports("make-droppable", &linked, "weak_odr hidden", |line, _| {
        let line = line.replacen("dso_local ", "", 1);
        line.replacen("define ", "define weak_odr hidden ", 1)
    })?;
    let translated = oldest_clang::translate(&droppable)?;
    match bitcode {
        Bitcode::Spirv64Intel => spirv::place_functions(&translated, 9),
        Bitcode::AmdgcnSpirv => spirv::place_functions(&translated, 4),
        _ => Ok(translated),
    }
}

/// Writes bitcode that `clang` and every later one can read.
pub fn assemble(module: &str, bitcode: Bitcode, clang: &Clang, output: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("library.ll");
    fs::write(&source, module)?;
    // The driver would add its own ideas of a GPU and of a CUDA installation.
    run(Command::new(&clang.path)
        .args(["-cc1", "-triple", bitcode.triple()])
        .args(["-emit-llvm-bc", "-disable-llvm-passes", "-Werror", "-o"])
        .args([output, &source]))?;
    Ok(())
}

fn compile(root: &Path, target_dir: &Path, family: &'static Family) -> Result<Exports> {
    let build = DeviceBuild::for_family(family, target_dir)?;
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
    Ok(Exports {
        family,
        build,
        module: simplified,
    })
}

/// The module under its suffix and, if the family has several wave sizes, a copy for each. The copies
/// are for clang 19, which does not fold the read of it but, unlike later ones, tells the header the size.
fn by_wave_size(family: &Family, module: &str) -> Result<Vec<(String, String)>> {
    const READ: &str = "@llvm.amdgcn.wavefrontsize()";
    let suffix = family.name;
    let sizes = family
        .wave_sizes
        .iter()
        .filter(|_| family.wave_sizes.len() > 1 && !family.is_generic());
    let copy = |size| {
        let copy = map_lines(module, |line| match line.split_once(" = ") {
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
    variants.push((suffix.into(), module.into()));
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
