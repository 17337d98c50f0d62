//! rustfmt, and clippy for the host and for every GPU family, since each compiles other code.

use crate::command::{cargo, run};
use anyhow::Result;
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin_package::paths::{root, target_dir};
use gpuintrin_targets::FAMILIES;
use std::process::Command;

pub fn all() -> Result<()> {
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    deny_warnings(cargo(&["clippy", "--workspace", "--all-targets"]).arg("--all-features"))?;
    deny_warnings(cargo(&["clippy", "--package", "gpuintrin"]).arg("--no-default-features"))?;
    for family in FAMILIES {
        eprintln!("{:>12} for {}", "Linting", family.name);
        let mut clippy = DeviceBuild::for_family(family, &target_dir())?.cargo("clippy")?;
        let packages = ["gpuintrin", "gpuintrin-ffi", "histogram", "float-kernels"];
        clippy.args(packages.map(|name| format!("--package={name}")));
        deny_warnings(clippy.current_dir(root()))?;
    }
    Ok(())
}

fn deny_warnings(clippy: &mut Command) -> Result<()> {
    run(clippy.args(["--", "--deny", "warnings"]))
}
