//! The program, as far as it goes without a GPU.

use anyhow::Result;
use gpuintrin_c_tests::suite::plan;
use gpuintrin_harness::{Target, root};
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_on-gpu");

/// All that the command says, as it ends in the expected way.
#[track_caller]
fn said(command: &mut Command, succeeds: bool) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), succeeds, "{text}");
    text
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

/// Builds a bundle in `folder`, and gives a way to run it with no tools but the host crate's mock
/// driver. That has an sm_86, which refuses every module.
fn build(folder: &Path, options: &str) -> impl Fn() -> Command {
    let bundle = folder.join("a bundle");
    said(
        Command::new(PROGRAM)
            .arg("build")
            .arg(&bundle)
            .args(options.split(' ')),
        true,
    );
    let mut cc = Command::new("cc");
    cc.args(["-std=gnu2x", "-shared", "-fPIC", "-o"]);
    cc.arg(folder.join("libcuda.so.1"));
    said(cc.arg(root().join("tools/host/tests/mock/driver.c")), true);
    move || {
        let mut run = Command::new(bundle.join("on-gpu"));
        run.env_clear().env("LD_LIBRARY_PATH", folder);
        run.current_dir(&bundle).args(["run", "."]);
        run
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn a_bundle_runs_without_tools_and_goes_on_after_a_failure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let run = build(folder.path(), "--gpu sm_80 --random 2 --random-seed 7");
    let planned = plan::everything(Target::new("sm_80", 32)).len();
    let (random, rust, examples) = (1, 4, 1);
    let files = planned + random + rust + examples;

    let report = said(&mut run(), false);
    // The typed program fails before it loads its code.
    assert_eq!(
        report.matches("no such instruction").count(),
        files - 1,
        "{report}"
    );
    let tally = format!("\n0 passed, {files} failed\n");
    assert_says(&report, &["c/sm_80-random_7-clang", &tally]);

    let only = |text| said(run().args(["--only", text]), false);
    assert_says(
        &only("rust/"),
        &["rust/api-sm_80", "\n0 passed, 4 failed\n"],
    );
    assert_says(&only("gfx"), &["nothing has `gfx` in its name"]);
    let other_turn = said(run().env("GPUINTRIN_TURN", "1000"), false);
    assert_says(&other_turn, &["run it with GPUINTRIN_TURN="]);
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_benchmark_is_a_part_under_clang_23() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let run = build(folder.path(), "bench --gpu sm_80 --gpu gfx942");
    let report = said(run().args(["--rows", "lane_add_u32"]), false);
    let left_out = "left out: gfx942-wave64, which this GPU cannot run";
    assert_says(&report, &[left_out, "nvcc", "\n0 passed, 1 failed\n"]);
    Ok(())
}

#[test]
fn an_unknown_gpu_is_refused_and_leaves_nothing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bundle = folder.path().join("bundle");
    let mut build = Command::new(PROGRAM);
    build.args(["build", "--gpu", "gfx803"]).arg(&bundle);
    assert_says(&said(&mut build, false), &["gfx803", "from gfx900"]);
    assert!(!bundle.exists());
    Ok(())
}

#[test]
fn a_folder_that_is_no_bundle_is_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let message = said(Command::new(PROGRAM).arg("run").arg(folder.path()), false);
    assert_says(&message, &["on-gpu build"]);
    Ok(())
}
