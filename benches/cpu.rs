//! Times launches on the CPU as the grid grows, and shows the process's peak memory. `cpu.c` does the same for C.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use gpuintrin::cpu::{Error, Launch};
use gpuintrin::op::{Add, Max};
use gpuintrin::{Buffer, LaneMask, Width, block, grid, shared, wave};

const THREADS_IN_BLOCK: u32 = 256;

/// Checks five collectives, moves a value through shared and global memory, and makes one atomic update.
fn kernel(values: Buffer<u32>, count: Buffer<u32>) {
    let (all, lane, lanes) = (LaneMask::ALL, grid::lane_id(), grid::num_lanes());
    let (tile, thread) = (shared![u32; 256], grid::thread_id().x);
    tile.write(thread, values.read(grid::global_id().x));
    // SAFETY: every thread makes every call.
    unsafe {
        assert_eq!(wave::ballot(all, lane % 2 == 0).count(), lanes / 2);
        assert_eq!(wave::shuffle_xor(all, lane, 1, Width::WAVE), lane ^ 1);
        assert_eq!(wave::reduce(all, lane, Max), lanes - 1);
        assert_eq!(wave::scan(all, 1, Add), lane + 1);
        assert_eq!(block::reduce(1, Add), THREADS_IN_BLOCK);
        block::sync();
    }
    values.write(grid::global_id().x, tile.read(255 - thread));
    count.atomic(0).fetch_add(1, Relaxed);
}

/// The process's peak resident memory, which is known only on Linux.
fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().to_owned()
}

fn main() -> Result<(), Error> {
    println!(
        "| Races checked | Threads | Wave size | Seconds | Peak memory |\n|---|---|---|---|---|"
    );
    for is_checked in [false, true] {
        for threads in [65_536, 655_360] {
            for wave_size in [32, 64] {
                let (mut values, mut count) = (vec![0; threads as usize], [0]);
                let buffers = (Buffer::new(&mut values), Buffer::new(&mut count));
                let launch =
                    Launch::new(threads / THREADS_IN_BLOCK, THREADS_IN_BLOCK).wave_size(wave_size);
                let launch = if is_checked {
                    launch.check_races()
                } else {
                    launch
                };
                let start = Instant::now();
                launch.run(|| kernel(buffers.0, buffers.1))?;
                let (seconds, memory) = (start.elapsed().as_secs_f64(), peak_memory());
                assert_eq!(count, [threads]);
                println!("| {is_checked} | {threads} | {wave_size} | {seconds:.2} | {memory} |");
            }
        }
    }
    Ok(())
}
