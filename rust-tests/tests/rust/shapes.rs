//! The shapes of tiles and blocks that the CPU launch is tested with.

use gpuintrin::cpu::Launch;

/// A block, and the threads in it that share a result: each tile or, if there is no width, all of them.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub block: [u32; 3],
    pub wave_size: u32,
    pub width: Option<u32>,
}

/// Every width in both wave sizes, in a block that ends one tile into its second wave.
pub fn tiles() -> Vec<Shape> {
    let shape = |width: u32, lanes| Shape::line(lanes + width.min(lanes), lanes).in_tiles(width);
    let of_size = |lanes| [1, 2, 4, 8, 16, 32, 64].map(|width| shape(width, lanes));
    [32, 64].map(of_size).concat()
}

/// Blocks of up to seven waves, most with a short last one.
pub fn blocks() -> Vec<Shape> {
    let lines = [1, 2, 3, 31, 33, 64, 65, 180].map(|threads| [threads, 1, 1]);
    let blocks = lines.into_iter().chain([[3, 5, 7], [20, 10, 1]]);
    Vec::from_iter(blocks.flat_map(|block| [32, 64].map(|lanes| Shape::new(block, lanes))))
}

pub const LARGE_BLOCKS: [Shape; 6] = [
    Shape::new([16, 16, 1], 32),
    Shape::line(300, 32),
    Shape::line(545, 32),
    Shape::new([31, 33, 1], 64),
    Shape::new([4, 4, 64], 32),
    Shape::line(1024, 64),
];

impl Shape {
    const fn new(block: [u32; 3], wave_size: u32) -> Self {
        Self {
            block,
            wave_size,
            width: None,
        }
    }

    /// A one-dimensional block.
    pub const fn line(threads: u32, wave_size: u32) -> Self {
        Self::new([threads, 1, 1], wave_size)
    }

    pub fn threads(self) -> u32 {
        self.block.iter().product()
    }

    pub fn in_tiles(mut self, width: u32) -> Self {
        self.width = Some(width);
        self
    }

    #[track_caller]
    pub fn run(self, kernel: &dyn Fn()) {
        let launch = Launch::new(1, self.block).wave_size(self.wave_size);
        if let Err(error) = launch.run(kernel) {
            panic!("{self:?}: {error}");
        }
    }
}
