//! Builds and opens `driver.c`.

use std::{collections::BTreeMap, fs, process::Command, sync::Mutex};

use gpuintrin_host::{Device, Kernels, Result};
use gpuintrin_targets::Vendor;

/// The text that the mock driver accepts as PTX that has all its kernels.
pub const IMAGE: &[u8] = b"// echo add stray panic recurse\n";

/// Loads a new mock driver, and opens its first GPU.
pub fn open_mock(vendor: Vendor, defines: &[&str], kernels: Kernels) -> Result<Device> {
    mock_driver(vendor, defines)(0, kernels)
}

/// Gives a way to open each GPU of one driver.
pub fn mock_driver(
    vendor: Vendor,
    defines: &[&str],
) -> impl Fn(usize, Kernels) -> Result<Device> + use<> {
    static COMPILED: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let folder = tempfile::tempdir().unwrap();
    let [source, library] = ["driver.c", "mock driver.so"].map(|name| folder.path().join(name));
    let compile = || {
        fs::write(&source, include_str!("driver.c")).unwrap();
        let mut cc = Command::new("cc");
        cc.args("-std=gnu2x -Wall -Wextra -Werror -shared -fPIC -o".split(' '));
        cc.args([&library, &source]).args(defines);
        cc.args((vendor == Vendor::Amd).then_some("-DMOCK_HIP"));
        assert!(cc.status().unwrap().success(), "the mock does not compile");
        fs::read(&library).unwrap()
    };
    // Each variant is compiled once, but every copy of the file is loaded with a state of its own.
    let (mut compiled, variant) = (COMPILED.lock().unwrap(), format!("{vendor} {defines:?}"));
    fs::write(&library, compiled.entry(variant).or_insert_with(compile)).unwrap();
    move |number, kernels| {
        let _keeps_the_file = &folder;
        Device::__of_driver(vendor, &library, number, kernels)
    }
}
