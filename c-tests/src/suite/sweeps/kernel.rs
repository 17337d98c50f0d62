//! A kernel of sites, stamped from `kernels/sweep.h`, and its check.

use super::consumer::Consumer;
use super::producer::{Producer, number};
use crate::api::Function;
use crate::cases::{Arrival, Cases, Masks};
use crate::model::{Expected, Lane, Machine, Role, lanes_with};
use crate::suite::probe::{MaskSource, ValueSource};
use crate::suite::{Kernel, Module};
use crate::tile;
use anyhow::{Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};

/// The most that a lane makes in a loop.
const ROUNDS: usize = 4;

/// Where the consumer stands: a macro of `sweep.h`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Next,
    /// In a branch that only some of the callers take.
    Branch,
    /// After a loop round the call, which lanes leave at different times.
    Loop,
    InvariantLoop,
    LoggedLoop,
}

impl Flow {
    pub fn loops(self) -> bool {
        !matches!(self, Self::Next | Self::Branch)
    }

    /// Whether lanes that make no round use a 0, so that the compiler has to merge two values.
    fn has_default(self) -> bool {
        matches!(self, Self::InvariantLoop | Self::LoggedLoop)
    }

    fn stamp(self) -> &'static str {
        match self {
            Self::Next => "NEXT",
            Self::Branch => "BRANCH",
            Self::Loop => "LOOP",
            Self::InvariantLoop => "INVARIANT_LOOP",
            Self::LoggedLoop => "LOGGED_LOOP",
        }
    }
}

/// A call, and the one use of its result.
#[derive(Clone, Copy)]
pub struct Site {
    pub producer: Producer,
    pub value: ValueSource,
    pub consumer: Consumer,
}

pub struct Sweep {
    pub flow: Flow,
    pub mask: MaskSource,
    /// Only one in a loop. Either all or none are block collectives, or tile calls of one width.
    pub sites: Vec<Site>,
}

/// What every thread of a launch brings to one call.
struct Layer {
    lanes: Vec<Lane>,
    results: Vec<Expected>,
    operands: Vec<[u64; 2]>,
    uses: Vec<bool>,
}

impl Sweep {
    pub fn add_to(self, module: &mut Module) {
        let name = format!("{}_{}", self.flow.stamp(), module.kernels().count()).to_lowercase();
        let ballot = match self.mask {
            MaskSource::Ballot => "__gpu_ballot(ALL_LANES, lanes[t].role == CALLS)",
            _ => "0",
        };
        let enters = match self.flow.has_default() {
            true => "1",
            false => "lanes[t].role == CALLS",
        };
        let sites: String = (0..self.sites.len())
            .map(|index| format!("\n  {}", self.text(index)))
            .collect();
        module.add_source(include_str!("../../../kernels/sweep.h"));
        module.add_source(&format!("SWEEP({name}, {ballot}, {enters},{sites})"));
        module.add_check(&name, move |kernel| self.verify(kernel));
    }

    fn text(&self, index: usize) -> String {
        let site = self.sites[index];
        let mask = match self.mask {
            MaskSource::Memory => "lane.mask",
            MaskSource::LaneMask => "__gpu_lane_mask()",
            MaskSource::AllOnes => "ALL_LANES",
            MaskSource::Ballot => "ballot",
        };
        format!(
            "{}({index}, {}, {}, {})",
            self.flow.stamp(),
            site.producer.result_type(),
            site.producer.call(mask, &super::read(site.value, "value")),
            site.consumer.text()
        )
    }

    fn verify(&self, kernel: &Kernel) -> Result<()> {
        let (machine, rng) = (kernel.machine(), &mut kernel.rng());
        let size = self.tile_size(machine).unwrap_or(1);
        let block_size = tile::cases::block_size(rng, machine.wave_size, size);
        let layers = self.layers(machine, rng, block_size);
        let results = launch(kernel, block_size, &layers)?;

        let mut checked = 0;
        for (index, site) in self.sites.iter().enumerate() {
            let (own, threads) = (&layers[index], layers[index].lanes.len());
            let calls = if self.flow.loops() {
                &layers
            } else {
                &layers[index..=index]
            };
            for (thread, &got) in results[index * threads..][..threads].iter().enumerate() {
                let called = |layer: &&Layer| layer.lanes[thread].role == Role::Calls;
                let last = calls.iter().rfind(called).filter(|_| own.uses[thread]);
                let operands = own.operands[thread];
                let expected = match last.map(|layer| layer.results[thread]) {
                    None if self.flow.has_default() && own.lanes[thread].role == Role::Skips => {
                        site.consumer.apply(0, operands)
                    }
                    None => 0,
                    Some(Expected::Unspecified) => continue,
                    Some(Expected::Bits(bits)) => site.consumer.apply(bits, operands),
                    Some(inexact) => unreachable!("the values were chosen to avoid {inexact}"),
                };
                checked += usize::from(last.is_some());
                ensure!(
                    got == expected,
                    "{}\n  thread {thread} in blocks of {block_size} got {got:#x}, expected \
                     {expected:#x}; it brought {:x?} and the operands {operands:x?}",
                    self.text(index),
                    last.unwrap_or(own).lanes[thread],
                );
            }
        }
        ensure!(checked > 0, "no case has a specified result");
        Ok(())
    }

    /// The lanes of a tile, if these are tile calls.
    fn tile_size(&self, machine: Machine) -> Option<u32> {
        match self.sites[0].producer {
            Producer::Tile(_, width) => Some(width.min(machine.wave_size)),
            _ => None,
        }
    }

    /// A layer for each site, or for each round.
    fn layers(&self, machine: Machine, rng: &mut Rng, block_size: u32) -> Vec<Layer> {
        let rounds = self.rounds(machine, rng, block_size);
        let mut layers: Vec<Layer> = Vec::new();
        for site in &self.sites {
            for mut lanes in rounds.iter().cloned() {
                let values: Vec<_> = match layers.first() {
                    Some(first) if self.flow == Flow::InvariantLoop => {
                        first.lanes.iter().map(|lane| lane.value).collect()
                    }
                    _ => (lanes.chunks(block_size as usize))
                        .flat_map(|block| site.producer.values(rng, block.len()))
                        .collect(),
                };
                for (lane, &value) in lanes.iter_mut().zip(&values) {
                    lane.value = taken_from(site.value, value, values[0]);
                }
                layers.push(self.layer(site, machine, rng, block_size, lanes));
            }
        }
        layers
    }

    fn layer(
        &self,
        site: &Site,
        machine: Machine,
        rng: &mut Rng,
        block_size: u32,
        lanes: Vec<Lane>,
    ) -> Layer {
        let results: Vec<_> = (lanes.chunks(block_size as usize))
            .flat_map(|block| site.producer.results(machine, block))
            .collect();
        let ty = site.producer.result_type();
        let mut draw = |result| match result {
            // Random operands would hardly ever tie with the result.
            Expected::Bits(bits) if !ty.is_float() && rng.u8(..4) == 0 => bits,
            _ => number(rng, ty),
        };
        let uniform = [draw(results[0]), draw(results[0])];
        let operands = |&result: &Expected| {
            [0, 1].map(|i| taken_from(site.consumer.operands[i], draw(result), uniform[i]))
        };
        Layer {
            operands: results.iter().map(operands).collect(),
            uses: Vec::from_iter(
                lanes
                    .iter()
                    .map(|_| self.flow != Flow::Branch || rng.bool()),
            ),
            lanes,
            results,
        }
    }

    /// Every thread's role and mask in each round; without a loop there is one. Each block is a
    /// whole wave and a short one, and in the second block their masks have holes.
    fn rounds(&self, machine: Machine, rng: &mut Rng, block_size: u32) -> Vec<Vec<Lane>> {
        const EVERY_LANE: usize = 0;
        let count = if self.flow.loops() { ROUNDS + 1 } else { 1 };
        let waves = [machine.wave_size, block_size - machine.wave_size];
        if let Some(size) = self.tile_size(machine) {
            return super::tiles::rounds(rng, waves, size, count);
        }
        let together = matches!(self.sites[0].producer, Producer::Block(_));
        let mut rounds = vec![Vec::new(); count];
        for has_holes in [false, !together] {
            let masks = match self.mask {
                MaskSource::Memory if has_holes => Masks::Any,
                MaskSource::AllOnes => Masks::AllOnes,
                _ => Masks::Callers,
            };
            let cases = Cases {
                machine,
                function: Function::Ballot,
                masks,
            };
            for launched in waves {
                let mut case = if has_holes {
                    rng.usize(3..14)
                } else {
                    EVERY_LANE
                };
                let mut arrival = Arrival::at_start(launched);
                for (round, lanes) in (1..).zip(&mut rounds) {
                    let wave = cases.wave(rng, case, arrival);
                    let leaving = match round {
                        ROUNDS => u64::MAX,
                        _ if together => 0,
                        _ => rng.u64(..) & rng.u64(..),
                    };
                    case = EVERY_LANE;
                    arrival.exited = lanes_with(&wave, Role::Exits);
                    arrival.elsewhere = lanes_with(&wave, Role::Skips) | leaving;
                    lanes.extend(wave);
                }
            }
        }
        rounds
    }
}

/// What [`super::read`] gives a thread.
fn taken_from(source: ValueSource, own: u64, uniform: u64) -> u64 {
    match source {
        ValueSource::Memory => own,
        ValueSource::Uniform => uniform,
        ValueSource::Constant(bits) => bits,
    }
}

/// Gives the layers of results, which are 0 where nothing was stored.
fn launch(kernel: &Kernel, block_size: u32, layers: &[Layer]) -> Result<Vec<u64>> {
    let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    let mut packed = Vec::new();
    for layer in layers {
        for (thread, lane) in layer.lanes.iter().enumerate() {
            packed.extend([lane.mask, lane.value]);
            packed.extend(layer.operands[thread]);
            packed.push(pair(lane.n, lane.width));
            packed.push(pair(lane.role as u32, layer.uses[thread].into()));
        }
    }
    let stride = layers[0].lanes.len();
    let mut results = vec![0_u64; layers.len() * stride];
    kernel.run(
        Launch::linear(stride as u32 / block_size, block_size),
        &mut [
            Arg::input(&packed),
            Arg::output(&mut results),
            Arg::value(stride as u32),
        ],
    )?;
    Ok(results)
}
