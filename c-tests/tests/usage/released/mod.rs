//! What has been released must keep working. Additions pass these tests; removals and changes fail.
//!
//! In `c-tests/released`, `api/` lists the released C, C++ and Rust items and the examples. `frozen/` holds,
//! unedited, each released example that has since changed. This file tests the commands and names that users type.

mod api;
mod examples;
mod snapshot;

use crate::*;

tests! {
    pkg_config_and_cmake_have_their_names: quick(22);
}

fn released(path: &str) -> PathBuf {
    root().join("c-tests/released").join(path)
}

fn cargo_gpuintrin(arguments: &str) -> Command {
    let mut tool = Command::new(tool("cargo-gpuintrin"));
    tool.arg("gpuintrin").args(arguments.split_whitespace());
    tool.current_dir(root());
    tool
}

#[test]
fn make_has_its_targets() -> Result<()> {
    let help = run(&mut make("help"))?;
    for target in "demo test test-gpu bench bench-gpu install dist lint generate".split(' ') {
        assert!(help.contains(&format!("make {target} ")), "{target}");
        let recipe = run(make("--dry-run").arg(target))?;
        assert!(recipe.split_whitespace().any(|it| it == target), "{recipe}");
    }
    let demo = make("demo").arg("FILE=no such file").output()?;
    assert!(String::from_utf8(demo.stderr)?.contains("no such file"));
    Ok(())
}

fn pkg_config_and_cmake_have_their_names(project: &Project) -> Result<()> {
    let mut lists = "project(names NONE)\nfind_package(gpuintrin-rs 0.1 REQUIRED)\n".to_owned();
    for usage in ["amdgcn", "nvptx64", "hip", "openmp"] {
        project.pkg_config(usage, "--atleast-version=0.1.0")?;
        for target in ["::", "-"].map(|joint| format!("gpuintrin-rs{joint}{usage}")) {
            lists += &format!("get_target_property(unused {target} TYPE)\n");
        }
    }
    run(&mut cmake::configure(project, &lists)?).map(drop)
}

/// An argument that the tool does not take is refused before `--help` is reached.
#[test]
fn cargo_gpuintrin_takes_its_arguments() -> Result<()> {
    let long = "--gpu=a,b --gpu=c --package=p --manifest-path=m --target-dir=t --features=f \
        --features=g --all-features --no-default-features --locked --offline --release";
    let short = "--gpu a -p p -F f -r";
    for arguments in [
        "new folder --name=n --git=url",
        &format!("build {long} --wave-size=64 --output=o"),
        &format!("build {short} -o o"),
        &format!("check {long}"),
        &format!("check {short}"),
        &format!("clippy {long}"),
        &format!("clippy {short}"),
    ] {
        run(cargo_gpuintrin(arguments).arg("--help"))?;
    }
    assert!(run(&mut cargo_gpuintrin("clippy --help"))?.contains("[-- <"));
    assert!(run(&mut cargo_gpuintrin("--version"))?.starts_with("cargo-gpuintrin "));
    Ok(())
}
