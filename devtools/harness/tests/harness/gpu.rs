//! The code that drives a real GPU, tested on the host crate's mock driver.

#[path = "../../../../tools/host/tests/mock/mod.rs"]
mod mock;

use gpuintrin_harness::{Arg, Device, Launch, Target, Vendor, gpu::Gpu};
use gpuintrin_host::Kernels;
use mock::{IMAGE, open_mock};

#[test]
fn a_launch_copies_its_buffers_both_ways_and_reports_a_failed_kernel() {
    let image = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&image, IMAGE).unwrap();
    let gpu = Gpu(open_mock(Vendor::Nvidia, &[], Kernels::NONE).unwrap());
    let program = Device::Gpu(gpu).load(&image).unwrap();

    let mut out = [100u32; 7];
    let launch = Launch::blocks([1, 2, 3], [4, 5, 6]);
    let arguments = &mut [Arg::output(&mut out), Arg::value(7u32)];
    assert_eq!(program.run("echo", launch, arguments).unwrap(), None);
    assert_eq!(out, [101, 102, 103, 104, 105, 106, 107]);

    let error = |launch| format!("{:#}", program.run("stray", launch, &mut []).unwrap_err());
    assert!(error(Launch::work_items([70, 1, 1], [64, 1, 1])).contains("only whole blocks"));
    assert!(error(launch).contains("the kernel `stray` failed"));
}

#[test]
fn a_gpu_gets_the_targets_that_it_can_run() {
    for (vendor, expected) in [
        (Vendor::Nvidia, &["sm_70", "sm_80"][..]),
        (Vendor::Amd, &["gfx90a"]),
    ] {
        let gpu = Gpu(open_mock(vendor, &[], Kernels::NONE).unwrap());
        let expected = Vec::from_iter(expected.iter().map(|name| name.parse::<Target>().unwrap()));
        let runnable = Target::tested().filter(|&target| gpu.can_run(target));
        assert_eq!(Vec::from_iter(runnable), expected);
        assert_eq!(gpu.targets().unwrap(), expected);
        assert_eq!(Some(&gpu.target().unwrap()), expected.last());
    }
}
