//! Which tile calls each build gets. A build is a target under a toolchain.

mod kernel;

pub use kernel::call;

use super::Module;
use super::plan::{constant, in_turn, share};
use super::probe::ValueSource;
use crate::tile::{TileFunction, WIDTHS};
use kernel::{Batch, Flow, Step, Width};

const STEPS_IN_A_KERNEL: usize = 8;

/// One in `parts` of the functions, each of which then runs at every width.
pub fn add_run_time_widths(module: &mut Module, parts: usize, turn: usize) {
    let steps = share(TileFunction::all(), parts, turn).map(|(_, function)| Step {
        function,
        value: ValueSource::Memory,
    });
    let widths = [Width::Uniform, Width::Memory];
    add_batches(module, &widths, &Vec::from_iter(steps), turn);
}

/// One in `parts` of the functions at each of `widths`.
pub fn add_constant_widths(module: &mut Module, widths: &[u32], parts: usize, turn: usize) {
    for (&width, turn) in widths.iter().zip(turn..) {
        let steps = share(TileFunction::all(), parts, turn).map(|(_, function)| Step {
            function,
            value: ValueSource::Memory,
        });
        let steps = Vec::from_iter(steps);
        add_batches(module, &[Width::Constant(width)], &steps, turn);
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
        Step { function, value }
    };
    let steps = Vec::from_iter(share(TileFunction::all(), parts, turn).map(step));
    let mut widths = Vec::from_iter(WIDTHS[1..7].iter().copied().map(Width::Constant));
    widths.push(Width::Uniform);
    for (steps, number) in steps.chunks(STEPS_IN_A_KERNEL / 2).zip(turn..) {
        add_batches(module, &widths, steps, number);
    }
}

/// Takes the widths and the flows in turn.
fn add_batches(module: &mut Module, widths: &[Width], steps: &[Step], turn: usize) {
    use Flow::*;
    for (steps, number) in steps.chunks(STEPS_IN_A_KERNEL).zip(turn..) {
        let flows = [Straight, Loop, Straight, OutOfLine, Straight];
        Batch {
            width: in_turn(number, widths),
            flow: in_turn(number + module.kernels().count(), &flows),
            steps: steps.into(),
        }
        .add_to(module);
    }
}
