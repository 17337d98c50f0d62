//! rustfmt, and clippy for the host and for every GPU family, since each compiles other code.

use crate::command::{cargo, run};
use anyhow::Result;
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_metadata::MetadataCommand;
use gpuintrin_package::paths::{root, target_dir};
use gpuintrin_targets::{FAMILIES, Family, Vendor};
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

pub fn all() -> Result<()> {
    on_the_host(&root().join("Cargo.toml"))?;
    deny_warnings(cargo(&["clippy", "--package", "gpuintrin"]).arg("--no-default-features"))?;
    for family in FAMILIES {
        let mut clippy = device_clippy(family)?;
        deny_warnings(clippy.args(["--package", "gpuintrin", "--package", "gpuintrin-ffi"]))?;
    }
    for example in example_crates()? {
        let metadata = MetadataCommand::new()
            .manifest_path(&example)
            .no_deps()
            .exec()?;
        if example.parent() == Some(metadata.workspace_root.as_std_path()) {
            on_the_host(&example)?;
        }
        // An example has no code for particular families.
        for family in Vendor::ALL
            .iter()
            .flat_map(|vendor| vendor.families().take(1))
        {
            let mut clippy = device_clippy(family)?;
            deny_warnings(clippy.args(["--lib", "--manifest-path"]).arg(&example))?;
        }
    }
    Ok(())
}

fn on_the_host(workspace: &Path) -> Result<()> {
    run(cargo(&["fmt", "--all", "--check", "--manifest-path"]).arg(workspace))?;
    let mut clippy = cargo(&["clippy", "--workspace", "--all-targets", "--all-features"]);
    clippy.arg("--manifest-path").arg(workspace);
    deny_warnings(clippy.arg("--target-dir").arg(target_dir()))
}

fn device_clippy(family: &Family) -> Result<Command> {
    let gpu = family.tested[0];
    eprintln!("{:>12} for {gpu}", "Linting");
    let mut clippy = DeviceBuild::new(gpu.parse()?, &target_dir())?.cargo("clippy")?;
    clippy.current_dir(root());
    Ok(clippy)
}

fn deny_warnings(clippy: &mut Command) -> Result<()> {
    run(clippy.args(["--", "--deny", "warnings"]))
}

/// The manifest of each crate under `examples/`, which may be a workspace of its own.
fn example_crates() -> Result<Vec<PathBuf>> {
    let mut manifests = Vec::new();
    for entry in fs::read_dir(root().join("examples"))? {
        manifests.push(entry?.path().join("Cargo.toml"));
    }
    manifests.retain(|manifest| manifest.is_file());
    manifests.sort();
    Ok(manifests)
}
