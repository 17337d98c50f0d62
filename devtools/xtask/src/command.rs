//! Runs programs with their output going to the user's terminal.

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_package::paths::{root, target_dir};
use std::ffi::{OsStr, OsString};
use std::{iter, process::Command};

/// A cargo command that runs in the checkout.
pub fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = process::cargo();
    cargo.current_dir(root()).args(arguments);
    cargo
}

/// Builds and runs one of the workspace's programs.
pub fn run_tool(name: &str, arguments: &[&str], extra: &[OsString]) -> Result<()> {
    // Selecting the workspace gives each dependency the features that `make test` builds it with.
    let mut build = cargo(&["build", "--workspace", "--all-features", "--bin", name]);
    run(build.arg("--target-dir").arg(target_dir()))?;
    let mut tool = Command::new(target_dir().join("debug").join(name));
    let status = tool.args(arguments).args(extra).status();
    let status = status.with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// Runs `command` with its output going to the user.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status();
    let status = status.with_context(|| format!("cannot run `{}`", spelled(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", spelled(command));
    Ok(())
}

/// `command` as it would be typed into a shell.
pub fn spelled(command: &Command) -> String {
    let words = iter::once(command.get_program()).chain(command.get_args());
    let words = Vec::from_iter(words.map(OsStr::to_string_lossy));
    shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_else(|_| words.join(" "))
}
