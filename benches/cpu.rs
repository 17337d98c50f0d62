//! Times launches on the CPU as the grid grows, and shows the process's peak memory after each.

use std::fs;
use std::time::Instant;

use gpuintrin::cpu::{Error, Launch};
use gpuintrin::op::{Add, Max};
use gpuintrin::{LaneMask, Width, block, grid, wave};

const THREADS_IN_BLOCK: u32 = 256;

/// Five collectives, with their results checked.
fn kernel() {
    let (all, lane, lanes) = (LaneMask::ALL, grid::lane_id(), grid::num_lanes());
    // SAFETY: every thread makes every call.
    unsafe {
        assert_eq!(wave::ballot(all, lane % 2 == 0).count(), lanes / 2);
        assert_eq!(wave::shuffle_xor(all, lane, 1, Width::WAVE), lane ^ 1);
        assert_eq!(wave::reduce(all, lane, Max), lanes - 1);
        assert_eq!(wave::scan(all, 1, Add), lane + 1);
        assert_eq!(block::reduce(1, Add), THREADS_IN_BLOCK);
    }
}

/// Linux keeps it; elsewhere there is no figure.
fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().to_owned()
}

fn main() -> Result<(), Error> {
    println!("| Threads | Wave size | Seconds | Peak memory |\n|---|---|---|---|");
    for threads in [65_536, 655_360] {
        for wave_size in [32, 64] {
            let launch = Launch::new(threads / THREADS_IN_BLOCK, THREADS_IN_BLOCK);
            let start = Instant::now();
            launch.wave_size(wave_size).run(kernel)?;
            let (seconds, memory) = (start.elapsed().as_secs_f64(), peak_memory());
            println!("| {threads} | {wave_size} | {seconds:.2} | {memory} |");
        }
    }
    Ok(())
}
