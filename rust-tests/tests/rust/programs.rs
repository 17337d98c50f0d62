//! The programs `on-gpu` and `typed-launches`, as far as they go without a GPU.

use std::process::Command;

use anyhow::Result;
use gpuintrin_c_tests::suite::plan;
use gpuintrin_harness::{examples, root};

const ON_GPU: &str = env!("CARGO_BIN_EXE_on-gpu");

/// Checks whether the command succeeds, and that it prints each of `phrases`. Returns all that it prints.
#[track_caller]
fn assert_prints(command: &mut Command, succeeds: bool, phrases: &[&str]) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), succeeds, "{text}");
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
    text
}

/// The host crate's mock driver has an sm_86, which refuses every module.
#[test]
#[ignore = "make test-full runs it"]
fn a_bundle_runs_without_tools_and_goes_on_after_a_failure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (bundle, mut build) = (folder.path().join("a bundle"), Command::new(ON_GPU));
    build.args(["build", "--gpu=sm_80", "--random=2", "--random-seed=7"]);
    assert_prints(build.arg(&bundle), true, &[]);
    let (driver, mut cc) = (folder.path().join("libcuda.so.1"), Command::new("cc"));
    cc.arg(root().join("tools/host/tests/mock/driver.c"));
    cc.args(["-std=gnu2x", "-shared", "-fPIC", "-o"]);
    assert_prints(cc.arg(driver), true, &[]);
    let run = || {
        let mut run = Command::new(bundle.join("on-gpu"));
        run.env_clear().env("LD_LIBRARY_PATH", folder.path());
        run.current_dir(&bundle).args(["run", "."]);
        run
    };

    let (random, rust) = (1, 4);
    let files = plan::for_card("sm_80".parse()?).len()
        + random
        + rust
        + examples::all().count()
        + 2 * examples::whole::EXAMPLES.len();
    let all_failed = format!(" 0 passed; {files} failed");
    let report = assert_prints(&mut run(), false, &["random/sm_80-", &all_failed]);
    // `typed-launches` fails before it loads its code.
    let refusals = report.matches("no such instruction").count();
    assert_eq!(refusals, files - 1, "{report}");
    let only_rust = ["rust/sm_80-Api", " 0 passed; 4 failed"];
    assert_prints(run().arg("rust/"), false, &only_rust);
    assert_prints(run().arg("gfx"), false, &["nothing has `gfx` in its name"]);
    let advice = "run it with GPUINTRIN_SHARD=";
    assert_prints(run().env("GPUINTRIN_SHARD", "1000"), false, &[advice]);
    Ok(())
}

#[test]
fn on_gpu_refuses_an_unknown_gpu_and_leaves_nothing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (bundle, mut build) = (folder.path().join("bundle"), Command::new(ON_GPU));
    build.args(["build", "--gpu", "gfx803"]).arg(&bundle);
    assert_prints(&mut build, false, &["gfx803", "from gfx900"]);
    assert!(!bundle.exists());
    Ok(())
}

#[test]
fn on_gpu_refuses_a_folder_that_is_no_bundle() {
    let (folder, mut run) = (tempfile::tempdir().unwrap(), Command::new(ON_GPU));
    run.arg("run").arg(folder.path());
    assert_prints(&mut run, false, &["holds no bundle"]);
}

/// The program `typed-launches` with this choice of device, and with the machine's GPUs hidden.
fn typed_launches(choice: &str) -> Command {
    let mut program = Command::new(env!("CARGO_BIN_EXE_typed-launches"));
    program.envs(["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"].map(|name| (name, "-1")));
    program.env("GPUINTRIN_DEVICE", choice);
    program
}

#[test]
fn with_no_gpu_typed_launches_run_on_the_cpu_and_say_so() {
    let notice = "kernels run on the CPU, since there is no GPU";
    let phrases = [notice, "index 255 is out of bounds", "floats/src/lib.rs:"];
    assert_prints(&mut typed_launches(""), true, &phrases);
    assert!(!assert_prints(&mut typed_launches("cpu"), true, &[]).contains("since"));
}

#[test]
fn typed_launches_fail_without_the_gpu_that_was_asked_for() {
    assert_prints(&mut typed_launches("0"), false, &["there is no GPU"]);
    let usage = "GPUINTRIN_DEVICE takes `cpu` or a number";
    assert_prints(&mut typed_launches("gpu"), false, &[usage]);
}
