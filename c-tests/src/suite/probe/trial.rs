//! The seeded launches of a probe.

use super::{Flow, Mask, Probe, Source};
use crate::suite::{Kernel, grid};
use fastrand::Rng;
use gpuintrin_harness::Launch;
use gpuintrin_model::cases::{self, Arrival, Callers, SHAPES};
use gpuintrin_model::values::{self, Floats, pick};
use gpuintrin_model::{Expected, Lane, Machine, Role, Team, WIDTHS, lanes_with};
use std::ops::Range;

/// The input of one launch.
#[derive(Clone)]
pub struct Trial {
    pub launch: Launch,
    /// One for each call that a thread can make.
    pub layers: Vec<Layer>,
}

/// What every thread brings to one call, block after block.
#[derive(Clone, Default)]
pub struct Layer {
    /// The index of the probe's step.
    pub step: usize,
    pub lanes: Vec<Lane>,
    /// The other operands of the consumer, and whether the thread takes a branch to it.
    pub uses: Vec<([u64; 2], bool)>,
}

impl Trial {
    /// Where each block's threads are in a layer.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        grid::blocks(self.launch).scan(0, |first, block| {
            *first += block.threads.len();
            Some(*first - block.threads.len()..*first)
        })
    }
}

impl Probe {
    pub fn trials(&self, kernel: &Kernel, rng: &mut Rng) -> Vec<Trial> {
        let first = self.steps[0];
        let has_uniform =
            matches!(first.value, Source::Uniform) || matches!(first.n, Source::Uniform);
        // The tile width of each launch, and its number of blocks.
        let (widths, blocks) = match (self.team(), first.width) {
            (Team::Tile, Source::Constant(width)) if self.has_consumers() => {
                (vec![width as u32], 2)
            }
            (Team::Tile, Source::Constant(width)) => (vec![width as u32; 3], 2),
            (Team::Tile, _) => ([&WIDTHS[..], &[1 << 31]].concat(), 2),
            _ if self.has_consumers() => (vec![1], 2),
            (Team::Block, _) => return self.block_trials(kernel, rng),
            _ if has_uniform => (vec![1; 7], 4),
            _ if self.steps.len() > 1 => (vec![1], SHAPES / 2),
            _ if (self.flow, self.mask) == (Flow::Straight, Mask::Memory) => {
                (vec![1; 2], 2 * SHAPES)
            }
            _ => (vec![1], 2 * SHAPES),
        };
        // On a card, cases are cheap beside loading the code.
        let widths = widths.repeat(if kernel.is_on_card() { 3 } else { 1 });
        let trial = |(number, width)| {
            self.wave_trial(
                rng,
                kernel.machine(),
                width,
                number * blocks..(number + 1) * blocks,
            )
        };
        widths.into_iter().enumerate().map(trial).collect()
    }

    /// Each block is a full wave and a short one. The callers of each full wave have one of `shapes`.
    fn wave_trial(
        &self,
        rng: &mut Rng,
        machine: Machine,
        width: u32,
        shapes: Range<usize>,
    ) -> Trial {
        let (wave, size) = (machine.wave_size, width.min(machine.wave_size));
        let short = size * rng.u32(1..(wave / size).max(2));
        let callers = match (self.team(), self.mask) {
            (Team::Block, _) => Callers::Everyone,
            (Team::Tile, _) if self.flow == Flow::BeforeBarrier => Callers::Half(size),
            (Team::Tile, _) => Callers::Tiles(size),
            (_, Mask::Memory) if self.steps.iter().all(|it| it.call.takes_only_a_mask()) => {
                Callers::AnyMasks
            }
            (_, Mask::Memory) => Callers::Groups,
            (_, Mask::Running | Mask::Ballot) => Callers::OneGroup,
            (_, Mask::AllOnes) => Callers::AllOnes,
        };
        let mut rounds = Vec::<Vec<Lane>>::new();
        for (block, shape) in shapes.clone().enumerate() {
            for (launched, shape) in [(wave, shape), (short, shape + SHAPES / 2)] {
                // Of only two blocks, the first has every lane and the second has holes.
                let shape = if shapes.len() == 2 {
                    block * rng.usize(3..SHAPES)
                } else {
                    shape
                };
                let waves = self.rounds(rng, machine, callers, shape, launched);
                rounds.resize(waves.len(), Vec::new());
                rounds
                    .iter_mut()
                    .zip(waves)
                    .for_each(|(round, wave)| round.extend(wave));
            }
        }
        let steps = |round: Vec<Lane>| (0..self.steps.len()).map(move |step| (step, round.clone()));
        let launch = Launch::linear(shapes.len() as u32, wave + short);
        self.with_arguments(
            rng,
            machine,
            launch,
            width,
            rounds.into_iter().flat_map(steps),
        )
    }

    /// The roles and masks of one wave each time that it can pass the steps. A loop ends in a round without callers.
    fn rounds(
        &self,
        rng: &mut Rng,
        machine: Machine,
        callers: Callers,
        shape: usize,
        launched: u32,
    ) -> Vec<Vec<Lane>> {
        let count = match self.flow {
            Flow::Nested => 3,
            Flow::Loop | Flow::Staggered => 4,
            flow if flow.is_used_after_loop() => 5,
            _ => 1,
        };
        let mut arrival = Arrival::at_start(launched);
        let mut rounds = vec![callers.wave(rng, machine, shape, arrival)];
        for round in 1..count {
            let (before, is_last) = (&rounds[round - 1], round == count - 1);
            arrival.exited = lanes_with(before, Role::Exits);
            let mut shape = shape + round;
            if self.flow == Flow::Nested {
                let outer = lanes_with(&rounds[0], Role::Calls);
                (arrival.elsewhere, arrival.may_exit) =
                    (if is_last { outer } else { !outer }, false);
                shape = rng.usize(..SHAPES);
            } else if self.flow.is_used_after_loop() {
                // A wave's tiles must call together, so they leave together.
                let leaving = match self.team() {
                    _ if is_last => u64::MAX,
                    Team::Wave => rng.u64(..) & rng.u64(..),
                    Team::Tile => pick(rng, &[0, 0, u64::MAX]),
                    Team::Block => 0,
                };
                (arrival.elsewhere, shape) = (lanes_with(before, Role::Skips) | leaving, 0);
            } else if is_last {
                arrival.exited = u64::MAX;
            }
            rounds.push(callers.wave(rng, machine, shape, arrival));
        }
        rounds
    }

    fn block_trials(&self, kernel: &Kernel, rng: &mut Rng) -> Vec<Trial> {
        let (machine, once) = (kernel.machine(), Vec::from_iter(0..self.steps.len()));
        let (longest, long) = match self.flow {
            Flow::Switched => (every_pair(rng, once.len()), once.repeat(2)),
            _ => (once.repeat(3), once.repeat(3)),
        };
        // Each launch, the order of its steps, and a value for all its floats.
        let mut plans = Vec::new();
        if let Some(shape) = self.assumed {
            let launch = Launch::blocks([if kernel.is_on_card() { 4 } else { 1 }, 1, 1], shape);
            plans.extend([
                (launch, &longest, None),
                (launch, &once, Some(-0.0)),
                (launch, &once, Some(f64::NAN)),
            ]);
        } else {
            let threads = rng.u32(2..5) * machine.wave_size + rng.u32(..2) * rng.u32(..32);
            plans.extend((self.flow == Flow::Switched).then_some((
                Launch::linear(1, threads),
                &longest,
                None,
            )));
            plans.extend(
                block_shapes(kernel, rng)
                    .into_iter()
                    .map(|launch| (launch, &long, None)),
            );
            plans.extend(
                self.sizes
                    .iter()
                    .map(|&size| (Launch::linear(1, size), &once, None)),
            );
        }
        let trial = |(launch, order, float): (Launch, &Vec<usize>, Option<f64>)| {
            let threads = launch.grid.iter().product::<u32>() as usize;
            let all = |role| {
                vec![
                    Lane {
                        role,
                        ..Lane::default()
                    };
                    threads
                ]
            };
            let calls = order.iter().map(|&step| (step, all(Role::Calls)));
            let launch = launch.last_wave_first(rng.bool());
            let mut trial = self.with_arguments(
                rng,
                machine,
                launch,
                1,
                calls.chain([(0, all(Role::Exits))]),
            );
            for (layer, float) in trial
                .layers
                .iter_mut()
                .filter_map(|layer| Some((layer, float?)))
            {
                let types = self.steps[layer.step].record();
                let words = layer
                    .lanes
                    .iter_mut()
                    .flat_map(|lane| lane.record.iter_mut().zip(&types));
                words
                    .filter(|(_, ty)| ty.is_float())
                    .for_each(|(word, ty)| *word = ty.encode(float));
            }
            trial
        };
        plans.into_iter().map(trial).collect()
    }

    /// Completes `calls`, each of which is a step and its threads' roles and masks.
    fn with_arguments(
        &self,
        rng: &mut Rng,
        machine: Machine,
        launch: Launch,
        width: u32,
        calls: impl Iterator<Item = (usize, Vec<Lane>)>,
    ) -> Trial {
        let mut trial = Trial {
            launch,
            layers: Vec::new(),
        };
        let blocks = Vec::from_iter(trial.blocks());
        let fewest = blocks.iter().map(Range::len).fold(usize::MAX, usize::min);
        let lane_ids = Vec::from_iter(
            blocks
                .iter()
                .flat_map(|it| (0..it.len() as u32).map(|id| id % machine.wave_size)),
        );
        let floats = if self.has_consumers() {
            Floats::Plain
        } else {
            Floats::Awkward
        };
        for (index, mut lanes) in calls {
            let step = self.steps[index];
            lanes.iter_mut().for_each(|lane| lane.width = width);
            cases::set_amounts(rng, step.call, machine.wave_size, fewest as u32, &mut lanes);
            let (n, width) = (lanes[0].n.into(), lanes[0].width.into());
            for (lane, &id) in lanes.iter_mut().zip(&lane_ids) {
                lane.n = step.n.value(lane.n.into(), n, id) as u32;
                lane.width = step.width.value(lane.width.into(), width, id) as u32;
            }
            for block in &blocks {
                values::fill(
                    rng,
                    step.call,
                    &step.record(),
                    floats,
                    &mut lanes[block.clone()],
                );
            }
            let uniform = lanes[0].record[0];
            for (thread, lane) in lanes.iter_mut().enumerate() {
                lane.record[0] = match (self.flow, trial.layers.first()) {
                    (Flow::Defaulted(bits), _) if lane.role != Role::Calls => bits,
                    (Flow::InvariantLoop, Some(first)) => first.lanes[thread].record[0],
                    _ => step.value.value(lane.record[0], uniform, lane_ids[thread]),
                };
            }
            let mut layer = Layer {
                step: index,
                lanes,
                uses: Vec::new(),
            };
            if let Some(consumer) = step.consumer {
                let (word, ty) = step.used();
                let results = self.expected(machine, &trial, &layer).swap_remove(word);
                let draw = |rng: &mut Rng, result| match result {
                    // Random operands would hardly ever tie with the result.
                    Expected::Bits(bits) if !ty.is_float() && rng.u8(..4) == 0 => bits,
                    _ => values::plain(rng, ty),
                };
                let uniform = [(); 2].map(|()| draw(rng, results[0]));
                let uses = results.into_iter().map(|result| {
                    let operand =
                        |i: usize| consumer.operands[i].value(draw(rng, result), uniform[i], 0);
                    (
                        [0, 1].map(operand),
                        self.flow != Flow::UsedInBranch || rng.bool(),
                    )
                });
                layer.uses = uses.collect();
            }
            trial.layers.push(layer);
        }
        trial
    }
}

impl Source {
    /// What a lane passes, given what it and the layer's first thread have in memory.
    fn value(self, own: u64, uniform: u64, lane_id: u32) -> u64 {
        match self {
            Self::Memory => own,
            Self::Uniform => uniform,
            Self::Constant(bits) => bits,
            Self::Formula(_, formula) => formula(lane_id).into(),
        }
    }
}

fn block_shapes(kernel: &Kernel, rng: &mut Rng) -> Vec<Launch> {
    let wave = kernel.machine().wave_size;
    let largest = pick(rng, &[[1024, 1, 1], [32, 32, 1], [4, 4, 64], [1, 1024, 1]]);
    let mut shapes = Vec::from([1, wave, wave + 1].map(|threads| Launch::linear(3, threads)));
    shapes.extend([
        Launch::blocks([1, 2, 1], [rng.u32(1..=32), rng.u32(2..=16), 1]),
        Launch::blocks([1, 1, 2], [rng.u32(1..=12), rng.u32(2..=9), rng.u32(2..=4)]),
        Launch::blocks([1, 1, 1], largest),
    ]);
    if kernel.has_partial_blocks() {
        shapes.extend([
            pick(rng, &grid::PARTIAL[..3]),
            pick(rng, &grid::PARTIAL[3..]),
        ]);
    }
    shapes
}

/// An order in which each of `count` steps comes straight after each, and then some at random.
fn every_pair(rng: &mut Rng, count: usize) -> Vec<usize> {
    let mut order = Vec::new();
    for first in 0..count {
        order.push(first);
        order.extend((first + 1..count).flat_map(|second| [first, second]));
    }
    order.push(0);
    order.extend((0..count).map(|_| rng.usize(..count)));
    order
}

#[test]
fn each_step_follows_each() {
    let order = every_pair(&mut Rng::with_seed(0), 12);
    let pairs = std::collections::BTreeSet::from_iter(order.windows(2));
    assert_eq!(pairs.len(), 12 * 12);
}
