//! The probes of the functions that take a mask.

use super::lane_maps::one_instruction_does;
use super::{Part, constant, cycle, shard, shard_index};
use crate::suite::Module;
use crate::suite::probe::{Flow, Mask, Mask::*, Probe, Source, Step};
use gpuintrin_harness::AMD_TARGETS;
use gpuintrin_model::{Call, Function, Route, Team, Type};

pub const ALL: [Part; 5] = [
    RUN_TIME_MASKS,
    DIRECT_MASKS,
    UNIFORM_VALUES,
    CONTROL_FLOW,
    CONSTANT_SHUFFLES,
];

/// Every export, with any masks that the contract allows.
pub const RUN_TIME_MASKS: Part = Part("run-time-masks", |module| {
    for call in Call::all(Team::Wave) {
        module.add(Probe::masked(call, Memory, Flow::Straight));
    }
});

/// Every function, with a mask that lets the optimiser drop the general path.
pub const DIRECT_MASKS: Part = Part("direct-masks", |module| {
    for (number, call) in shard(Call::basic(Team::Wave), 1, shard_index(module.target)) {
        module.add(Probe::masked(
            call,
            cycle(number, &[Running, AllOnes]),
            Flow::Straight,
        ));
    }
});

/// For values that are the same in every lane, the compiler rewrites or deletes cross-lane instructions.
pub const UNIFORM_VALUES: Part = Part("uniform-values", |module| {
    let (mut calls, index) = (Call::basic(Team::Wave), shard_index(module.target));
    calls.retain(|call| !call.takes_only_a_mask());
    let mut add = |step: Step, mask| module.add(Probe::masked(step, mask, Flow::Straight));
    for (number, &call) in shard(&calls, 2, index) {
        let mask = cycle(number, &[Running, Memory, AllOnes, Memory, Ballot]);
        add(
            Step {
                value: Source::Uniform,
                ..call.into()
            },
            mask,
        );
    }
    for (number, &call) in shard(&calls, 3, index) {
        add(
            Step {
                value: constant(number, call),
                ..call.into()
            },
            cycle(number, &[AllOnes, Memory, Running]),
        );
    }
    calls.retain(|call| matches!(call.function, Function::Shuffle(..)));
    for (number, call) in shard(calls, 3, index) {
        let (n, width) = (Source::Uniform, Source::Uniform);
        add(
            Step {
                n,
                width,
                ..call.into()
            },
            cycle(number, &[Running, Memory, AllOnes]),
        );
    }
});

pub const CONTROL_FLOW: Part = Part("control-flow", |module| {
    use Flow::*;
    // No nested call takes all ones or a ballot of them: on NVIDIA that would name the other branch's lanes.
    let flows = [
        Loop, Nested, OutOfLine, Loop, Nested, OutOfLine, Loop, OutOfLine, Loop,
    ];
    let masks = [
        Memory, Running, Memory, AllOnes, Memory, Running, Ballot, AllOnes, Running,
    ];
    let (calls, index) = (Call::basic(Team::Wave), shard_index(module.target));
    for (number, &call) in shard(&calls, 3, index) {
        module.add(Probe::masked(
            call,
            cycle(number, &masks),
            cycle(number, &flows),
        ));
    }
    for (number, &call) in shard(&calls, 4, index) {
        if let Function::Fold(_, op, ty) = call.function {
            let flow = Defaulted(cycle(number / 2, &[op.identity(ty), 0]));
            module.add(Probe::masked(call, cycle(number, &[Running, Memory]), flow));
        }
    }
});

/// Every distance at every width for `u32`, since each may take an instruction of its own; and a sample of the
/// other types, masks, uniform values, and arguments that are out of range.
pub const CONSTANT_SHUFFLES: Part = Part("constant-shuffles", |module| {
    let target = module.target;
    let widths = Vec::from_iter((0..=target.wave_size.ilog2()).map(|power| 1 << power));
    let pairs = || {
        Route::ALL
            .iter()
            .flat_map(|&route| widths.iter().map(move |&width| (route, width)))
    };
    for (route, width) in pairs() {
        // Those that need no LDS get a kernel of their own, whose assembly shows that they use none.
        let (direct, others) =
            (0..=width).partition(|&n| one_instruction_does(target, route, n, width));
        for distances in [direct, others]
            .iter()
            .filter(|it: &&Vec<_>| !it.is_empty())
        {
            module.add(constant_shuffles(
                route,
                Type::U32,
                Running,
                width,
                distances,
            ));
        }
    }
    let too_wide = Route::ALL.map(|route| (route, 2 * target.wave_size));
    for (number, (route, width)) in shard(pairs().chain(too_wide), 2, shard_index(target)) {
        let (ty, mask) = (
            cycle(number, &[Type::U64, Type::F32, Type::F64]),
            cycle(number, &[Memory, AllOnes]),
        );
        let distances = [
            1,
            width / 2,
            width - 1,
            cycle(number / 2, &[width + 1, u32::MAX, 16, 32]),
        ];
        let mut probe = constant_shuffles(route, ty, mask, width, &distances);
        (probe.steps.iter_mut().filter(|_| number % 5 == 0))
            .for_each(|step| step.value = Source::Uniform);
        module.add(probe);
    }
});

pub fn shuffle(route: Route, ty: Type, n: Source, width: u32) -> Step {
    let call = Team::Wave.call(Function::Shuffle(route, ty));
    Step {
        n,
        width: Source::number(width),
        ..call.into()
    }
}

fn constant_shuffles(route: Route, ty: Type, mask: Mask, width: u32, distances: &[u32]) -> Probe {
    let steps = distances
        .iter()
        .map(|&n| shuffle(route, ty, Source::number(n), width));
    Probe {
        mask,
        ..Probe::new(steps, Flow::Straight)
    }
}

/// Each formula means the same in C.
macro_rules! formulas {
    ($lane:ident: $($formula:expr),*) => { [$(Source::Formula(stringify!($formula), |$lane| $formula)),*] };
}

/// LLVM 23 replaces the `ds_bpermute` of such a formula by another instruction, which may reach other lanes.
pub const FORMULAS: [Source; 17] = formulas!(lane:
    lane ^ 1, lane ^ 17, lane ^ 16, lane ^ 32, lane ^ 48, lane ^ 63, lane ^ 96, lane + 1, lane + 32, lane + 64,
    lane | 3, lane | 32, lane & 31, lane & 48, 127 - lane, lane >> 1, (lane & 32) ^ 37
);

pub(super) fn add_sample(module: &mut Module, index: usize) {
    for (number, call) in shard(Call::basic(Team::Wave), AMD_TARGETS.len(), index) {
        let value = cycle(number, &[Source::Memory, Source::Memory, Source::Uniform]);
        let mask = cycle(number, &[Memory, Running, Memory, AllOnes]);
        module.add(Probe::masked(
            Step {
                value,
                ..call.into()
            },
            mask,
            Flow::Straight,
        ));
    }
    let (route, lanes) = (cycle(index, &Route::ALL), module.target.wave_size);
    module.add(constant_shuffles(
        route,
        Type::U32,
        Running,
        lanes,
        &[1, lanes / 2],
    ));
    let width = Source::Formula("__gpu_num_lanes()", |_| 64);
    let steps = FORMULAS.map(|n| Step {
        width,
        ..shuffle(Route::Idx, Type::U32, n, 0)
    });
    module.add(Probe {
        mask: AllOnes,
        ..Probe::new(steps, Flow::Straight)
    });
}
