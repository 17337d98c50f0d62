//! Running other programs.

use std::env;
use std::process::{Command, ExitCode, Output};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

/// The cargo that started this program, or else the one on `PATH`.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs `command` and returns its standard output. A failure carries its standard error.
pub fn run(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&succeed(command)?.stdout).into_owned())
}

/// Runs `command` and returns its standard error, where LLVM's tools print their analyses.
pub(crate) fn report(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&succeed(command)?.stderr).into_owned())
}

fn succeed(command: &mut Command) -> Result<Output> {
    let program = command.get_program().display().to_string();
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed ({}):\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(output)
}

/// Announces a slow step in cargo's style and shows a spinner on a terminal while it runs.
pub fn with_progress<T>(verb: &str, subject: &str, step: impl FnOnce() -> T) -> T {
    eprintln!("{verb:>12} {subject}");
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = step();
    spinner.finish_and_clear();
    result
}

/// Ends a program, with its error and the causes on one line.
pub fn exit_code(outcome: Result<()>) -> ExitCode {
    let report = |error| eprintln!("error: {error:#}");
    (outcome.map_err(report)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
