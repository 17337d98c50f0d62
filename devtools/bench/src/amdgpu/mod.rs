//! Instruction counts on AMDGPU, beside clang's header and rocPRIM.

mod case;
mod compile;
mod compile_time;
mod count;
mod report;
mod targets;

pub use report::Counts;

use crate::sheet::{Cell, Sheet};
use crate::{Filter, Results};
use anyhow::{Context, Result};
use cargo_gpuintrin::process::with_progress;
use case::{Build, Row};
use count::Cost;
use gpuintrin_harness::{Target, target_dir};
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::collections::BTreeSet;

const COMPILE_TIME: &str = "compile_time";

/// Measures, and [publishes](Results::publish) the results.
pub fn run(filter: &Filter) -> Result<Results> {
    let mut rows = Row::all();
    let names = rows.iter().map(Row::to_string).chain([COMPILE_TIME.into()]);
    let names = BTreeSet::from_iter(filter.apply(names.collect())?);
    rows.retain(|row| names.contains(&row.to_string()));
    let by_target = rows.chunk_by(|a, b| a.0 == b.0);
    let jobs = Vec::from_iter(by_target.flat_map(|rows| Build::all().map(move |it| (rows, it))));

    eprintln!("{:>12} {} rows", "Counting", rows.len());
    let progress = ProgressBar::new(jobs.len() as u64);
    let columns = jobs.par_iter().with_max_len(1).map(|&(rows, build)| {
        let (side, target) = (build.side(), rows[0].0);
        let cells = measure(target, build, rows).inspect(|_| progress.inc(1));
        Ok((
            side,
            cells.with_context(|| format!("while counting {side} on {target}"))?,
        ))
    });
    let (mut sheet, mut compile_time) = (Sheet::default(), Sheet::default());
    for (side, cells) in columns.collect::<Result<Vec<_>>>()? {
        for (row, cell) in cells {
            let cells = sheet.0.entry(row.to_string()).or_default();
            cells.insert(side.into(), cell);
        }
    }
    progress.finish_and_clear();

    if names.contains(COMPILE_TIME) {
        compile_time = with_progress("Timing", "the compiler", compile_time::measure)?;
    }
    let results = Results::Amdgpu(Counts {
        sheet,
        compile_time,
    });
    results.publish(Some(&target_dir().join("bench/amdgpu")))
}

/// Those of `rows` that `build` has.
fn measure(target: Target, build: Build, rows: &[Row]) -> Result<Vec<(Row, Cell<Cost>)>> {
    let with_line = |&row: &Row| Some((row, row.1.source_line(build, target.wave_size)?));
    let (rows, lines): (Vec<_>, Vec<_>) = rows.iter().filter_map(with_line).unzip();
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let program = compile::program(build, target, &lines)?;
    let measure = |row: Row| Ok((row, count::measure(&program, row.1)?));
    rows.into_iter().map(measure).collect()
}
