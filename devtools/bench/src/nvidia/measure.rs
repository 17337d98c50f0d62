//! Checks and times the chains of calls.

use super::assemble::Assembled;
use super::case::{Case, Row, WARP, kernel_served_by};
use crate::samples::Timing;
use crate::sheet::{Cell, Cells};
use crate::work::Scope;
use crate::{check, work_model};
use anyhow::Result;
use fastrand::Rng;
use gpuintrin_c_tests::api::Function;
use gpuintrin_c_tests::model::{Expected, Machine};
use gpuintrin_harness::gpu::{self, Buffer, Gpu, Module};
use gpuintrin_harness::{Launch, Vendor};
use std::collections::BTreeMap;
use std::fs;

/// The inputs repeat after this many threads.
const PERIOD: u32 = 2048;
const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
/// A timed chain takes about this long, so that the launch itself is under 1% of it.
const NANOSECONDS_PER_CHAIN: f64 = 500e3;

/// Every side's kernels, on the GPU.
pub struct Loaded<'a> {
    pub gpu: &'a Gpu,
    modules: Vec<Module>,
    /// For a row's kernel, each entry that serves it: its side, its name and its module's index.
    entries: BTreeMap<&'a str, Vec<(&'a str, &'a str, usize)>>,
}

impl<'a> Loaded<'a> {
    pub fn new(gpu: &'a Gpu, assembled: &'a Assembled) -> Result<Self> {
        let (mut modules, mut entries) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for cubin in &assembled.cubins {
            for entry in &cubin.entries {
                let serving = entries.entry(kernel_served_by(entry)).or_default();
                serving.push((&*cubin.side, &**entry, modules.len()));
            }
            modules.push(gpu.load(&fs::read(&cubin.path)?)?);
        }
        Ok(Self {
            gpu,
            modules,
            entries,
        })
    }

    /// The kernels for `row`, each with its side.
    pub fn kernels(&self, row: Row) -> Result<Vec<(&str, gpu::Function<'_>)>> {
        let entries = self.entries.get(&*row.kernel()).into_iter().flatten();
        entries
            .map(|&(side, entry, module)| Ok((side, self.modules[module].function(entry)?)))
            .collect()
    }
}

/// A launch, and the number of calls that each of its threads makes.
type Shape = (Launch, u32);

/// One row's inputs and what they must give.
pub struct Chains<'a> {
    loaded: &'a Loaded<'a>,
    row: Row,
    mask: u64,
    /// For latency, then for throughput.
    launches: [Launch; 2],
    inputs: Buffer,
    outputs: Buffer,
    expected: Vec<Expected>,
}

impl<'a> Chains<'a> {
    /// `None` for a row that is no chain.
    pub fn new(loaded: &'a Loaded<'a>, row: Row, rng: &mut Rng) -> Result<Option<Self>> {
        let (mask, scope, (inputs, expected)) = match row.case {
            Case::Wave(span, op, ty, mask) => {
                let machine = Machine {
                    vendor: Vendor::Nvidia,
                    wave_size: WARP,
                };
                let inputs =
                    Vec::from_iter((0..PERIOD / WARP).flat_map(|_| check::inputs(rng, ty, 32)));
                let lane = |(thread, &value)| {
                    check::lane(
                        thread % 32,
                        mask.bits() << (thread & mask.group_bits()),
                        value,
                    )
                };
                let lanes: Vec<_> = inputs.iter().enumerate().map(lane).collect();
                let expected = check::expected(Function::Fold(span, op, ty), machine, &lanes);
                (mask.bits(), Scope::Tile(WARP), (inputs, expected))
            }
            Case::Work(work) => (0, work.scope(), work_model::sample(work, rng, PERIOD)),
            Case::DeviceSum => return Ok(None),
        };
        let threads = match scope {
            Scope::Tile(_) => [WARP, 256],
            Scope::Block(threads) => [threads; 2],
        };
        let all_threads = loaded.gpu.multiprocessors() * THREADS_PER_MULTIPROCESSOR;
        let blocks = [1, all_threads / threads[1]];
        Ok(Some(Self {
            loaded,
            row,
            mask,
            launches: [0, 1].map(|i| Launch::linear(blocks[i], threads[i])),
            inputs: loaded.gpu.upload(bytemuck::cast_slice(&inputs))?,
            outputs: (loaded.gpu).zeros(all_threads as usize * row.case.value().fields * 2)?,
            expected,
        }))
    }

    /// One cell for each side. The sides take turns, so that a drifting clock hits all alike.
    pub fn measure(&mut self, samples: u32) -> Result<Cells<Vec<Timing>>> {
        let (mut cells, mut right) = (Cells::<Vec<Timing>>::new(), Vec::new());
        for (side, kernel) in self.loaded.kernels(self.row)? {
            let (figures, wrong) = (Vec::new(), self.mismatch(&kernel)?);
            if wrong.is_none() {
                right.push((side, kernel, [Vec::new(), Vec::new()]));
            }
            cells.insert(side.into(), Cell { figures, wrong });
        }
        for (index, launch) in self.launches.into_iter().enumerate() {
            let shapes = right
                .iter()
                .map(|(_, kernel, _)| self.long_enough(kernel, launch));
            let shapes: Vec<_> = shapes.collect::<Result<_>>()?;
            for _ in 0..samples {
                for ((_, kernel, times), &shape) in right.iter_mut().zip(&shapes) {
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
    fn mismatch(&mut self, kernel: &gpu::Function) -> Result<Option<String>> {
        let launch = self.launches[1];
        self.outputs.fill(check::POISON)?;
        self.queue(kernel, (launch, 64))?;
        let mut outputs = vec![0_u64; launch.grid[0] as usize * self.row.case.value().fields];
        self.outputs
            .read(0, bytemuck::cast_slice_mut(&mut outputs))?;
        Ok(check::mismatch(&self.expected, &outputs))
    }

    fn long_enough(&self, kernel: &gpu::Function, launch: Launch) -> Result<Shape> {
        // The trial includes the launch, and the host's delays.
        let trial = || self.nanoseconds_per_call(kernel, (launch, 512));
        let calls = NANOSECONDS_PER_CHAIN / trial()?.min(trial()?);
        Ok((launch, (calls as u32).max(512).next_multiple_of(32)))
    }

    fn nanoseconds_per_call(&self, kernel: &gpu::Function, shape: Shape) -> Result<f64> {
        let (launch, calls) = shape;
        // This keeps the GPU busy while the host queues the launch that counts.
        self.queue(kernel, (launch, calls / 8))?;
        let time = self.loaded.gpu.time(|| self.queue(kernel, shape))?;
        Ok(time.as_secs_f64() * 1e9 / f64::from(calls))
    }

    fn queue(&self, kernel: &gpu::Function, (launch, calls): Shape) -> Result<()> {
        let arguments: [&[u8]; 6] = [
            &self.inputs.address().to_le_bytes(),
            &self.outputs.address().to_le_bytes(),
            &self.mask.to_le_bytes(),
            &PERIOD.to_le_bytes(),
            &calls.to_le_bytes(),
            &0_u32.to_le_bytes(),
        ];
        // SAFETY: these are CHAIN's parameters. It reads PERIOD values and writes one for
        // each thread, and every launch is waited for while the buffers live.
        unsafe { kernel.queue(launch, &arguments) }
    }
}
