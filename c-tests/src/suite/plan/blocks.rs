//! The probes of the block functions. Their calls follow each other with no barrier between.

use super::{Part, cycle, shard, shard_index, with_amount};
use crate::suite::Module;
use crate::suite::probe::{Flow, Probe, Step};
use gpuintrin_model::Function::*;
use gpuintrin_model::{Call, Op, Operator, Span::*, Team, Type, Variant};

const STEPS_IN_A_KERNEL: usize = 6;

/// Whole waves and not, powers of two and not, on both sides of each size at which the reference says that the
/// shared memory changes.
#[rustfmt::skip]
pub const ASSUMED: [[u32; 3]; 17] = [
    [256, 1, 1], [100, 1, 1], [1024, 1, 1], [32, 1, 1], [160, 1, 1], [16, 12, 1], [512, 1, 1], [64, 1, 1], [384, 1, 1],
    [5, 1, 1], [128, 1, 1], [640, 1, 1], [96, 1, 1], [8, 4, 8], [1000, 1, 1], [1, 1, 1], [7, 11, 3],
];

/// Every function. Each size from 1 to 1024 goes to one of them, and to another on each target.
pub const BASIC: Part = Part("blocks", |module| {
    let (calls, index) = (Call::basic(Team::Block), shard_index(module.target));
    for (place, &call) in calls.iter().enumerate() {
        let sizes = shard(1..=1024, calls.len(), place + 3 * index).map(|(_, size)| size);
        module.add(Probe {
            sizes: sizes.collect(),
            ..Probe::new([call], Flow::Loop)
        });
    }
    // Functions of different types and kinds may share their memory.
    let scan = Fold(Prefix, Op::Add, cycle(index, &Type::COMMON));
    let (sum, least) = (
        Fold(Whole, Op::Add, Type::F32),
        Fold(Whole, Op::Min, Type::I64),
    );
    let mixed = [
        sum,
        least,
        scan,
        Count,
        cycle(3 * index, &calls).function,
        Any,
    ];
    module.add(Probe::new(mixed.map(|it| Team::Block.call(it)), Flow::Loop));
});

fn threads(assumed: Option<[u32; 3]>) -> u32 {
    assumed.map_or(1, |shape| shape.iter().product())
}

/// Neighbours in `calls` go to different kernels, which mixes the kinds.
pub fn add_shard(
    module: &mut Module,
    calls: &[Call],
    assumed: Option<[u32; 3]>,
    shards: usize,
    index: usize,
) {
    let step = |(number, &call)| with_amount(call, number, threads(assumed));
    let steps = Vec::from_iter(shard(calls, shards, index).map(step));
    let kernels = steps.len().div_ceil(STEPS_IN_A_KERNEL);
    for first in 0..kernels {
        let flow = cycle(first + index, &[Flow::Loop, Flow::Switched]);
        let steps = steps[first..].iter().copied().step_by(kernels);
        module.add(Probe {
            assumed,
            ..Probe::new(steps, flow)
        });
    }
}

/// Every kind of call after every other, since they may share their memory.
pub fn add_every_kind(module: &mut Module, assumed: Option<[u32; 3]>, index: usize) {
    let (narrow, wide) = cycle(index, &[(Type::U32, Type::F64), (Type::F32, Type::U64)]);
    let any = |offset| cycle(index + offset, &Type::COMMON);
    let kinds = [
        // Whole waves of these take the most specialised paths.
        (Fold(Whole, Op::Add, Type::F32), 0),
        (Fold(Whole, Op::Max, Type::I32), 0),
        (Fold(Whole, Op::Add, wide), 0),
        (Fold(Prefix, Op::Add, narrow), 0),
        (cycle(index, &[Count, All, Any]), 0),
        (Fold(Exclusive, Op::Add, any(0)), 0),
        (Items(Prefix, Op::Add, wide), 2),
        (Batch(Op::Add, any(1)), 3),
        (Broadcast(any(2)), threads(assumed) / 2),
        (
            With(Whole, cycle(index, &[Operator::Ranges, Operator::Lopsided])),
            0,
        ),
        (
            With(
                Prefix,
                cycle(index, &[Operator::Dihedral(12), Operator::Ranges]),
            ),
            0,
        ),
    ];
    let mut steps = kinds.map(|(function, n)| Step::with_n(Team::Block.call(function), n));
    let scans = steps.iter_mut().filter(|step| step.call.has_total());
    scans.for_each(|step| step.call.variant = Variant::Total);
    module.add(Probe {
        assumed,
        ..Probe::new(steps, Flow::Switched)
    });
}
