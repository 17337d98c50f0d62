//! The kernels of the functions that take the kernel's own shared memory: rows, scatters and reductions.

use super::{Part, cycle, shard_index};
use crate::suite::rows::{Holders, Keys, RowKernel};
use crate::suite::{Module, hash, reduce_in, scatter};
use gpuintrin_model::row::Ranking;
use gpuintrin_model::{Op, Type};

/// Every export, in shapes that compile fast.
pub const EXPORTS: Part = Part("scratch", |module| {
    use Holders::*;
    let index = shard_index(module.target);
    let tiles = [(Tile(Some(4)), 3), (Tile(None), 2), (Tile(Some(32)), 2)];
    let blocks = [
        (Block(Some([128, 1, 1])), 2),
        (Block(None), 3),
        (Block(Some([7, 5, 2])), 1),
    ];
    for (offset, shapes) in [tiles, blocks].into_iter().enumerate() {
        for number in 0..9 {
            // Each function and each type gets each shape.
            let (holders, count) = cycle(number + number / 3 + index, &shapes);
            row_kernel(module, number, number / 3 + offset, holders, count, 3).add_to(module);
        }
    }
    add_scatters(module, index, 4);
    reduce_in::add_to(module, &folds(), None);
});

/// A little of each kind.
pub const SAMPLE: Part = Part("scratch-sample", |module| {
    let index = shard_index(module.target);
    let shapes = [
        (Holders::Tile(Some(8)), 4),
        (Holders::Block(Some([96, 1, 1])), 2),
        (Holders::Tile(None), 3),
    ];
    for (number, (holders, count)) in shapes.into_iter().enumerate() {
        row_kernel(module, index + 4 * number, index, holders, count, 3).add_to(module);
    }
    let kernel = row_kernel(module, index + 1, index, Holders::Tile(None), 1, 3);
    RowKernel {
        count: None,
        k: None,
        ..kernel
    }
    .add_to(module);
    scatter::add_to(
        module,
        cycle(index, &Type::COMMON),
        scatter::MASKS[0],
        None,
        4,
    );
    reduce_in::add_to(module, &folds()[index % 4..][..4], Some(3));
});

/// Every count, and many a `k`, in kernels that know neither. The last three know the count.
pub const RUN_TIME: Part = Part("scratch-run-time", |module| {
    use Holders::*;
    let index = shard_index(module.target);
    for number in 0..6 {
        let holders = cycle(number, &[Tile(None), Block(None)]);
        let kernel = row_kernel(module, number + 3 * index, number, holders, 1, 32);
        RowKernel {
            count: None,
            k: None,
            ..kernel
        }
        .add_to(module);
    }
    for (number, holders) in [Tile(None), Block(None), Tile(Some(16))]
        .into_iter()
        .enumerate()
    {
        let kernel = row_kernel(module, 2 + 3 * (index + number), number, holders, 4, 14);
        let k = [Some(3), Some(4), None][number];
        RowKernel { k, ..kernel }.add_to(module);
    }
});

/// Each build takes other constant shapes.
pub const SHAPES: Part = Part("scratch-shapes", |module| {
    let index = shard_index(module.target) + hash(&module.toolchain.to_string()) as usize % 1000;
    add_shapes(module, index);
});

/// Narrow and wide tiles, one of them wider than any wave, and blocks of every kind.
#[rustfmt::skip]
const HOLDERS: [Holders; 23] = {
    use Holders::*;
    [
        Tile(Some(16)), Block(Some([128, 1, 1])), Tile(Some(1)), Block(Some([100, 1, 1])), Tile(Some(32)), Block(None),
        Tile(Some(4)), Block(Some([256, 1, 1])), Tile(Some(64)), Block(Some([32, 1, 1])), Tile(Some(2)),
        Block(Some([16, 12, 1])), Tile(Some(8)), Block(Some([1024, 1, 1])), Tile(None), Block(Some([64, 1, 1])),
        Tile(Some(128)), Block(Some([7, 11, 3])), Tile(Some(32)), Block(Some([512, 1, 1])), Block(Some([5, 1, 1])),
        Block(Some([96, 1, 1])), Block(Some([1, 1, 1])),
    ]
};
const COUNTS: [u32; 19] = [
    16, 1, 8, 3, 32, 4, 12, 2, 7, 16, 5, 24, 8, 6, 17, 4, 32, 10, 31,
];

/// The lengths of the tables have no common factor, so consecutive values of `index` give other combinations.
pub fn add_shapes(module: &mut Module, index: usize) {
    for number in index * HOLDERS.len()..(index + 1) * HOLDERS.len() {
        let holders = cycle(number, &HOLDERS);
        let most = match holders {
            Holders::Block(Some(shape)) => 4096 / shape.iter().product::<u32>(),
            // Two such scratches must fit the kernels' shared memory.
            Holders::Tile(Some(128)) => 16,
            _ => 32,
        };
        let count = cycle(number, &COUNTS).min(most);
        row_kernel(module, number, number / 9, holders, count, 7).add_to(module);
    }
    add_scatters(module, index + 1, 21);
    for waves in [
        cycle(index, &[1, 2, 4, 8, 16]),
        cycle(index, &[3, 5, 12, 7]),
    ] {
        reduce_in::add_to(module, &folds(), Some(waves));
    }
}

/// Nine consecutive values of `number` give each function in each type. `variant` picks the keys' source and `k`.
fn row_kernel(
    module: &Module,
    number: usize,
    variant: usize,
    holders: Holders,
    count: u32,
    launches: usize,
) -> RowKernel {
    let (ranking, ty) = (cycle(number, &Ranking::ALL), cycle(number / 3, &Type::KEYS));
    let keys = match (ranking, ty) {
        (Ranking::Sort, Type::F32) if launches < 7 => Keys::Halves,
        (Ranking::Sort, _) | (Ranking::Argsort, Type::F32) if launches < 7 => Keys::Loaded,
        (_, Type::F32) => cycle(variant, &[Keys::Loaded, Keys::Halves, Keys::Shuffled]),
        _ => cycle(variant, &[Keys::Loaded, Keys::Shuffled]),
    };
    let threads = match holders {
        Holders::Tile(width) => width.unwrap_or(1).min(module.target.wave_size),
        Holders::Block(shape) => shape.map_or(1, |it| it.iter().product()),
    };
    let ks = [8, 1, threads + 1, 2, 50, threads, 5, 32, 4096, 16, 3];
    let k = cycle(variant + number / 3, &ks).min(count * threads);
    RowKernel {
        holders,
        ranking,
        ty,
        keys,
        count: Some(count),
        k: Some(k),
        launches,
    }
}

fn add_scatters(module: &mut Module, index: usize, launches: usize) {
    for (ty, number) in Type::COMMON.into_iter().zip(index..) {
        let slots = cycle(number, &[None, Some(256), None, Some(1), Some(37)]);
        scatter::add_to(module, ty, cycle(number, &scatter::MASKS), slots, launches);
    }
}

fn folds() -> Vec<(Op, Type)> {
    Vec::from_iter(Op::with_types().filter(|(op, _)| !op.is_bitwise()))
}
