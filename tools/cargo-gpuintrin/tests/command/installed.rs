//! The tool and the crate as they reach users: through git, and as packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_gpuintrin::process::cargo;

use crate::{Project, checkout, lasting, succeeds};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Copies the checkout, which need not be a repository or be committed, less its build output.
fn copy_sources(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        let is_output = name == "target" || path.join("CACHEDIR.TAG").exists();
        if entry.file_type().unwrap().is_dir() && !is_output && name != ".git" {
            copy_sources(&path, &to.join(name));
        } else if path.is_file() && name != ".git" {
            fs::copy(path, to.join(name)).unwrap();
        }
    }
}

/// The same sources give the same commit, so that cargo does not keep a checkout for every run.
fn repository() -> PathBuf {
    let folder = lasting("repository");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    copy_sources(checkout(), &folder);
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Sources"]] {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "Test");
            git.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
            git.env(format!("GIT_{role}_DATE"), "2025-01-01T00:00:00Z");
        }
        succeeds(git.args(arguments).current_dir(&folder));
    }
    folder
}

/// Installs the tool from `source` under `root`.
fn install(root: &Path, source: &[&str]) -> PathBuf {
    let mut install = cargo();
    install
        .args(["install", "--debug", "--locked"])
        .args(source);
    install.arg("--root").arg(root);
    install.arg("--target-dir").arg(lasting("install"));
    succeeds(install.env("CARGO_PROFILE_DEV_DEBUG", "false"));
    root.join("bin/cargo-gpuintrin")
}

#[test]
fn from_git_and_from_packages() {
    let (repository, scratch) = (repository(), tempfile::tempdir().unwrap());
    let url = format!("file://{}", repository.display()).replace(' ', "%20");
    let tool = install(
        &scratch.path().join("git"),
        &["--git", &url, "cargo-gpuintrin"],
    );
    let project = Project::new(tool, "from-git", &[]);
    assert!(
        project
            .read("Cargo.toml")
            .contains(&format!("git = \"{url}\", rev = "))
    );
    project.assert_works(&["sm_90"]);

    let mut package = cargo();
    let crates = ["gpuintrin", "gpuintrin-targets", "cargo-gpuintrin"];
    package.args(["package", "--no-verify"]);
    package.args(crates.map(|name| format!("--package={name}")));
    succeeds(
        package
            .arg("--target-dir")
            .arg(scratch.path())
            .current_dir(repository),
    );
    let [library, targets, tool] = crates.map(|name| {
        let mut tar = Command::new("tar");
        tar.args(["-xf", &format!("package/{name}-{VERSION}.crate")]);
        succeeds(tar.current_dir(&scratch));
        format!("{}/{name}-{VERSION}", scratch.path().display())
    });
    // The registry has none of them.
    let patch = format!("patch.crates-io.gpuintrin-targets.path = {targets:?}");
    let source = ["--path", &tool, "--config", &patch];
    let tool = install(&scratch.path().join("packaged"), &source);
    let project = Project::new(tool, "from-packages", &[]);
    assert!(
        project
            .read("Cargo.toml")
            .contains(&format!("{{ version = \"{VERSION}\""))
    );
    project.append(
        "Cargo.toml",
        &format!("\n[patch.crates-io]\ngpuintrin.path = {library:?}\ngpuintrin-targets.path = {targets:?}\n"),
    );
    // Only AMDGPU needs the C shim to be in the package.
    project.assert_works(&["gfx942"]);
}
