//! Turns the target GPU into `cfg`s, and compiles the C shim for AMDGPU.

use std::env;

const SHIM: &str = "src/arch/amdgpu/shim.c";

const UNSOUND_BUILD: &str = "rustc miscompiles wave operations when it builds for a GPU by \
    itself: it copies ballots and barriers into branches. Build with `cargo gpuintrin build --gpu \
    <GPU>` instead (`check` and `clippy` work likewise), from the crate `cargo-gpuintrin`";

fn main() {
    println!("cargo::rerun-if-changed={SHIM}");
    println!("cargo::rerun-if-env-changed=GPUINTRIN_PIPELINE");
    println!("cargo::rustc-check-cfg=cfg(gpu, cpu)");
    println!(
        r#"cargo::rustc-check-cfg=cfg(gpu_family, values("gfx9", "gfx90a", "gfx950", "gfx10", "gfx11", "gfx12", "sm70", "sm80"))"#
    );

    let arch = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    if arch != "amdgpu" && arch != "nvptx64" {
        if env::var_os("CARGO_FEATURE_CPU").is_some() {
            println!("cargo::rustc-cfg=cpu");
        }
        return;
    }
    if env::var_os("GPUINTRIN_PIPELINE").is_none() {
        return println!("cargo::error={UNSOUND_BUILD}");
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let (_, rest) = flags.rsplit_once("target-cpu=").unwrap_or_default();
    let gpu = rest.split('\x1f').next().unwrap_or_default();
    let Some(family) = family(gpu) else {
        return println!("cargo::error=unsupported GPU `{gpu}`: use gfx900 to gfx12, or sm_70 on");
    };
    println!("cargo::rustc-cfg=gpu");
    println!("cargo::rustc-cfg=gpu_family=\"{family}\"");
    if arch == "amdgpu" {
        compile_shim(family);
    }
}

/// GPUs of one family have the same cross-lane instructions.
fn family(gpu: &str) -> Option<&'static str> {
    if let Some(number) = gpu.strip_prefix("sm_") {
        return match number.trim_end_matches(char::is_alphabetic).parse().ok()? {
            0..70_u32 => None,
            70..80 => Some("sm70"),
            80.. => Some("sm80"),
        };
    }
    match gpu {
        "gfx90a" | "gfx942" | "gfx9-4-generic" => Some("gfx90a"),
        "gfx950" => Some("gfx950"),
        _ => ["gfx9", "gfx10", "gfx11", "gfx12"]
            .into_iter()
            .find(|family| gpu.starts_with(family)),
    }
}

/// The result is bitcode that, like rustc's, is not optimised and is tied to no GPU.
fn compile_shim(family: &str) {
    cc::Build::new()
        .file(SHIM)
        .define(&format!("FAMILY_{family}"), None)
        .no_default_flags(true)
        .inherit_rustflags(false)
        .warnings_into_errors(true)
        .flags(["--no-default-config", "--target=amdgcn-amd-amdhsa"])
        .flags(["-Wall", "-Wextra", "-nogpulib", "-nostdlibinc"])
        .flags(["-emit-llvm", "-O2", "-Xclang", "-disable-llvm-passes"])
        .flags(["-Xclang", "-mcode-object-version=none"])
        .compile("gpuintrin_shim");
}
