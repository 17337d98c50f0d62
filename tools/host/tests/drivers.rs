//! Tests the crate on mock drivers of both vendors, on the real HIP runtime and on the CPU.

mod images;
mod memory;
mod mock;
mod model;

use std::any::Any;
use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use bytemuck::Pod;
use gpuintrin::__private::registry;
use gpuintrin::{Buffer, block, dynamic_shared, grid};
use gpuintrin_host::__private::Code;
use gpuintrin_host::{Device, Error, Kernels, Launch, Result, launch};
use gpuintrin_targets::Vendor::{self, Amd, Nvidia};
use images::image;
use mock::{IMAGE, mock_driver, open_mock};

// The mock driver implements the first three of these kernels.
gpuintrin::kernel! {
    #[launch_bounds(2)]
    fn add(from: &[u32], times: u16, to: Buffer<u32>) {
        let index = grid::global_id().x as usize;
        to.write(index, to.read(index).wrapping_add(from[index].wrapping_mul(times.into())));
    }

    /// # Safety
    /// `out` is valid for seven words.
    unsafe fn echo(_out: *mut u32, _x: u32) {}

    fn panic() {
        panic!("on purpose");
    }

    fn not_embedded() {}

    #[instances(fill_floats = <f32, 1>, fill_pairs = <[u8; 2], 1>)]
    fn fill<T: Pod, const AT: usize>(value: &[T], values: Buffer<T>) {
        values.write(AT, value[0]);
    }

    fn sleep(milliseconds: u64) {
        thread::sleep(Duration::from_millis(milliseconds));
        // The time limit is checked here.
        gpuintrin::thread::suspend();
    }

    fn last_shared_word(out: Buffer<u32>) {
        let words = dynamic_shared::<u32>();
        words.write(words.len() - 1, words.len() as u32);
        out.write(0, words.read(words.len() - 1));
    }

    /// Its block lasts long enough to overlap with those of other launches.
    fn meet(count: Buffer<u32>) {
        block::sync();
        if count.atomic_add(0, 1) == 0 {
            thread::sleep(Duration::from_millis(200));
        }
    }

    #[stack_size(100 << 10)]
    fn nest(depth: u32, out: Buffer<u32>) {
        fn count(depth: u32) -> u32 {
            let frame = std::hint::black_box([depth; 64]);
            if depth == 0 { 0 } else { count(frame[0] - 1) + 1 }
        }
        out.write(0, count(depth));
    }
}

fn pair() -> Launch {
    Launch::new(1, 2)
}

/// Wraps `images` as `include_kernels!` would.
fn embedded(images: &[(&'static str, &'static [u8])]) -> Kernels {
    fn signature<F: Any>(_: F) -> u64 {
        registry::find::<F>().unwrap().signature
    }
    let signatures = &*vec![signature(add), signature(echo), signature(panic)].leak();
    let code = |&(gpu, image)| Code {
        gpu,
        image,
        signatures,
    };
    // SAFETY: the mock's kernels take the same parameters.
    unsafe { Kernels::__new(Vec::from_iter(images.iter().map(code)).leak()) }
}

fn kernels() -> Kernels {
    embedded(&[("sm_80", IMAGE), ("gfx90a", image(Amd, IMAGE))])
}

fn gpus() -> [Device; 2] {
    [Nvidia, Amd].map(|vendor| open_mock(vendor, &[], kernels()).unwrap())
}

fn devices() -> impl Iterator<Item = Device> {
    gpus().into_iter().chain([Device::cpu()])
}

trait Outcome {
    /// Asserts that this is an error whose message has all these words, and returns it.
    fn fails_with(self, words: &[&str]) -> Error;
}

impl<T> Outcome for Result<T> {
    #[track_caller]
    fn fails_with(self, words: &[&str]) -> Error {
        let error = self.err().expect("an error");
        let missing = words.iter().find(|&it| !error.to_string().contains(it));
        assert_eq!(missing, None, "in: {error}");
        error
    }
}

#[test]
fn a_device_reports_its_gpus_name_wave_size_and_multiprocessors() -> Result<()> {
    for (vendor, defines, architecture, sizes) in [
        (Nvidia, &[][..], "sm_86", (32, 132)),
        (Amd, &[], "gfx90a", (64, 104)),
        (Amd, &["-DMOCK_ROCM6"], "gfx942", (64, 104)),
    ] {
        let gpu = open_mock(vendor, defines, Kernels::NONE)?;
        assert_eq!(gpu.to_string(), format!("Mock GPU ({architecture})"));
        assert_eq!((gpu.wave_size(), gpu.multiprocessors()), sizes);
    }
    Ok(())
}

#[test]
fn buffers_are_filled_and_copied_in_part() -> Result<()> {
    for device in devices() {
        let mut buffer = device.zeros::<u32>(4)?;
        assert_eq!(buffer.to_vec()?, [0; 4]);
        buffer.fill(u32::MAX)?;
        assert_eq!(buffer.to_vec()?, [u32::MAX; 4]);
        buffer.fill(7)?;
        buffer.write(1, &[1, 2])?;
        let mut last = [0; 2];
        buffer.read(2, &mut last)?;
        assert_eq!((buffer.to_vec()?, last), (vec![7, 1, 2, 7], [2, 7]));
        buffer
            .write(3, &last)
            .fails_with(&["2 elements at 3", "has 4"]);
        buffer.read(usize::MAX, &mut last).fails_with(&["has 4"]);

        let worker = thread::spawn(move || device.upload::<u32>(&[])?.to_vec());
        assert_eq!(worker.join().unwrap()?, [0; 0]);
    }
    Ok(())
}

#[test]
fn streams_wait_for_each_others_use_of_a_buffer() -> Result<()> {
    for device in devices() {
        let (first, second) = (device.new_stream()?, device.new_stream()?);
        let (mut a, mut b, mut c) = (device.upload(&[1, 2])?, device.zeros(2)?, device.zeros(2)?);
        launch!(first, pair(), add(&a, 10, &mut b))?;
        // A read after a write, and a write after a read.
        launch!(second, pair(), add(&b, 1, &mut a))?;
        launch!(first, pair(), add(&a, 100, &mut c))?;
        assert_eq!(c.to_vec()?, [1100, 2200], "on {device}");

        launch!(second, pair(), add(&a, 1, &mut b))?;
        a.write(0, &[5, 6])?;
        launch!(first, pair(), add(&a, 1, &mut c))?;
        drop(a);
        let results = [b.to_vec()?, c.to_vec()?];
        assert_eq!(results, [[21, 42], [1105, 2206]], "on {device}");
    }
    Ok(())
}

#[test]
fn the_shape_reaches_the_driver_and_launches_are_timed() -> Result<()> {
    for gpu in gpus() {
        let mut out = gpu.upload(&[100_u32; 8])?;
        let shape = Launch::new([1, 2, 3], [4, 5, 6]);
        // SAFETY: `out` has eight words.
        let mut run =
            |bytes| unsafe { launch!(gpu, shape.dynamic_shared(bytes), echo(&mut out, 7)) };
        run(0)?;
        let time = gpu.time(|| run(60_000).and(run(1000)))?;
        assert_eq!(time, Duration::from_millis(4));
        run(70_000).fails_with(&["cannot launch `echo`", "70000 bytes of dynamic shared"]);
        assert_eq!(out.to_vec()?, [103, 106, 109, 112, 115, 118, 61_121, 100]);
    }
    Ok(())
}

#[test]
fn a_wrong_launch_is_refused_alike_on_every_device() -> Result<()> {
    fn plain() {}
    for device in devices() {
        let (a, mut b) = (device.zeros(2)?, device.zeros(2)?);
        for (shape, reason) in [
            (Launch::new(1, 4), "its launch bounds are"),
            (Launch::new(1, 2048), "1024"),
            (Launch::new(0, 4), "its launch bounds are"),
            (Launch::new(1, 0), "block"),
        ] {
            let outcome = launch!(device, shape, add(&a, 1, &mut b));
            let error = outcome.fails_with(&["cannot launch `add`", reason]);
            assert!(matches!(error, Error::Refused { .. }));
        }
        launch!(device, pair(), plain()).fails_with(&["plain", "not declared in"]);
        let outcome = device.zeros::<u64>(1 << 61);
        let error = outcome.fails_with(&["18446744073709551616 bytes"]);
        assert!(matches!(error, Error::OutOfMemory { .. }));
        device.synchronize()?;
    }
    Ok(())
}

#[test]
fn a_launch_of_no_blocks_does_nothing() -> Result<()> {
    for device in devices() {
        for grid in [[0, 1, 1], [5, 0, 1], [1, 1, 0]] {
            launch!(device, Launch::new(grid, 2), panic())?;
        }
        device.synchronize()?;
    }
    let [gpu, _] = gpus();
    // SAFETY: `stray` has no parameters.
    unsafe {
        gpu.load(IMAGE)?
            .function("stray")?
            .launch(&gpu, Launch::new(0, 2), &[])?
    };
    gpu.synchronize()
}

#[test]
fn a_failure_names_its_kernel() -> Result<()> {
    for device in devices() {
        let (a, mut b) = (device.zeros(2)?, device.zeros(2)?);
        launch!(device, pair(), add(&a, 1, &mut b))?;
        device.synchronize()?;
        let outcome = launch!(device, pair(), panic()).and_then(|()| device.synchronize());
        let cause = device.architecture().map_or("on purpose", |_| "trapped");
        let error = outcome.fails_with(&["the kernel `panic` failed", cause]);
        assert!(matches!(error, Error::Failed { .. }));
    }
    Ok(())
}

#[test]
fn a_panic_gives_its_place_thread_and_message() -> Result<()> {
    for vendor in [Nvidia, Amd] {
        let text = b"// echo panic __gpuintrin_panics";
        let code = if vendor == Amd {
            image(Amd, text)
        } else {
            text
        };
        let gpu = open_mock(vendor, &[], embedded(&[("sm_80", code), ("gfx90a", code)]))?;
        let outcome = launch!(gpu, pair(), panic()).and_then(|()| gpu.synchronize());
        outcome.fails_with(&[
            "`panic` failed: src/lib.rs:7:9: block (70000, 2, 3), thread (4, 5, 6): the kernel panicked: on purpose",
        ]);
    }
    Ok(())
}

#[test]
fn a_generic_kernel_launches_only_as_a_listed_instance() -> Result<()> {
    fn filled<T: Pod>(device: &Device, value: T) -> Result<Vec<T>> {
        let mut values = device.zeros(2)?;
        launch!(
            device,
            pair(),
            fill::<T, 1>(&device.upload(&[value])?, &mut values)
        )?;
        values.to_vec()
    }
    let device = Device::cpu();
    assert_eq!(filled(&device, 0.5_f32)?, [0.0, 0.5]);
    assert_eq!(filled(&device, [1_u8, 2])?, [[0, 0], [1, 2]]);
    filled(&device, 1_u64).fails_with(&["fill<u64, 1>", "`#[instances]`"]);
    Ok(())
}

#[test]
fn the_best_embedded_code_for_the_gpu_is_loaded() -> Result<()> {
    let ([ptx, junk], amd) = ([IMAGE, b"// junk"], image(Amd, IMAGE));
    let run = |vendor, images: &[_]| {
        let gpu = open_mock(vendor, &[], embedded(images))?;
        launch!(gpu, pair(), add(&gpu.zeros(2)?, 1, &mut gpu.zeros(2)?))
    };
    run(Nvidia, &[("sm_70", junk), ("sm_80", ptx), ("sm_100", junk)])?;
    let outcome = run(Nvidia, &[("sm_90", ptx), ("gfx90a", amd)]);
    outcome.fails_with(&["`add` was not built", "[sm_90, gfx90a]", "add \"sm_86\""]);
    let error = run(Amd, &[("gfx908", amd)]).fails_with(&["add \"gfx90a\""]);
    assert!(matches!(error, Error::NotBuilt { .. }));
    run(Amd, &[("gfx90a", image(Amd, junk))]).fails_with(&["`add`", "line 1: no such instruction"]);

    let [gpu, _] = gpus();
    launch!(gpu, pair(), not_embedded()).fails_with(&["`not_embedded`", "build.rs"]);
    Ok(())
}

#[test]
fn buffers_of_one_gpu_are_refused_on_another() -> Result<()> {
    for vendor in [Nvidia, Amd] {
        let open = mock_driver(vendor, &[]);
        let [first, second] = [open(0, kernels())?, open(1, kernels())?];
        assert_eq!([first.name(), second.name()], ["Mock GPU", "Other GPU"]);
        open(2, kernels()).fails_with(&["no GPU 2", "sees 2"]);

        let (here, mut there) = (first.upload(&[1, 2])?, second.zeros(2)?);
        let copy = second.upload(&here.to_vec()?)?;
        launch!(second, pair(), add(&copy, 3, &mut there))?;
        assert_eq!(there.to_vec()?, [3, 6]);
        for (device, number) in [(second, 1), (first, 3), (Device::cpu(), 1)] {
            let words = format!("argument {number} is on another device");
            launch!(device, pair(), add(&here, 1, &mut there)).fails_with(&[&words]);
        }
    }
    Ok(())
}

#[test]
fn loaded_code_is_launched_with_its_arguments_as_bytes() -> Result<()> {
    for (gpu, vendor) in gpus().into_iter().zip([Nvidia, Amd]) {
        let outcome = gpu.zeros::<u8>(1 << 30);
        outcome.fails_with(&["1073741824 bytes on Mock GPU", "out of memory"]);
        let module = gpu.load(image(vendor, IMAGE))?;
        let outcome = module.function("absent");
        outcome.fails_with(&["cannot find the kernel `absent`"]);
        // SAFETY: `stray` has no parameters.
        unsafe { module.function("stray")?.launch(&gpu, pair(), &[])? };
        gpu.synchronize()
            .fails_with(&["`stray` failed", "illegal address", "error 700"]);
    }
    let [_, amd] = gpus();
    amd.load(b".entry echo")
        .fails_with(&["not an AMDGPU code object"]);
    let outcome = Device::cpu().load(image(Amd, IMAGE));
    outcome.fails_with(&["this device is the CPU"]);
    Ok(())
}

#[test]
fn threads_that_share_buffers_and_streams_get_the_results_of_the_model() -> Result<()> {
    let add: model::Add = |stream, from, times, to| launch!(stream, pair(), add(from, times, to));
    for (vendor, defines, seed) in [
        (Nvidia, &["-DMOCK_SEED=1"][..], 1),
        (Amd, &["-DMOCK_SEED=2"], 2),
        (Nvidia, &[], 3),
    ] {
        let gpu = open_mock(vendor, defines, kernels())?;
        let wrong = model::wrong_results(&gpu, add, 2, 600, seed)?;
        assert_eq!(wrong, 0, "with seed {seed}");
    }
    Ok(())
}

#[test]
fn a_copy_forgets_no_reader_that_is_queued_while_it_waits() -> Result<()> {
    let gpu = open_mock(Nvidia, &["-DMOCK_WAKE_US=100000"], kernels())?;
    let (mut shared, mut sums) = (gpu.upload(&[1, 2])?, gpu.zeros(2)?);
    let (tens, other_stream) = (gpu.upload(&[10, 10])?, gpu.new_stream()?);
    thread::scope(|scope| {
        scope.spawn(|| shared.to_vec());
        thread::sleep(Duration::from_millis(30));
        launch!(gpu, pair(), add(&shared, 1, &mut sums))
    })?;
    launch!(other_stream, pair(), add(&tens, 1, &mut shared))?;
    other_stream.synchronize()?;
    assert_eq!(sums.to_vec()?, [1, 2]);
    Ok(())
}

#[test]
fn a_block_above_the_kernels_limit_is_refused() -> Result<()> {
    for gpu in gpus() {
        let mut out = gpu.zeros::<u32>(7)?;
        // SAFETY: `out` has seven words.
        let mut run = |block| unsafe { launch!(gpu, Launch::new(1, block), echo(&mut out, 0)) };
        let error = run([32, 17]).fails_with(&["`echo`", "at most 512 threads"]);
        assert!(matches!(error, Error::Refused { .. }));
        run([32, 16])?;
        assert_eq!(out.to_vec()?, [1, 1, 1, 32, 16, 1, 0]);
    }
    Ok(())
}

#[test]
fn a_kernel_that_recurses_gets_its_stack_and_a_failure_names_the_setting() -> Result<()> {
    let run = |gpu: &Device, vendor, noted: usize, used: usize| {
        let note = format!("// gpuintrin-stack recurse: {noted};");
        let code = image(vendor, &[IMAGE, note.as_bytes()].concat());
        let function = gpu.load(code)?.function("recurse")?;
        // SAFETY: that is its parameter.
        unsafe { function.launch(gpu, pair(), &[&used.to_ne_bytes()])? };
        gpu.synchronize()
    };
    for (gpu, vendor) in gpus().iter().zip([Nvidia, Amd]) {
        run(gpu, vendor, 8192, 8192)?;
        // Another kernel may still need the larger stack.
        run(gpu, vendor, 2048, 8192)?;
        if vendor == Nvidia {
            let words = ["cannot launch", "out of memory", "smaller `#[stack_size"];
            run(gpu, vendor, 100_000, 0).fails_with(&words);
        }
        let words = ["`recurse` failed", "`#[stack_size(..)]` above its 8192"];
        run(gpu, vendor, 8192, 8193).fails_with(&words);
    }
    Ok(())
}

#[test]
fn the_cpu_gives_a_kernel_the_stack_that_it_states() -> Result<()> {
    let cpu = Device::cpu();
    let mut out = cpu.zeros(1)?;
    launch!(cpu, Launch::new(1, 1), nest(2500, &mut out))?;
    assert_eq!(out.to_vec()?, [2500]);
    Ok(())
}

#[test]
fn the_cpu_keeps_a_time_limit_that_is_set() {
    let shape = Launch::new(1, 1).time_limit(Duration::from_millis(1));
    launch!(Device::cpu(), shape, sleep(500)).fails_with(&["more than 1ms"]);
}

#[test]
#[ignore = "make test-full runs it"]
fn the_cpu_has_no_time_limit_of_its_own() -> Result<()> {
    let cpu = Device::cpu();
    launch!(cpu, Launch::new(1, 1), sleep(12_000))
}

#[test]
fn the_cpu_has_as_much_shared_memory_as_a_gpu() -> Result<()> {
    let cpu = Device::cpu();
    let mut out = cpu.zeros(1)?;
    let shape = Launch::new(1, 1).dynamic_shared(100 << 10);
    launch!(cpu, shape, last_shared_word(&mut out))?;
    assert_eq!(out.to_vec()?, [25 << 10]);
    Ok(())
}

#[test]
fn forty_threads_launch_full_blocks_on_the_cpu_at_once() -> Result<()> {
    let (cpu, start) = (Device::cpu(), Barrier::new(40));
    let run = || {
        let mut count = cpu.zeros(1)?;
        start.wait();
        launch!(cpu, Launch::new(1, 1024), meet(&mut count))?;
        count.to_vec()
    };
    let counts = thread::scope(|scope| [(); 40].map(|()| scope.spawn(run)).map(|it| it.join()));
    for count in counts {
        assert_eq!(count.unwrap()?, [1024]);
    }
    Ok(())
}

fn open(vendor: Vendor, library: &str) -> Result<Device> {
    Device::__of_driver(vendor, library.as_ref(), 0, Kernels::NONE)
}

#[test]
fn a_missing_or_broken_driver_is_explained() {
    let start = |answer| open_mock(Nvidia, &[answer], Kernels::NONE);
    let error = start("-DMOCK_INIT=100").fails_with(&[]);
    assert!(matches!(error, Error::NoGpu { count: 0, .. }));
    start("-DMOCK_INIT=803").fails_with(&["cannot start the GPU's driver", "803"]);
    open(Nvidia, "libabsent.so").fails_with(&["no GPU driver", "libabsent.so"]);
    open(Nvidia, "libm.so.6").fails_with(&["no function cuInit"]);
}

/// The crate gives either answer only after it has found every function of its table in the library.
#[test]
fn the_real_hip_runtime_has_every_function() {
    match open(Amd, "libamdhip64.so") {
        Ok(gpu) => assert!([32, 64].contains(&gpu.wave_size()), "{gpu}"),
        Err(error) => assert!(matches!(error, Error::NoGpu { count: 0, .. }), "{error}"),
    }
}
