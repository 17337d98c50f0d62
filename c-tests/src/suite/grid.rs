//! The threads of a launch of any shape, and their slots as `slot_3d` in C gives them.

use gpuintrin_harness::Launch;
use std::array::from_fn;

pub struct Block {
    pub id: [u32; 3],
    /// (slot, thread id), in order of flat thread id.
    pub threads: Vec<(usize, [u32; 3])>,
}

/// Launches whose last blocks are partial, which only the interpreter and OpenCL can make.
pub const PARTIAL: [Launch; 5] = [
    Launch::work_items([70, 1, 1], [64, 1, 1]),
    Launch::work_items([436, 1, 1], [256, 1, 1]),
    Launch::work_items([5, 1, 1], [128, 1, 1]),
    Launch::work_items([29, 19, 1], [16, 12, 1]),
    Launch::work_items([13, 9, 7], [8, 5, 4]),
];

pub fn slots(launch: Launch) -> usize {
    volume(launch.num_blocks()) * volume(launch.block)
}

pub fn blocks(launch: Launch) -> impl Iterator<Item = Block> {
    let Launch { grid, block, .. } = launch;
    let ids = points(launch.num_blocks()).enumerate();
    ids.map(move |(index, id)| {
        let size = from_fn(|dim| block[dim].min(grid[dim] - id[dim] * block[dim]));
        let slot = |[x, y, z]: [u32; 3]| {
            index * volume(block) + ((z * block[1] + y) * block[0] + x) as usize
        };
        let threads = points(size).map(|thread| (slot(thread), thread)).collect();
        Block { id, threads }
    })
}

fn volume(size: [u32; 3]) -> usize {
    size.iter().product::<u32>() as usize
}

/// x varies fastest.
fn points([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..width * height * depth).map(move |index| {
        [
            index % width,
            index / width % height,
            index / width / height,
        ]
    })
}
