//! A kernel of tile calls, stamped from `kernels/tile.h`, and its check.

use crate::api::Type;
use crate::suite::probe::ValueSource;
use crate::suite::{Kernel, Module, same};
use crate::tile::{TileFunction, WIDTHS, cases, model};
use crate::values;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};

/// What the results hold where nothing was stored.
const UNTOUCHED: [u64; 2] = [0xBAD; 2];

/// Where a call's width comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Constant(u32),
    /// A kernel argument.
    Uniform,
    /// Each lane loads it, so the compiler cannot tell that they agree.
    Memory,
}

/// The code round the calls: a macro of `tile.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Straight,
    /// Tiles return after different numbers of rounds.
    Loop,
    OutOfLine,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub function: TileFunction,
    pub value: ValueSource,
}

/// A kernel that makes these calls back to back. They share a width, so that any tile may be absent.
pub struct Batch {
    pub width: Width,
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
        let flow = format!("{:?}", self.flow);
        let name = format!("tiles_{}_{flow}", module.kernels().count()).to_lowercase();
        let step = |&step: &Step| format!("\n  TILE_STEP({})", self.text(step));
        let steps = String::from_iter(self.steps.iter().map(step));
        module.add_source(include_str!("../../../kernels/tile.h"));
        module.add_source(&format!("TILE_{}({name},{steps})", flow.to_uppercase()));
        module.add_check(&name, move |kernel| self.verify(kernel));
    }

    fn text(&self, step: Step) -> String {
        let value = match step.value {
            ValueSource::Memory => "own.value".into(),
            ValueSource::Uniform => "uniform.value".into(),
            ValueSource::Constant(bits) => format!("{bits:#x}u"),
        };
        let width = match self.width {
            Width::Constant(width) => format!("{width}u"),
            Width::Uniform => "uniform_width".into(),
            Width::Memory => "own_width".into(),
        };
        call(step.function, &value, &width)
    }

    fn verify(&self, kernel: &Kernel) -> Result<()> {
        let rng = &mut kernel.rng();
        let widths = match self.width {
            Width::Constant(width) => vec![width; 3],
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
                let staying = cases::staying(rng, launched, size);
                (wave.iter_mut().zip(staying)).for_each(|(made, stays)| *made += u32::from(stays));
            }
            rounds.extend(wave);
        }

        let mut items = Vec::new();
        for step in self.steps.repeat(most_rounds as usize) {
            for count in [block_size as usize; 2] {
                let mut values = cases::values(rng, step.function, count, size as usize);
                match (step.value, values[0]) {
                    (ValueSource::Memory, _) => {}
                    (ValueSource::Uniform, bits) | (ValueSource::Constant(bits), _) => {
                        values.fill(bits)
                    }
                }
                let payloads = match step.function {
                    TileFunction::SortByKey(_) => values::of_type(rng, Type::U32, count),
                    _ => vec![0; count],
                };
                items.extend(values.into_iter().zip(payloads).map(<[u64; 2]>::from));
            }
        }
        Trial {
            width,
            size: size as usize,
            block_size,
            rounds,
            items,
        }
    }

    fn compare(&self, trial: &Trial, results: &[[u64; 2]]) -> Result<()> {
        let tiles = trial
            .items
            .chunks(trial.size)
            .zip(results.chunks(trial.size));
        for (slot, (items, results)) in (0..).step_by(trial.size).zip(tiles) {
            let (layer, first) = (slot / trial.rounds.len(), slot % trial.rounds.len());
            let (round, step) = (layer / self.steps.len(), layer % self.steps.len());
            let outcome = match round < trial.rounds[first] as usize {
                true => compare_tile(self.steps[step].function, items, results),
                false => same(results.as_flattened(), &UNTOUCHED.repeat(trial.size)),
            };
            outcome.with_context(|| {
                let rounds = Vec::from_iter(trial.rounds.iter().step_by(trial.size));
                format!(
                    "{} in round {round}, in the tile from thread {first}; the tiles make {rounds:?} rounds",
                    self.text(self.steps[step])
                )
            })?;
        }
        Ok(())
    }
}

fn compare_tile(function: TileFunction, items: &[[u64; 2]], results: &[[u64; 2]]) -> Result<()> {
    let column = |index: usize| Vec::from_iter(items.iter().map(|item| item[index]));
    let values = column(0);
    let expected = model::results(function, &values);
    for (place, (expected, &[got, _])) in expected.into_iter().zip(results).enumerate() {
        ensure!(
            expected.allows(got),
            "position {place} got {got:#x}, expected {expected}\n  values {values:x?}"
        );
    }
    if let TileFunction::SortByKey(ty) = function {
        let payloads = column(1);
        let got = Vec::from_iter(results.iter().map(|&[_, payload]| payload));
        same(&got, &model::sorted_payloads(ty, &values, &payloads))
            .with_context(|| format!("the payloads {payloads:x?} of the keys {values:x?}"))?;
    }
    Ok(())
}

/// The input of one launch.
struct Trial {
    width: u32,
    /// The lanes of a tile.
    size: usize,
    block_size: u32,
    /// How often each thread goes through the steps.
    rounds: Vec<u32>,
    /// For each call that a thread can make, every thread's value and payload.
    items: Vec<[u64; 2]>,
}

impl Trial {
    fn launch(&self, kernel: &Kernel) -> Result<Vec<[u64; 2]>> {
        let threads = Vec::from_iter(self.rounds.iter().map(|&rounds| [rounds, self.width]));
        let stride = threads.len() as u32;
        let mut results = vec![UNTOUCHED; self.items.len()];
        kernel.run(
            Launch::linear(stride / self.block_size, self.block_size),
            &mut [
                Arg::input(&self.items),
                Arg::output(&mut results),
                Arg::input(&threads),
                Arg::value(stride),
                Arg::value(self.width),
            ],
        )?;
        Ok(results)
    }
}
