//! Threads use shared buffers and streams at random. Each buffer must hold what it would if every launch
//! and copy had ended before the next began. The mock drivers and real GPUs both run this.

use std::sync::RwLock;
use std::thread;

use gpuintrin_host::{Device, DeviceBuffer, Result, Stream};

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
                    // Equal bytes are filled in without waiting, and others are copied.
                    let value = match rng.bool() {
                        true => u32::from(rng.u8(..)) * 0x0101_0101,
                        false => rng.u32(..),
                    };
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
