//! Writes the macros that repeat tests for each target, since a macro cannot name modules from a table.

use gpuintrin_targets::{AMD_TARGETS, NVIDIA_TARGETS, Target};
use std::{env, fs, io, path::Path};

/// `make test` runs the tests on one in `stride` of the targets.
fn write_macro(name: &str, targets: &[Target], stride: usize) -> String {
    let module = |(&target, number): (&Target, usize)| {
        let Target { gpu, wave_size } = target;
        let name = match target.family().wave_sizes {
            [_] => gpu.to_owned(),
            _ => target.to_string().replace('-', "_"),
        };
        let mark = match number % stride {
            0 => "",
            _ => r#"#[ignore = "make test-full runs it"]"#,
        };
        format!(
            "on_target! {{ {name}, {gpu:?}, {wave_size}, $({mark} $(#[$own])* $name: $test),* }}\n"
        )
    };
    let modules = String::from_iter(targets.iter().zip(1..).map(module));
    let tests = "$($(#[$own:meta])* $name:ident: $test:expr),* $(,)?";
    format!("macro_rules! {name} {{ ({tests}) => {{\n{modules}}} }}\n")
}

fn main() -> io::Result<()> {
    let macros = [
        write_macro("on_amd_targets", &AMD_TARGETS, 1),
        write_macro("on_a_third_of_amd_targets", &AMD_TARGETS, 3),
        write_macro("on_nvidia_targets", &NVIDIA_TARGETS, 1),
    ];
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("targets.rs"), macros.concat())
}
