//! `make install` and `make dist`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

use gpuintrin_harness::examples::languages;
use gpuintrin_harness::{Cuda, Header};
use walkdir::WalkDir;

use crate::*;

/// The files that users' builds depend on, by their folder under the prefix.
#[rustfmt::skip]
const RELEASED_FILES: [(&str, &str); 8] = [
    ("include", "gpuintrin_rs.h gpuintrin_rs.hpp gpuintrin_rs_cpu.h gpuintrin_rs_cpu.hpp"),
    ("include/gpuintrin_rs/compat", "gpuintrin.h spirvintrin.h"),
    ("lib", "libgpuintrin_rs.a libgpuintrin_rs_cpu.a"),
    ("lib/cmake/gpuintrin-rs", "gpuintrin-rs-config.cmake gpuintrin-rs-config-version.cmake"),
    ("lib/gpuintrin-rs", "amdgcn.bc amdgcnspirv.bc nvptx64.bc spirv64.bc spirv64-intel.bc cpu.rsp"),
    ("lib/pkgconfig", "gpuintrin-rs-amdgcn.pc gpuintrin-rs-amdgcnspirv.pc gpuintrin-rs-cpu.pc gpuintrin-rs-headers.pc gpuintrin-rs-hip.pc"),
    ("lib/pkgconfig", "gpuintrin-rs-nvptx64.pc gpuintrin-rs-openmp.pc gpuintrin-rs-spirv64.pc gpuintrin-rs-spirv64-intel.pc"),
    ("share/doc/gpuintrin-rs", "LICENSE-APACHE LICENSE-MIT"),
];

/// The program that `make install` and `make dist` run.
fn package(project: &Project, arguments: &str) -> Command {
    project.command(tool("gpuintrin-package"), arguments)
}

/// Runs `make install` for the project's clang and later ones, and then moves the files to the project's prefix.
fn install_and_move(project: &mut Project) -> Result<()> {
    let mut make = make("install PREFIX=/opt/gpu");
    make.arg(format!("DESTDIR={}", project.path("staging").display()));
    run(make.arg(format!("CLANG={}", project.clang.path.display())))?;
    project.prefix = project.path("moved here");
    let staged = project.path("staging/opt/gpu");
    Ok(fs::rename(staged, &project.prefix)?)
}

/// Each file below `folder`, by its relative path.
fn files(folder: &Path) -> Result<BTreeMap<String, Metadata>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?.display().to_string();
        files.insert(name, entry.metadata()?);
    }
    files.retain(|_, metadata| metadata.is_file());
    Ok(files)
}

#[test]
fn the_released_files_go_to_destdir_and_can_be_moved() -> Result<()> {
    let mut project = Project::new(19)?;
    install_and_move(&mut project)?;
    let installed = files(&project.prefix)?;
    let is_internal = |it: &&str| {
        it.starts_with("include/gpuintrin_rs/") || it.ends_with(".cfg") || it.contains("cpu-cc")
    };
    let mut others = BTreeSet::from_iter(installed.keys().map(String::as_str));
    for (folder, names) in RELEASED_FILES {
        for path in names.split(' ').map(|name| format!("{folder}/{name}")) {
            assert!(others.remove(&*path), "{path} is missing");
        }
    }
    assert!(others.iter().all(is_internal), "{others:?}");
    for (name, metadata) in &installed {
        let mode = if name.contains("bin/") { 0o755 } else { 0o644 };
        assert_eq!(metadata.mode() & 0o777, mode, "{name}");
    }

    let home = std::env::home_dir().unwrap_or_default().join(".");
    for place in [root(), &home, &project.path(""), Path::new("/opt/gpu")] {
        let mut grep = project.command("grep", "-rlF $PREFIX -e");
        let output = grep.arg(place).output()?;
        // Status 1 means that nothing matched.
        assert_eq!(output.status.code(), Some(1), "{place:?}: {output:?}");
    }
    languages::argmax(&project, &example("c/argmax.c"))
}

#[test]
fn a_second_install_replaces_only_the_files_that_differ() -> Result<()> {
    let project = Project::new(22)?;
    run(&mut package(&project, "install --prefix=tree"))?;
    let before = files(&project.path("tree"))?;
    project.write("tree/include/gpuintrin_rs.h", "damaged")?;
    // This names the same folder in another way.
    run(&mut package(&project, "install --prefix=/tree --destdir=."))?;
    let mut changed = files(&project.path("tree"))?;
    changed.retain(|name, file| before.get(name).map(Metadata::ino) != Some(file.ino()));
    assert!(changed.keys().eq(["include/gpuintrin_rs.h"]), "{changed:?}");
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn a_failure_leaves_nothing_behind() -> Result<()> {
    let project = Project::new(22)?;
    fs::create_dir(project.path("tree"))?;
    project.write("tree/share", "a file where the last folder goes")?;
    for (arguments, words) in [
        ("install --prefix=tree", "cannot write"),
        ("install --prefix=tree/share/below", "give a PREFIX"),
        ("install --prefix=tree --clang=gcc", "is not clang"),
        ("install --prefix=tree --clang=clang-0", "cannot find"),
    ] {
        assert_one_error(package(&project, arguments), words);
        assert_eq!(fs::read_dir(project.path("tree"))?.count(), 1);
    }
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn a_clang_older_than_the_one_named_is_told_so() -> Result<()> {
    let (mut new, mut old) = (project(22)?, project(19)?);
    install_and_move(&mut new)?;
    languages::argmax(&new, &example("c/argmax.c"))?;

    // Clang loads the bitcode before it reads the header, so each of them has its own message.
    old.prefix = new.prefix.clone();
    for (option, words) in [("-c", "needs_clang_22"), ("-fsyntax-only", "with CLANG")] {
        let flags = format!("-mcpu=gfx942 {option} first.c");
        assert_one_error(old.cc_for("amdgcn", &flags)?, words);
    }
    Ok(())
}

/// The tarball and the wheel.
fn dist(project: &Project) -> Result<[PathBuf; 2]> {
    let printed = run(&mut package(project, "dist"))?;
    let (tarball, wheel) = printed.trim_end().split_once('\n').context("one path")?;
    Ok([tarball.into(), wheel.into()])
}

#[test]
#[ignore = "make test-full runs it"]
fn the_wheel_serves_hip_and_cmake_with_nvcc() -> Result<()> {
    let project = project(22)?;
    let mut pip = project.command("python3", "-m pip install --no-index --target site");
    run(pip.arg(&dist(&project)?[1]).env("PIP_USER", "0"))?;
    let ask = |function| {
        let (mut python, code) = (
            project.command("python3", "-c"),
            format!("import gpuintrin_rs; print(gpuintrin_rs.{function}(), end='')"),
        );
        run(python.arg(code).env("PYTHONPATH", "site"))
    };
    let mut clang = project.cc(&format!(
        "-xhip --offload-arch=gfx1100 {NO_SDK} {DEVICE_ONLY} -O2 first.c -o out -I"
    ))?;
    silently(clang.arg(ask("get_include")?))?;
    probe::check(
        &project.load("out")?.built_with(Header::Bodies),
        "first",
        32,
    )?;

    let mut cmake = project.cmake(&example("nvcc"));
    cmake
        .env("CMAKE_PREFIX_PATH", ask("get_cmake_dir")?)
        .env_remove("CC");
    cmake.env("CUDACXX", Cuda::V12_4.nvcc()?.get_program());
    run(cmake.env("CUDAARCHS", "70;90"))?;
    project.cmake_build()?;
    ensure!(
        project.path("build/row_sums").is_file(),
        "nothing was built"
    );
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn the_archives_are_reproducible_and_the_tarball_is_complete() -> Result<()> {
    let mut project = Project::new(22)?;
    let [tarball, wheel] = dist(&project)?;
    let first = [fs::read(&tarball)?, fs::read(&wheel)?];
    run(package(&project, "dist").env("TZ", "Asia/Tokyo"))?;
    assert!(
        [fs::read(&tarball)?, fs::read(&wheel)?] == first,
        "a second run differs"
    );

    let tar = |flags| run(project.command("tar", flags).arg(&tarball));
    for entry in tar("--utc -tvf")?.lines() {
        assert!(entry.contains(" 0/0 ") && entry.contains(" 2000-01-01 00:00 "));
    }
    tar("--strip-components=1 -xf")?;
    project.prefix = project.path("");
    project.compile("cpu", cpu::TOTAL)?;
    cpu::check_total(&project, "out")?;
    languages::argmax(&project, &example("c/argmax.c"))
}
