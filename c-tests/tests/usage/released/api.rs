//! Every item in the snapshots of `api/` is still there, and the library defines the C functions.

use std::fs;

use anyhow::{Result, ensure};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::root;

use super::released;
use super::snapshot::{self, C_AND_CPP, EXAMPLES, Items, RUST, Surface};
use crate::flags_for;

const KEEP_ITEMS: &str =
    "restore them, or remove the lines and add an upgrade step to CHANGELOG.md";

/// The items that `snapshot` lists for `platform`, and that are not among the `current` ones.
fn lost<'a>(snapshot: &'a str, platform: &str, current: &Items) -> Vec<&'a str> {
    let mut items = snapshot::items_for(snapshot, platform);
    items.retain(|item| !current.contains(*item));
    items
}

fn check_nothing_is_lost(surface: &Surface, platforms: &[&str], fix: &str) -> Result<()> {
    for platform in platforms {
        for (name, current) in (surface.list)(root(), platform)? {
            let lost = lost(&snapshot::read(name)?, platform, &current).join("\n");
            let message = format!("these items of api/{name}.txt are lost on {platform}; {fix}");
            ensure!(lost.is_empty(), "{message}:\n{lost}");
        }
    }
    Ok(())
}

#[test]
fn no_c_or_cpp_item_is_lost_on_amd_or_the_host() -> Result<()> {
    check_nothing_is_lost(&C_AND_CPP, &["gfx942", "host"], KEEP_ITEMS)
}

#[test]
fn no_rust_item_is_lost_on_amd_or_the_host() -> Result<()> {
    check_nothing_is_lost(&RUST, &["gfx942", "host"], KEEP_ITEMS)
}

#[test]
#[ignore = "make test-full runs it"]
fn no_item_is_lost_on_any_platform() -> Result<()> {
    check_nothing_is_lost(&C_AND_CPP, C_AND_CPP.platforms, KEEP_ITEMS)?;
    check_nothing_is_lost(&RUST, RUST.platforms, KEEP_ITEMS)
}

#[test]
fn an_example_that_has_changed_has_a_frozen_copy() -> Result<()> {
    let fix = "copy the released files into frozen/, and test them";
    check_nothing_is_lost(&EXAMPLES, EXAMPLES.platforms, fix)
}

#[test]
fn an_item_is_lost_with_its_type_or_on_one_platform() -> Result<()> {
    let kept = "__gpu_lane_id: uint32_t (void)\n#define GPUINTRIN_RS_CPU\tcpu";
    let gone = ["__gpu_lane_id: uint64_t (void)", "#define GPUINTRIN_RS_CPU"];
    let snapshot = format!("{kept}\n{}", gone.join("\n"));
    for (platform, expected) in [("gfx942", &gone[..]), ("cpu", &gone[..1])] {
        let current = snapshot::c_items(root(), platform)?;
        assert_eq!(lost(&snapshot, platform, &current), expected);
    }
    Ok(())
}

/// Writes `addresses.c`: `api/c.c` and the address of each released function, which the library must then define.
fn write_addresses(project: &Project, platform: &str) -> Result<()> {
    let mut source = fs::read_to_string(released("api/c.c"))?;
    for item in snapshot::items_for(&snapshot::read("c")?, platform) {
        if let Some((name, _)) = item.split_once(':').filter(|_| item.starts_with("__gpu_")) {
            let pointer = format!("__typeof__({name}) *const has{name} = {name}");
            source += &format!("__attribute__((used)) static {pointer};\n");
        }
    }
    assert!(source.contains("has__gpu_tile_add_f32"), "c.txt is empty");
    project.write("addresses.c", &source)
}

#[test]
fn c_and_cpp_compile_and_link_on_both_vendors() -> Result<()> {
    let project = Project::new(22)?;
    for (usage, gpu, kernel) in [
        ("amdgcn", "gfx942", "amdgpu_kernel void @kernel("),
        ("nvptx64", "sm_90", "ptx_kernel void @kernel("),
    ] {
        write_addresses(&project, gpu)?;
        let compile = |source: &str| project.ir(usage, &format!("{} {source}", flags_for(gpu)));
        let module = compile("-xc -std=c99 addresses.c")?;
        let is_undefined = |line: &&str| line.starts_with("declare") && line.contains("@__gpu_");
        assert_eq!(module.lines().find(is_undefined), None, "{usage}");
        assert!(module.contains(kernel), "{usage}");
        compile("-xc++ -std=c++11 addresses.c")?;
        compile("-xc++ -std=c++11 $ROOT/c-tests/released/api/cpp.cpp")?;
    }
    Ok(())
}

#[test]
fn c_links_on_the_host() -> Result<()> {
    let project = Project::new(22)?;
    project.write("main.c", "int main(void) {}")?;
    write_addresses(&project, "host")?;
    let mut clang = project.clang_with_libomp()?;
    project.build(clang.args(["main.c", "addresses.c"]), "openmp", "out")
}
