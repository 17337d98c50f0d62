//! Kernels that call one wave function, stamped from `kernels/probe.h`, and their check.

use super::{Kernel, Module};
use crate::api::{Export, Function, Op, Span, Type, lanes_of};
use crate::cases::{self, Arrival, Cases, Masks};
use crate::model::{self, Expected, Lane, Role, Vendor, lanes_with};
use crate::values;
use anyhow::{Context as _, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};

/// Where a call's mask comes from. The optimiser knows something different about each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskSource {
    Memory,
    /// `__gpu_lane_mask()`, passed directly.
    LaneMask,
    AllOnes,
    /// A ballot before the branch.
    Ballot,
}

/// Where a call's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueSource {
    Memory,
    /// A kernel argument.
    Uniform,
    Constant(u64),
}

/// The code round a call, and where a shuffle's distance and width come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Context {
    Plain,
    Loop,
    /// A loop in which a lane spends no round on a call that it skips. So lanes that are at the call
    /// together may be due at different ones, which only NVIDIA allows.
    Staggered,
    Nested,
    OutOfLine,
    /// Lanes that skip the call keep this constant, whose register the compiler may share with a
    /// constant of the library's.
    Defaulted(u64),
    /// The distance and the width are kernel arguments.
    UniformDistance,
    /// One call for each distance.
    ConstantDistances {
        width: u32,
        distances: Vec<u32>,
    },
}

#[derive(Clone, Debug)]
pub struct Probe {
    pub export: Export,
    pub mask: MaskSource,
    pub value: ValueSource,
    pub context: Context,
}

/// The input of one launch.
#[derive(Clone)]
pub struct Trial {
    pub block_size: u32,
    /// For each call site, every thread of the launch.
    pub layers: Vec<Vec<Lane>>,
}

/// One wave's call, and what came of it.
pub struct Call {
    pub wave: Vec<Lane>,
    pub results: Vec<u64>,
}

/// A C expression that calls `export` and gives the bits of its result. The arguments are C
/// expressions, of which those that the function does not take are left out.
pub fn call(export: &Export, mask: &str, value_bits: &str, n: &str, width: &str) -> String {
    let function = export.function;
    let value = function
        .value_type()
        .map(|ty| format!("as_{ty}({value_bits})"));
    let arguments = match (function, value) {
        (Function::Shuffle(..), Some(value)) => format!("{mask}, {n}, {value}, {width}"),
        (_, Some(value)) => format!("{mask}, {value}"),
        (_, None) => mask.to_owned(),
    };
    let result = function.result_type().unwrap_or(Type::U64);
    format!("bits_of_{result}(__gpu_{}({arguments}))", export.name)
}

impl Probe {
    /// Everything but the mask comes from memory.
    pub fn new(export: Export, mask: MaskSource) -> Self {
        Self {
            export,
            mask,
            value: ValueSource::Memory,
            context: Context::Plain,
        }
    }

    pub fn kernel_name(&self) -> String {
        let value = match self.value {
            ValueSource::Memory => String::new(),
            ValueSource::Uniform => "_of_uniform".into(),
            ValueSource::Constant(bits) => format!("_of_{bits:#x}"),
        };
        let context = match &self.context {
            Context::Plain => String::new(),
            Context::Defaulted(bits) => format!("_or_{bits:#x}"),
            Context::ConstantDistances { width, distances } => {
                format!("_width_{width}_from_{}", distances[0])
            }
            other => format!("_{other:?}"),
        };
        format!("{}_mask_{:?}{value}{context}", self.export.name, self.mask).to_lowercase()
    }

    /// Adds the kernel and its check.
    pub fn add_to(self, module: &mut Module) {
        self.add_kernel(module);
        module.add_check(&self.kernel_name(), move |kernel| self.verify(kernel));
    }

    pub fn add_kernel(&self, module: &mut Module) {
        let (early, late) = match self.mask {
            MaskSource::Memory => ("lane.mask", "mask"),
            MaskSource::LaneMask => ("0", "__gpu_lane_mask()"),
            MaskSource::AllOnes => ("0", "ALL_LANES"),
            MaskSource::Ballot => ("__gpu_ballot(ALL_LANES, lane.role == CALLS)", "mask"),
        };
        let value = match self.value {
            ValueSource::Memory => "lane.value".into(),
            ValueSource::Uniform => "uniform_value".into(),
            ValueSource::Constant(bits) => format!("{bits:#x}u"),
        };
        let call = |n: &str, width: &str| call(&self.export, "mask", &value, n, width);
        let (stamp, body) = match &self.context {
            Context::Plain => ("PLAIN", call("lane.n", "lane.width")),
            Context::Defaulted(bits) => (
                "DEFAULTED",
                format!("{}, {bits:#x}u", call("lane.n", "lane.width")),
            ),
            Context::Loop => ("LOOP", call("lane.n", "lane.width")),
            Context::Staggered => ("STAGGERED", call("lane.n", "lane.width")),
            Context::Nested => ("NESTED", call("lane.n", "lane.width")),
            Context::OutOfLine => ("OUT_OF_LINE", call("lane.n", "lane.width")),
            Context::UniformDistance => ("PLAIN", call("uniform_n", "uniform_width")),
            Context::ConstantDistances { width, distances } => {
                let result = |(layer, n)| {
                    format!(
                        "\n  RESULT({layer}, {})",
                        call(&format!("{n}u"), &format!("{width}u"))
                    )
                };
                ("BATCH", distances.iter().enumerate().map(result).collect())
            }
        };
        module.add_source(include_str!("../../kernels/probe.h"));
        module.add_source(&format!(
            "{stamp}({}, {early}, {late}, {body})",
            self.kernel_name()
        ));
    }

    fn verify(&self, kernel: &Kernel) -> Result<()> {
        let mut specified = 0;
        for trial in self.trials(kernel) {
            let calls = self.launch(kernel, &trial)?;
            for call in &calls {
                let expected =
                    model::wave_results(self.export.function, kernel.machine(), &call.wave);
                specified += expected
                    .iter()
                    .filter(|&&result| result != Expected::Unspecified)
                    .count();
                self.compare(call, &expected)?;
            }
            if let Function::Fold(span, Op::Add, ty) = self.export.function
                && ty.is_float()
                && span != Span::Whole
            {
                self.repeats(kernel, trial, &calls, ty)?;
            }
        }
        ensure!(specified > 0, "no case has a specified result");
        Ok(())
    }

    /// The model allows a float scan some error, but it must be the same error every time,
    /// whatever the idle lanes hold.
    fn repeats(&self, kernel: &Kernel, mut trial: Trial, first: &[Call], ty: Type) -> Result<()> {
        for lane in trial
            .layers
            .iter_mut()
            .flatten()
            .filter(|lane| lane.role != Role::Calls)
        {
            if self.value == ValueSource::Memory && !matches!(self.context, Context::Defaulted(_)) {
                lane.value = !lane.value;
            }
        }
        for (before, again) in first.iter().zip(self.launch(kernel, &trial)?) {
            let as_before = |(id, &bits): (usize, &u64)| {
                if again.wave[id].mask != before.wave[id].mask {
                    Expected::Unspecified
                } else if ty.decode(bits).is_nan() {
                    Expected::AnyNan(ty)
                } else {
                    Expected::Bits(bits)
                }
            };
            let expected: Vec<_> = before.results.iter().enumerate().map(as_before).collect();
            self.compare(&again, &expected)
                .context("a second run differs from the first")?;
        }
        Ok(())
    }

    /// Fails at the first lane that called and got something else, or did not and was changed.
    pub fn compare(&self, call: &Call, expected: &[Expected]) -> Result<()> {
        for (id, (lane, &got)) in call.wave.iter().zip(&call.results).enumerate() {
            let expected = if lane.role == Role::Calls {
                expected[id]
            } else {
                Expected::Bits(lane.value)
            };
            ensure!(
                expected.allows(got),
                "{}",
                self.describe(&call.wave, id, got, expected)
            );
        }
        Ok(())
    }

    fn describe(&self, wave: &[Lane], id: usize, got: u64, expected: Expected) -> String {
        let Lane {
            role,
            mask,
            n,
            width,
            ..
        } = wave[id];
        let (callers, exited) = (lanes_with(wave, Role::Calls), lanes_with(wave, Role::Exits));
        let operands = match self.export.function {
            Function::Shuffle(..) => format!(", n {n}, width {width}"),
            _ => String::new(),
        };
        let values: String = lanes_of(callers)
            .map(|id| format!(" {id}:{:#x}", wave[id].value))
            .collect();
        format!(
            "__gpu_{}: lane {id} ({role:?}) got {got:#x}, expected {expected}\n  mask {mask:#x}{operands}; \
             {} lanes launched, callers {callers:#x}, exited {exited:#x}\n  values{values}",
            self.export.name,
            wave.len(),
        )
    }

    /// The seeded launches. Each block is a full wave and a short one, and each wave is a case.
    pub fn trials(&self, kernel: &Kernel) -> Vec<Trial> {
        let uniform =
            self.value == ValueSource::Uniform || self.context == Context::UniformDistance;
        let (launches, blocks) = match self.context {
            _ if uniform => (7, 4),
            Context::Plain if self.mask == MaskSource::Memory => (2, 28),
            Context::ConstantDistances { .. } => (1, 7),
            _ => (1, 28),
        };
        // A real GPU takes no longer over many blocks than over few.
        let blocks = if kernel.interpreted {
            blocks
        } else {
            2 * blocks
        };
        let masks = match self.mask {
            MaskSource::Memory => Masks::Any,
            MaskSource::LaneMask | MaskSource::Ballot => Masks::Callers,
            MaskSource::AllOnes => Masks::AllOnes,
        };
        let cases = Cases {
            machine: kernel.machine(),
            function: self.export.function,
            masks,
        };
        let mut rng = kernel.rng();
        (0..launches)
            .map(|launch| self.trial(&mut rng, &cases, launch * blocks, blocks))
            .collect()
    }

    fn trial(&self, rng: &mut Rng, cases: &Cases, first_case: usize, blocks: usize) -> Trial {
        let wave_size = cases.machine.wave_size;
        let short = rng.u32(1..wave_size);
        let mut layers = Vec::new();
        for case in first_case..first_case + blocks {
            for (launched, case) in [(wave_size, case), (short, case + 7)] {
                let waves = self.path(rng, cases, case, launched);
                layers.resize(waves.len(), Vec::new());
                layers
                    .iter_mut()
                    .zip(waves)
                    .for_each(|(layer, wave)| layer.extend(wave));
            }
        }

        let value = match self.value {
            ValueSource::Memory => None,
            ValueSource::Uniform => Some(values::for_wave(rng, cases.function, 1)[0]),
            ValueSource::Constant(bits) => Some(bits),
        };
        let width = cases.width(rng);
        let n = cases::distance(rng, width);
        for lane in layers.iter_mut().flatten() {
            lane.value = value.unwrap_or(lane.value);
            match self.context {
                Context::UniformDistance => (lane.n, lane.width) = (n, width),
                Context::Defaulted(bits) if lane.role != Role::Calls => lane.value = bits,
                _ => {}
            }
        }
        Trial {
            block_size: wave_size + short,
            layers,
        }
    }

    /// One wave at each of the kernel's call sites.
    fn path(&self, rng: &mut Rng, cases: &Cases, case: usize, launched: u32) -> Vec<Vec<Lane>> {
        let start = Arrival::at_start(launched);
        let mut waves = vec![cases.wave(rng, case, start)];
        let (callers, exited) = (
            lanes_with(&waves[0], Role::Calls),
            lanes_with(&waves[0], Role::Exits),
        );
        match self.context {
            Context::Loop | Context::Staggered => {
                for turn in 1..3 {
                    let exited = lanes_with(&waves[turn - 1], Role::Exits);
                    waves.push(cases.wave(rng, case + turn, Arrival { exited, ..start }));
                }
                waves.push(cases.wave(
                    rng,
                    case,
                    Arrival {
                        exited: u64::MAX,
                        ..start
                    },
                ));
            }
            Context::Nested => {
                for elsewhere in [!callers, callers] {
                    let arrival = Arrival {
                        exited,
                        elsewhere,
                        may_exit: false,
                        ..start
                    };
                    let case = rng.usize(..1000);
                    waves.push(cases.wave(rng, case, arrival));
                }
            }
            _ => {}
        }
        waves
    }

    pub fn launch(&self, kernel: &Kernel, trial: &Trial) -> Result<Vec<Call>> {
        let lanes = trial.layers.concat();
        let packed: Vec<[u64; 4]> = lanes
            .iter()
            .map(|lane| {
                [
                    lane.mask,
                    lane.value,
                    u64::from(lane.width) << 32 | u64::from(lane.n),
                    lane.role as u64,
                ]
            })
            .collect();
        // With constant distances, every layer of results comes from the one layer of input.
        let constants: Vec<_> = match &self.context {
            Context::ConstantDistances { width, distances } => {
                distances.iter().map(|&n| Some((n, *width))).collect()
            }
            _ => vec![None],
        };
        let mut results = lanes
            .iter()
            .map(|lane| lane.value)
            .collect::<Vec<_>>()
            .repeat(constants.len());
        let mut masks = vec![0_u64; lanes.len()];
        let stride = trial.layers[0].len() as u32;
        kernel.run(
            Launch::linear(stride / trial.block_size, trial.block_size),
            &mut [
                Arg::input(&packed),
                Arg::output(&mut results),
                Arg::output(&mut masks),
                Arg::value(stride),
                Arg::value(lanes[0].n),
                Arg::value(lanes[0].width),
                Arg::value(lanes[0].value),
            ],
        )?;

        let (block_size, wave_size) = (
            trial.block_size as usize,
            kernel.machine().wave_size as usize,
        );
        let mut calls = Vec::new();
        for block in (0..lanes.len()).step_by(block_size) {
            for start in (block..block + block_size).step_by(wave_size) {
                let threads = start..(start + wave_size).min(block + block_size);
                let mut wave = lanes[threads.clone()].to_vec();
                self.adopt_masks(kernel, &mut wave, &masks[threads.clone()])?;
                for (constant, results) in constants.iter().zip(results.chunks(lanes.len())) {
                    if let Some(constant) = *constant {
                        wave.iter_mut()
                            .for_each(|lane| (lane.n, lane.width) = constant);
                    }
                    calls.push(Call {
                        wave: wave.clone(),
                        results: results[threads.clone()].to_vec(),
                    });
                }
            }
        }
        Ok(calls)
    }

    /// Checks the masks that were really passed. An NVIDIA GPU may run the lanes of one branch in
    /// several parts, so there `__gpu_lane_mask()` may split the callers, and the model follows it.
    fn adopt_masks(&self, kernel: &Kernel, wave: &mut [Lane], passed: &[u64]) -> Result<()> {
        let may_split =
            self.mask == MaskSource::LaneMask && kernel.machine().vendor == Vendor::Nvidia;
        for id in lanes_of(lanes_with(wave, Role::Calls)) {
            let (mask, planned) = (passed[id], wave[id].mask);
            let is_part = || mask >> id & 1 == 1 && mask & !planned == 0;
            ensure!(
                mask == planned || may_split && is_part(),
                "lane {id} passed the mask {mask:#x} from {:?}, expected {planned:#x}",
                self.mask
            );
            wave[id].mask = mask;
        }
        Ok(())
    }
}
