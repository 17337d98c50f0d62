//! Sizes and ids after `__gpu_assume_block_size`.

use super::{Kernel, Module, grid, same};
use anyhow::{Context, Result};
use gpuintrin_harness::{Arg, Launch};

/// Adds a kernel that assumes this shape, and its check.
pub fn add_positions(module: &mut Module, shape @ [x, y, z]: [u32; 3]) {
    let name = format!("positions_in_{x}_{y}_{z}");
    module.add_source(include_str!("../../kernels/assumed.h"));
    module.add_source(&format!("POSITIONS({name}, {x}, {y}, {z})"));
    module.add_check(&name, move |kernel| verify(kernel, shape));
}

fn verify(kernel: &Kernel, shape: [u32; 3]) -> Result<()> {
    const WORDS: usize = 16;
    let (grid, wave) = (Launch::blocks([3, 1, 2], shape), kernel.machine().wave_size);
    let mut out = vec![[u32::MAX; WORDS]; grid::slots(grid)];
    kernel.run(grid, &mut [Arg::output(&mut out)])?;
    for block in grid::blocks(grid) {
        let waves = (block.threads.len() as u32).div_ceil(wave);
        for (flat_id, &(slot, thread)) in (0..).zip(&block.threads) {
            let axis = |dim: usize| {
                let global_id = block.id[dim] * shape[dim] + thread[dim];
                [shape[dim], thread[dim], global_id, grid.num_blocks()[dim]]
            };
            let flat = [flat_id, flat_id % wave, flat_id / wave, waves];
            same(&out[slot], &[axis(0), axis(1), axis(2), flat].concat())
                .with_context(|| format!("thread {thread:?} of block {:?}", block.id))?;
        }
    }
    Ok(())
}
