//! Every item in the snapshots of `api/` is still there, and the library defines the C functions.
//!
//! With `GPUINTRIN_NEW_RELEASE=CHECKOUT`, these tests first rewrite the snapshots from that checkout.

use std::path::PathBuf;
use std::{env, fs};

use super::released;
use super::snapshot::{C, CPP, CRATES, EXAMPLES, Surface};
use anyhow::{Result, ensure};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::root;
use gpuintrin_package::flags::for_target;

const KEEP_ITEMS: &str =
    "restore them, or remove the lines and add an upgrade step to CHANGELOG.md";

fn snapshot(surface: &Surface) -> Result<String> {
    let path = released(&format!("api/{}.txt", surface.name));
    Ok(fs::read_to_string(path)?)
}

fn check_nothing_is_lost(surface: &Surface, fix: &str) -> Result<()> {
    let name = surface.name;
    if let Some(checkout) = env::var_os("GPUINTRIN_NEW_RELEASE") {
        let list = surface.list(&fs::canonicalize(checkout)?)?;
        fs::write(released(&format!("api/{name}.txt")), list)?;
    }
    let lost = surface.lost(&snapshot(surface)?, root())?.join("\n");
    ensure!(
        lost.is_empty(),
        "these lines of api/{name}.txt no longer hold; {fix}:\n{lost}"
    );
    Ok(())
}

#[test]
fn no_c_or_cpp_item_is_lost() -> Result<()> {
    ([C, CPP].iter()).try_for_each(|it| check_nothing_is_lost(it, KEEP_ITEMS))
}

#[test]
fn no_rust_item_is_lost() -> Result<()> {
    (CRATES.iter()).try_for_each(|it| check_nothing_is_lost(it, KEEP_ITEMS))
}

#[test]
fn an_example_that_has_changed_has_a_frozen_copy() -> Result<()> {
    check_nothing_is_lost(
        &EXAMPLES,
        "copy the released files into frozen/, and test them",
    )
}

#[test]
fn an_item_is_lost_with_its_type_or_on_one_platform() -> Result<()> {
    let lost = ["__gpu_lane_id: uint64_t (void)", "#define GPUINTRIN_RS_CPU"];
    let kept = [
        "__gpu_lane_id: uint32_t (void)",
        "#define GPUINTRIN_RS_CPU\tcpu",
    ];
    assert_eq!(C.lost(&[kept, lost].concat().join("\n"), root())?, lost);
    Ok(())
}

/// Writes `api/c.c` with the address of each released function, which asks the library for its definition.
fn with_addresses(project: &Project, platform: &str) -> Result<PathBuf> {
    let mut source = fs::read_to_string(released("api/c.c"))?;
    for line in snapshot(&C)?.lines().filter(|it| it.starts_with("__gpu_")) {
        let (item, platforms) = line.split_once('\t').unwrap_or((line, platform));
        if let Some((name, _)) = item
            .split_once(':')
            .filter(|_| platforms.contains(platform))
        {
            source += &format!(
                "__attribute__((used)) static __typeof__({name}) *const has{name} = {name};\n"
            );
        }
    }
    ensure!(
        source.contains("has__gpu_tile_add_f32"),
        "c.txt has no functions"
    );
    project.write("addresses.c", &source)
}

#[test]
fn c_and_cpp_compile_and_link_on_both_vendors() -> Result<()> {
    let project = Project::new(22)?;
    for (usage, gpu, kernel) in [
        ("amdgcn", "gfx942", "amdgpu_kernel"),
        ("nvptx64", "sm_90", "ptx_kernel"),
    ] {
        let compile = |file: &PathBuf, language: [&str; 2]| -> Result<String> {
            let mut clang = project.clang()?;
            clang.args(for_target(gpu.parse()?));
            clang.args(language).arg(file);
            project.compile(clang.args(["-S", "-emit-llvm"]), usage, "out.ll")?;
            Ok(fs::read_to_string(project.path("out.ll"))?)
        };
        let addresses = with_addresses(&project, gpu)?;
        let module = compile(&addresses, ["-xc", "-std=c99"])?;
        let is_undefined = |line: &&str| line.starts_with("declare") && line.contains("@__gpu_");
        assert_eq!(module.lines().find(is_undefined), None, "{usage}");
        assert!(
            module.contains(&format!("{kernel} void @kernel(")),
            "{usage}"
        );
        for file in [addresses, released("api/cpp.cpp")] {
            compile(&file, ["-xc++", "-std=c++11"])?;
        }
    }
    Ok(())
}

#[test]
fn c_links_on_the_host() -> Result<()> {
    let project = Project::new(22)?;
    let main = project.write("main.c", "int main(void) {}")?;
    let addresses = with_addresses(&project, "host")?;
    let mut clang = project.clang_with_libomp()?;
    project.build(clang.args([main, addresses]), "openmp", "app")
}
