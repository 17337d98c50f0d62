//! rustfmt, and clippy for the host and for every GPU family, since each compiles other code.

use crate::command::{cargo, run};
use anyhow::Result;
use cargo_gpuintrin::{Vendor, pipeline::DeviceBuild, process};
use gpuintrin_package::bitcode::families;
use gpuintrin_package::paths::{root, target_dir};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const VENDORS: [Vendor; 2] = [Vendor::Amd, Vendor::Nvidia];

pub fn all() -> Result<()> {
    let examples = example_crates()?;
    on_the_host(&root().join("Cargo.toml"))?;
    deny_warnings(&mut cargo(&[
        "clippy",
        "--package",
        "gpuintrin",
        "--no-default-features",
    ]))?;
    for example in &examples {
        if is_own_workspace(example)? {
            on_the_host(example)?;
        }
    }
    for (_, gpu) in VENDORS.into_iter().flat_map(families) {
        let mut clippy = device_clippy(gpu)?;
        deny_warnings(clippy.args(["--package", "gpuintrin", "--package", "gpuintrin-ffi"]))?;
    }
    // An example has no code for particular families.
    for (_, gpu) in VENDORS.map(|vendor| families(vendor)[0]) {
        for example in &examples {
            deny_warnings(
                device_clippy(gpu)?
                    .args(["--lib", "--manifest-path"])
                    .arg(example),
            )?;
        }
    }
    Ok(())
}

fn on_the_host(workspace: &Path) -> Result<()> {
    run(cargo(&["fmt", "--all", "--check", "--manifest-path"]).arg(workspace))?;
    let mut clippy = cargo(&["clippy", "--workspace", "--all-targets", "--all-features"]);
    deny_warnings(
        clippy
            .arg("--manifest-path")
            .arg(workspace)
            .arg("--target-dir")
            .arg(target_dir()),
    )
}

fn device_clippy(gpu: &str) -> Result<Command> {
    eprintln!("{:>12} for {gpu}", "Linting");
    let mut clippy = DeviceBuild::new(gpu.parse()?, &target_dir())?.cargo("clippy")?;
    clippy.current_dir(root());
    Ok(clippy)
}

fn deny_warnings(clippy: &mut Command) -> Result<()> {
    run(clippy.args(["--", "--deny", "warnings"]))
}

/// The manifest of each crate under `examples/`.
fn example_crates() -> Result<Vec<PathBuf>> {
    let mut manifests = Vec::new();
    for entry in fs::read_dir(root().join("examples"))? {
        manifests.push(entry?.path().join("Cargo.toml"));
    }
    manifests.retain(|manifest| manifest.is_file());
    manifests.sort();
    Ok(manifests)
}

fn is_own_workspace(manifest: &Path) -> Result<bool> {
    let mut locate = cargo(&["locate-project", "--workspace", "--message-format=plain"]);
    let workspace = process::run(locate.arg("--manifest-path").arg(manifest))?;
    Ok(Path::new(workspace.trim_end()) == manifest)
}
