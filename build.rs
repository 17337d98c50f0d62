//! Turns the target GPU into `cfg`s, and compiles the C shim for AMDGPU or SPIR-V.

use std::env;
use std::process::Command;

use gpuintrin_targets::{FAMILIES, Family};

const UNSOUND_BUILD: &str = "rustc miscompiles wave operations when it builds for a GPU by \
    itself: it copies ballots and barriers into branches. Build with `cargo gpuintrin build --gpu \
    <GPU>` instead (`check` and `clippy` work likewise), from the crate `cargo-gpuintrin`";

const OLD_TOOL: &str = "this `cargo gpuintrin` is older than the crate `gpuintrin`; install the one \
    that belongs with it";

fn main() {
    println!("cargo::rerun-if-env-changed=GPUINTRIN_PIPELINE");
    println!("cargo::rustc-check-cfg=cfg(gpu, cpu, gpuintrin_library, optimised, renamed_abi)");
    for (name, value) in FAMILIES.iter().flat_map(cfgs) {
        println!(r#"cargo::rustc-check-cfg=cfg({name}, values("{value}"))"#);
    }

    let arch = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    if arch != "amdgpu" && arch != "nvptx64" {
        if env::var_os("CARGO_FEATURE_CPU").is_some() {
            println!("cargo::rustc-cfg=cpu");
        }
        if env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
            println!("cargo::rustc-cfg=optimised");
        }
        return;
    }
    match env::var("GPUINTRIN_PIPELINE").as_deref() {
        Err(_) => return println!("cargo::error={UNSOUND_BUILD}"),
        Ok("1") => return println!("cargo::error={OLD_TOOL}"),
        Ok(_) => {}
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let (_, rest) = flags.rsplit_once("target-cpu=").unwrap_or_default();
    let gpu = rest.split('\x1f').next().unwrap_or_default();
    let is_spirv = env::var_os("CARGO_CFG_GPUINTRIN_SPIRV").is_some();
    let Some(family) = Family::of(if is_spirv { "spirv64" } else { gpu }) else {
        return println!("cargo::error=unsupported GPU `{gpu}`: use gfx900 to gfx12, or sm_70 on");
    };
    println!("cargo::rustc-cfg=gpu");
    if has_renamed_abi() {
        println!("cargo::rustc-cfg=renamed_abi");
    }
    for (name, value) in cfgs(family) {
        println!(r#"cargo::rustc-cfg={name}="{value}""#);
    }
    if arch == "amdgpu" {
        compile_shim(if is_spirv { "spirv" } else { "amdgpu" }, family);
    }
}

/// Whether this rustc calls the ABI of LLVM's intrinsics `llvm-intrinsic`. Older ones call it `unadjusted`.
fn has_renamed_abi() -> bool {
    let mut rustc = Command::new(env::var_os("RUSTC").expect("cargo sets it"));
    let listing = rustc.args(["--print", "calling-conventions"]).output();
    String::from_utf8_lossy(&listing.expect("rustc runs").stdout).contains("llvm-intrinsic")
}

fn cfgs(family: &Family) -> impl Iterator<Item = (&str, String)> {
    let capabilities = family.capabilities.iter();
    let wave_sizes = family.wave_sizes.iter();
    (capabilities.map(|capability| ("gpu_has", format!("{capability:?}"))))
        .chain(wave_sizes.map(|size| ("gpu_wave", size.to_string())))
}

/// Compiles the shim to bitcode that, like rustc's, is not yet optimised and names no particular GPU.
fn compile_shim(back_end: &str, family: &Family) {
    let shim = format!("src/backend/{back_end}/shim.c");
    println!("cargo::rerun-if-changed={shim}");
    let capabilities = family.capabilities.iter();
    cc::Build::new()
        .file(shim)
        .flags(capabilities.map(|capability| format!("-DHAS_{capability:?}")))
        .no_default_flags(true)
        .inherit_rustflags(false)
        .warnings_into_errors(true)
        .flags(["--no-default-config", "--target=amdgcn-amd-amdhsa"])
        .flags(["-Wall", "-Wextra", "-nogpulib", "-nostdlibinc"])
        .flags(["-emit-llvm", "-O2", "-Xclang", "-disable-llvm-passes"])
        .flags(["-Xclang", "-mcode-object-version=none"])
        .compile("gpuintrin_shim");
}
