//! `cargo test` runs this kernel on the CPU. `cargo gpuintrin build --gpu GPU` builds it for a GPU.
#![no_std]
#![forbid(unsafe_code)]

use gpuintrin::{Buffer, block, grid, op::Add};

gpuintrin::kernel! {
    /// Adds `values` to `total[0]`, with one thread for each value.
    ///
    /// To a host, this is `sum(const uint32_t *values, size_t, uint32_t *total, size_t)`.
    pub fn sum(values: &[u32], total: Buffer<u32>) {
        let value = values.get(grid::global_id().x as usize).copied();
        // Every thread of the block must call, even one that has no value.
        let of_block = block::reduce(value.unwrap_or(0), Add);
        if grid::flat_thread_id() == 0 {
            total.atomic_add(0, of_block);
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use gpuintrin::cpu::{Error, Launch};

    use super::*;

    #[test]
    fn adds_every_value() -> Result<(), Error> {
        let values: Vec<u32> = (1..=1000).collect();
        for (wave_size, seed) in [(32, 1), (64, 2)] {
            let mut result = [0];
            let total = Buffer::new(&mut result);
            // The seed shuffles the order of the threads.
            let launch = Launch::new(4, 256).wave_size(wave_size).seed(seed);
            launch.check_races().run(|| sum(&values, total))?;
            assert_eq!(result, [500_500]);
        }
        Ok(())
    }
}
