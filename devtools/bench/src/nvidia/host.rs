//! The copies and fills of `gpuintrin-host`, beside the driver's own calls.

use crate::sheet::{Benchmark, Row, Score, Sheet};
use crate::side::OURS;
use anyhow::Result;
use cudarc::driver::{result as driver, sys};
use gpuintrin_harness::gpu::Gpu;
use std::{fmt, time::Instant};

pub const HOST: Benchmark = Benchmark {
    name: "host",
    rows: || Vec::from_iter(cases().iter().map(|it| (it.to_string(), "Memory".into()))),
    costs: &["Time"],
    decimals: 1,
    shown: &[],
    targets: |sheet| {
        let figures = |row: &Row| {
            let limit = row.best_peer(0)? / 0.9;
            Some((row.name.clone(), row.figure(OURS.name, 0)?, limit))
        };
        let figures = sheet.rows.iter().filter_map(figures).collect();
        vec![Score("90% of the driver's rate".into(), figures)]
    },
};

const DRIVER: &str = "driver";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    PinnedIn,
    PinnedOut,
    Write,
    ToVec,
    Copy,
    Fill32,
    Fill64,
}

/// With the number of KiB.
#[derive(Clone, Copy)]
struct Case(Work, usize);

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let work = match self.0 {
            Work::PinnedIn => "from_pinned",
            Work::PinnedOut => "to_pinned",
            Work::Write => "write",
            Work::ToVec => "to_vec",
            Work::Copy => "copy",
            Work::Fill32 => "fill_f32",
            Work::Fill64 => "fill_f64",
        };
        match self.1 {
            kib @ ..1024 => write!(f, "host/{work}/{kib}KiB"),
            kib => write!(f, "host/{work}/{}MiB", kib >> 10),
        }
    }
}

fn cases() -> Vec<Case> {
    use Work::*;
    let all = [PinnedIn, PinnedOut, Write, ToVec, Copy, Fill32, Fill64];
    let of_size = |kib| all.map(|work| Case(work, kib));
    [256 << 10, 4].map(of_size).concat()
}

pub fn measure(gpu: &Gpu, samples: u32, sheet: &mut Sheet) -> Result<()> {
    for (index, case) in sheet.among(cases()) {
        time(gpu, case, samples, &mut sheet.rows[index])?;
    }
    sheet.setting = format!(
        "{}. Each cell is the median of {samples} samples, in µs per call on the host's clock.",
        gpu.name()
    );
    Ok(())
}

fn time(gpu: &Gpu, Case(work, kib): Case, samples: u32, row: &mut Row) -> Result<()> {
    let values = Vec::from_iter((0..kib << 7).map(|it| it as f64));
    let (len, bytes, calls) = (values.len(), kib << 10, if kib < 1024 { 200 } else { 2 });
    let (mut pinned, source) = (gpu.pinned(len)?, gpu.upload(&values)?);
    let (mut target, mut floats) = (gpu.zeros::<f64>(len)?, gpu.zeros::<f32>(2 * len)?);
    // Taking a buffer's address changes the stream of its copies, so the driver has its own.
    let theirs = [gpu.upload(&values)?, gpu.zeros(len)?];
    let ([from, to], stream) = (
        theirs.each_ref().map(|it| it.address()),
        gpu.as_raw().cast(),
    );
    let mut their_pinned = gpu.pinned::<f64>(len)?;
    let their_pinned = their_pinned.get_mut(..)?;
    if work == Work::PinnedIn {
        pinned.get_mut(..)?.copy_from_slice(&values);
    }

    let sides = vec![(OURS.name, "", None), (DRIVER, "", None)];
    let mut downloaded = Vec::new();
    let mut ours = || match work {
        Work::PinnedIn => gpu.copy(&pinned, &mut target),
        Work::PinnedOut => gpu.copy(&source, &mut pinned),
        Work::Write => target.write(0, &values),
        Work::ToVec => source.to_vec().map(|it| downloaded = it),
        Work::Copy => gpu.copy(&source, &mut target),
        Work::Fill32 => floats.fill(1.0),
        Work::Fill64 => target.fill(1.0),
    };
    // SAFETY: each side has `bytes`, and lives until the stream has been waited for.
    let mut drivers = || unsafe {
        match work {
            Work::PinnedIn => driver::memcpy_htod_async(to, their_pinned, stream),
            Work::PinnedOut => driver::memcpy_dtoh_async(their_pinned, from, stream),
            Work::Write => driver::memcpy_htod_async(to, &values, stream)
                .and_then(|()| driver::stream::synchronize(stream)),
            Work::ToVec => {
                let mut room = Vec::<f64>::with_capacity(len);
                driver::memcpy_dtoh_async(&mut room.spare_capacity_mut()[..len], from, stream)
                    .and_then(|()| driver::stream::synchronize(stream))
            }
            Work::Copy => driver::memcpy_dtod_async(to, from, bytes, stream),
            // The driver cannot fill with a double, so it sets as many bytes.
            Work::Fill32 | Work::Fill64 => {
                sys::cuMemsetD32Async(to, 1.0_f32.to_bits(), 2 * len, stream).result()
            }
        }
    };
    row.time(sides, samples, |side| {
        gpu.synchronize()?;
        let start = Instant::now();
        for _ in 0..calls {
            if side == 0 { ours()? } else { drivers()? }
        }
        gpu.synchronize()?;
        Ok(vec![start.elapsed().as_secs_f64() * 1e6 / f64::from(calls)])
    })?;

    let is_right = match work {
        Work::PinnedIn | Work::Write | Work::Copy => target.to_vec()? == values,
        Work::PinnedOut => pinned.get(..)? == values,
        Work::ToVec => downloaded == values,
        Work::Fill32 => floats.to_vec()?.iter().all(|&it| it == 1.0),
        Work::Fill64 => target.to_vec()?.iter().all(|&it| it == 1.0),
    };
    let cell = row.cells.entry(OURS.name.into()).or_default();
    cell.wrong = (!is_right).then(|| "some elements differ".into());
    Ok(())
}
