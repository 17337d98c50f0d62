//! Launches kernels as a user's program does, and fails if one gives a wrong result.

mod children;
mod cublas;
mod endless;
mod threads;

use gpuintrin::{Aligned, bytemuck::bytes_of};
use gpuintrin_host::{Device, Error, Launch, Result, include_kernels, launch};
use gpuintrin_test_kernels::floats::example::{float_sum, n_body, saxpy};
use gpuintrin_test_kernels::floats::memory::{
    Matrix, aligned_argument, both_kinds_of_shared, neighbours,
};
use gpuintrin_test_kernels::floats::stack::median;

fn main() -> anyhow::Result<()> {
    let device = Device::open(include_kernels!())?;
    if let case @ [_, ..] = &Vec::from_iter(std::env::args().skip(1))[..] {
        return Ok(children::run(&device, case)?);
    }
    let is_gpu = device.architecture().is_some();
    streams(&device, if is_gpu { 1 << 14 } else { 4 })?;
    if is_gpu {
        truncated_cubin(&device);
        threads::check(&device)?;
    }
    children::check(&device);
    if device
        .architecture()
        .is_some_and(|it| it.starts_with("sm_"))
    {
        cublas::check(&device)?;
    }
    // NVIDIA gives more than 48 KiB only on request.
    dynamic_shared(&device, if is_gpu { 60_000 } else { 40_000 })?;
    medians(&device, if is_gpu { 1 << 10 } else { 1 })?;
    alignment(&device)?;
    generic(&device)?;
    failures(&device)?;
    println!("Typed launches work on {device}");
    Ok(())
}

/// AMD's runtime aborts the process when a kernel traps.
fn survives_a_trap(device: &Device) -> bool {
    !device.architecture().unwrap_or("").starts_with("gfx")
}

/// Each launch reads what the launch before it has written on another stream.
fn streams(device: &Device, blocks: u32) -> Result<()> {
    let (len, shape) = (256 * blocks as usize, Launch::new(blocks, 256));
    let streams = [device.new_stream()?, device.new_stream()?];
    let (mut x, mut y) = (device.upload(&vec![1.0; len])?, device.zeros(len)?);
    let mut total = device.zeros(1)?;
    for _ in 0..8 {
        launch!(streams[0], shape, saxpy(1.0, &x, &mut y))?;
        launch!(streams[1], shape, saxpy(1.0, &y, &mut x))?;
    }
    launch!(device, Launch::new(1, 256), float_sum(&x, &mut total))?;
    drop(x);
    // The sums are Fibonacci numbers.
    assert_eq!(y.to_vec()?, vec![987.0; len]);
    assert_eq!(total.to_vec()?, [256.0 * 1597.0]);
    launch!(device, shape, float_sum(&device.zeros(0)?, &mut total))
}

/// NVIDIA's driver would follow the offsets in this ELF header, and crash.
fn truncated_cubin(gpu: &Device) {
    let start: [u64; 4] = [0x33010102464C457F, 0x7, 0x8100BE0002, 0x0];
    let offsets_and_counts = [0x17518, 0x16158, 0x380040005A055A, 0x1004F00400006];
    let error = gpu.load(bytes_of(&[start, offsets_and_counts])).err();
    let error = error.expect("a header alone is refused").to_string();
    let is_named = error.contains("truncated") || error.contains("another kind of processor");
    assert!(is_named, "{error}");
}

/// The sort recurses, and needs more stack than a driver gives by default.
fn medians(device: &Device, blocks: u32) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let window = |_| [[(); 9]; 9].map(|row| row.map(|()| rng.u32(..)));
    let windows = Vec::from_iter((0..64 * blocks).map(window));
    let (input, mut out) = (device.upload(&windows)?, device.zeros(windows.len())?);
    launch!(device, Launch::new(blocks, 64), median(&input, &mut out))?;
    for (mut window, median) in windows.into_iter().zip(out.to_vec()?) {
        assert_eq!(median, *window.as_flattened_mut().select_nth_unstable(40).1);
    }
    Ok(())
}

fn generic(device: &Device) -> Result<()> {
    let (input, mut out) = (device.upload(&[5, 6])?, device.zeros(4)?);
    launch!(
        device,
        Launch::new(1, 2),
        neighbours::<_, f32, 32>(&input, &mut out)
    )?;
    assert_eq!(out.to_vec()?, [6_u32, 5, 5, 6]);
    Ok(())
}

fn alignment(device: &Device) -> Result<()> {
    let matrix = Matrix(std::array::from_fn(|it| it as u32 * 10));
    let (mut out, shape) = (device.zeros(3)?, Launch::new(1, 1));
    launch!(device, shape, aligned_argument(5, matrix, 9, &mut out))?;
    assert_eq!(out.to_vec()?, [50, 0, 9]);
    Ok(())
}

fn dynamic_shared(device: &Device, bytes: u32) -> Result<()> {
    let mut results = device.zeros(64)?;
    let shape = |bytes| Launch::new(1, 64).dynamic_shared(bytes);
    let mut run = |bytes| launch!(device, shape(bytes), both_kinds_of_shared(&mut results));
    assert!(matches!(run(1 << 20), Err(Error::Refused { .. })));
    run(bytes as usize)?;
    assert_eq!(results.to_vec()?[0], [bytes / 4, 63, bytes / 4 - 1]);
    Ok(())
}

/// This must come last, as a GPU cannot be used after the trap.
fn failures(device: &Device) -> Result<()> {
    // Otherwise the error would also name what another stream might still be running.
    device.synchronize()?;
    let too_much = device.zeros::<u8>(1 << 50).unwrap_err();
    assert!(matches!(too_much, Error::OutOfMemory { .. }), "{too_much}");
    let bodies = device.upload(&[Aligned([0.0; 4]); 256])?;
    let (mut pulls, shape) = (device.zeros(255)?, |threads| Launch::new(1, threads));
    let mut run = |threads| launch!(device, shape(threads), n_body(&bodies, 1.0, &mut pulls));
    let refusal = run(128).unwrap_err();
    assert!(matches!(refusal, Error::Refused { .. }), "{refusal}");
    println!("{too_much}\n{refusal}");

    if survives_a_trap(device) {
        let trap = run(256).and_then(|()| device.synchronize()).unwrap_err();
        let is_named = matches!(&trap, Error::Failed { kernels, .. } if kernels == &["n_body"]);
        assert!(is_named, "{trap}");
        println!("{trap}");
    }
    Ok(())
}
