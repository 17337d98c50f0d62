//! Checks and times the chains of calls.

use super::assemble::Assembled;
use super::case::Case;
use crate::check;
use crate::samples::Timing;
use crate::sheet::{Cell, Cells};
use anyhow::Result;
use fastrand::Rng;
use gpuintrin_c_tests::api::Function;
use gpuintrin_c_tests::model::{self, Expected, Machine};
use gpuintrin_harness::gpu_launcher::{self, Buffer, Gpu, Module};
use gpuintrin_harness::{Launch, Vendor};
use std::fs;

/// The inputs repeat after this many threads.
const PERIOD: u32 = 2048;
const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
const WARP: u32 = 32;

/// Every side's kernels, on the GPU.
pub struct Loaded<'a> {
    pub gpu: &'a Gpu,
    assembled: &'a Assembled,
    modules: Vec<Module>,
}

impl<'a> Loaded<'a> {
    pub fn new(gpu: &'a Gpu, assembled: &'a Assembled) -> Result<Self> {
        let modules = assembled.cubins.iter();
        let modules = modules.map(|cubin| gpu.load(&fs::read(&cubin.path)?));
        Ok(Self {
            gpu,
            assembled,
            modules: modules.collect::<Result<_>>()?,
        })
    }

    /// The kernels for `case`, each with its side.
    pub fn kernels(&self, case: Case) -> Result<Vec<(&str, gpu_launcher::Function<'_>)>> {
        let mut kernels = Vec::new();
        for (cubin, module) in self.assembled.cubins.iter().zip(&self.modules) {
            for entry in cubin.entries.iter().filter(|e| case.is_served_by(e)) {
                kernels.push((&*cubin.side, module.function(entry)?));
            }
        }
        Ok(kernels)
    }
}

/// A launch, and the number of calls that each of its threads makes.
type Shape = (Launch, u32);

/// One row's inputs and what they must give.
pub struct Chains<'a> {
    loaded: &'a Loaded<'a>,
    case: Case,
    mask: u64,
    /// For latency, then for throughput.
    shapes: [Shape; 2],
    inputs: Buffer,
    outputs: Buffer,
    expected: Vec<Expected>,
}

impl<'a> Chains<'a> {
    /// `None` for a case that is no chain.
    pub fn new(loaded: &'a Loaded<'a>, case: Case, rng: &mut Rng) -> Result<Option<Self>> {
        let (mut inputs, mut expected) = (Vec::new(), Vec::new());
        let (mask, threads, calls) = match case {
            Case::Wave(span, op, ty, mask) => {
                let machine = Machine {
                    vendor: Vendor::Nvidia,
                    wave_size: WARP,
                };
                inputs.extend((0..PERIOD / WARP).flat_map(|_| check::inputs(rng, ty, 32)));
                let lane = |(thread, &value)| check::lane(thread % 32, mask.bits(), value);
                let lanes: Vec<_> = inputs.iter().enumerate().map(lane).collect();
                expected = check::expected(Function::Fold(span, op, ty), machine, &lanes);
                (mask.bits(), [WARP, 256], [16384, 4096])
            }
            Case::Block(function, threads) => {
                let ty = function.value_type().expect("only folds are timed");
                for _ in 0..PERIOD / threads {
                    let values = check::inputs(rng, ty, threads as usize);
                    expected.extend(model::block_results(function, &values));
                    inputs.extend(values);
                }
                (0, [threads; 2], [8192, 2048])
            }
            Case::DeviceSum => return Ok(None),
        };
        let all_threads = loaded.gpu.multiprocessors * THREADS_PER_MULTIPROCESSOR;
        let blocks = [1, all_threads / threads[1]];
        Ok(Some(Self {
            loaded,
            case,
            mask,
            shapes: [0, 1].map(|i| (Launch::linear(blocks[i], threads[i]), calls[i])),
            inputs: loaded.gpu.upload(&inputs)?,
            outputs: loaded.gpu.allocate(all_threads as usize * 8)?,
            expected,
        }))
    }

    /// One cell for each side. The sides take turns, so that a drifting clock hits all alike.
    pub fn measure(&mut self, samples: u32) -> Result<Cells<Vec<Timing>>> {
        let (mut cells, mut right) = (Cells::<Vec<Timing>>::new(), Vec::new());
        for (side, kernel) in self.loaded.kernels(self.case)? {
            let (figures, wrong) = (Vec::new(), self.mismatch(&kernel)?);
            if wrong.is_none() {
                right.push((side, kernel, [Vec::new(), Vec::new()]));
            }
            cells.insert(side.into(), Cell { figures, wrong });
        }
        for (index, shape) in self.shapes.into_iter().enumerate() {
            for _ in 0..samples {
                for (_, kernel, times) in &mut right {
                    times[index].push(self.nanoseconds_per_call(kernel, shape)?);
                }
            }
        }
        // Of a side's kernels that are right, the fastest counts.
        for (side, _, times) in right {
            let (mut figures, wrong) = (Vec::from(times.map(Timing::of)), None);
            for (timing, other) in figures.iter_mut().zip(&cells[side].figures) {
                if other.median < timing.median {
                    *timing = *other;
                }
            }
            cells.insert(side.into(), Cell { figures, wrong });
        }
        Ok(cells)
    }

    /// Runs a short chain on the whole GPU and compares every thread's result with the model's.
    fn mismatch(&mut self, kernel: &gpu_launcher::Function) -> Result<Option<String>> {
        let (launch, _) = self.shapes[1];
        self.outputs.fill(check::POISON)?;
        self.queue(kernel, (launch, 64))?;
        let mut outputs = vec![0_u64; launch.grid[0] as usize];
        self.outputs.read(&mut outputs)?;
        Ok(check::mismatch(&self.expected, &outputs))
    }

    fn nanoseconds_per_call(&self, kernel: &gpu_launcher::Function, shape: Shape) -> Result<f64> {
        let (launch, calls) = shape;
        // This keeps the GPU busy while the host queues the launch that counts.
        self.queue(kernel, (launch, calls / 8))?;
        let time = self.loaded.gpu.time(|| self.queue(kernel, shape))?;
        Ok(time.as_secs_f64() * 1e9 / f64::from(calls))
    }

    fn queue(&self, kernel: &gpu_launcher::Function, (launch, calls): Shape) -> Result<()> {
        let arguments: [&[u8]; 6] = [
            &self.inputs.address().to_le_bytes(),
            &self.outputs.address().to_le_bytes(),
            &self.mask.to_le_bytes(),
            &PERIOD.to_le_bytes(),
            &calls.to_le_bytes(),
            &0_u32.to_le_bytes(),
        ];
        // SAFETY: these are CHAIN's parameters. It reads PERIOD inputs and writes one output for
        // each thread, and every launch is waited for while the buffers live.
        unsafe { kernel.queue(launch, &arguments) }
    }
}
