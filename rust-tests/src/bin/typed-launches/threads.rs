//! Threads that share a GPU's buffers and streams. On the CPU a launch has ended when it returns, so there is
//! nothing to order.

#[path = "../../../../tools/host/tests/model/mod.rs"]
mod model;

use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use gpuintrin_host::{Device, Launch, Result, launch};
use gpuintrin_test_kernels::floats::memory::add_multiples;

pub fn check(gpu: &Device) -> Result<()> {
    let add: model::Add = |stream, from, times, to| {
        let shape = Launch::new(from.len() as u32 / 256, 256);
        launch!(stream, shape, add_multiples(from, times, to))
    };
    for (len, steps, seed) in [(1 << 10, 10_000, 1), (1 << 16, 3000, 2), (1 << 21, 300, 3)] {
        let wrong = model::wrong_results(gpu, add, len, steps, seed)?;
        assert_eq!(wrong, 0, "wrong results, with {len} elements");
    }
    let add: model::AddParts = |stream, from, times, to| {
        launch!(stream, Launch::new(2, 256), add_multiples(from, times, to))
    };
    for (len, steps, seed) in [(3, 10_000, 1), (50_001, 1000, 2)] {
        let wrong = model::wrong_parts(gpu, add, len, steps, seed)?;
        assert_eq!(wrong, 0, "wrong results, with parts of {len} elements");
    }
    assert_eq!(overtaken_readers(gpu, 600)?, 0, "overtaken readers");
    println!("Threads that share buffers and streams get the results of the model");
    Ok(())
}

/// The one order that random steps seldom find on a real GPU. While a thread waits for its copy of a
/// buffer, another queues launches that read the buffer, and then overwrites it on another stream.
/// Returns the number of `rounds` in which that writer overtook them.
fn overtaken_readers(device: &Device, rounds: u32) -> Result<u32> {
    // The readers leave most of the GPU free, so that a writer can run beside them.
    let (len, slow, fast) = (1 << 18, Launch::new(1, 256), Launch::new(1 << 10, 256));
    let (other_stream, ones) = (device.new_stream()?, device.upload(&vec![1; len])?);
    let (shared, is_over) = (RwLock::new(device.zeros(len)?), AtomicBool::new(false));
    let copy = || {
        while !is_over.load(Relaxed) {
            shared.read().unwrap().read(0, &mut [0])?;
            // Otherwise this thread would take the lock again before the writer can.
            thread::sleep(Duration::from_micros(200));
        }
        Ok(())
    };
    let read_and_overwrite = || {
        let (mut sums, mut last, mut wrong) = (device.zeros(len)?, [0], 0);
        for round in 0..rounds {
            let (readers, buffer) = (1 + round % 4, shared.read().unwrap());
            sums.fill(0)?;
            for _ in 0..readers {
                launch!(device, slow, add_multiples(&*buffer, 1, &mut sums))?;
                thread::sleep(Duration::from_micros(1));
            }
            drop(buffer);
            let mut written = shared.write().unwrap();
            launch!(other_stream, fast, add_multiples(&ones, 1, &mut *written))?;
            drop(written);
            sums.read(len - 1, &mut last)?;
            wrong += u32::from(last != [readers * round]);
        }
        Ok(wrong)
    };
    thread::scope(|scope| {
        let copier = scope.spawn(copy);
        let wrong = read_and_overwrite();
        is_over.store(true, Relaxed);
        copier.join().unwrap().and(wrong)
    })
}
