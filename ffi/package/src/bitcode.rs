//! One bitcode file for each of clang's targets, which every supported clang can read.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use gpuintrin_targets::{FAMILIES, Family, Vendor};
use rayon::prelude::*;

use crate::passes::{Job, Stage};

/// One of the installed files.
#[derive(Clone, Copy, PartialEq)]
pub enum Bitcode {
    Amdgcn,
    Nvptx64,
    Spirv64,
    /// This target and the next put functions in other address spaces, so each needs a file of its own.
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

    /// The variants of a family's exports that this file contains.
    fn variants(self, family: &Family) -> Vec<Job> {
        let variant = |suffix: &str| Job {
            suffix: format!("{}{suffix}", family.name),
            triple: self.triple(),
            ..Job::default()
        };
        match (self, family.vendor) {
            (Self::Amdgcn, Vendor::Amd) | (Self::Nvptx64, Vendor::Nvidia) => {
                // Clang 19 does not fold a read of the wave size, so it needs a variant for each. Unlike later
                // versions, it tells the header which size it compiles for.
                let has_sizes = family.wave_sizes.len() > 1 && !family.is_generic();
                let sizes = family.wave_sizes.iter().filter(|_| has_sizes);
                let sized = sizes.map(|&size| Job {
                    wave_size: Some(size),
                    ..variant(&format!("_wave{size}"))
                });
                sized.chain([variant("")]).collect()
            }
            (Self::Spirv64, Vendor::Spirv) => {
                let mut all = ["", "_whole", "_private"].map(variant);
                let [generic, whole, private] = &mut all;
                // OpenCL C has no user-defined operators, and can test the address space only of a generic pointer.
                generic.without = Some("_with");
                (whole.without, whole.has_whole_blocks) = (Some("_with"), true);
                (private.without, private.has_private_pointers) = (Some("_is_ptr_"), true);
                all.into()
            }
            (Self::Spirv64Intel, Vendor::Spirv) => vec![variant("")],
            (Self::AmdgcnSpirv, _) if family.is_generic() => vec![variant("_spirv")],
            _ => Vec::new(),
        }
    }
}

/// Compiles the exports of the checkout at `root` for one family. Each is a single optimised function.
fn optimised_ir(root: &Path, target_dir: &Path, family: &Family) -> Result<String> {
    let module = DeviceBuild::for_family(family, target_dir)?.linked_ir(|cargo| {
        cargo.args(["--quiet", "--package", "gpuintrin-ffi", "--manifest-path"]);
        cargo.arg(root.join("Cargo.toml"));
    })?;
    let job = Job {
        suffix: family.name.into(),
        triple: family.vendor.triple(),
        ..Job::default()
    };
    job.run(Stage::Optimise, &module)
}

/// Builds the crates of the checkout at `root`. Returns the [`optimised_ir`] of each of [`FAMILIES`], and the text IR
/// that [`assemble`] takes for each of [`Bitcode::ALL`].
pub fn portable_ir(root: &Path, target_dir: &Path) -> Result<[Vec<String>; 2]> {
    let families = FAMILIES.par_iter().with_max_len(1);
    let families = families.map(|family| optimised_ir(root, target_dir, family));
    let families = families.collect::<Result<Vec<_>>>()?;
    let files = Bitcode::ALL.into_par_iter().with_max_len(1);
    let files = files
        .map(|bitcode| link(bitcode, &families))
        .collect::<Result<_>>()?;
    Ok([families, files])
}

/// `families` holds the [`optimised_ir`] of each of [`FAMILIES`].
fn link(bitcode: Bitcode, families: &[String]) -> Result<String> {
    let (scratch, mut modules) = (tempfile::tempdir()?, Vec::new());
    for (family, module) in FAMILIES.iter().zip(families) {
        for variant in bitcode.variants(family) {
            let path = scratch.path().join(format!("{}.ll", variant.suffix));
            fs::write(&path, variant.run(Stage::Variant, module)?)?;
            modules.push(path);
        }
    }
    let linked = run(Llvm::find()?.command("llvm-link -S -o -")?.args(modules))?;
    let function_space = match bitcode {
        Bitcode::Spirv64Intel => 9,
        Bitcode::AmdgcnSpirv => 4,
        _ => 0,
    };
    let job = Job {
        function_space,
        ..Job::default()
    };
    job.run(Stage::File, &linked)
}

/// Writes bitcode that `clang` and every later one can read.
pub fn assemble(module: &str, bitcode: Bitcode, clang: &Clang, output: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("library.ll");
    fs::write(&source, module)?;
    // `-cc1` bypasses clang's driver, which would add a default GPU and look for a CUDA installation.
    run(Command::new(&clang.path)
        .args(["-cc1", "-triple", bitcode.triple()])
        .args(["-emit-llvm-bc", "-disable-llvm-passes", "-Werror", "-o"])
        .args([output, &source]))?;
    Ok(())
}
