//! The commands that users type, and the files and names that those install.

use std::process::Command;

use super::INSTALLED_FILES;
use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::Project;
use gpuintrin_harness::root;

use super::cargo_gpuintrin;

const USAGES: [&str; 4] = ["amdgcn", "nvptx64", "hip", "openmp"];

fn make() -> Command {
    let mut make = Command::new("make");
    make.current_dir(root()).env_remove("MAKEFLAGS");
    make
}

#[test]
fn make_has_its_targets() -> Result<()> {
    let help = run(make().arg("help"))?;
    for target in "demo test test-gpu bench bench-gpu install dist lint generate".split(' ') {
        assert!(
            help.contains(&format!("make {target} ")),
            "{target}:\n{help}"
        );
        let recipe = run(make().args(["--dry-run", target]))?;
        assert!(
            recipe.split_whitespace().any(|word| word == target),
            "{recipe}"
        );
    }
    let demo = make().args(["demo", "FILE=no such file"]).output()?;
    assert!(String::from_utf8(demo.stderr)?.contains("no such file"));
    Ok(())
}

#[test]
fn make_install_gives_the_paths_and_the_names() -> Result<()> {
    let mut project = Project::new(22)?;
    run(make()
        .args(["install", "PREFIX=/opt/gpu"])
        .arg(format!("DESTDIR={}", project.path("root").display()))
        .arg(format!("CLANG={}", project.clang.path.display())))?;
    project.prefix = project.path("root/opt/gpu");
    for file in INSTALLED_FILES {
        assert!(project.prefix.join(file).is_file(), "{file} is missing");
    }

    let mut lists = "cmake_minimum_required(VERSION 3.21)
        project(names NONE)
        find_package(gpuintrin-rs 0.1 REQUIRED)\n"
        .to_owned();
    for usage in USAGES {
        project.flags(usage, &["--atleast-version=0.1.0"])?;
        for target in ["::", "-"].map(|joint| format!("gpuintrin-rs{joint}{usage}")) {
            lists += &format!("get_target_property(unused {target} TYPE)\n");
        }
    }
    project.write("CMakeLists.txt", &lists)?;
    run(&mut project.cmake(&project.path(""))).map(drop)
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
