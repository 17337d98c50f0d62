//! The `gpu-suite` program, as far as it goes without a GPU.

use anyhow::Result;
use gpuintrin_c_tests::suite::plan;
use gpuintrin_harness::NVIDIA_TARGETS;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_gpu-suite");

/// What the command says as it fails.
fn refusal(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    assert!(!output.status.success());
    Ok(String::from_utf8(output.stderr)?)
}

#[test]
fn a_bundle_holds_every_module_and_a_program_that_needs_no_tools() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bundle = folder.path().join("a bundle");
    let target = NVIDIA_TARGETS[1];
    let build = Command::new(PROGRAM)
        .args(["build", "--without-clang-23", "--gpu", target.gpu])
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

    // With a GPU it gets as far as the choice of modules.
    let mut run = Command::new(bundle.join("gpu-suite"));
    let message = refusal(
        run.env_clear()
            .args(["run", "--only", "nothing"])
            .arg(&bundle),
    )?;
    let reasons = [
        "no usable GPU",
        "can run nothing",
        "no module's name contains",
    ];
    assert!(
        reasons.iter().any(|reason| message.contains(reason)),
        "{message}"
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
