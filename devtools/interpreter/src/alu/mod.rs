//! Arithmetic: read the sources, apply a function to each lane, write the results.
//! A scalar instruction is the same with one lane.

mod bits;
mod compare;
mod decode;
mod float;
mod function;
mod half;
mod scalar;
mod vector;

pub use bits::bitwise;
pub use float::{max_number, min_number};
pub use function::{Type, Value};

use crate::Fault;
use crate::instruction::{Effect, Flow, effect};
use crate::lane_pattern::Fetch;
use crate::operand::{Field, Operand, Place};
use crate::wave::{EXEC, FIRST_AGPR, Lanes, M0, MODE, SGPR_COUNT, Wave};
use float::{Float, flush};
use function::{Function, MAX_SOURCES, Mode};

const DESTINATION_INDEXED: u8 = 8;

/// Operand buffers that all instructions reuse, so that none has to allocate or clear its own.
pub struct Workspace {
    sources: [Lanes; MAX_SOURCES],
    results: [Lanes; 2],
}

impl Workspace {
    pub fn new() -> Self {
        Self {
            sources: [[0; 64]; MAX_SOURCES],
            results: [[0; 64]; 2],
        }
    }
}

#[derive(Clone)]
pub struct Alu {
    function: Function,
    is_scalar: bool,
    destination: Operand,
    flag_destination: Place,
    writes_exec: bool,
    sources: [Operand; MAX_SOURCES],
    /// Which source comes from other lanes, and how.
    dpp: Option<(usize, Box<Fetch>)>,
    /// A factor for a float result, and whether to clamp it to the range from 0 to 1.
    output: Option<(f64, bool)>,
    /// The operands that this instruction indexes by M0, with the bits of [`Wave::indexed_operands`].
    indexed_operands: u8,
}

/// The lanes that an operation ran on, and their flags.
struct Computed {
    lanes: u64,
    flags: u64,
}

impl Alu {
    pub fn effect(self) -> Effect {
        effect(move |wave, machine| {
            let alu = match self.indexed_operands | wave.indexed_operands {
                0 => &self,
                operands => &self.indexed(operands, wave)?,
            };
            let Workspace { sources, results } = &mut machine.workspace;
            let computed = alu.compute(wave, sources, &mut results[0]);
            alu.commit(wave, computed, &results[0]);
            Ok(Flow::Next)
        })
    }

    /// Both operations read before either writes.
    pub fn pair_effect([first, second]: [Self; 2]) -> Effect {
        effect(move |wave, machine| {
            let Workspace { sources, results } = &mut machine.workspace;
            let first_computed = first.compute(wave, sources, &mut results[0]);
            let second_computed = second.compute(wave, sources, &mut results[1]);
            first.commit(wave, first_computed, &results[0]);
            second.commit(wave, second_computed, &results[1]);
            Ok(Flow::Next)
        })
    }

    /// The VGPRs that both read as their first or as their second source, where both are even or both odd.
    pub fn sources_of_one_parity(&self, other: &Self) -> Vec<usize> {
        let pairs = self.sources.iter().zip(&other.sources).take(2);
        let alike = pairs.filter_map(|(own, other)| match (own.place, other.place) {
            (Place::Vector(own), Place::Vector(other)) if own % 2 == other % 2 => {
                Some([own, other])
            }
            _ => None,
        });
        alike.flatten().collect()
    }

    /// This operation with M0 added to the numbers of some registers.
    fn indexed(&self, operands: u8, wave: &mut Wave) -> Result<Self, Fault> {
        let mut alu = self.clone();
        let offset = wave.scalars[M0] as usize;
        let [a, b, c, _] = &mut alu.sources;
        for (bit, operand) in [a, b, c, &mut alu.destination].into_iter().enumerate() {
            let (index, limit) = match operand.place {
                _ if operands >> bit & 1 == 0 => continue,
                Place::Vector(index) => (index, FIRST_AGPR),
                Place::Scalar(index) if self.indexed_operands != 0 => (index, SGPR_COUNT),
                _ => continue,
            };
            let end = index + offset + operand.registers;
            if end > limit {
                let (address, bytes) = ((index + offset) as u64, 4 * operand.registers);
                return Err(Fault::outside("the register file", address, bytes));
            }
            wave.reserve_vectors(end);
            operand.place = operand.dword(offset).place;
        }
        Ok(alu)
    }

    fn compute(
        &self,
        wave: &Wave,
        sources: &mut [Lanes; MAX_SOURCES],
        results: &mut Lanes,
    ) -> Computed {
        let mut lanes = if self.is_scalar { 1 } else { wave.exec() };
        let count = if self.is_scalar { 1 } else { wave.size };
        let mode = Mode(wave.scalars[MODE]);
        for (index, &kind) in self.function.sources.iter().enumerate() {
            let (operand, values) = (&self.sources[index], &mut sources[index]);
            match kind {
                _ if self.is_scalar => values[0] = wave.scalar(operand.place, kind.bits() == 64),
                Type::Lane => *values = std::array::from_fn(|lane| lane as u64),
                Type::Flag => {
                    let mask = wave.scalar(operand.place, wave.size == 64);
                    *values = std::array::from_fn(|lane| mask >> lane);
                }
                _ => wave.gather(operand.place, kind.bits() == 64, values),
            }
            if let Some((moved, dpp)) = &self.dpp
                && *moved == index
            {
                lanes = dpp.apply(lanes, values);
            }
            modify_source(operand, kind, mode, &mut values[..count]);
        }
        let flags = (self.function.apply)(sources, lanes, results);
        match self.function.result {
            Some(Type::F32) => self.modify_results::<f32>(mode, &mut results[..count]),
            Some(Type::F64) => self.modify_results::<f64>(mode, &mut results[..count]),
            _ => {}
        }
        Computed { lanes, flags }
    }

    fn modify_results<F: Float>(&self, mode: Mode, results: &mut [u64]) {
        if let Some((scale, clamp)) = self.output {
            let unit = |value| min_number(max_number(value, F::zero()), F::one());
            map::<F>(results, |value| value * F::round_from(scale));
            if clamp {
                map::<F>(results, unit);
            }
        }
        if mode.flushes_results(F::TYPE) {
            map::<F>(results, flush);
        }
    }

    fn commit(&self, wave: &mut Wave, Computed { lanes, flags }: Computed, results: &Lanes) {
        let wide = self.function.result.is_some_and(|kind| kind.bits() == 64);
        match self.destination.place {
            Place::Vector(index) => {
                wave.scatter(index, self.destination.field, lanes, results, 0);
                if wide {
                    wave.scatter(index + 1, Field::WHOLE, lanes, results, 32);
                }
            }
            place => wave.set_scalar(place, wide, results[0]),
        }
        let wide_flags = !self.is_scalar && wave.size == 64;
        wave.set_scalar(self.flag_destination, wide_flags, flags);
        if self.writes_exec {
            wave.set_scalar(Place::Scalar(EXEC), wide_flags, flags);
        }
    }
}

fn modify_source(operand: &Operand, kind: Type, mode: Mode, values: &mut [u64]) {
    if operand.field.bits < 32 {
        map(values, |value| operand.field.extract(value));
    }
    if operand.absolute || operand.negate {
        let sign = |enabled| u64::from(enabled) << (kind.bits() - 1);
        let (clear, flip) = (sign(operand.absolute), sign(operand.negate));
        map(values, |value: u64| value & !clear ^ flip);
    }
    match kind {
        Type::F32 if mode.flushes_inputs(kind) => map::<f32>(values, flush),
        Type::F64 if mode.flushes_inputs(kind) => map::<f64>(values, flush),
        _ => {}
    }
}

fn map<T: Value>(values: &mut [u64], function: impl Fn(T) -> T) {
    for value in values {
        *value = function(T::from_bits(*value)).to_bits();
    }
}
