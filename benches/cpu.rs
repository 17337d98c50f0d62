//! Times kernels on the CPU launch, each in a process of its own. `cpu.c` has the same kernels in C.

use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use std::{env, fs};

use gpuintrin::cpu::Launch;
use gpuintrin::op::{Add, Max};
use gpuintrin::{Buffer, LaneMask, Width, block, grid, shared, wave};

const THREADS: u32 = 256;
const SIDE: u32 = 256;
const TILE: u32 = 16;
const WORDS_FOR_A_THREAD: u32 = 16;

/// The name, the kernel, the blocks in the grid, the words for each thread, and the launches.
type Row = (&'static str, fn(Buffer<u32>, Buffer<u32>), u32, u32, u32);
const ROWS: [Row; 7] = [
    ("collectives", collectives, 256, 1, 1),
    ("collectives", collectives, 2560, 1, 1),
    ("gemm", gemm, 256, 3, 1),
    ("reduction", reduction, 4096, 1, 1),
    ("increment", increment, 256, WORDS_FOR_A_THREAD, 1),
    ("increment", increment, 2560, WORDS_FOR_A_THREAD, 1),
    ("launches", increment, 1, WORDS_FOR_A_THREAD, 2000),
];

/// Checks five collectives, moves a value through shared and global memory, and makes one atomic update.
fn collectives(values: Buffer<u32>, count: Buffer<u32>) {
    let (all, lane, lanes) = (LaneMask::ALL, grid::lane_id(), grid::num_lanes());
    let (tile, thread) = (shared![u32; 256], grid::thread_id().x);
    tile.write(thread, values.read(grid::global_id().x));
    assert_eq!(wave::ballot(all, lane % 2 == 0).count(), lanes / 2);
    assert_eq!(wave::shuffle_xor(all, lane, 1, Width::WAVE), lane ^ 1);
    assert_eq!(wave::reduce(all, lane, Max), lanes - 1);
    assert_eq!(wave::scan(all, 1, Add), lane + 1);
    assert_eq!(block::reduce(1, Add), THREADS);
    block::sync();
    values.write(grid::global_id().x, tile.read(255 - thread));
    count.atomic(0).fetch_add(1, Relaxed);
}

/// Multiplies two square matrices through tiles in shared memory.
fn gemm(matrices: Buffer<u32>, _: Buffer<u32>) {
    let (left, right) = (shared![u32; 256], shared![u32; 256]);
    let (thread, block) = (grid::thread_id().x, grid::block_id().x);
    let (x, y, tiles) = (thread % TILE, thread / TILE, SIDE / TILE);
    let (column, row, mut sum) = (block % tiles * TILE + x, block / tiles * TILE + y, 0);
    for start in (0..SIDE).step_by(TILE as usize) {
        left.write(thread, matrices.read(row * SIDE + start + x));
        right.write(thread, matrices.read((SIDE + start + y) * SIDE + column));
        block::sync();
        for k in 0..TILE {
            sum += left.read(y * TILE + k) * right.read(k * TILE + x);
        }
        block::sync();
    }
    matrices.write((2 * SIDE + row) * SIDE + column, sum);
}

/// Sums by halves in shared memory, with a barrier for each step.
fn reduction(values: Buffer<u32>, total: Buffer<u32>) {
    let (partial, thread) = (shared![u32; 256], grid::thread_id().x);
    partial.write(thread, values.read(grid::global_id().x));
    for half in (0..=THREADS.ilog2()).rev().map(|bits| 1 << bits >> 1) {
        block::sync();
        if thread < half {
            partial.write(thread, partial.read(thread) + partial.read(thread + half));
        }
    }
    if thread == 0 {
        total.atomic(0).fetch_add(partial.read(0), Relaxed);
    }
}

/// Reads and writes each word once, which shows what the race check takes for a word.
fn increment(values: Buffer<u32>, _: Buffer<u32>) {
    for round in 0..WORDS_FOR_A_THREAD {
        let index = round * grid::num_blocks().x * THREADS + grid::global_id().x as u32;
        values.write(index, values.read(index) + 1);
    }
}

/// The process's peak resident memory, which is known only on Linux.
fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().to_owned()
}

/// The time for which this thread has run. Only Linux tells it.
fn cpu_seconds() -> Option<f64> {
    let times = fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(times.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}

fn measure((name, kernel, blocks, words, launches): Row, is_checked: bool) {
    let (mut values, mut count) = (vec![0; (blocks * THREADS * words) as usize], [0]);
    let buffers = (Buffer::new(&mut values), Buffer::new(&mut count));
    let mut launch = Launch::new(blocks, THREADS);
    if is_checked {
        launch = launch.check_races();
    }
    let start = Instant::now();
    for _ in 0..launches {
        launch.run(|| kernel(buffers.0, buffers.1)).unwrap();
    }
    let seconds = cpu_seconds().unwrap_or(start.elapsed().as_secs_f64());
    let (threads, memory) = (blocks * THREADS, peak_memory());
    println!("| {is_checked} | {name} | {threads} | {launches} | {seconds:.3} | {memory} |");
}

fn main() {
    let chosen = env::args().nth(1).and_then(|it| it.parse::<usize>().ok());
    if let Some(number) = chosen {
        return measure(ROWS[number % ROWS.len()], number >= ROWS.len());
    }
    println!("| Races checked | Kernel | Threads | Launches | CPU seconds | Peak memory |");
    println!("|---|---|---|---|---|---|");
    for number in 0..2 * ROWS.len() {
        let mut child = Command::new(env::current_exe().unwrap());
        assert!(child.arg(number.to_string()).status().unwrap().success());
    }
}
