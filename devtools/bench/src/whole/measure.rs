//! Checks and times every side of a whole kernel, on the same buffers.

use super::case::Case;
use super::compile::Loaded;
use super::report::Algorithms;
use crate::samples::Timing;
use crate::sheet::{Cell, Cells};
use anyhow::Result;
use gpuintrin_harness::Launch;
use gpuintrin_harness::examples::whole::{Argument, POISON, Problem};
use gpuintrin_harness::gpu::{Buffer, Function, Gpu};

/// About 20 µs, which is several times what the host takes to queue a launch.
const CYCLES_TO_QUEUE: usize = 40_000;

/// Scratch of different launches lies this many words apart at least, as allocations do.
const ALIGNMENT: usize = 64;

pub struct Timer<'a> {
    pub gpu: &'a Gpu,
    pub loaded: &'a Loaded,
    pub samples: u32,
}

impl Timer<'_> {
    /// One cell for each side. The sides take turns, so that a drifting clock hits all alike.
    pub fn measure(&self, case: Case) -> Result<Cells<Algorithms>> {
        let problem = case.problem();
        let mut data = OnGpu::new(self.gpu, &problem, case.launches)?;
        let contenders = self.loaded.contenders(case.kernel)?;
        let sample = |data: &mut OnGpu, function: &Function| {
            data.reset_scratch()?;
            self.nanoseconds_each(case.launches, |index| data.queue(function, index))
        };
        let mut cells = Cells::<Algorithms>::new();
        for contender in &contenders {
            data.reset_outputs()?;
            data.reset_scratch()?;
            data.queue(&contender.function, 0)?;
            let (figures, wrong) = Default::default();
            let cell = (cells.entry(contender.side.into())).or_insert(Cell { figures, wrong });
            if let Some(why) = data.mismatch()? {
                eprintln!("{case}: {} {}: {why}", contender.side, contender.algorithm);
                cell.wrong = Some(why);
            }
        }
        let mut times = vec![Vec::new(); contenders.len()];
        for _ in 0..self.samples {
            for (contender, times) in contenders.iter().zip(&mut times) {
                times.push(sample(&mut data, &contender.function)?);
            }
        }
        for (contender, times) in contenders.iter().zip(times) {
            let cell = cells
                .get_mut(contender.side)
                .expect("each side was checked");
            (cell.figures).insert(contender.algorithm.into(), Timing::of(times));
        }
        Ok(cells)
    }

    /// The part of every time that no kernel can avoid.
    pub fn empty_launch(&self) -> Result<Timing> {
        let wait = self.loaded.wait()?;
        let sample = |_| self.nanoseconds_each(200, |_| queue_wait(&wait, 0));
        Ok(Timing::of(
            (0..self.samples).map(sample).collect::<Result<_>>()?,
        ))
    }

    /// The GPU is held up until all launches are queued, so that it never waits for the host.
    fn nanoseconds_each(
        &self,
        launches: usize,
        queue: impl Fn(usize) -> Result<()>,
    ) -> Result<f64> {
        queue_wait(&self.loaded.wait()?, (launches + 10) * CYCLES_TO_QUEUE)?;
        let time = self.gpu.time(|| (0..launches).try_for_each(queue))?;
        Ok(time.as_secs_f64() * 1e9 / launches as f64)
    }
}

fn queue_wait(wait: &Function, cycles: usize) -> Result<()> {
    // SAFETY: that is the kernel's one parameter, and it touches no memory.
    unsafe { wait.queue(Launch::linear(1, 1), &[&(cycles as u32).to_le_bytes()]) }
}

/// A problem's buffers. Each launch of a sample has scratch of its own, so nothing runs between them.
struct OnGpu<'a> {
    problem: &'a Problem,
    launches: usize,
    /// One for each argument, and empty for a value.
    buffers: Vec<Buffer>,
    /// Room to read an output into.
    copy: Vec<u32>,
}

fn stride(scratch: &[u32]) -> usize {
    scratch.len().next_multiple_of(ALIGNMENT)
}

impl<'a> OnGpu<'a> {
    fn new(gpu: &Gpu, problem: &'a Problem, launches: usize) -> Result<Self> {
        let buffers = problem.arguments.iter().map(|argument| match argument {
            Argument::Value(_) | Argument::Float(_) | Argument::Length(_) => gpu.zeros(0),
            Argument::Input(words) => gpu.upload(words),
            Argument::Scratch(words) => gpu.zeros(stride(words) * launches),
            Argument::Output(expected) | Argument::Update(_, expected) => gpu.zeros(expected.words),
        });
        Ok(Self {
            problem,
            launches,
            buffers: buffers.collect::<Result<_, _>>()?,
            copy: Vec::new(),
        })
    }

    fn reset_scratch(&mut self) -> Result<()> {
        for (argument, buffer) in self.problem.arguments.iter().zip(&mut self.buffers) {
            if let Argument::Scratch(words) = argument {
                let mut padded = words.clone();
                padded.resize(stride(words), 0);
                buffer.write(0, &padded.repeat(self.launches))?;
            }
        }
        Ok(())
    }

    fn reset_outputs(&mut self) -> Result<()> {
        for (argument, buffer) in self.problem.arguments.iter().zip(&mut self.buffers) {
            match argument {
                Argument::Output(_) => buffer.fill(POISON)?,
                Argument::Update(start, _) => buffer.write(0, start)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn mismatch(&mut self) -> Result<Option<String>> {
        for (argument, buffer) in self.problem.arguments.iter().zip(&self.buffers) {
            if let Argument::Output(expected) | Argument::Update(_, expected) = argument {
                if self.copy.len() != expected.words {
                    self.copy = vec![0; expected.words];
                }
                buffer.read(0, &mut self.copy)?;
                if let Err(error) = expected.check(&self.copy) {
                    return Ok(Some(error.to_string()));
                }
            }
        }
        Ok(None)
    }

    /// Queues launch number `index` of a sample.
    fn queue(&self, function: &Function, index: usize) -> Result<()> {
        let arguments = self.problem.arguments.iter().zip(&self.buffers);
        let parameters = Vec::from_iter(arguments.map(|(argument, buffer)| {
            let address = |offset: usize| (buffer.address() + offset as u64).to_le_bytes().to_vec();
            match argument {
                Argument::Value(word) => word.to_le_bytes().to_vec(),
                Argument::Float(number) => number.to_le_bytes().to_vec(),
                Argument::Scratch(words) => address(4 * stride(words) * index),
                Argument::Length(length) => length.to_le_bytes().to_vec(),
                Argument::Input(_) | Argument::Output(_) | Argument::Update(..) => address(0),
            }
        }));
        let parameters = Vec::from_iter(parameters.iter().map(Vec::as_slice));
        // SAFETY: every side has the example's parameters and accesses, which the interpreter checks, and
        // each sample is waited for while the buffers live.
        unsafe { function.queue(self.problem.launch, &parameters) }
    }
}
