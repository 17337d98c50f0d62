//! The threads of a launch of any shape, and their slots as `slot_3d` in C gives them.

use gpuintrin_harness::Launch;
use std::array::from_fn;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub work_items: [u32; 3],
    pub block: [u32; 3],
}

pub struct Block {
    pub id: [u32; 3],
    /// (slot, thread id), in order of flat thread id.
    pub threads: Vec<(usize, [u32; 3])>,
}

impl Grid {
    pub fn whole(num_blocks: [u32; 3], block: [u32; 3]) -> Self {
        Self {
            work_items: from_fn(|dim| num_blocks[dim] * block[dim]),
            block,
        }
    }

    /// Launches whose last blocks are partial, which only the interpreter can make.
    pub const PARTIAL: [Self; 5] = [
        Self {
            work_items: [70, 1, 1],
            block: [64, 1, 1],
        },
        Self {
            work_items: [436, 1, 1],
            block: [256, 1, 1],
        },
        Self {
            work_items: [5, 1, 1],
            block: [128, 1, 1],
        },
        Self {
            work_items: [29, 19, 1],
            block: [16, 12, 1],
        },
        Self {
            work_items: [13, 9, 7],
            block: [8, 5, 4],
        },
    ];

    pub fn num_blocks(self) -> [u32; 3] {
        from_fn(|dim| self.work_items[dim].div_ceil(self.block[dim]))
    }

    pub fn slots(self) -> usize {
        volume(self.num_blocks()) * volume(self.block)
    }

    pub fn launch(self) -> Launch {
        Launch::work_items(self.work_items, self.block)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let [width, height, _] = self.block;
        points(self.num_blocks())
            .enumerate()
            .map(move |(index, id)| {
                let size = from_fn(|dim| {
                    self.block[dim].min(self.work_items[dim] - id[dim] * self.block[dim])
                });
                let slot = |[x, y, z]: [u32; 3]| {
                    index * volume(self.block) + ((z * height + y) * width + x) as usize
                };
                Block {
                    id,
                    threads: points(size).map(|thread| (slot(thread), thread)).collect(),
                }
            })
    }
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
