//! rustfmt, rustdoc, and clippy for the host and for every GPU family, since each compiles other code. Also ruff and mypy.

use crate::command::{cargo, run};
use anyhow::Result;
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin_package::paths::{root, target_dir};
use gpuintrin_package::toolkit::PYTHON_LINTERS;
use gpuintrin_targets::FAMILIES;
use std::process::Command;

/// The crates whose rustdoc users read.
const DOCUMENTED: [&str; 3] = ["gpuintrin", "gpuintrin-build", "gpuintrin-host"];

pub fn all() -> Result<()> {
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    python()?;
    let mut on_host = cargo(&["clippy", "--workspace", "--all-targets", "--all-features"]);
    // Clippy compiles its own copy of this crate, and optimising that would take longer than it saves.
    deny_warnings(on_host.arg("--config=profile.dev.package.cargo-gpuintrin.opt-level=0"))?;
    deny_warnings(cargo(&["clippy", "--package", "gpuintrin"]).arg("--no-default-features"))?;
    let mut docs = cargo(&["doc", "--no-deps", "--all-features", "--lib"]);
    // This package has no library. It gives the dependencies the features with which clippy has already checked them.
    docs.arg("--package=gpuintrin-bench");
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

fn python() -> Result<()> {
    let (bin, cache) = (
        PYTHON_LINTERS.installed()?.join("bin"),
        target_dir().join("python"),
    );
    for (tool, arguments) in [
        ("ruff", "format --check --line-length=120"),
        ("ruff", "check"),
        // CuPy and PyTorch are too large to install for this.
        ("mypy", "--strict --ignore-missing-imports"),
    ] {
        let mut tool = Command::new(bin.join(tool));
        tool.args(arguments.split(' '))
            .arg("--cache-dir")
            .arg(&cache);
        run(tool
            .args([
                "ffi/package/python",
                "examples/python",
                "devtools/bench/kernels",
            ])
            .current_dir(root()))?;
    }
    Ok(())
}

fn deny_warnings(clippy: &mut Command) -> Result<()> {
    run(clippy.args(["--", "--deny", "warnings"]))
}
