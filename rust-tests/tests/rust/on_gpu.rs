//! `on-gpu`, as far as it goes without a GPU.

use anyhow::Result;
use gpuintrin_c_tests::suite::plan;
use gpuintrin_harness::{examples, root};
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

/// The host crate's mock driver has an sm_86, which refuses every module.
#[test]
#[ignore = "make test-full runs it"]
fn a_bundle_runs_without_tools_and_goes_on_after_a_failure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (bundle, options) = (
        folder.path().join("a bundle"),
        ["--gpu=sm_80", "--random=2", "--random-seed=7"],
    );
    said(
        Command::new(PROGRAM)
            .arg("build")
            .arg(&bundle)
            .args(options),
        true,
    );
    let mut cc = Command::new("cc");
    cc.args(["-std=gnu2x", "-shared", "-fPIC", "-o"])
        .arg(folder.path().join("libcuda.so.1"));
    said(cc.arg(root().join("tools/host/tests/mock/driver.c")), true);
    let run = || {
        let mut run = Command::new(bundle.join("on-gpu"));
        run.env_clear()
            .env("LD_LIBRARY_PATH", folder.path())
            .current_dir(&bundle)
            .args(["run", "."]);
        run
    };

    let (random, rust) = (1, 4);
    let files = plan::for_card("sm_80".parse()?).len() + random + rust + examples::all().count();
    let report = said(&mut run(), false);
    // The typed program fails before it loads its code.
    assert_eq!(
        report.matches("no such instruction").count(),
        files - 1,
        "{report}"
    );
    assert_says(
        &report,
        &["random/sm_80-clang", &format!(" 0 passed; {files} failed")],
    );
    assert_says(
        &said(run().arg("rust/"), false),
        &["rust/sm_80-Api", " 0 passed; 4 failed"],
    );
    assert_says(
        &said(run().arg("gfx"), false),
        &["nothing has `gfx` in its name"],
    );
    assert_says(
        &said(run().env("GPUINTRIN_SHARD", "1000"), false),
        &["run it with GPUINTRIN_SHARD="],
    );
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
    assert_says(&message, &["holds no bundle"]);
    Ok(())
}
