//! Every function's result into each common instruction, into a later branch, and out of a loop.
//!
//! The library is inlined, so the compiler may fuse its last instruction with the caller's next one, or move
//! it to where the result is used. Each call here has one use, which is what allows that.

use super::lane_maps::one_instruction_does;
use super::waves::{FORMULAS, shuffle};
use super::{cycle, shard};
use crate::suite::probe::{Consumer, Flow, Mask, Probe, Source, Step};
use crate::suite::{Module, SHARD_VARIABLE, Toolchain, setting};
use fastrand::Rng;
use gpuintrin_harness::Target;
use gpuintrin_model::values::{self, Floats, pick};
use gpuintrin_model::{Call, Function, Lane, Route, Team, Type, WIDTHS};

const STEPS_IN_A_KERNEL: usize = 8;
const KERNELS_IN_A_MODULE: usize = 200;

/// Into how many shards each sweep is cut. A build takes one.
#[derive(Clone, Copy)]
pub struct Shards {
    pub name: &'static str,
    moves_into_instructions: usize,
    /// This many for each build of the GPU's generation.
    functions_into_instructions: usize,
    control_flow: usize,
    /// Not shards, but how many kernels of tile calls each build gets, into instructions and into control flow.
    tile_kernels: [usize; 2],
}

pub const QUICK: Shards = Shards {
    name: "sweep-sample",
    moves_into_instructions: 59,
    functions_into_instructions: 41,
    control_flow: 43,
    tile_kernels: [1, 2],
};

/// Each generation of GPUs has every call in every place of every operation, and each build has every call in a
/// branch and in each loop. Of the consumers of tile calls, it has a sample.
pub const FULL: Shards = Shards {
    name: "sweep",
    moves_into_instructions: 2,
    functions_into_instructions: 1,
    control_flow: 1,
    tile_kernels: [12, 375],
};

pub fn modules(target: Target, toolchain: Toolchain, shards: Shards) -> Vec<Module> {
    let (index, builds) = place_in_generation(target, toolchain.clang);
    let mut of_waves = Call::basic(Team::Wave);
    of_waves.push(Team::Wave.call(Function::WaveId));
    // An NVIDIA GPU is free to split the lanes, so no mask is the right one there.
    of_waves.extend(
        target
            .is_amd()
            .then_some(Team::Wave.call(Function::LaneMask)),
    );
    let steps = |calls: Vec<Call>| Vec::from_iter(calls.into_iter().map(Step::from));
    let of_functions = builds * shards.functions_into_instructions;
    let mut probes = Vec::new();
    for (steps, into_instructions) in [
        (moves(target), shards.moves_into_instructions),
        (steps(of_waves), of_functions),
        (steps(Call::basic(Team::Block)), of_functions),
    ] {
        let pairs = (steps.iter()).flat_map(|&step| {
            Consumer::all(step.used().1)
                .into_iter()
                .map(move |it| (step, it))
        });
        let sites = shard(pairs, into_instructions, index)
            .map(|(number, (step, consumer))| site(number, step, consumer));
        for (sites, number) in Vec::from_iter(sites).chunks(STEPS_IN_A_KERNEL).zip(index..) {
            probes.push(sweep(target, number, Flow::Straight, sites));
        }
        for (number, (step, flow, consumer)) in shard(
            steps.iter().flat_map(in_control_flow),
            shards.control_flow,
            index,
        ) {
            probes.push(sweep(target, number, flow, &[site(number, step, consumer)]));
        }
    }
    probes.extend(of_tiles(shards.tile_kernels, index));
    let module = |(number, probes): (usize, &[Probe])| {
        let module = Module::new(&format!("{}-{number}", shards.name), target, toolchain);
        module.with(|module| probes.iter().for_each(|probe| module.add(probe.clone())))
    };
    probes
        .chunks(KERNELS_IN_A_MODULE)
        .enumerate()
        .map(module)
        .collect()
}

/// A build's shard index, and the number of builds in its GPU's generation, whose indices are consecutive.
fn place_in_generation(target: Target, clang: u32) -> (usize, usize) {
    let generation = |target: Target| &target.gpu[..target.gpu.len() - 2];
    let mut builds =
        Vec::from_iter(Target::tested().flat_map(|it| [19, 22, 23].map(|clang| (it, clang))));
    builds.retain(|&(target, clang)| target.is_known_to_clang(clang));
    let place = builds.iter().position(|&it| it == (target, clang));
    builds.retain(|&(other, _)| generation(other) == generation(target));
    (
        setting(SHARD_VARIABLE) as usize + place.unwrap_or(0),
        builds.len().max(1),
    )
}

/// A shuffle for each way that `target` has to move lanes, in each type.
pub fn moves(target: Target) -> Vec<Step> {
    use Route::*;
    let single_instructions = [
        (Idx, 1, 4),         // quad_perm
        (Down, 3, 16),       // row_shl
        (Up, 3, 16),         // row_shr
        (RotateUp, 5, 16),   // row_ror
        (Xor, 15, 64),       // row_mirror
        (Xor, 7, 64),        // row_half_mirror
        (Xor, 5, 64),        // row_xmask
        (Idx, 5, 16),        // row_share, row_newbcast
        (Down, 1, 64),       // wave_shl
        (Up, 1, 64),         // wave_shr
        (RotateDown, 1, 64), // wave_rol
        (RotateUp, 1, 64),   // wave_ror
        (RotateUp, 3, 8),    // permlane16
        (Xor, 16, 64),       // permlanex16
        (Xor, 32, 64),       // permlane64, permlane32_swap
    ];
    let exists = |&(route, n, width): &_| {
        n < target.wave_size && one_instruction_does(target, route, n, width)
    };
    let (readlane, bpermute) = ((Idx, 5, 64), (RotateUp, 5, 64));
    let shuffles = single_instructions
        .into_iter()
        .filter(exists)
        .chain([readlane, bpermute]);
    // Clang 23 sees through a formula, and picks an instruction of its own.
    let computed = [(Type::U32, 0), (Type::F32, 0), (Type::U64, 1)];
    let constant =
        |(route, n, width)| Type::COMMON.map(|ty| shuffle(route, ty, Source::number(n), width));
    (shuffles.flat_map(constant))
        .chain(computed.map(|(ty, it)| shuffle(Idx, ty, FORMULAS[it], 64)))
        .collect()
}

fn in_control_flow(&step: &Step) -> [(Step, Flow, Consumer); 6] {
    let (store, add) = (Consumer::store(step.used().1), Consumer::add(step.used().1));
    [
        (step, Flow::UsedInBranch, store),
        (step, Flow::UsedInBranch, add),
        (step, Flow::UsedAfterLoop, add),
        (step, Flow::InvariantLoop, store),
        (step, Flow::LoggedLoop, store),
        (step, Flow::LoggedLoop, add),
    ]
}

/// Goes round the kinds of value. Constants differ, or two calls would become one with two uses.
fn site(number: usize, step: Step, consumer: Consumer) -> Step {
    use Source::{Constant, Memory, Uniform};
    let (rng, mut lanes) = (&mut Rng::with_seed(number as u64), [Lane::default()]);
    values::fill(
        rng,
        step.call,
        &step.call.record(0),
        Floats::Plain,
        &mut lanes,
    );
    let value = cycle(
        number,
        &[
            Memory,
            Uniform,
            Memory,
            Constant(lanes[0].record[0]),
            Memory,
            Uniform,
            Memory,
        ],
    );
    Step {
        value,
        consumer: Some(consumer),
        ..step
    }
}

/// Goes round the kinds of mask.
fn sweep(target: Target, number: usize, flow: Flow, steps: &[Step]) -> Probe {
    use Mask::*;
    let masks: &[_] = match (target.is_amd(), flow) {
        // A mask from memory gives the next instruction nothing new.
        (true, Flow::Straight) => &[Running, AllOnes],
        (true, _) => &[
            Running, AllOnes, Running, AllOnes, Running, AllOnes, Running, Memory,
        ],
        (false, Flow::Straight | Flow::UsedInBranch) => &[AllOnes, Ballot, Memory],
        // A lane that has left the loop has not exited, so no mask may name it.
        (false, _) => &[Memory],
    };
    Probe {
        mask: cycle(number, masks),
        ..Probe::new(steps.to_vec(), flow)
    }
}

/// Functions, widths and consumers make too many cases for the builds to cover, so the consumers are drawn.
fn of_tiles([straight, others]: [usize; 2], index: usize) -> Vec<Probe> {
    use Flow::*;
    let (rng, calls) = (&mut Rng::with_seed(index as u64), Call::basic(Team::Tile));
    let flows = [
        UsedInBranch,
        UsedAfterLoop,
        InvariantLoop,
        UsedInBranch,
        LoggedLoop,
    ];
    let mut kernels = vec![(Straight, STEPS_IN_A_KERNEL); straight];
    kernels.extend((index..index + others).map(|number| (cycle(number, &flows), 1)));
    let mut number = index * (straight * STEPS_IN_A_KERNEL + others);
    let probe = |((flow, steps), place)| {
        // A tile of one lane moves nothing.
        let width = Source::number(cycle(place, &WIDTHS[1..7]));
        // Each lap of the calls starts one further on, so that every call meets every flow.
        let lap = usize::saturating_sub(place, index + straight) / calls.len();
        let steps = (0..steps).map(|_| {
            number += 1;
            // A stride that shares no factor with the count of calls mixes the kinds in each kernel.
            let step = Step {
                width,
                ..cycle(7 * number + lap, &calls).into()
            };
            let (ty, only_rev) = (step.used().1, rng.bool());
            let mut consumers = Consumer::all(ty);
            consumers.retain(|it| it.has_rev_opcode() || !only_rev);
            let simple = [Consumer::store(ty), Consumer::add(ty)];
            let consumer = pick(
                rng,
                if flow == Straight {
                    &consumers
                } else {
                    &simple
                },
            );
            site(rng.usize(..1000), step, consumer)
        });
        Probe::new(steps, flow)
    };
    kernels.into_iter().zip(index..).map(probe).collect()
}
