//! Builds and opens `driver.c`.

use gpuintrin_host::{Device, Kernels, Result};
use gpuintrin_targets::Vendor;
use std::{fs, process::Command};

/// The names of all the mock driver's kernels.
pub const ALL: &str = "echo add stray panic recurse";

/// What the mock driver takes for code that has this text: PTX, or an ELF file whose only section is its
/// table of names.
pub fn image(vendor: Vendor, text: &str) -> &'static [u8] {
    let text = format!("// {text}\0").into_bytes();
    if vendor == Vendor::Nvidia {
        return text.leak();
    }
    let mut file = [&[0; 64], &*text, &[0; 2 * 64]].concat();
    let sections = 64 + text.len();
    file[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    // The machine; the sections' offset, size and count, and which has the names; its kind and place.
    let header = [(18, 224), (40, sections), (58, 64), (60, 2), (62, 1)];
    let names = [(4, 3), (24, 64), (32, text.len())].map(|(at, value)| (sections + 64 + at, value));
    for (at, value) in header.into_iter().chain(names) {
        file[at..at + 2].copy_from_slice(&(value as u16).to_le_bytes());
    }
    file.leak()
}

/// The first GPU of a driver of its own.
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
