//! Launches on the CPU.

mod batches;
mod blocks;
mod groups;
mod halves;
mod launches;
mod mistakes;
mod own_operators;
mod races;
mod running;
mod tiles;
mod waiting;

use gpuintrin::Buffer;
use gpuintrin::cpu::Launch;
use gpuintrin::grid::flat_thread_id;

/// Runs one block of `threads` with races checked, and returns each thread's result.
#[track_caller]
fn per_thread(threads: u32, wave_size: u32, kernel: impl Fn() -> u64) -> Vec<u64> {
    let mut results = vec![0; threads as usize];
    let buffer = Buffer::new(&mut results);
    let launch = Launch::new(1, threads).wave_size(wave_size).check_races();
    launch
        .run(|| buffer.write(flat_thread_id(), kernel()))
        .unwrap();
    results
}
