//! A kernel of tile calls, stamped from `kernels/tile.h`, and its check.

use crate::api::Type;
use crate::suite::step::{Call, Source, Step, UNTOUCHED};
use crate::suite::{Kernel, Module, same};
use crate::tile::{TileFunction, WIDTHS, cases};
use anyhow::{Context, Result};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};

/// The code round the calls: a macro of `tile.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Straight,
    /// Tiles return after different numbers of rounds.
    Loop,
    OutOfLine,
    /// Aligned runs of 32 lanes branch round the calls, and wait for the others at a barrier.
    Branch,
}

/// A kernel that makes these calls back to back. They share a width, so that any tile may be absent.
pub struct Batch {
    pub width: Source,
    pub flow: Flow,
    pub steps: Vec<Step>,
}

/// A C expression that calls `function` and gives the bits of its result. A sort by key gives the
/// key, and sorts the variable `payload` with it.
pub fn call(function: TileFunction, value_bits: &str, width: &str) -> String {
    let name = function.name();
    let result = function.result_type().unwrap_or(Type::U32);
    let value = match function.value_type() {
        Some(ty) => format!("as_{ty}({value_bits})"),
        None => format!("{value_bits} != 0"),
    };
    match function {
        TileFunction::SortByKey(ty) => format!(
            "({{ {ty} key = {value}; __gpu_{name}(&key, &payload, {width}); bits_of_{ty}(key); }})"
        ),
        _ => format!("bits_of_{result}(__gpu_{name}({value}, {width}))"),
    }
}

impl Batch {
    /// Adds the kernel and its check.
    pub fn add_to(self, module: &mut Module) {
        let (flow, ending) = (format!("{:?}", self.flow), Step::name_ending(&self.steps));
        let name = format!("tiles_{}_{flow}{ending}", module.kernels().count()).to_lowercase();
        let step = |&step: &Step| format!("\n  {}", self.text(step));
        let steps = String::from_iter(self.steps.iter().map(step));
        Step::add_headers(module);
        module.add_source(include_str!("../../../kernels/tile.h"));
        module.add_source(&format!("TILE_{}({name},{steps})", flow.to_uppercase()));
        module.add_check(&name, move |kernel| self.verify(kernel));
    }

    fn text(&self, step: Step) -> String {
        step.text(&match self.width {
            Source::Constant(width) => format!("{width}u"),
            Source::Uniform => "uniform_width".into(),
            Source::Memory => "own_width".into(),
        })
    }

    fn verify(&self, kernel: &Kernel) -> Result<()> {
        let rng = &mut kernel.rng();
        let widths = match self.width {
            Source::Constant(width) => vec![width; 3],
            _ => [&WIDTHS[..], &[1 << 31]].concat(),
        };
        // On a card, cases are cheap beside loading the code.
        let repeats = if kernel.interpreted { 1 } else { 4 };
        for width in widths.repeat(repeats) {
            let trial = self.trial(rng, kernel.machine().wave_size, width);
            let results = trial.launch(kernel)?;
            self.compare(&trial, &results)
                .with_context(|| format!("width {width}, blocks of {}", trial.block_size))?;
        }
        Ok(())
    }

    /// Two blocks, each a full wave and a last one. In the second, tiles return early.
    fn trial(&self, rng: &mut Rng, wave_size: u32, width: u32) -> Trial {
        let size = width.min(wave_size);
        let block_size = cases::block_size(rng, wave_size, size);
        let most_rounds = if self.flow == Flow::Loop { 2 } else { 1 };
        let mut rounds = vec![most_rounds; block_size as usize];
        for launched in [wave_size, block_size - wave_size] {
            let mut wave = vec![0; launched as usize];
            for _ in 0..most_rounds {
                let staying = match self.flow {
                    Flow::Branch => cases::entering(rng, launched, size),
                    _ => cases::staying(rng, launched, size),
                };
                (wave.iter_mut().zip(staying)).for_each(|(made, stays)| *made += u32::from(stays));
            }
            rounds.extend(wave);
        }

        let (size, slots) = (size as usize, rounds.len());
        let blocks = [0..slots / 2, slots / 2..slots].map(Vec::from_iter);
        let steps = self.steps.repeat(most_rounds as usize).into_iter();
        let calls = steps.map(|step| step.draw(rng, &blocks, slots, Some(size)));
        Trial {
            width,
            size,
            block_size,
            rounds,
            calls: calls.collect(),
        }
    }

    fn compare(&self, trial: &Trial, results: &[u64]) -> Result<()> {
        let slots = Vec::from_iter(0..trial.rounds.len());
        for (index, (call, results)) in Call::with_results(&trial.calls, results).enumerate() {
            for tile in slots.chunks(trial.size) {
                let (round, first) = (index / self.steps.len(), tile[0]);
                let untouched = |layer: &&[u64]| {
                    same(
                        &layer[first..][..tile.len()],
                        &[UNTOUCHED; 64][..tile.len()],
                    )
                };
                let outcome = match round < trial.rounds[first] as usize {
                    true => call.compare(tile, &results),
                    false => results.iter().try_for_each(untouched),
                };
                outcome.with_context(|| {
                    let rounds = Vec::from_iter(trial.rounds.iter().step_by(trial.size));
                    format!(
                        "{} in round {round}, in the tile from thread {first}; the tiles make {rounds:?} rounds",
                        self.text(call.step)
                    )
                })?;
            }
        }
        Ok(())
    }
}

/// The input of one launch.
struct Trial {
    width: u32,
    /// The lanes of a tile.
    size: usize,
    block_size: u32,
    /// How often each thread goes through the steps.
    rounds: Vec<u32>,
    /// Each call that a thread can make.
    calls: Vec<Call>,
}

impl Trial {
    fn launch(&self, kernel: &Kernel) -> Result<Vec<u64>> {
        let threads = Vec::from_iter(self.rounds.iter().map(|&rounds| [rounds, self.width]));
        let (values, stride) = (Call::input(&self.calls), threads.len() as u32);
        let mut results = vec![UNTOUCHED; values.len()];
        kernel.run(
            Launch::linear(stride / self.block_size, self.block_size),
            &mut [
                Arg::input(&values),
                Arg::output(&mut results),
                Arg::input(&threads),
                Arg::value(stride),
                Arg::value(self.width),
            ],
        )?;
        Ok(results)
    }
}
