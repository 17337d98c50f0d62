//! Builds the library's bitcode, and installs and packs it.

pub mod bitcode;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::toolchain::Clang;
use cargo_gpuintrin::{Vendor, process::run};

/// The install tree under `target/`, built if it is missing.
pub fn stage() -> Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()?;
    let (target, prefix) = (root.join("target"), root.join("target/stage"));
    let lock = File::create(target.join("stage.lock"))?;
    lock.lock()?;
    if !prefix.join("lib/gpuintrin-rs/nvptx64.bc").exists() {
        fs::create_dir_all(prefix.join("lib/gpuintrin-rs"))?;
        run(Command::new("cp")
            .arg("-r")
            .arg(root.join("include"))
            .arg(&prefix))?;
        for (vendor, name) in [(Vendor::Amd, "amdgcn.bc"), (Vendor::Nvidia, "nvptx64.bc")] {
            let module = bitcode::portable_ir(&root, &target, vendor)?;
            fs::write(target.join(name).with_extension("ll"), &module)?;
            let output = prefix.join("lib/gpuintrin-rs").join(name);
            bitcode::assemble(&module, vendor, &Clang::oldest()?, &output)?;
        }
    }
    Ok(prefix)
}
