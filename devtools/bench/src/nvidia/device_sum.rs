//! `examples/sum.c` against `cub::DeviceReduce`, on 1 GiB.

use super::case::Row;
use super::measure::Loaded;
use super::peer::CUB;
use crate::check::POISON;
use crate::samples::Timing;
use crate::sheet::{Cell, Cells};
use crate::side::OURS;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{
    Launch,
    gpu::{Buffer, Gpu},
};
use libloading::Library;
use std::ffi::{c_int, c_void};
use std::path::Path;

pub const BYTES: usize = 1 << 30;
const COUNT: usize = BYTES / 4;
const BLOCKS_PER_MULTIPROCESSOR: u32 = 32;
const SUMS_PER_SAMPLE: u32 = 20;

/// Queues one side's sum into the buffer that it is given.
type QueueSum<'a> = &'a dyn Fn(&mut Buffer) -> Result<()>;

/// `cub_device_sum.cu`, loaded.
pub struct CubLibrary(&'static Library);

impl CubLibrary {
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: the library was just built from our source. It stays loaded, since CUDA's runtime
        // in it registers exit handlers.
        let library = unsafe { Library::new(path) }?;
        Ok(Self(Box::leak(Box::new(library))))
    }

    /// Such as `3.0.1`.
    pub fn version(&self) -> Result<String> {
        // SAFETY: this is the function's signature.
        let number = unsafe { self.0.get::<extern "C" fn() -> c_int>(b"cub_version") }?();
        let (major, minor, patch) = (number / 100_000, number / 100 % 1000, number % 100);
        Ok(format!("{major}.{minor}.{patch}"))
    }

    /// Queues the sum of `values`. Without `storage` it only gives the size that it needs.
    fn sum(
        &self,
        gpu: &Gpu,
        storage: Option<(&Buffer, usize)>,
        values: &Buffer,
        to: &Buffer,
    ) -> Result<usize> {
        type Sum = unsafe extern "C" fn(u64, &mut usize, u64, u64, c_int, *mut c_void) -> c_int;
        let (storage, mut size) = storage.map_or((0, 0), |(buffer, size)| (buffer.address(), size));
        let (values, to) = (values.address(), to.address());
        // SAFETY: this is the function's signature, and `measure` gives the buffers their sizes.
        let status = unsafe {
            self.0.get::<Sum>(b"cub_device_sum")?(
                storage,
                &mut size,
                values,
                to,
                COUNT as c_int,
                gpu.as_ref().as_raw(),
            )
        };
        ensure!(status == 0, "cub::DeviceReduce gave CUDA error {status}");
        Ok(size)
    }
}

pub fn measure(
    loaded: &Loaded,
    row: Row,
    cub: &CubLibrary,
    rng: &mut Rng,
    samples: u32,
) -> Result<Cells<Vec<Timing>>> {
    let gpu = loaded.gpu;
    let (values, expected) = random_values(rng);
    let values = gpu.upload(&values)?;
    let mut total = gpu.zeros(1)?;
    let storage_size = cub.sum(gpu, None, &values, &total)?;
    let storage = gpu.zeros(storage_size.div_ceil(4))?;
    let (_, kernel) = (loaded.kernels(row)?.pop()).context("no kernel is named sum")?;

    let ours = |total: &mut Buffer| {
        total.fill(0)?;
        let arguments = [values.address(), COUNT as u64, total.address()].map(u64::to_le_bytes);
        let launch = Launch::linear(gpu.multiprocessors() * BLOCKS_PER_MULTIPROCESSOR, 256);
        // SAFETY: these are the kernel's parameters, and the buffers outlive the waits below.
        unsafe { kernel.queue(launch, &arguments.each_ref().map(|a| &a[..])) }
    };
    let theirs = |total: &mut Buffer| {
        (cub.sum(gpu, Some((&storage, storage_size)), &values, total)).map(drop)
    };
    let sums: [(_, QueueSum); 2] = [(OURS, &ours), (CUB, &theirs)];
    let mut sides = sums.map(|(side, sum)| (side, sum, Vec::new(), None));
    for _ in 0..samples {
        for (_, sum, times, wrong) in &mut sides {
            total.fill(POISON)?;
            sum(&mut total)?;
            let time = gpu.time(|| (0..SUMS_PER_SAMPLE).try_for_each(|_| sum(&mut total)))?;
            times.push(time.as_secs_f64() * 1e9 / f64::from(SUMS_PER_SAMPLE));
            let mut got = [0_u32];
            total.read(0, &mut got)?;
            if got != [expected] {
                *wrong = Some(format!("the sum is {expected}, not {}", got[0]));
            }
        }
    }
    Ok(Cells::from(sides.map(|(side, _, times, wrong)| {
        let figures = vec![Timing::of(times)];
        (side.into(), Cell { figures, wrong })
    })))
}

/// [`COUNT`] values and their sum. They repeat with a prime period, which no stride shares.
fn random_values(rng: &mut Rng) -> (Vec<u32>, u32) {
    const PERIOD: usize = 1_000_003;
    let period: Vec<_> = (0..PERIOD).map(|_| rng.u32(..)).collect();
    let sum = |values: &[u32]| values.iter().copied().fold(0, u32::wrapping_add);
    let mut values = period.repeat(COUNT.div_ceil(PERIOD));
    values.truncate(COUNT);
    let whole_periods = sum(&period).wrapping_mul((COUNT / PERIOD) as u32);
    let total = whole_periods.wrapping_add(sum(&period[..COUNT % PERIOD]));
    (values, total)
}
