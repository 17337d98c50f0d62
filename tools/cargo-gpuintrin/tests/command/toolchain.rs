//! Tests which Rust a GPU build chooses on a machine whose default Rust is newer than the tested ones.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use cargo_gpuintrin::toolchain::Rustc;

use crate::{File, Project, Run, TOOL};

/// A wrapper of the real rustc that reports another version. It compiles only if `$MAY_COMPILE` is set.
const RUSTC: &str = r#"#!/bin/sh
case "$*" in
-vV) "$REAL" -vV | sed "$CLAIM" ;;
"--print calling-conventions") echo llvm-intrinsic ;;
*--print*) exec "$REAL" "$@" ;;
*) [ "$MAY_COMPILE" ] && exec "$REAL" "$@"; echo "the later rustc was used" >&2; exit 1 ;;
esac
"#;

/// A mock rustup that lists the later Rust, and also the real one once the file `installed` exists.
const RUSTUP: &str = r#"#!/bin/sh
case "$*" in
"toolchain list") echo "stable (active, default)"; [ ! -e installed ] || echo other ;;
"which --toolchain stable rustc") echo "$RUSTC" ;;
"which --toolchain other rustc") echo "$REAL" ;;
*) echo "rustup ran: $*" >&2; [ ! -e offline ] && touch installed ;;
esac
"#;

const INSTALL: &str = "toolchain install 1.95.0 --profile minimal --component rust-src";

/// A crate that has the mocks in its folder `bin`.
fn with_mocks(name: &str) -> Project {
    let project = Project::new(TOOL, name, &[]);
    for (file, script) in [("bin/rustc", RUSTC), ("bin/rustup", RUSTUP)] {
        project.file(file).write(script);
        let executable = fs::Permissions::from_mode(0o755);
        fs::set_permissions(project.folder.join(file), executable).unwrap();
    }
    project
}

/// The tool on a machine whose rustc claims to be of that `release`.
fn tool(project: &Project, subcommand: &str, release: &str) -> Command {
    let mut tool = project.tool(&format!("{subcommand} --gpu sm_90"));
    let (bin, path) = (project.folder.join("bin"), env::var_os("PATH").unwrap());
    tool.env("RUSTC", bin.join("rustc"));
    let path = env::join_paths([bin].into_iter().chain(env::split_paths(&path)));
    tool.env("REAL", Rustc::for_gpu().unwrap().sysroot.join("bin/rustc"));
    tool.env("CLAIM", format!("s/^release: .*/release: {release}/"));
    tool.env("PATH", path.unwrap())
        .env_remove("GPUINTRIN_RUSTC");
    tool
}

#[test]
fn a_tested_rust_is_installed_once_and_then_found() {
    let project = with_mocks("later-rust");
    let said = tool(&project, "build", "1.120.0").succeeds();
    let (before, after) = said.all.split_once("rustup ran: ").unwrap();
    assert!(before.contains("Installing Rust 1.95.0"), "{before}");
    assert!(after.starts_with(INSTALL), "{after}");
    let ptx = File(said.out.trim_end().into()).read();
    assert!(ptx.contains(".entry sum("));

    for (subcommand, release) in [("clippy", "1.120.0"), ("check", "1.96.0-nightly")] {
        let said = tool(&project, subcommand, release).succeeds();
        said.has(&[release]).lacks("rustup ran");
        let notices = said.all.matches("Using Rust 1.9").count();
        assert_eq!(notices, 1, "{}", said.all);
    }
}

#[test]
fn the_rustup_command_is_printed_if_it_cannot_be_run() {
    let (project, install) = (with_mocks("no-rustup"), format!("rustup {INSTALL}"));
    let mut build = tool(&project, "build", "1.120.0");
    project.file("offline").write("");
    build.fails_with(&["yours is 1.120.0", "GPUINTRIN_RUSTC", &install]);

    let bin = project.folder.join("bin");
    fs::remove_file(bin.join("rustup")).unwrap();
    std::os::unix::fs::symlink(which::which("sed").unwrap(), bin.join("sed")).unwrap();
    build.env("PATH", bin);
    build.fails_with(&[&install, "there is no rustup"]);
}

/// The mock lists the ABI's new name, which the real rustc then refuses.
#[test]
#[ignore = "make test-full runs it"]
fn the_setting_overrides_the_choice_and_the_crate_follows_the_renamed_abi() {
    let project = with_mocks("own-choice");
    let mut check = tool(&project, "check", "1.120.0");
    check.env("GPUINTRIN_RUSTC", project.folder.join("bin/rustc"));
    let said = check.env("MAY_COMPILE", "1").ends(false);
    said.has(&["warning: GPUINTRIN_RUSTC names Rust 1.120.0"]);
    said.has(&["found `llvm-intrinsic`"]).lacks("rustup ran");
    check.env("GPUINTRIN_RUSTC", "1.95");
    check.fails_with(&["the path of a rustc"]);
}

#[test]
fn the_version_of_llvm_follows_rustcs() {
    let project = with_mocks("later-llvm");
    let mut build = tool(&project, "build", "");
    build.env("CLAIM", "s/^LLVM version: .*/LLVM version: 39.1.0/");
    build.fails_with(&["apt-get install llvm-39 clang-39 lld-39"]);
}
