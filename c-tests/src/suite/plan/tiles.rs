//! The probes of the tile functions.

use super::{Part, constant, cycle, shard, shard_index, with_amount};
use crate::suite::probe::{Flow, Probe, Source, Step};
use crate::suite::{Module, Toolchain, hash};
use gpuintrin_model::{COUNTS, Call, Team, WIDTHS};

const STEPS_IN_A_KERNEL: usize = 8;

/// Under the default toolchain, each target has every function, and each vendor's targets together have it at
/// every constant width and at a run-time one. Other toolchains get a smaller shard.
pub const BASIC: Part = Part("tiles", |module| {
    let shards = match (
        module.toolchain == Toolchain::DEFAULT,
        module.target.is_amd(),
    ) {
        (true, true) => 6,
        (true, false) => 3,
        (false, _) => 15,
    };
    let index = shard_index(module.target) + hash(&module.toolchain.to_string()) as usize % shards;
    add_run_time_widths(module, shards, index);
    add_constant_widths(module, &WIDTHS, shards, index);

    let with_known_value = |(number, call): (usize, Call)| {
        let value = cycle(
            number,
            &[Source::Uniform, constant(number, call), Source::Uniform],
        );
        Step {
            value,
            ..call.into()
        }
    };
    let steps = Vec::from_iter(shard(Call::basic(Team::Tile), shards, index).map(with_known_value));
    let widths = [&WIDTHS.map(Source::number)[1..7], &[Source::Uniform]].concat();
    for (steps, number) in steps.chunks(STEPS_IN_A_KERNEL / 2).zip(index..) {
        add_steps(module, &widths, steps, number);
    }
});

fn basic_steps(shards: usize, index: usize) -> Vec<Step> {
    Vec::from_iter(shard(Call::basic(Team::Tile), shards, index).map(|(_, call)| call.into()))
}

/// A shard of the functions, each of which then runs at every width.
pub fn add_run_time_widths(module: &mut Module, shards: usize, index: usize) {
    add_steps(
        module,
        &[Source::Uniform, Source::Memory],
        &basic_steps(shards, index),
        index,
    );
}

/// Another shard of the functions at each of `widths`.
pub fn add_constant_widths(module: &mut Module, widths: &[u32], shards: usize, index: usize) {
    for (&width, index) in widths.iter().zip(index..) {
        add_steps(
            module,
            &[Source::number(width)],
            &basic_steps(shards, index),
            index,
        );
    }
}

/// Batches and user-defined operators. A float sum has every count, since its lanes may trade values.
pub fn further_steps(index: usize) -> Vec<Step> {
    let calls = Call::further(Team::Tile).into_iter().zip(index..);
    let sum = Call::named("tile_batch_add_f32");
    let sums = COUNTS.map(|count| Step::with_n(sum, count));
    calls
        .map(|(call, number)| with_amount(call, number, 1))
        .chain(sums)
        .collect()
}

pub fn add_further(module: &mut Module, width: Source, shards: usize, index: usize) {
    let steps = shard(further_steps(index), shards, index).map(|(_, step)| step);
    for steps in Vec::from_iter(steps).chunks(STEPS_IN_A_KERNEL / 2) {
        add_steps(module, &[width], steps, index);
    }
}

/// Goes round the widths and the flows.
pub fn add_steps(module: &mut Module, widths: &[Source], steps: &[Step], index: usize) {
    use Flow::*;
    for (steps, number) in steps.chunks(STEPS_IN_A_KERNEL).zip(index..) {
        let flow = cycle(
            number + module.kernels().count(),
            &[Straight, Loop, BeforeBarrier, OutOfLine, Straight],
        );
        let width = cycle(number, widths);
        module.add(Probe::new(
            steps.iter().map(|&step| Step { width, ..step }),
            flow,
        ));
    }
}
