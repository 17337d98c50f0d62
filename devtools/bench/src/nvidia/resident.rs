//! A problem's buffers on the GPU, on which every side runs.

use super::Contender;
use anyhow::Result;
use gpuintrin_harness::Launch;
use gpuintrin_harness::examples::whole::{Argument, Expected, POISON, Problem};
use gpuintrin_harness::gpu::{Buffer, Gpu};

/// Each launch of a sample has scratch of its own, so nothing runs between them.
pub struct Resident<'a> {
    pub problem: &'a Problem,
    /// One for each argument.
    pub buffers: Vec<Buffer>,
    launches: usize,
}

/// Scratch of different launches lies at least as far apart as allocations do.
fn stride(scratch: &[u32]) -> usize {
    scratch.len().next_multiple_of(64)
}

impl<'a> Resident<'a> {
    pub fn new(gpu: &Gpu, problem: &'a Problem, launches: usize) -> Result<Self> {
        let buffers = problem.arguments.iter().map(|argument| match argument {
            Argument::Value(_) | Argument::Float(_) | Argument::Length(_) => gpu.zeros(0),
            Argument::Input(words) => gpu.upload(words),
            Argument::Scratch(words) => gpu.zeros(stride(words) * launches),
            Argument::Output(expected) | Argument::Update(_, expected) => gpu.zeros(expected.words),
        });
        let buffers = buffers.collect::<Result<_, _>>()?;
        Ok(Self {
            problem,
            buffers,
            launches,
        })
    }

    pub fn reset(&mut self, with_outputs: bool) -> Result<()> {
        for (argument, buffer) in self.problem.arguments.iter().zip(&mut self.buffers) {
            match argument {
                Argument::Scratch(words) => {
                    let padded = [&words[..], &vec![0; stride(words) - words.len()]].concat();
                    buffer.write(0, &padded.repeat(self.launches))?;
                }
                Argument::Output(_) if with_outputs => buffer.fill(POISON)?,
                Argument::Update(start, _) if with_outputs => buffer.write(0, start)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Queues a sample's launch of that `index`.
    pub fn queue(&self, contender: &Contender, launch: Launch, index: usize) -> Result<()> {
        let bytes = |(argument, buffer): (&Argument, &Buffer)| match argument {
            Argument::Value(word) => word.to_le_bytes().to_vec(),
            Argument::Float(number) => number.to_le_bytes().to_vec(),
            Argument::Length(length) => length.to_le_bytes().to_vec(),
            Argument::Scratch(words) => (buffer.address() + (4 * stride(words) * index) as u64)
                .to_le_bytes()
                .to_vec(),
            _ => buffer.address().to_le_bytes().to_vec(),
        };
        let parameters =
            Vec::from_iter(self.problem.arguments.iter().zip(&self.buffers).map(bytes));
        // SAFETY: every side has the example's parameters and accesses, which the interpreter checks, and each
        // sample is waited for while the buffers live.
        unsafe {
            contender.queue(
                launch,
                &Vec::from_iter(parameters.iter().map(Vec::as_slice)),
            )
        }
    }

    pub fn outputs(&self) -> impl Iterator<Item = (&Expected, &Buffer)> {
        (self.problem.arguments.iter().zip(&self.buffers)).filter_map(|(argument, buffer)| {
            match argument {
                Argument::Output(expected) | Argument::Update(_, expected) => {
                    Some((expected, buffer))
                }
                _ => None,
            }
        })
    }

    pub fn check(&self) -> Result<()> {
        (self.outputs()).try_for_each(|(expected, buffer)| expected.check(&buffer.to_vec()?))
    }
}
