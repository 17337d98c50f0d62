//! The launcher against mock drivers of both vendors, and against the real HIP runtime.

mod mock;

use gpu_launcher::{Gpu, Launch, Vendor};
use mock::{IMAGE, open_mock};
use std::time::Duration;

fn mocks() -> [Gpu; 2] {
    [Vendor::Nvidia, Vendor::Amd].map(|vendor| open_mock(vendor, &[]).unwrap())
}

#[track_caller]
fn assert_fails<T>(result: anyhow::Result<T>, words: &[&str]) {
    let message = format!("{:#}", result.err().expect("an error"));
    for word in words {
        assert!(message.contains(word), "{word:?} is not in {message:?}");
    }
}

#[test]
fn describes_the_gpu() {
    for (vendor, defines, architecture, sizes) in [
        (Vendor::Nvidia, &[][..], "sm_86", (32, 132)),
        (Vendor::Amd, &[], "gfx90a", (64, 104)),
        (Vendor::Amd, &["-DMOCK_ROCM6"], "gfx942", (64, 104)),
    ] {
        let gpu = open_mock(vendor, defines).unwrap();
        assert_eq!(gpu.to_string(), format!("Mock GPU ({architecture})"));
        assert_eq!((gpu.wave_size, gpu.multiprocessors), sizes);
    }
}

#[test]
fn buffers_stay_resident_across_timed_launches() {
    for gpu in mocks() {
        let module = gpu.load(IMAGE).unwrap();
        let echo = module.function("echo").unwrap();
        let mut buffer = gpu.allocate(32).unwrap();
        buffer.fill(100).unwrap();
        buffer.write(&[200u32]).unwrap();
        let arguments: [&[u8]; 2] = [&buffer.address().to_ne_bytes(), &7u32.to_ne_bytes()];
        // SAFETY: `echo` takes a pointer to seven words and a word.
        let launch = || unsafe { echo.queue(Launch::blocks([1, 2, 3], [4, 5, 6]), &arguments) };
        launch().unwrap();
        let time = gpu.time(|| launch().and_then(|()| launch())).unwrap();
        assert_eq!(time, Duration::from_millis(4));

        let mut words = [0u32; 8];
        buffer.read(&mut words).unwrap();
        assert_eq!(words, [203, 106, 109, 112, 115, 118, 121, 100]);
    }
}

#[test]
fn works_from_another_thread_and_with_empty_buffers() {
    for gpu in mocks() {
        let worker = std::thread::spawn(move || gpu.upload::<u32>(&[]).map(|b| b.address()));
        assert_ne!(worker.join().unwrap().unwrap(), 0);
    }
}

#[test]
fn failures_name_their_cause() {
    for gpu in mocks() {
        assert_fails(
            gpu.load(b"\x7fELF junk"),
            &["Mock GPU", "line 1: no such instruction"],
        );
        assert_fails(
            gpu.allocate(1 << 30),
            &["1073741824 bytes", "out of memory"],
        );
        let mut buffer = gpu.allocate(4).unwrap();
        assert_fails(buffer.write(&[0u8; 5]), &["5 bytes", "has 4"]);
        assert_fails(buffer.read(&mut [0u64]), &["8 bytes", "has 4"]);

        let module = gpu.load(IMAGE).unwrap();
        assert_fails(
            module.function("absent"),
            &["cannot find the kernel `absent`"],
        );
        let fault = module.function("fault").unwrap();
        // SAFETY: `fault` has no parameters.
        let launch = |threads| unsafe { fault.queue(Launch::linear(1, threads), &[]) };
        assert_fails(launch(2048), &["cannot launch `fault`", "[2048, 1, 1]"]);
        launch(1).unwrap();
        assert_fails(
            gpu.synchronize(),
            &["a kernel failed", "illegal address", "error 700"],
        );
    }
}

#[test]
fn an_amd_gpu_refuses_ptx() {
    let gpu = open_mock(Vendor::Amd, &[]).unwrap();
    assert_fails(gpu.load(b".entry echo"), &["not an AMDGPU code object"]);
}

#[test]
fn a_missing_or_broken_driver_is_explained() {
    assert_fails(
        open_mock(Vendor::Nvidia, &["-DMOCK_INIT=100"]),
        &["sees no GPU"],
    );
    assert_fails(
        open_mock(Vendor::Nvidia, &["-DMOCK_INIT=803"]),
        &["does not start", "803"],
    );
    let open = |library: &str| Gpu::open_driver(Vendor::Nvidia, library.as_ref());
    assert_fails(open("libabsent.so"), &["cannot be loaded", "libabsent.so"]);
    assert_fails(open("libm.so.6"), &["no function cuInit"]);
}

/// Either answer is given only once every function of the table has been found.
#[test]
fn the_real_hip_runtime_has_every_function() {
    match Gpu::open_driver(Vendor::Amd, "libamdhip64.so".as_ref()) {
        Ok(gpu) => assert!([32, 64].contains(&gpu.wave_size), "{gpu}"),
        Err(error) => assert_eq!(
            format!("{error:#}"),
            "the driver is installed but sees no GPU"
        ),
    }
}
