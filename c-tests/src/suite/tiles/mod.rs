//! Which tile calls each build gets. A build is a target under a toolchain.

mod kernel;

pub use kernel::call;

use super::Module;
use super::plan::{constant, in_turn, share};
use super::probe::ValueSource;
use super::step::{Source, Step};
use crate::api::{Op, Type};
use crate::collective::{COUNTS, Collective, Team};
use crate::tile::{TileFunction, WIDTHS};
use kernel::{Batch, Flow};

const STEPS_IN_A_KERNEL: usize = 8;

/// One in `parts` of the functions, each of which then runs at every width.
pub fn add_run_time_widths(module: &mut Module, parts: usize, turn: usize) {
    let steps = share(TileFunction::all(), parts, turn).map(|(_, function)| step_of(function));
    let widths = [Source::Uniform, Source::Memory];
    add_batches(module, &widths, &Vec::from_iter(steps), turn);
}

/// One in `parts` of the functions at each of `widths`.
pub fn add_constant_widths(module: &mut Module, widths: &[u32], parts: usize, turn: usize) {
    for (&width, turn) in widths.iter().zip(turn..) {
        let steps = share(TileFunction::all(), parts, turn).map(|(_, function)| step_of(function));
        let steps = Vec::from_iter(steps);
        add_batches(module, &[Source::Constant(width)], &steps, turn);
    }
}

/// One in `parts` of the functions, on values that the compiler knows to be the same in every lane.
pub fn add_uniform_values(module: &mut Module, parts: usize, turn: usize) {
    let step = |(number, function): (usize, TileFunction)| {
        let bits = match function.value_type() {
            Some(ty) => constant(number, ty),
            None => (number % 2) as u64,
        };
        let values = [
            ValueSource::Uniform,
            ValueSource::Constant(bits),
            ValueSource::Uniform,
        ];
        let value = in_turn(number, &values);
        Step {
            value,
            ..step_of(function)
        }
    };
    let steps = Vec::from_iter(share(TileFunction::all(), parts, turn).map(step));
    let mut widths = Vec::from_iter(WIDTHS[1..7].iter().copied().map(Source::Constant));
    widths.push(Source::Uniform);
    for (steps, number) in steps.chunks(STEPS_IN_A_KERNEL / 2).zip(turn..) {
        add_batches(module, &widths, steps, number);
    }
}

/// Batches and user-defined operators. A float sum has every count, since its lanes may trade values.
pub(super) fn further_steps(turn: usize) -> Vec<Step> {
    let functions = Collective::further(Team::Tile).into_iter().zip(turn..);
    let steps = functions.map(|(function, number)| Step::in_turn(function, number, 1));
    let sum = Collective::Batch(Team::Tile, Op::Add, Type::F32);
    let sums = COUNTS.map(|count| Step::new(sum, Source::Constant(count)));
    steps.chain(sums).collect()
}

/// One in `parts` of the [`further_steps`].
pub fn add_further(module: &mut Module, width: Source, parts: usize, turn: usize) {
    let steps = share(further_steps(turn), parts, turn).map(|(_, step)| step);
    for steps in Vec::from_iter(steps).chunks(STEPS_IN_A_KERNEL / 2) {
        add_batches(module, &[width], steps, turn);
    }
}

fn step_of(function: TileFunction) -> Step {
    Step::new(Collective::Tile(function), Source::Constant(0))
}

/// Takes the widths and the flows in turn.
pub(super) fn add_batches(module: &mut Module, widths: &[Source], steps: &[Step], turn: usize) {
    use Flow::*;
    for (steps, number) in steps.chunks(STEPS_IN_A_KERNEL).zip(turn..) {
        let flows = [Straight, Loop, Branch, OutOfLine, Straight];
        Batch {
            width: in_turn(number, widths),
            flow: in_turn(number + module.kernels().count(), &flows),
            steps: steps.into(),
        }
        .add_to(module);
    }
}
