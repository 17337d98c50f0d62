//! Writes the macros that repeat tests for each target, since a macro cannot name modules from a table.

use gpuintrin_targets::{AMD_TARGETS, NVIDIA_TARGETS, Target};
use std::{env, fs, io, path::Path};

/// Where `make test` runs the tests that it has no time to run everywhere.
const QUICK: [&str; 3] = ["gfx942-wave64", "gfx1100-wave32", "sm_90"];

fn write_macro(name: &str, targets: &[Target], is_costly: bool) -> String {
    let module = |&target: &Target| {
        let Target { gpu, wave_size } = target;
        let name = match target.family().wave_sizes {
            [_] => gpu.to_owned(),
            _ => target.to_string().replace('-', "_"),
        };
        let mark = match is_costly && !QUICK.contains(&&*target.to_string()) {
            true => r#"#[ignore = "make test-full runs it"]"#,
            false => "",
        };
        format!(
            "on_target! {{ {name}, {gpu:?}, {wave_size}, $({mark} $(#[$own])* $name: $test),* }}\n"
        )
    };
    let modules = String::from_iter(targets.iter().map(module));
    let tests = "$($(#[$own:meta])* $name:ident: $test:expr),* $(,)?";
    format!("macro_rules! {name} {{ ({tests}) => {{\n{modules}}} }}\n")
}

fn main() -> io::Result<()> {
    let macros = [
        write_macro("always_on_amd_targets", &AMD_TARGETS, false),
        write_macro("on_amd_targets", &AMD_TARGETS, true),
        write_macro("on_nvidia_targets", &NVIDIA_TARGETS, true),
    ];
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("targets.rs"), macros.concat())
}
