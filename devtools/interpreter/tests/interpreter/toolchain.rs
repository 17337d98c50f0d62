//! Building the kernels, and moving data to and from them.

use std::path::{Path, PathBuf};
use std::process::Command;

use amdgpu_interpreter::{CodeObject, Memory};
pub use gpuintrin_targets::{AMD_TARGETS, Target};

fn tool(variable: &str, default: &str) -> PathBuf {
    std::env::var_os(variable).map_or_else(|| default.into(), PathBuf::from)
}

pub fn objdump() -> PathBuf {
    tool("GPUINTRIN_OBJDUMP", "llvm-objdump-22")
}

pub fn compile(source: &str, flags: &[&str], output: &Path) {
    let mut clang = Command::new(tool("GPUINTRIN_CLANG", "clang-22"));
    clang.args(["--no-default-config", "-Wall", "-Wextra", "-Werror"]);
    let kernels = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/interpreter/kernels");
    clang.arg(kernels.join(source)).args(flags);
    let result = clang.arg("-o").arg(output).output();
    let result = result.unwrap_or_else(|error| panic!("cannot run {clang:?}: {error}"));
    let messages = String::from_utf8_lossy(&result.stderr);
    assert!(result.status.success(), "{clang:?}\n{messages}");
}

pub fn compile_for(Target { gpu, wave_size }: Target, source: &str, flags: &[&str], output: &Path) {
    let cpu = format!("-mcpu={gpu}");
    let mut all = vec!["--target=amdgcn-amd-amdhsa", &cpu];
    all.extend(["-nogpulib", "-nostdlibinc", "-nostdlib"]);
    if gpu.starts_with("gfx11") {
        // Before version 24, clang pairs instructions in ways that gfx11 cannot run.
        all.push("-mllvm=-amdgpu-enable-vopd=0");
    }
    all.extend((wave_size == 64).then_some("-mwavefrontsize64"));
    all.extend(flags);
    compile(source, &all, output);
}

pub fn build(source: &str, target: Target, flags: &[&str]) -> CodeObject {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("kernels.hsaco");
    compile_for(target, source, flags, &path);
    let code = CodeObject::load(&path, &objdump()).unwrap();
    assert_eq!(code.gpu(), target.gpu);
    code
}

pub fn words<T: bytemuck::Pod>(bytes: &[u8]) -> Vec<T> {
    let words = bytes.chunks_exact(size_of::<T>());
    words.map(bytemuck::pod_read_unaligned).collect()
}

pub fn zeroed(memory: &mut Memory, bytes: usize) -> u64 {
    memory.alloc(&vec![0; bytes])
}

/// SplitMix64's output for `index`.
pub fn random(index: usize) -> u64 {
    let mut bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
