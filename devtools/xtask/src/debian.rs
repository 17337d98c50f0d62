//! Unpacks packages of any Debian release into a folder, without changing the system.

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The Debian mirror that this machine's apt uses.
pub fn mirror() -> Result<String> {
    let query = ["indextargets", "--format=$(REPO_URI)", "Label: Debian"];
    let mirrors = run(Command::new("apt-get").args(query)).unwrap_or_default();
    let mirror = mirrors.lines().next().map(String::from);
    mirror.context("apt knows no Debian mirror; on Debian, run `apt-get update`")
}

/// Unpacks two lists of packages into `tree`: one with their dependencies, and one without.
pub fn unpack(release: &str, with_dependencies: &str, alone: &str, tree: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    let list = format!("deb {} {release} main\n", mirror()?);
    fs::write(scratch.join("list"), list)?;
    fs::write(scratch.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial"] {
        fs::create_dir_all(scratch.join(folder))?;
    }
    let places = [
        ("Etc::SourceList", "list"),
        ("Etc::SourceParts", "none"),
        ("State::Lists", "lists"),
        ("State::Status", "status"),
        ("Cache", ""),
    ];
    let places = places.map(|(key, name)| format!("-oDir::{key}={}", scratch.join(name).display()));
    let archives = scratch.join("archives");
    for arguments in [
        "update --error-on=any",
        &format!("install --yes --download-only --no-install-recommends {with_dependencies}"),
        &format!("download {alone}"),
    ] {
        let mut apt_get = Command::new("apt-get");
        apt_get.current_dir(&archives).args(&places);
        run(apt_get.args(arguments.split_whitespace()))?;
    }
    for entry in fs::read_dir(archives)? {
        let file = entry?.path();
        if file.extension().is_some_and(|it| it == "deb") {
            run(Command::new("dpkg-deb").arg("-x").arg(file).arg(tree))?;
        }
    }
    Ok(())
}
