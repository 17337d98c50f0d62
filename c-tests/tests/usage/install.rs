//! `make install` and `make dist`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::released::INSTALLED_FILES;
use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::examples::languages;
use gpuintrin_harness::project::{Project, assert_one_error};
use gpuintrin_harness::root;

use crate::{cpu, example, kernel};

fn package(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(crate::built("gpuintrin-package"));
    command.args(arguments);
    command
}

/// The inode of each file below `folder`, by its relative path.
fn files(folder: &Path) -> Result<BTreeMap<String, u64>> {
    let listing = run(Command::new("find").arg(folder).args(["-type", "f"]))?;
    let entry = |path: &str| {
        let name = Path::new(path).strip_prefix(folder)?.display().to_string();
        Ok((name, fs::metadata(path)?.ino()))
    };
    listing.lines().map(entry).collect()
}

#[test]
fn honours_destdir_and_can_be_moved() -> Result<()> {
    let mut project = Project::new(19)?;
    let arguments = ["install", "--prefix=/opt/gpu", "--destdir=staging"];
    run(&mut package(&project, &arguments))?;
    project.prefix = project.path("moved here");
    fs::rename(project.path("staging/opt/gpu"), &project.prefix)?;

    let installed = files(&project.prefix)?;
    let home = std::env::home_dir().unwrap_or_default().join(".");
    let places = [root(), &home, &project.path(""), Path::new("/opt/gpu")];
    for name in installed.keys() {
        let path = project.prefix.join(name);
        let content = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        for place in places.map(|place| place.to_string_lossy()) {
            assert!(!content.contains(&*place), "{name} mentions {place}");
        }
        assert_eq!(fs::metadata(path)?.permissions().mode() & 0o777, 0o644);
        let is_internal = name.starts_with("include/gpuintrin_rs/") || name.ends_with(".cfg");
        assert!(INSTALLED_FILES.contains(&&**name) || is_internal, "{name}");
    }
    languages::argmax(&project, &example("c/argmax.c"))
}

#[test]
fn replaces_only_the_files_that_differ() -> Result<()> {
    let project = Project::new(22)?;
    let install = || run(&mut package(&project, &["install", "--prefix=tree"]));
    install()?;
    let before = files(&project.path("tree"))?;
    project.write("tree/include/gpuintrin_rs.h", "damaged")?;
    install()?;
    let mut changed = files(&project.path("tree"))?;
    changed.retain(|name, inode| before.get(name) != Some(inode));
    assert!(changed.keys().eq(["include/gpuintrin_rs.h"]), "{changed:?}");
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn a_failure_leaves_nothing_behind() -> Result<()> {
    let project = Project::new(22)?;
    fs::create_dir(project.path("tree"))?;
    project.write("tree/share", "a file where the last folder goes")?;
    for (arguments, words) in [
        (&["--prefix=tree"][..], "cannot write"),
        (&["--prefix=tree/share/below"], "give a PREFIX"),
        (&["--prefix=tree", "--clang=gcc"], "is not clang"),
        (&["--prefix=tree", "--clang=clang-0"], "cannot find"),
    ] {
        assert_one_error(package(&project, &["install"]).args(arguments), words);
        assert_eq!(fs::read_dir(project.path("tree"))?.count(), 1);
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn a_clang_older_than_the_one_named_is_told_so() -> Result<()> {
    let mut project = Project::new(22)?;
    let mut install = package(&project, &["install", "--prefix=tree", "--clang"]);
    run(install.arg(&project.clang.path))?;
    project.prefix = project.path("tree");
    languages::argmax(&project, &example("c/argmax.c"))?;

    // Loading the bitcode comes before reading the header, and each has its own way to say it.
    let old = Project::new(19)?;
    for (option, words) in [("-c", "needs_clang_22"), ("-fsyntax-only", "with CLANG")] {
        let mut clang = old.clang()?;
        clang.args(project.flags("amdgcn", &["--cflags"])?);
        clang.args(["-mcpu=gfx942", option]).arg(kernel("first.c"));
        assert_one_error(&mut clang, words);
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_tarball_is_reproducible_and_enough() -> Result<()> {
    let mut project = Project::new(22)?;
    let tarball = PathBuf::from(run(&mut package(&project, &["dist"]))?.trim_end());
    let first = fs::read(&tarball)?;
    run(package(&project, &["dist"]).env("TZ", "Asia/Tokyo"))?;
    assert!(fs::read(&tarball)? == first, "a second tarball differs");

    let mut tar = project.command("tar");
    let listing = run(tar.args(["--utc", "-tvf"]).arg(&tarball))?;
    for entry in listing.lines() {
        assert!(entry.contains(" 0/0 ") && entry.contains(" 2000-01-01 00:00 "));
    }
    let mut tar = project.command("tar");
    run(tar.args(["--strip-components=1", "-xf"]).arg(&tarball))?;
    project.prefix = project.path("");
    project.build(project.clang()?.arg(example("cpu/total.c")), "cpu", "total")?;
    cpu::check_total(&project, "total")?;
    languages::argmax(&project, &example("c/argmax.c"))
}
