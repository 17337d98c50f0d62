//! Builds and opens `driver.c`.

use gpuintrin_host::{Device, Kernels, Result};
use gpuintrin_targets::Vendor;
use std::{fs, process::Command};

/// The text that the mock driver accepts as PTX that has all its kernels.
pub const IMAGE: &[u8] = b"// echo add stray panic recurse\n";

/// Builds a new mock driver, and opens its first GPU.
pub fn open_mock(vendor: Vendor, defines: &[&str], kernels: Kernels) -> Result<Device> {
    mock_driver(vendor, defines)(0, kernels)
}

/// Gives a way to open each GPU of one driver.
pub fn mock_driver(
    vendor: Vendor,
    defines: &[&str],
) -> impl Fn(usize, Kernels) -> Result<Device> + use<> {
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
    move |number, kernels| {
        let _keeps_the_file = &folder;
        Device::__of_driver(vendor, &library, number, kernels)
    }
}
