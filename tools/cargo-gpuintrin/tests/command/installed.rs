//! The tool and the crate as they reach users: through git, and as packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_gpuintrin::process::cargo;

use crate::{Project, Run, checkout, lasting};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Commits the checkout as it is. The same sources give the same commit, so that cargo does not keep
/// a checkout for every run.
fn repository() -> PathBuf {
    let folder = lasting("repository");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    for arguments in [
        "init --bare",
        "--work-tree=. add --all",
        "--work-tree=. commit -m Sources",
    ] {
        let mut git = Command::new("git");
        git.env_clear().env("GIT_DIR", &folder);
        git.env("PATH", std::env::var_os("PATH").unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "Test");
            git.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
            git.env(format!("GIT_{role}_DATE"), "2025-01-01T00:00:00Z");
        }
        git.args(arguments.split(' '));
        git.current_dir(checkout()).succeeds();
    }
    folder
}

/// Installs the tool from `source` under `root`.
fn install(root: &Path, source: &[&str]) -> PathBuf {
    let mut install = cargo();
    install.args(["install", "--debug", "--locked", "--root"]);
    install.arg(root).args(source);
    install.arg("--target-dir").arg(lasting("install"));
    install.env("CARGO_PROFILE_DEV_DEBUG", "false").succeeds();
    root.join("bin/cargo-gpuintrin")
}

#[test]
#[ignore = "make test-full runs it"]
fn the_tool_works_when_installed_from_git_or_from_packages() {
    let scratch = tempfile::tempdir().unwrap();
    let url = format!("file://{}", repository().display()).replace(' ', "%20");
    let source = ["--git", &url, "cargo-gpuintrin"];
    let tool = install(&scratch.path().join("git"), &source);
    let project = Project::new(tool, "from-git", &["--bin"]);
    let manifest = project.file("Cargo.toml").read();
    assert!(manifest.contains(&format!("git = \"{url}\", rev = ")));
    project.assert_runs("sm_90");

    let mut package = cargo();
    let crates = [
        "gpuintrin",
        "gpuintrin-targets",
        "gpuintrin-host",
        "gpuintrin-build",
        "cargo-gpuintrin",
    ];
    package.args(["package", "--no-verify", "--allow-dirty", "--target-dir"]);
    package.arg(scratch.path()).current_dir(checkout());
    package.args(crates.map(|name| format!("--package={name}")));
    package.succeeds();
    let folders @ [_, targets, .., tool] = &crates.map(|name| {
        let mut tar = Command::new("tar");
        tar.args(["-xf", &format!("package/{name}-{VERSION}.crate")]);
        tar.current_dir(&scratch).succeeds();
        format!("{}/{name}-{VERSION}", scratch.path().display())
    });
    // The registry has none of them.
    let patch = format!("patch.crates-io.gpuintrin-targets.path = {targets:?}");
    let source = ["--path", tool, "--config", &patch];
    let tool = install(&scratch.path().join("packaged"), &source);
    let project = Project::new(tool, "from-packages", &["--bin"]);
    let manifest = project.file("Cargo.toml");
    let by_version = format!("{{ version = \"{VERSION}\"");
    assert!(manifest.read().contains(&by_version));
    manifest.append("\n[patch.crates-io]\n");
    for (name, folder) in crates.iter().zip(folders) {
        manifest.append(&format!("{name}.path = {folder:?}\n"));
    }
    // Only AMDGPU needs the C shim to be in the package.
    project.assert_runs("gfx942");
}
