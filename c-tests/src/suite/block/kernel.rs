//! Kernels that call block collectives, stamped from `kernels/block.h`, and their check.

use crate::api::{BlockFunction, Op, Type};
use crate::collective::Collective;
use crate::suite::step::{Call, Source, Step, UNTOUCHED};
use crate::suite::{Kernel, Module, grid, same};
use crate::values;
use anyhow::{Context, Result};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};

/// For a tile function among the steps, whose kernel is then only looked at.
const WIDTH: &str = "32";

/// A C expression that calls `function` and gives the bits of its result.
pub fn call(function: BlockFunction, value_bits: &str) -> String {
    let name = function.name();
    match function.value_type() {
        Some(ty) => format!("bits_of_{ty}(__gpu_{name}(as_{ty}({value_bits})))"),
        None => format!("__gpu_{name}({value_bits} != 0)"),
    }
}

/// A kernel that makes these calls in a loop, with no barrier between.
#[derive(Default)]
pub struct Sequence {
    pub name: String,
    pub steps: Vec<Step>,
    /// Each round makes one call, not all. So every call can follow every other, at the cost of
    /// compiling each once.
    pub is_switched: bool,
    /// The shape that the kernel promises.
    pub assumed: Option<[u32; 3]>,
    /// Without an assumed size, one-dimensional block sizes to try, besides a few shapes of every kind.
    pub sizes: Vec<u32>,
}

impl Sequence {
    pub fn of(function: BlockFunction, sizes: Vec<u32>) -> Self {
        Self {
            name: function.name(),
            steps: vec![Step::new(Collective::Block(function), Source::Constant(0))],
            sizes,
            ..Self::default()
        }
    }

    /// Adds the kernel and its check.
    pub fn add_to(self, module: &mut Module) {
        self.add_kernel(module);
        module.add_check(&self.name.clone(), move |kernel| self.verify(kernel));
    }

    pub fn add_kernel(&self, module: &mut Module) {
        let step = |(index, step): (usize, &Step)| match self.is_switched {
            true => format!("\n  case {index}: {} break;", step.text(WIDTH)),
            false => format!("\n  {}", step.text(WIDTH)),
        };
        let mut steps = String::from_iter(self.steps.iter().enumerate().map(step));
        if self.is_switched {
            steps = format!("switch (order[round]) {{{steps}\n}}");
        }
        let promise = |[x, y, z]: [u32; 3]| format!("__gpu_assume_block_size({x}, {y}, {z})");
        let promise = self.assumed.map(promise).unwrap_or_default();
        Step::add_headers(module);
        module.add_source(include_str!("../../../kernels/block.h"));
        module.add_source(&format!("BLOCK({}, {promise}, {steps})", self.name));
    }

    fn verify(&self, kernel: &Kernel) -> Result<()> {
        let rng = &mut kernel.rng();
        let all = Vec::from_iter(0..self.steps.len() as u32);
        let (every_pair, long) = match self.is_switched {
            true => (every_pair(rng, all.len() as u32), all.repeat(2)),
            false => (all.repeat(3), all.repeat(3)),
        };
        let mut trials = Vec::new();
        if let Some(shape) = self.assumed {
            // On a card, cases are cheap beside loading the code.
            let grid = Launch::blocks([if kernel.interpreted { 1 } else { 4 }, 1, 1], shape);
            trials.push((grid, &every_pair, None));
            trials.extend([-0.0, f64::NAN].map(|float| (grid, &all, Some(float))));
        } else {
            let threads = rng.u32(2..5) * kernel.machine().wave_size + rng.u32(..2) * rng.u32(..32);
            trials.extend(self.is_switched.then_some((
                Launch::linear(1, threads),
                &every_pair,
                None,
            )));
            trials.extend(
                shapes(kernel, rng)
                    .into_iter()
                    .map(|grid| (grid, &long, None)),
            );
            trials.extend((self.sizes.iter()).map(|&size| (Launch::linear(1, size), &all, None)));
        }
        for (grid, order, float) in trials {
            self.try_grid(kernel, rng, grid, order, float)
                .with_context(|| {
                    format!("blocks of {:?} in a grid of {:?}", grid.block, grid.grid)
                })?;
        }
        Ok(())
    }

    /// Makes the steps in this `order`. With a `float`, all floats have that value.
    fn try_grid(
        &self,
        kernel: &Kernel,
        rng: &mut Rng,
        grid: Launch,
        order: &[u32],
        float: Option<f64>,
    ) -> Result<()> {
        let slots = |block: grid::Block| Vec::from_iter(block.threads.iter().map(|it| it.0));
        let blocks = Vec::from_iter(grid::blocks(grid).map(slots));
        let draw =
            |&step: &u32| self.steps[step as usize].draw(rng, &blocks, grid::slots(grid), None);
        let mut calls = Vec::from_iter(order.iter().map(draw));
        if let Some(float) = float {
            calls.iter_mut().for_each(|call| call.fill_floats(float));
        }

        let (input, reversed) = (Call::input(&calls), rng.bool());
        let results = self.launch(kernel, grid.last_wave_first(reversed), &input, order)?;
        for (index, (call, results)) in Call::with_results(&calls, &results).enumerate() {
            for (number, block) in blocks.iter().enumerate() {
                call.compare(block, &results).with_context(|| {
                    let (text, steps) = (call.step.text(WIDTH), &order[..=index]);
                    format!("{text} in block {number}, last of the steps {steps:?} (waves reversed: {reversed})")
                })?;
            }
        }

        // The model allows float scans some error, but it must be the same error on every run. And a
        // race between two kinds of call may show in only one order of the waves.
        let scans_floats = |step: &Step| {
            step.function.op() == Some(Op::Add)
                && step.function.value_type().is_some_and(Type::is_float)
                && !matches!(step.function, Collective::Block(BlockFunction::Reduce(..)))
        };
        if float.is_none() && (self.is_switched || self.steps.iter().any(scans_floats)) {
            let again = self.launch(kernel, grid.last_wave_first(!reversed), &input, order)?;
            same(&again, &results).context("a second run differs from the first")?;
        }
        Ok(())
    }

    /// `input` holds layers of `grid::slots(grid)` words, for the steps in this `order`.
    pub(in crate::suite) fn launch(
        &self,
        kernel: &Kernel,
        grid: Launch,
        input: &[u64],
        order: &[u32],
    ) -> Result<Vec<u64>> {
        let mut results = vec![UNTOUCHED; input.len()];
        let in_a_round = if self.is_switched {
            1
        } else {
            self.steps.len()
        };
        kernel.run(
            grid,
            &mut [
                Arg::input(input),
                Arg::output(&mut results),
                Arg::value(grid::slots(grid) as u32),
                Arg::value((order.len() / in_a_round) as u32),
                Arg::input(order),
            ],
        )?;
        Ok(results)
    }
}

fn shapes(kernel: &Kernel, rng: &mut Rng) -> Vec<Launch> {
    let wave = kernel.machine().wave_size;
    let (x, y) = (rng.u32(1..=12), rng.u32(2..=9));
    let mut shapes = vec![
        Launch::linear(3, 1),
        Launch::linear(3, wave),
        Launch::linear(3, wave + 1),
        Launch::blocks([1, 2, 1], [rng.u32(1..=32), rng.u32(2..=16), 1]),
        Launch::blocks([1, 1, 2], [x, y, rng.u32(2..=4)]),
        Launch::blocks(
            [1, 1, 1],
            values::pick(rng, &[[1024, 1, 1], [32, 32, 1], [4, 4, 64], [1, 1024, 1]]),
        ),
    ];
    if kernel.has_partial_blocks {
        shapes.push(values::pick(rng, &grid::PARTIAL[..3]));
        shapes.push(values::pick(rng, &grid::PARTIAL[3..]));
    }
    shapes
}

/// An order in which each of `count` steps comes straight after each, and then some at random.
fn every_pair(rng: &mut Rng, count: u32) -> Vec<u32> {
    let mut order = Vec::new();
    for first in 0..count {
        order.push(first);
        order.extend((first + 1..count).flat_map(|second| [first, second]));
    }
    order.push(0);
    order.extend((0..count).map(|_| rng.u32(..count)));
    order
}

#[test]
fn each_step_follows_each() {
    let order = every_pair(&mut Rng::with_seed(0), 12);
    let pairs = std::collections::BTreeSet::from_iter(order.windows(2));
    assert_eq!(pairs.len(), 12 * 12);
}
