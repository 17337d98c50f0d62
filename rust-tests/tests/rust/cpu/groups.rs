//! Tiles and blocks of many shapes, and the scalar models that their calls are checked against.
use std::fmt::Debug;

use gpuintrin::bytemuck::{self, NoUninit};
use gpuintrin::cpu::Launch;
use gpuintrin::op::Operator;
use gpuintrin::{Operand, Width, block, grid, tile};

/// The threads that share a result: each tile of a block or, if there is no width, the whole block.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub width: Option<Width>,
    size: usize,
    block: [u32; 3],
    wave_size: u32,
}

/// Every width in both wave sizes, in a block that ends one tile into its second wave.
pub fn tiles() -> impl Iterator<Item = Group> {
    let of_size = |wave_size: u32| {
        [1, 2, 4, 8, 16, 32, 64].map(|lanes: u32| Group {
            width: Width::new(lanes),
            size: lanes.min(wave_size) as usize,
            block: [wave_size + lanes.min(wave_size), 1, 1],
            wave_size,
        })
    };
    [32, 64].into_iter().flat_map(of_size)
}

/// Blocks of up to seven waves, most with a short last one.
pub fn blocks() -> impl Iterator<Item = Group> {
    let lines = [1, 2, 3, 31, 33, 64, 65].map(|threads| [threads, 1, 1]);
    let shapes = lines.into_iter().chain([[3, 5, 7], [20, 10, 1]]);
    shapes.flat_map(|shape| [32, 64].map(|wave_size| Group::block(shape, wave_size)))
}

/// [`blocks`], and four larger ones that take longer to run.
pub fn blocks_to_1024() -> impl Iterator<Item = Group> {
    blocks().chain([
        Group::block([16, 16, 1], 32),
        Group::block([545, 1, 1], 32),
        Group::block([4, 4, 64], 32),
        Group::block([31, 33, 1], 64),
    ])
}

impl Group {
    pub fn block(block: [u32; 3], wave_size: u32) -> Self {
        Self {
            width: None,
            size: block.iter().product::<u32>() as usize,
            block,
            wave_size,
        }
    }

    /// Each thread makes `call` twice, on different values, and checks the results. `value` makes a value from random
    /// bits and the flat thread id. `model` computes the expected results from one group's values.
    #[track_caller]
    pub fn check<T: Copy, R: PartialEq + Debug>(
        self,
        value: impl Fn(u64, usize) -> T,
        model: impl Fn(&[T]) -> Vec<R>,
        call: impl Fn(T) -> R,
    ) {
        let threads = self.block.iter().product::<u32>() as usize;
        let draw = |index| value(noise((threads << 16 | index) as u64), index % threads);
        let values = Vec::from_iter((0..2 * threads).map(draw));
        let expected = Vec::from_iter(values.chunks(self.size).flat_map(model));
        self.run(&|| {
            for index in (grid::flat_thread_id() as usize..2 * threads).step_by(threads) {
                assert_eq!(call(values[index]), expected[index]);
            }
        });
    }

    #[track_caller]
    pub fn run(self, kernel: &dyn Fn()) {
        let launch = Launch::new(1, self.block).wave_size(self.wave_size);
        if let Err(error) = launch.run(kernel) {
            panic!("{self:?}: {error}");
        }
    }

    pub fn batch<T: Operand, const N: usize>(self, values: [T; N], op: impl Operator<T>) -> [T; N] {
        match self.width {
            Some(width) => unsafe { tile::batch(values, op, width) },
            None => unsafe { block::batch(values, op) },
        }
    }

    pub fn reduce_with<T: NoUninit>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        match self.width {
            Some(width) => unsafe { tile::reduce_with(value, combine, width) },
            None => unsafe { block::reduce_with(value, combine) },
        }
    }

    pub fn scan_with<T: NoUninit>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        match self.width {
            Some(width) => unsafe { tile::scan_with(value, combine, width) },
            None => unsafe { block::scan_with(value, combine) },
        }
    }
}

/// SplitMix64.
pub fn noise(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

pub fn several<T, const N: usize>(seed: u64, value: impl Fn(u64) -> T) -> [T; N] {
    std::array::from_fn(|index| value(noise(seed ^ index as u64)))
}

/// Floats of mixed signs and magnitudes, so that adding them in another order gives other bits.
pub fn rough(bits: u64) -> f64 {
    bits as i64 as f64 / (1_u64 << (48 + bits % 12)) as f64
}

/// The bytes of `values`, for comparisons that distinguish -0.0 from 0.0, and one NaN from another.
pub fn bytes<T: NoUninit>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

/// Reduces in the order of the pairwise tree: 0 with 1, 2 with 3, then those pairs, and so on.
pub fn tree<T: Copy>(values: &[T], combine: &impl Fn(T, T) -> T) -> T {
    if let [only] = values {
        return *only;
    }
    let (lower, upper) = values.split_at(values.len().next_power_of_two() / 2);
    combine(tree(lower, combine), tree(upper, combine))
}

/// The inclusive scan.
pub fn prefixes<T: Copy>(values: &[T], combine: impl Fn(T, T) -> T) -> Vec<T> {
    let mut results = values.to_vec();
    for index in 1..values.len() {
        results[index] = combine(results[index - 1], values[index]);
    }
    results
}
