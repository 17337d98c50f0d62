use std::array;

/// The shape of a launch, on a GPU or in the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The grid's size in work-items. Where `block` does not divide it, the last block is partial.
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// Bytes of shared memory after the kernel's static allocation.
    pub dynamic_shared: u32,
    /// Makes the interpreter run each block's last wave first, which exposes a missing barrier.
    pub last_wave_first: bool,
}

impl Launch {
    /// A launch of `num_blocks` whole blocks.
    ///
    /// # Panics
    /// If that makes 2^32 work-items or more in one dimension.
    pub fn blocks(num_blocks: [u32; 3], block: [u32; 3]) -> Self {
        let items = |axis: usize| num_blocks[axis].checked_mul(block[axis]);
        let grid = array::from_fn(|axis| items(axis).expect("the grid is too large"));
        Self::work_items(grid, block)
    }

    /// [`blocks`](Self::blocks) in one dimension.
    pub fn linear(num_blocks: u32, threads: u32) -> Self {
        Self::blocks([num_blocks, 1, 1], [threads, 1, 1])
    }

    /// A launch of `grid` work-items. Only the interpreter can run a partial last block.
    pub const fn work_items(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self {
            grid,
            block,
            dynamic_shared: 0,
            last_wave_first: false,
        }
    }

    pub fn last_wave_first(self, last_wave_first: bool) -> Self {
        Self {
            last_wave_first,
            ..self
        }
    }

    /// The number of blocks, including partial ones.
    pub fn num_blocks(self) -> [u32; 3] {
        array::from_fn(|axis| self.grid[axis].div_ceil(self.block[axis]))
    }

    /// Whether no block is partial, which a launch on a GPU requires.
    pub fn has_whole_blocks(self) -> bool {
        (0..3).all(|axis| self.grid[axis].checked_rem(self.block[axis]) == Some(0))
    }
}
