//! Every item in the snapshots of `api/` is still there, and the library defines the C functions.

use super::released;
use super::snapshot::{self, Items, PLATFORMS};
use crate::*;

tests! {
    c_and_cpp_compile_and_link_on_both_vendors: quick(22);
    c_links_on_the_host: quick(22);
}

/// The items that `snapshot` lists for `platform`, and that are not among the `current` ones.
fn lost<'a>(snapshot: &'a str, platform: &'a str, current: &Items) -> Vec<&'a str> {
    let mut items = snapshot::items_for(snapshot, platform);
    let made_safe = |item: &str| item.replacen("pub unsafe fn ", "pub fn ", 1);
    items.retain(|item| !current.contains(*item) && !current.contains(&made_safe(item)));
    items
}

fn check_nothing_is_lost(platform: &str) -> Result<()> {
    for (name, current) in snapshot::list(root(), platform)? {
        let lost = lost(&snapshot::read(name)?, platform, &current).join("\n");
        let fix = match name {
            "examples" => "copy the released files into frozen/, and test them",
            _ => "restore them, or remove the lines and add an upgrade step to CHANGELOG.md",
        };
        let message = format!("these items of api/{name}.txt are lost on {platform}; {fix}");
        ensure!(lost.is_empty(), "{message}:\n{lost}");
    }
    Ok(())
}

#[test]
fn no_item_or_example_is_lost_on_amd_or_the_host() -> Result<()> {
    check_nothing_is_lost("gfx942").and(check_nothing_is_lost("host"))
}

#[test]
#[ignore = "make test-full runs it"]
fn no_item_is_lost_on_any_platform() -> Result<()> {
    PLATFORMS.into_iter().try_for_each(check_nothing_is_lost)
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

fn c_and_cpp_compile_and_link_on_both_vendors(project: &Project) -> Result<()> {
    for (usage, gpu, kernel) in [
        ("amdgcn", "gfx942", "amdgpu_kernel void @kernel("),
        ("nvptx64", "sm_90", "ptx_kernel void @kernel("),
    ] {
        write_addresses(project, gpu)?;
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

fn c_links_on_the_host(project: &Project) -> Result<()> {
    project.write("main.c", "int main(void) {}")?;
    write_addresses(project, "host")?;
    let mut clang = project.clang_with_libomp()?;
    project.build(clang.args(["main.c", "addresses.c"]), "openmp", "out")
}
