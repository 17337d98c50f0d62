//! A launch with its arguments and its expected results, which the tests and the benchmarks share.

use crate::{Arg, Launch, Program};
use anyhow::{Result, bail};
use half::f16;

/// Fills each output before a kernel runs. It is a NaN both as an `f32` and as two `f16`.
pub const POISON: u32 = u32::MAX;

pub struct Problem {
    pub kernel: &'static str,
    pub launch: Launch,
    pub arguments: Vec<Argument>,
}

/// All data is in 32-bit words.
pub enum Argument {
    Value(u32),
    Float(f32),
    Input(Vec<u32>),
    /// A buffer that the kernel changes, and that must hold these words at each launch.
    Scratch(Vec<u32>),
    Output(Expected),
    /// An output that starts with these words. It is checked after the first launch, and is not reset for others.
    Update(Vec<u32>, Expected),
    /// A number of elements, as a `usize`. In Rust, one follows each buffer.
    Length(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    U32,
    /// The function gives the largest error allowed for an expected value.
    F32(fn(f64) -> f64),
    F16(fn(f64) -> f64),
}

impl Format {
    pub(super) fn values_per_word(self) -> usize {
        1 + usize::from(matches!(self, Self::F16(_)))
    }
}

pub struct Expected {
    pub words: usize,
    pub(super) format: Format,
    /// The first values, which the rest repeat.
    pub(super) period: Vec<f64>,
}

impl Expected {
    pub(super) fn new(words: usize, format: Format, period: impl IntoIterator<Item = f64>) -> Self {
        Self {
            words,
            format,
            period: period.into_iter().collect(),
        }
    }

    pub(super) fn integers(all: impl IntoIterator<Item = u32>) -> Self {
        let all = Vec::from_iter(all.into_iter().map(f64::from));
        Self::new(all.len(), Format::U32, all)
    }

    /// Fails at the first wrong value.
    pub fn check(&self, output: &[u32]) -> Result<()> {
        let per_word = self.format.values_per_word();
        let length = self.period.len() / per_word;
        for (repeat, words) in output.chunks(length).enumerate() {
            // An exact copy of the first period is right too. Skipping it keeps the check of large outputs quick.
            if repeat > 0 && words == &output[..words.len()] {
                continue;
            }
            for (index, &want) in self.period[..words.len() * per_word].iter().enumerate() {
                let word = words[index / per_word];
                let (got, error) = match self.format {
                    Format::U32 => (word.into(), 0.0),
                    Format::F32(error) => (f32::from_bits(word).into(), error(want)),
                    Format::F16(error) => {
                        let bits = (word >> (index % 2 * 16)) as u16;
                        (f16::from_bits(bits).to_f64(), error(want))
                    }
                };
                if !(want - error..=want + error).contains(&got) {
                    let index = repeat * self.period.len() + index;
                    bail!("value {index} is {got}, not {want}");
                }
            }
        }
        Ok(())
    }
}

impl Problem {
    pub(super) fn new(kernel: &'static str, launch: Launch, all: impl Into<Vec<Argument>>) -> Self {
        Self {
            kernel,
            launch,
            arguments: all.into(),
        }
    }

    /// Runs the kernel, and checks every output.
    pub fn check(&self, program: &Program) -> Result<()> {
        let mut outputs = Vec::from_iter(self.arguments.iter().filter_map(|it| match it {
            Argument::Output(expected) => Some((vec![POISON; expected.words], expected)),
            Argument::Update(start, expected) => Some((start.clone(), expected)),
            _ => None,
        }));
        let mut unused = outputs.iter_mut();
        let mut arguments = Vec::from_iter(self.arguments.iter().map(|argument| match argument {
            Argument::Value(word) => Arg::value(*word),
            Argument::Float(number) => Arg::value(*number),
            Argument::Length(length) => Arg::value(*length),
            Argument::Input(words) | Argument::Scratch(words) => Arg::input(words),
            _ => Arg::output(&mut unused.next().expect("each output has a buffer").0),
        }));
        program.run(self.kernel, self.launch, &mut arguments)?;
        (outputs.iter()).try_for_each(|(output, expected)| expected.check(output))
    }
}

#[test]
fn a_wrong_or_unwritten_value_is_found_in_any_period() {
    let expected = Expected::new(5, Format::F16(|_| 0.01), [1.0, 2.0, -1.0, 0.0]);
    let right = [0x4000_3C00, 0xBC00, 0x4000_3C01, 0xBC00, 0x4000_3C00];
    expected.check(&right).unwrap();
    for (place, word, message) in [
        (1, POISON, "value 2 is NaN, not -1"),
        (4, 0x4200_3C00, "value 9 is 3, not 2"),
    ] {
        let mut output = right;
        output[place] = word;
        assert_eq!(expected.check(&output).unwrap_err().to_string(), message);
    }
}
