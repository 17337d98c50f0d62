//! Threads use shared buffers and streams at random. Each buffer must hold what it would if every launch
//! and copy had ended before the next began. The mock drivers and real GPUs both run this.

use std::sync::RwLock;
use std::thread;

use gpuintrin_host::{Device, DeviceBuffer, Result, Stream, View, ViewMut};

const THREADS: u64 = 4;

/// A buffer, and the value of all its elements.
type Modelled = (DeviceBuffer<u32>, u32);

/// Launches a kernel that adds `times` each element of the first buffer to that of the second, and wraps.
pub type Add = fn(&Stream, &DeviceBuffer<u32>, u16, &mut DeviceBuffer<u32>) -> Result<()>;

/// Each thread does `steps` random operations on buffers of `len` elements. Returns the number of wrong results.
pub fn wrong_results(device: &Device, add: Add, len: usize, steps: u32, seed: u64) -> Result<u32> {
    let [second, third] = [device.new_stream()?, device.new_stream()?];
    let streams = [device.as_ref().clone(), second, third];
    let new = |value| Result::Ok((device.upload(&vec![value; len])?, value));
    let shared: [RwLock<Modelled>; 2] = [new(1)?.into(), new(2)?.into()];
    let is_wrong = |(buffer, value): &Modelled| {
        Result::Ok(u32::from(buffer.to_vec()?.iter().any(|it| it != value)))
    };
    let add = |stream, from: &Modelled, times: u16, to: &mut Modelled| {
        to.1 = to.1.wrapping_add(from.1.wrapping_mul(times.into()));
        add(stream, &from.0, times, &mut to.0)
    };
    let work = |number| {
        let mut rng = fastrand::Rng::with_seed(seed * THREADS + number);
        let (mut own, mut wrong) = (new(3)?, 0);
        for _ in 0..steps {
            let (stream, other) = (&streams[rng.usize(..3)], &shared[rng.usize(..2)]);
            let (read, write) = (|| other.read().unwrap(), || other.write().unwrap());
            // The factor is odd, so that multiplying by it cannot hide an earlier wrong value.
            let times = rng.u16(..) | 1;
            match rng.u32(..20) {
                0..7 => add(stream, &read(), times, &mut own)?,
                7..11 => add(stream, &own, times, &mut write())?,
                11..16 => wrong += is_wrong(&read())?,
                16 => wrong += is_wrong(&own)?,
                17 => {
                    let value = rng.u32(..);
                    let mut other = write();
                    other.0.fill(value)?;
                    other.1 = value;
                }
                // This buffer is dropped while the launch may be reading it.
                18 => add(stream, &new(rng.u32(..))?, times, &mut own)?,
                _ => stream.synchronize()?,
            }
        }
        Ok(wrong + is_wrong(&own)?)
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..THREADS).map(|number| scope.spawn(move || work(number))));
        threads.into_iter().map(|it| it.join().unwrap()).sum()
    })
}

/// [`Add`] for parts of buffers.
pub type AddParts = fn(&Stream, View<u32>, u16, ViewMut<u32>) -> Result<()>;

/// Does `steps` random operations on parts of `len` elements, of two buffers and of pinned memory. Returns the number
/// of wrong results.
pub fn wrong_parts(
    device: &Device,
    add: AddParts,
    len: usize,
    steps: u32,
    seed: u64,
) -> Result<u32> {
    let streams = [
        device.as_ref().clone(),
        device.new_stream()?,
        device.new_stream()?,
    ];
    // There are more parts than a buffer tracks apart.
    let (whole, mut rng) = (100 * len, fastrand::Rng::with_seed(seed));
    let (mut buffers, mut pinned) = (
        [device.zeros(whole)?, device.zeros(whole)?],
        device.pinned(whole)?,
    );
    let (mut models, mut staged, mut wrong) =
        ([vec![0_u32; whole], vec![0; whole]], vec![0; whole], 0);
    for _ in 0..steps {
        if rng.bool() {
            buffers.reverse();
            models.reverse();
        }
        let ([a, b], [model_a, model_b]) = (&mut buffers, &mut models);
        let [from, to] = [(); 2]
            .map(|()| rng.usize(..=whole - len))
            .map(|start| start..start + len);
        let (stream, value) = (&streams[rng.usize(..3)], rng.u32(..));
        let (source, mut target) = (a.view(from.clone())?, b.view_mut(to.clone())?);
        let (of_source, of_target) = (&model_a[from.clone()], &mut model_b[to.clone()]);
        match rng.u32(..40) {
            0..14 => {
                let times = value as u16 | 1;
                add(stream, source, times, target)?;
                for (sum, x) in of_target.iter_mut().zip(of_source) {
                    *sum = sum.wrapping_add(x.wrapping_mul(times.into()));
                }
            }
            14..20 => stream
                .copy(source, target)
                .map(|()| of_target.copy_from_slice(of_source))?,
            20..25 => target.fill(value).map(|()| of_target.fill(value))?,
            25..30 => {
                stream.copy(pinned.view(from.clone())?, target)?;
                of_target.copy_from_slice(&staged[from]);
            }
            30..36 => {
                stream.copy(source, pinned.view_mut(to.clone())?)?;
                staged[to].copy_from_slice(of_source);
            }
            36 => target
                .write(0, &vec![value; len])
                .map(|()| of_target.fill(value))?,
            37 => pinned
                .get_mut(to.clone())
                .map(|it| [it, &mut staged[to]].map(|it| it.fill(value)))
                .map(drop)?,
            38 => wrong += u32::from(pinned.get(from.clone())? != &staged[from]),
            _ => wrong += u32::from(source.to_vec()? != of_source),
        }
    }
    let ends = [buffers[0].to_vec()?, buffers[1].to_vec()?];
    Ok(wrong + u32::from(ends != models) + u32::from(pinned.get(..)? != staged))
}
