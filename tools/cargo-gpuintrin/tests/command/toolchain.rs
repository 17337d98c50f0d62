//! Tests which Rust a GPU build chooses on a machine whose default Rust is newer than the tested ones.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use cargo_gpuintrin::toolchain::Rustc;

use crate::{Project, TOOL, fails_with, succeeds, text};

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

struct Machine(Project);

impl Machine {
    fn new(name: &str) -> Self {
        let project = Project::new(TOOL, name, &[]);
        fs::create_dir(project.folder.join("bin")).unwrap();
        for (file, script) in [("bin/rustc", RUSTC), ("bin/rustup", RUSTUP)] {
            project.write(file, script);
            let executable = fs::Permissions::from_mode(0o755);
            fs::set_permissions(project.folder.join(file), executable).unwrap();
        }
        Self(project)
    }

    fn rustc(&self) -> PathBuf {
        self.0.folder.join("bin/rustc")
    }

    fn tool(&self, subcommand: &str, release: &str) -> Command {
        let mut tool = self.0.tool(&[subcommand, "--gpu", "sm_90"]);
        let path = env::var_os("PATH").unwrap();
        let mocks = [self.0.folder.join("bin")].into_iter();
        let path = env::join_paths(mocks.chain(env::split_paths(&path)));
        tool.env("PATH", path.unwrap()).env("RUSTC", self.rustc());
        tool.env("REAL", Rustc::for_gpu().unwrap().sysroot.join("bin/rustc"));
        tool.env("CLAIM", format!("s/^release: .*/release: {release}/"));
        tool.env_remove("GPUINTRIN_RUSTC");
        tool
    }
}

#[test]
fn a_tested_rust_is_installed_once_and_then_found() {
    let machine = Machine::new("later-rust");
    let first = succeeds(&mut machine.tool("build", "1.120.0"));
    let said = text(&first);
    let (before, after) = said.split_once("rustup ran: ").unwrap();
    assert!(before.contains("Installing Rust 1.95.0"), "{said}");
    assert!(after.starts_with(INSTALL), "{said}");
    let path = String::from_utf8(first.stdout).unwrap();
    assert!(
        fs::read_to_string(path.trim_end())
            .unwrap()
            .contains(".entry sum(")
    );

    for (subcommand, release) in [("clippy", "1.120.0"), ("check", "1.96.0-nightly")] {
        let said = text(&succeeds(&mut machine.tool(subcommand, release)));
        assert_eq!(said.matches("Using Rust 1.9").count(), 1, "{said}");
        assert!(
            said.contains(release) && !said.contains("rustup ran"),
            "{said}"
        );
    }
}

#[test]
fn the_rustup_command_is_printed_if_it_cannot_be_run() {
    let machine = Machine::new("no-rustup");
    let advice = [
        "yours is 1.120.0",
        "GPUINTRIN_RUSTC",
        &format!("rustup {INSTALL}"),
    ];
    machine.0.write("offline", "");
    fails_with(&mut machine.tool("build", "1.120.0"), &advice);

    let bin = machine.0.folder.join("bin");
    fs::remove_file(bin.join("rustup")).unwrap();
    std::os::unix::fs::symlink(which::which("sed").unwrap(), bin.join("sed")).unwrap();
    let mut tool = machine.tool("build", "1.120.0");
    fails_with(tool.env("PATH", bin), &[advice[2], "there is no rustup"]);
}

/// The mock lists the ABI's new name, which the real rustc then refuses.
#[test]
#[ignore = "make test-full runs it"]
fn the_setting_overrides_the_choice_and_the_crate_follows_the_renamed_abi() {
    let machine = Machine::new("own-choice");
    let mut tool = machine.tool("check", "1.120.0");
    tool.env("GPUINTRIN_RUSTC", machine.rustc())
        .env("MAY_COMPILE", "1");
    let said = text(&tool.output().unwrap());
    for words in [
        "warning: GPUINTRIN_RUSTC names Rust 1.120.0",
        "found `llvm-intrinsic`",
    ] {
        assert!(said.contains(words), "{said}");
    }
    assert!(!said.contains("rustup ran"), "{said}");
    fails_with(
        tool.env("GPUINTRIN_RUSTC", "1.95"),
        &["the path of a rustc"],
    );
}

#[test]
fn the_version_of_llvm_follows_rustcs() {
    let machine = Machine::new("later-llvm");
    let mut tool = machine.tool("build", "");
    tool.env("CLAIM", "s/^LLVM version: .*/LLVM version: 39.1.0/");
    fails_with(&mut tool, &["apt-get install llvm-39 clang-39 lld-39"]);
}
