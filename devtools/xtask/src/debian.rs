//! Unpacks packages of any Debian release into a folder, without changing the system.

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use std::env::consts::ARCH;
use std::fs;
use std::os::unix::fs::symlink;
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
    // The release `experimental` has only some packages, and takes their dependencies from `sid`.
    let base = (release == "experimental").then_some("sid");
    let mirror = mirror()?;
    let list = String::from_iter(
        base.into_iter()
            .chain([release])
            .map(|it| format!("deb {mirror} {it} main\n")),
    );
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
        &format!(
            "install -t {release} --yes --download-only --no-install-recommends {with_dependencies}"
        ),
        &format!("download -t {release} {alone}"),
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

/// Makes the `programs` of an unpacked `tree` use its libraries, libc included, once the tree has moved to `prefix`.
pub fn use_own_libraries(tree: &Path, programs: &str, prefix: &Path) -> Result<()> {
    let libraries = format!("usr/lib/{ARCH}-linux-gnu");
    let files = |folder: &str| -> Result<Vec<_>> {
        let entries = fs::read_dir(tree.join(folder))?.collect::<Result<Vec<_>, _>>()?;
        let is_elf = |it: &&fs::DirEntry| {
            !it.path().is_symlink()
                && fs::read(it.path()).is_ok_and(|it| it.starts_with(b"\x7FELF"))
        };
        Ok(entries
            .iter()
            .filter(is_elf)
            .map(fs::DirEntry::path)
            .collect())
    };
    let (mut loader, libraries_there) = (None, prefix.join(&libraries));
    for library in files(&libraries)? {
        let name = library
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string();
        if name.starts_with("ld-linux") {
            loader = Some(libraries_there.join(name));
        } else if name.contains(".so") {
            // A library's own search path would hide the program's.
            run(Command::new("patchelf").arg("--remove-rpath").arg(library))?;
        }
    }
    let loader = loader.context("the packages brought no libc")?;
    fs::create_dir_all(tree.join(programs))?;
    for program in files(programs)? {
        let mut patchelf = Command::new("patchelf");
        patchelf.arg("--set-interpreter").arg(&loader);
        run(patchelf
            .args(["--force-rpath", "--set-rpath"])
            .arg(&libraries_there)
            .arg(program))?;
    }
    // A package that is not yet merged into /usr may have brought one.
    _ = fs::remove_dir_all(tree.join("bin"));
    Ok(symlink(programs, tree.join("bin"))?)
}
