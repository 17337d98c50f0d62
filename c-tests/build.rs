//! Writes `on_amd_targets!` and `on_nvidia_targets!`, since a macro cannot name modules from a table.

use gpuintrin_targets::{Target, Vendor};
use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let macros = Vendor::ALL.map(|vendor| {
        let targets = Target::tested().filter(|target| target.vendor() == vendor);
        let modules = String::from_iter(targets.map(|target @ Target { gpu, wave_size }| {
            let name = match target.family().wave_sizes {
                [_] => gpu.to_owned(),
                _ => target.to_string(),
            };
            let name = name.replace('-', "_");
            format!("on_target! {{ {name}, {gpu:?}, {wave_size}, $($tests)* }}\n")
        }));
        let name = format!("on_{vendor}_targets").to_lowercase();
        format!("macro_rules! {name} {{ ($($tests:tt)*) => {{\n{modules}}} }}\n")
    });
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("targets.rs"), macros.concat())
}
