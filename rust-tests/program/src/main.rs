//! Launches kernels as a user's program does, and fails if one gives a wrong result.

use gpuintrin::Aligned;
use gpuintrin_host::{Device, Error, Launch, Result, include_kernels, launch};
use gpuintrin_test_floats::example::{float_sum, n_body, saxpy};
use gpuintrin_test_floats::memory::both_kinds_of_shared;

fn main() -> Result<()> {
    let device = Device::open(include_kernels!())?;
    let is_gpu = device.architecture().is_some();
    streams(&device, if is_gpu { 1 << 14 } else { 4 })?;
    // NVIDIA gives more than 48 KiB only on request.
    dynamic_shared(&device, if is_gpu { 60_000 } else { 40_000 })?;
    failures(&device)?;
    println!("Typed launches work on {device}");
    Ok(())
}

/// Each launch needs what the one before has written, on another stream.
fn streams(device: &Device, blocks: u32) -> Result<()> {
    let (len, shape) = (256 * blocks as usize, Launch::new(blocks, 256));
    let streams = [device.new_stream()?, device.new_stream()?];
    let (mut x, mut y, mut total) = (
        device.upload(&vec![1.0; len])?,
        device.zeros(len)?,
        device.zeros(1)?,
    );
    for _ in 0..8 {
        launch!(streams[0], shape, saxpy(1.0, &x, &mut y))?;
        launch!(streams[1], shape, saxpy(1.0, &y, &mut x))?;
    }
    launch!(device, Launch::new(1, 256), float_sum(&x, &mut total))?;
    drop(x);
    // They are Fibonacci's numbers.
    assert_eq!(y.to_vec()?, vec![987.0; len]);
    assert_eq!(total.to_vec()?, [256.0 * 1597.0]);
    launch!(device, shape, float_sum(&device.zeros(0)?, &mut total))
}

fn dynamic_shared(device: &Device, bytes: u32) -> Result<()> {
    let (mut results, shape) = (device.zeros(64)?, Launch::new(1, 64));
    let mut run = |bytes| {
        launch!(
            device,
            shape.dynamic_shared(bytes),
            both_kinds_of_shared(&mut results)
        )
    };
    assert!(matches!(run(1 << 20), Err(Error::Refused { .. })));
    run(bytes as usize)?;
    assert_eq!(results.to_vec()?[0], [bytes / 4, 63, bytes / 4 - 1]);
    Ok(())
}

/// After the trap, a GPU is of no more use.
fn failures(device: &Device) -> Result<()> {
    // Else the error would also name what another stream might still be running.
    device.synchronize()?;
    let too_much = device.zeros::<u8>(1 << 50).unwrap_err();
    assert!(matches!(too_much, Error::OutOfMemory { .. }), "{too_much}");
    let (bodies, mut pulls) = (
        device.upload(&[Aligned([0.0; 4]); 256])?,
        device.zeros(255)?,
    );
    let mut run = |threads| {
        launch!(
            device,
            Launch::new(1, threads),
            n_body(&bodies, 1.0, &mut pulls)
        )
    };
    let refusal = run(128).unwrap_err();
    assert!(matches!(refusal, Error::Refused { .. }), "{refusal}");
    println!("{too_much}\n{refusal}");

    // AMD's runtime would abort the process.
    if !device
        .architecture()
        .is_some_and(|it| it.starts_with("gfx"))
    {
        let trap = run(256).and_then(|()| device.synchronize()).unwrap_err();
        assert!(
            matches!(&trap, Error::Failed { kernels, .. } if kernels == &["n_body"]),
            "{trap}"
        );
        println!("{trap}");
    }
    Ok(())
}
