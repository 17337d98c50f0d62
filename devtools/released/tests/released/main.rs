//! The released surface, as its users meet it.

mod api;
mod commands;
mod examples;

use std::process::Command;
use std::sync::OnceLock;

use anyhow::Result;
use cargo_gpuintrin::process::{cargo, run};
use gpuintrin_harness::{root, target_dir};
use gpuintrin_released::ceilings::Table;

fn cargo_gpuintrin(arguments: &str) -> Command {
    static BUILT: OnceLock<String> = OnceLock::new();
    BUILT.get_or_init(|| {
        let mut build = cargo();
        build.args([
            "build",
            "--workspace",
            "--all-features",
            "--bin=cargo-gpuintrin",
        ]);
        run(build.current_dir(root())).expect("the tool builds")
    });
    let mut tool = Command::new(target_dir().join("debug/cargo-gpuintrin"));
    tool.arg("gpuintrin").args(arguments.split_whitespace());
    tool.current_dir(root());
    tool
}

#[test]
fn each_function_keeps_its_ceilings_on_one_target() -> Result<()> {
    Table::read()?.check(|share| share == 0)
}

#[test]
#[ignore = "make test-full runs it"]
fn each_function_keeps_its_ceilings_on_the_other_targets() -> Result<()> {
    Table::read()?.check(|share| share != 0)
}
