//! rustfmt, rustdoc, and clippy for the host and for every GPU family, since each compiles other code.

use crate::command::{cargo, run};
use anyhow::Result;
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin_package::paths::{root, target_dir};
use gpuintrin_targets::FAMILIES;
use std::process::Command;

/// The crates whose rustdoc users read.
const DOCUMENTED: [&str; 3] = ["gpuintrin", "gpuintrin-build", "gpuintrin-host"];

pub fn all() -> Result<()> {
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    let mut on_host = cargo(&["clippy", "--workspace", "--all-targets", "--all-features"]);
    // Clippy compiles its own copy of this crate for a build script, which then does no work.
    deny_warnings(on_host.arg("--config=profile.dev.package.cargo-gpuintrin.opt-level=0"))?;
    deny_warnings(cargo(&["clippy", "--package", "gpuintrin"]).arg("--no-default-features"))?;
    let mut docs = cargo(&["doc", "--no-deps", "--all-features"]);
    docs.args(DOCUMENTED.map(|name| format!("--package={name}")));
    run(docs.env("RUSTDOCFLAGS", "--deny=warnings"))?;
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
