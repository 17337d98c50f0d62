//! Which block calls share a kernel, and which sizes it promises.

mod kernel;

pub use kernel::{Sequence, call};

use super::Module;
use super::plan::{in_turn, share};
use super::step::{Source, Step};
use crate::api::{BlockFunction, Op, Span, Type};
use crate::collective::{Collective, Operator, Team, Total};

const STEPS_IN_A_KERNEL: usize = 6;

/// Whole waves and not, powers of two and not, on both sides of each size at which the reference
/// says that the shared memory changes.
pub const ASSUMED: [[u32; 3]; 17] = [
    [256, 1, 1],
    [100, 1, 1],
    [1024, 1, 1],
    [32, 1, 1],
    [160, 1, 1],
    [16, 12, 1],
    [512, 1, 1],
    [64, 1, 1],
    [384, 1, 1],
    [5, 1, 1],
    [128, 1, 1],
    [640, 1, 1],
    [96, 1, 1],
    [8, 4, 8],
    [1000, 1, 1],
    [1, 1, 1],
    [7, 11, 3],
];

fn threads(assumed: Option<[u32; 3]>) -> u32 {
    assumed.map_or(1, |shape| shape.iter().product())
}

/// One in `parts` of `functions`. Neighbours in that list go to different kernels, which mixes the kinds.
pub fn add_share(
    module: &mut Module,
    functions: &[Collective],
    assumed: Option<[u32; 3]>,
    parts: usize,
    turn: usize,
) {
    let step = |(number, &function)| Step::in_turn(function, number, threads(assumed));
    let steps = Vec::from_iter(share(functions, parts, turn).map(step));
    let kernels = steps.len().div_ceil(STEPS_IN_A_KERNEL);
    for first in 0..kernels {
        let steps = steps[first..].iter().copied().step_by(kernels).collect();
        add_sequence(module, steps, assumed, (first + turn) % 2 == 1);
    }
}

/// Every kind of call after every other, since they may share their memory.
pub fn add_every_kind(module: &mut Module, assumed: Option<[u32; 3]>, turn: usize) {
    use {BlockFunction::*, Collective::*};
    let (narrow, wide) = in_turn(turn, &[(Type::U32, Type::F64), (Type::F32, Type::U64)]);
    let any = |offset| in_turn(turn + offset, &Type::COMMON);
    let with = |span, operators: [_; 2]| With(Team::Block, span, in_turn(turn, &operators));
    let kinds = [
        // Whole waves of these take the most particular paths.
        (Block(Reduce(Op::Add, Type::F32)), 0),
        (Block(Reduce(Op::Max, Type::I32)), 0),
        (Block(Reduce(Op::Add, wide)), 0),
        (Block(ScanAdd(narrow)), 0),
        (Block(in_turn(turn, &[Count, And, Or])), 0),
        (ExclusiveSum(any(0), Total::Given), 0),
        (ScanItems(Op::Add, wide), 2),
        (Batch(Team::Block, Op::Add, any(1)), 3),
        (Broadcast(any(2)), threads(assumed) / 2),
        (with(Span::Whole, [Operator::Runs, Operator::Lopsided]), 0),
        (
            with(Span::Prefix, [Operator::Dihedral(12), Operator::Runs]),
            0,
        ),
    ];
    let steps = kinds.map(|(function, amount)| Step::new(function, Source::Constant(amount)));
    add_sequence(module, steps.into(), assumed, true);
}

fn add_sequence(
    module: &mut Module,
    steps: Vec<Step>,
    assumed: Option<[u32; 3]>,
    is_switched: bool,
) {
    let (number, ending) = (module.kernels().count(), Step::name_ending(&steps));
    Sequence {
        name: format!("block_{number}{ending}"),
        steps,
        is_switched,
        assumed,
        sizes: Vec::new(),
    }
    .add_to(module);
}
