//! Views, copies, fills, pinned and foreign memory, and events. A mock's stream runs only when something waits for it,
//! so an event that is not reached shows that nothing has.

use std::fmt::Debug;

use gpuintrin::bytemuck::Pod;

use crate::*;

#[test]
fn a_kernel_takes_two_parts_of_one_buffer() -> Result<()> {
    for device in devices() {
        let mut buffer = device.upload(&[1, 2, 3, 4, 5, 6])?;
        let (front, mut back) = buffer.view_mut(1..=4)?.split_at(2)?;
        launch!(device, pair(), add(&front, 10, &mut back))?;
        launch!(device, pair(), add(back.view(..)?, 1, front))?;
        assert_eq!(buffer.view(1..)?.view(..3)?.to_vec()?, [26, 38, 24]);
        assert_eq!(buffer.to_vec()?, [1, 26, 38, 24, 35, 6]);
    }
    Ok(())
}

#[test]
fn a_wrong_view_or_copy_is_refused_alike_on_every_device() -> Result<()> {
    for (device, other) in devices().zip(devices().skip(1).chain(gpus())) {
        let (a, mut b) = (device.zeros::<u32>(4)?, device.zeros(2)?);
        let error = a.view(3..5).fails_with(&["2 elements at 3", "has 4"]);
        assert!(matches!(error, Error::OutOfBounds { .. }));
        a.view(5..).fails_with(&["at 5", "has 4"]);
        a.view(..=usize::MAX).fails_with(&["has 4"]);
        a.view(a.len()..1)
            .fails_with(&["4..1", "ends before it starts"]);
        b.view_mut(..)?.split_at(3).fails_with(&["has 2"]);
        device
            .copy(&a, &mut b)
            .fails_with(&["copy 4 elements", "has 2"]);
        other
            .copy(a.view(..2)?, &mut b)
            .fails_with(&["another device"]);
        device
            .copy(&other.pinned(2)?, &mut b)
            .fails_with(&["another device"]);
        let pinned = device.pinned(2)?;
        launch!(device, pair(), add(pinned.view(..)?, 1, &mut b))
            .fails_with(&["argument 1", "host's memory"]);
        device
            .pinned::<u8>(1 << 60)
            .fails_with(&["on the host", "out of memory"]);
        device.copy(a.view(4..)?, b.view_mut(..0)?)?;
    }
    Ok(())
}

#[test]
fn a_fill_of_any_element_reaches_exactly_its_view() -> Result<()> {
    fn check<T: Pod + PartialEq + Debug>(device: &Device, value: T) -> Result<()> {
        // The longest is several times what is uploaded to start a fill.
        for len in [0, 1, 7, 300_000 / size_of::<T>().max(1)] {
            let (mut buffer, mut model) = (device.zeros(len + 2)?, vec![T::zeroed(); len + 2]);
            buffer.view_mut(1..=len)?.fill(value)?;
            model[1..=len].fill(value);
            assert!(buffer.to_vec()? == model, "{len} of {value:?} on {device}");
        }
        Ok(())
    }
    for device in devices() {
        check(&device, 7_u8)?;
        check(&device, 0x0102_u16)?;
        check(&device, 1.0_f32)?;
        check(&device, 1.0_f64)?;
        check(&device, [1_u8, 2, 1])?;
        check(&device, [1_u16, 2, 1, 2, 1, 2])?;
        check(&device, [3_u16, 3, 3])?;
        check(&device, [[5_u32, 6, 7]; 512])?;
        check(&device, ())?;
    }
    Ok(())
}

#[test]
fn a_download_waits_only_for_the_work_that_wrote_its_elements() -> Result<()> {
    for gpu in gpus() {
        for stream in [gpu.as_ref().clone(), gpu.new_stream()?] {
            let (ones, mut sums) = (gpu.upload(&[1, 1])?, gpu.upload(&[0; 4])?);
            launch!(stream, pair(), add(&ones, 3, sums.view_mut(..2)?))?;
            let (front, back) = sums.view_mut(..)?.split_at(2)?;
            launch!(stream, pair(), add(&front, 2, back))?;
            let later = stream.record()?;
            assert_eq!(
                (sums.view(..2)?.to_vec()?, ones.to_vec()?),
                (vec![3; 2], vec![1; 2])
            );
            assert!(!later.is_reached()?);
            assert_eq!(sums.to_vec()?, [3, 3, 6, 6]);
        }
    }
    Ok(())
}

#[test]
fn copies_of_pinned_memory_are_queued_and_the_host_waits_for_its_part() -> Result<()> {
    for device in devices() {
        let streams = [device.new_stream()?, device.new_stream()?];
        let (mut staged, mut buffer) = (device.pinned(4)?, device.upload(&[0; 4])?);
        assert_eq!(staged.get(..)?, [0; 4]);
        staged.get_mut(..)?.copy_from_slice(&[1, 2, 3, 4]);
        let (mut sums, mut results) = (device.upload(&[10; 4])?, device.pinned(4)?);
        let mut starts = Vec::new();
        for (stream, part) in streams.iter().zip([0..2, 2..4]) {
            starts.push(stream.record()?);
            stream.copy(staged.view(part.clone())?, buffer.view_mut(part.clone())?)?;
            let (from, mut to) = (buffer.view(part.clone())?, sums.view_mut(part.clone())?);
            launch!(stream, pair(), add(from, 2, &mut to))?;
            stream.copy(&to, results.view_mut(part)?)?;
        }
        assert_eq!(results.get(2..)?, [16, 18]);
        assert_eq!(starts[0].is_reached()?, device.architecture().is_none());
        staged.get_mut(..)?.fill(0);
        drop((buffer, sums));
        device.copy(&results, &mut staged)?;
        assert_eq!(staged.get(..)?, [12, 14, 16, 18]);
    }
    Ok(())
}

#[test]
fn another_librarys_memory_is_used_in_order_and_not_freed() -> Result<()> {
    for device in devices() {
        let (owner, ones) = (device.upload(&[5_u32, 6, 7])?, device.upload(&[1, 1])?);
        // SAFETY: the owner has two elements there, and is not used until the buffer is dropped.
        let mut wrapped = unsafe { device.wrap::<u32>(owner.view(1..)?.address(), 2) };
        launch!(device.new_stream()?, pair(), add(&ones, 10, &mut wrapped))?;
        drop(wrapped);
        assert_eq!(owner.to_vec()?, [5, 16, 17]);
        // SAFETY: it has no elements.
        let empty = unsafe { device.wrap::<u32>(0, 0) };
        assert_eq!(empty.to_vec()?, [0; 0]);
    }
    Ok(())
}

#[test]
fn untracked_work_is_ordered_by_the_devices_stream_and_by_events() -> Result<()> {
    for (gpu, vendor) in gpus().into_iter().zip([Nvidia, Amd]) {
        let echo = gpu.load(image(vendor, IMAGE))?.function("echo")?;
        let (out, other) = (gpu.upload(&[0_u32; 7])?, gpu.new_stream()?);
        let address = out.address().to_ne_bytes();
        // SAFETY: `out` has seven words, and each launch has ended before it is read.
        let add = |stream: &_, x: u32| unsafe {
            echo.launch(stream, pair(), &[&address, &x.to_ne_bytes()])
        };
        add(&*gpu, 5)?;
        assert_eq!(out.to_vec()?[6], 5);
        add(&other, 10)?;
        gpu.wait_for(&other.record()?)?;
        assert_eq!(out.to_vec()?[6], 15);
    }
    Ok(())
}

#[test]
fn events_give_the_time_between_them() -> Result<()> {
    for gpu in gpus() {
        let (ones, mut sums, start) = (gpu.upload(&[1, 1])?, gpu.zeros(2)?, gpu.record()?);
        launch!(gpu, pair(), add(&ones, 1, &mut sums))?;
        let other = gpu.new_stream()?;
        launch!(other, pair(), add(&ones, 1, &mut sums))?;
        let end = other.record()?;
        assert_eq!(end.duration_since(&start)?, Duration::from_millis(4));
        assert!(end.is_reached()? && start.duration_since(&end)?.is_zero());
        end.duration_since(&Device::cpu().record()?)
            .fails_with(&["different devices"]);
    }
    let (cpu, start) = (Device::cpu(), Device::cpu().record()?);
    launch!(cpu, Launch::new(1, 1), sleep(20))?;
    assert!(cpu.record()?.duration_since(&start)? >= Duration::from_millis(20));
    Ok(())
}

#[test]
fn work_on_random_parts_gets_the_results_of_the_model() -> Result<()> {
    let seeded = [(Nvidia, "-DMOCK_SEED=1"), (Amd, "-DMOCK_SEED=2")];
    let seeded = seeded.map(|(vendor, seed)| open_mock(vendor, &[seed], kernels()).unwrap());
    for (device, seed) in devices().chain(seeded).zip(1..) {
        let add: model::AddParts =
            |stream, from, times, to| launch!(stream, pair(), add(from, times, to));
        assert_eq!(
            model::wrong_parts(&device, add, 2, 2000, seed)?,
            0,
            "with seed {seed}"
        );
    }
    Ok(())
}
