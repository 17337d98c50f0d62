//! Safe code that breaks the contracts of collectives, and uses their results as indices.

#![forbid(unsafe_code)]

use gpuintrin::op::{Add, Max};
use gpuintrin::{Buffer, LaneMask, Width, block, grid, kernel, shared, tile, wave};

pub const FUNCTIONS: u32 = 12;
pub const WAYS: u32 = 4;
pub const THREADS: u32 = 128;
/// `broken` writes only so many of its cells.
pub const IN_BOUNDS: usize = 8;

#[inline(always)]
fn call(function: u32, x: u32) -> u32 {
    let table = shared![u32; 64];
    let look_up = |lower: u32, upper| table.try_read(lower).unwrap_or(1) ^ upper;
    match function % FUNCTIONS {
        0 => {
            block::sync();
            x
        }
        1 => block::sync_count(x == 3),
        2 => block::reduce(x, Add),
        3 => block::exclusive_sum(x).1,
        4 => block::scan_with(x, look_up),
        5 => block::broadcast('7', 1).into(),
        6 => tile::reduce(x as f32, Add, Width::WAVE) as u32,
        7 => tile::scan(x, Add, Width::WAVE),
        8 => tile::reduce_with(x, look_up, Width::WAVE),
        9 => wave::shuffle(LaneMask::ALL, x, 1, Width::WAVE),
        10 => wave::reduce(LaneMask::from_bits(0x3333_3333), x, Max),
        _ => wave::match_any(LaneMask::from_bits(0x1234_5678 | 1 << grid::lane_id()), x).count(),
    }
}

kernel! {
    /// `x` is the same in all lanes, so a compiler may take the results to be so too.
    pub fn broken(function: u32, way: u32, x: u32, cells: Buffer<u32>) {
        let (thread, cells) = (grid::thread_id().x, cells.slice(0..IN_BOUNDS).unwrap());
        let is_odd = thread % 2 == 1;
        let result = match way {
            0 if is_odd => return,
            1 if is_odd => 0,
            2 if thread >= 64 => 0,
            3 => call(function + u32::from(is_odd), x),
            _ => call(function, x),
        };
        for step in 0..4 {
            cells.try_write(result.wrapping_sub(step * x), 1);
            cells.try_write(result / (1 + step), 1);
        }
    }
}
