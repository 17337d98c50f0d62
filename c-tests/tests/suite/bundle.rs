//! The `gpu-suite` program, as far as it goes without a GPU.

use anyhow::Result;
use cargo_gpuintrin::process;
use gpuintrin_c_tests::suite::plan;
use gpuintrin_harness::{NVIDIA_TARGETS, root};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_gpu-suite");

/// What the command says as it fails.
fn refusal(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    assert!(!output.status.success());
    Ok(String::from_utf8(output.stderr)?)
}

#[test]
fn a_bundle_runs_without_tools_and_goes_on_after_a_failure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bundle = folder.path().join("a bundle");
    let target = NVIDIA_TARGETS[1];
    let build = Command::new(PROGRAM)
        .args(["build", "--without-clang-23", "--gpu", target.gpu])
        .args(["--random", "2", "--random-seed", "7"])
        .arg(&bundle)
        .output()?;
    assert!(
        build.status.success(),
        "{}",
        String::from_utf8_lossy(&build.stderr)
    );
    for module in plan::everything(target) {
        assert_eq!(
            bundle.join(format!("{module}.ptx")).is_file(),
            module.toolchain.clang != 23,
            "{module}"
        );
    }

    // The launcher's mock driver has an sm_86, which refuses every module.
    let mut cc = Command::new("cc");
    cc.args(["-std=gnu2x", "-shared", "-fPIC", "-o"])
        .arg(folder.path().join("libcuda.so.1"));
    process::run(cc.arg(root().join("devtools/gpu-launcher/tests/mock/driver.c")))?;
    let mut run = Command::new(bundle.join("gpu-suite"));
    let run = run
        .env_clear()
        .env("LD_LIBRARY_PATH", folder.path())
        .arg("run")
        .arg(&bundle)
        .output()?;
    let report = String::from_utf8(run.stdout)?;
    let planned = plan::everything(target)
        .iter()
        .filter(|module| module.toolchain.clang != 23)
        .count();
    let modules = planned + 1;
    assert!(report.contains("sm_80-random_7-clang"), "{report}");
    assert!(!run.status.success());
    assert!(
        report.contains("left out: the kernels that need clang 23"),
        "{report}"
    );
    assert_eq!(
        report.matches("no such instruction").count(),
        modules,
        "{report}"
    );
    assert!(
        report.ends_with(&format!("\n0 passed, {modules} failed\n")),
        "{report}"
    );
    Ok(())
}

#[test]
fn an_unknown_gpu_is_refused_and_leaves_nothing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bundle = folder.path().join("bundle");
    let message = refusal(
        Command::new(PROGRAM)
            .args(["build", "--gpu", "gfx803"])
            .arg(&bundle),
    )?;
    assert!(
        message.contains("gfx803") && message.contains("from gfx900 on"),
        "{message}"
    );
    assert!(!bundle.exists());
    Ok(())
}

#[test]
fn a_folder_that_is_no_bundle_is_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let message = refusal(Command::new(PROGRAM).arg("run").arg(folder.path()))?;
    assert!(message.contains("gpu-suite build"), "{message}");
    Ok(())
}
