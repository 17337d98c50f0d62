//! Builds and opens `driver.c`.

use gpu_launcher::{Gpu, Vendor};
use std::{fs, process::Command};

/// What the mock driver takes for code with the kernels `echo` and `fault`.
pub const IMAGE: &[u8] = b"\x7fELF echo fault";

pub fn open_mock(vendor: Vendor, defines: &[&str]) -> anyhow::Result<Gpu> {
    let folder = tempfile::tempdir().unwrap();
    let [source, library] = ["driver.c", "mock driver.so"].map(|name| folder.path().join(name));
    fs::write(&source, include_str!("driver.c")).unwrap();
    let status = Command::new("cc")
        .args([
            "-std=gnu2x",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-shared",
            "-fPIC",
            "-o",
        ])
        .args([&library, &source])
        .args((vendor == Vendor::Amd).then_some("-DMOCK_HIP"))
        .args(defines)
        .status();
    assert!(
        status.unwrap().success(),
        "the mock driver does not compile"
    );
    Gpu::open_driver(vendor, &library)
}
