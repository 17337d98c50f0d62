//! `ceilings.txt`, and the counts that it bounds.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use gpuintrin_harness::{AMD_TARGETS, Arg, Compile, Device, Launch, Program, Target, target_dir};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::own;

const FILE: &str = "ceilings.txt";
const COMMAND: &str = "cargo run -p gpuintrin-released --";

/// One number for each of a function's [`trials`].
type Counts = Vec<u64>;

pub struct Table {
    comment: String,
    targets: Vec<Target>,
    /// A function's name without `__gpu_`, and its ceilings on each target.
    rows: Vec<(String, Vec<Counts>)>,
}

struct Cell {
    row: usize,
    column: usize,
    counts: Counts,
}

impl Table {
    pub fn read() -> Result<Self> {
        let text = fs::read_to_string(own(FILE))?;
        let (comment, body) = text.split_once("\n\n").context("the comment is gone")?;
        let mut lines = body.lines().map(str::split_whitespace);
        let target = |name: &str| {
            let target = AMD_TARGETS.into_iter().find(|it| it.to_string() == name);
            target.with_context(|| format!("{FILE} names {name}, which is not a tested target"))
        };
        let heading = lines.next().context("the heading is gone")?;
        let targets: Vec<Target> = heading.skip(1).map(target).collect::<Result<_>>()?;
        let mut rows = Vec::new();
        for mut words in lines {
            let name = words.next().context("a row is empty")?;
            let cells = words.map(|cell| cell.split('/').map(str::parse).collect());
            let cells: Result<Vec<Counts>, _> = cells.collect();
            let mut cells = cells.with_context(|| format!("cannot read {name} in {FILE}"))?;
            cells.resize(targets.len(), Vec::new());
            rows.push((name.to_owned(), cells));
        }
        Ok(Self {
            comment: comment.to_owned(),
            targets,
            rows,
        })
    }

    /// Checks the shares that `is_wanted`. There are as many as targets, numbered from 0, and each
    /// has every function on one target.
    pub fn check(&self, is_wanted: fn(usize) -> bool) -> Result<()> {
        let mut excesses = String::new();
        for cell in self.measure(is_wanted)? {
            let (name, ceilings) = &self.rows[cell.row];
            let (counts, ceilings) = (&cell.counts, &ceilings[cell.column]);
            let mut pairs = counts.iter().zip(ceilings);
            if counts.len() != ceilings.len() || pairs.any(|(count, ceiling)| count > ceiling) {
                let target = self.targets[cell.column];
                let (counts, ceilings) = (joined(counts), joined(ceilings));
                writeln!(excesses, "{name} on {target}: {counts}, above {ceilings}")?;
            }
        }
        ensure!(
            excesses.is_empty(),
            "{excesses}If that is a price worth paying, run `{COMMAND} rewrite`"
        );
        Ok(())
    }

    /// Replaces each ceiling by what `choose` makes of it and of today's count.
    pub fn update(mut self, choose: fn(u64, u64) -> u64) -> Result<()> {
        for cell in self.measure(|_| true)? {
            let ceilings = &mut self.rows[cell.row].1[cell.column];
            ceilings.resize(cell.counts.len(), u64::MAX);
            for (ceiling, count) in ceilings.iter_mut().zip(cell.counts) {
                *ceiling = choose(*ceiling, count);
            }
        }
        let heading = self.targets.iter().map(Target::to_string).collect();
        let rows = self.rows.iter();
        let rows = rows.map(|(name, cells)| line(name, cells.iter().map(joined).collect()));
        let body = line("function", heading) + &String::from_iter(rows);
        Ok(fs::write(own(FILE), format!("{}\n\n{body}", self.comment))?)
    }

    fn measure(&self, is_wanted: fn(usize) -> bool) -> Result<Vec<Cell>> {
        let columns = self.targets.len();
        let shares = (0..columns).filter(|&share| is_wanted(share));
        let jobs = shares.flat_map(|share| (0..columns).map(move |column| (share, column)));
        let jobs = Vec::from_iter(jobs);
        let progress = ProgressBar::new(jobs.len() as u64);
        gpuintrin_harness::library()?;
        let measure = |&(share, column): &(usize, usize)| {
            let rows = ((share + column) % columns..self.rows.len()).step_by(columns);
            let target = self.targets[column];
            let program = compile(target, share, rows.clone().map(|row| &*self.rows[row].0))?;
            progress.inc(1);
            let cell = |row: usize| {
                let trials = trials(&self.rows[row].0, target.wave_size).into_iter();
                let counts = trials.map(|(kernel, threads)| count(&program, &kernel, threads));
                counts.collect::<Result<_>>().map(|counts| Cell {
                    row,
                    column,
                    counts,
                })
            };
            rows.map(cell).collect()
        };
        let cells: Vec<Vec<Cell>> = jobs.par_iter().map(measure).collect::<Result<_>>()?;
        Ok(cells.into_iter().flatten().collect())
    }
}

fn joined(counts: &Counts) -> String {
    Vec::from_iter(counts.iter().map(u64::to_string)).join("/")
}

fn line(name: &str, cells: Vec<String>) -> String {
    let cells = String::from_iter(cells.iter().map(|cell| format!(" {cell:22}")));
    format!("{name:24}{}\n", cells.trim_end())
}

/// The macro of `counted.h` that makes the function's kernels.
fn shape(name: &str) -> &'static str {
    match name.split('_').next() {
        Some("block" | "sync") => "BLOCK",
        Some("shuffle" | "rotate") => "SHUFFLE",
        _ => "WAVE",
    }
}

/// The kernel and the number of threads behind each number of a cell.
fn trials(name: &str, wave_size: u32) -> Vec<(String, u32)> {
    if shape(name) == "BLOCK" {
        let sizes = [wave_size, 180, 256, 1024];
        return sizes.map(|threads| (name.to_owned(), threads)).into();
    }
    let masks = ["ones", "running", "running", "argument", "groups"];
    let absent = [0, 0, 5, 0, 0];
    let trial = |(mask, absent)| (format!("{name}_{mask}"), wave_size - absent);
    masks.into_iter().zip(absent).map(trial).collect()
}

fn compile<'a>(
    target: Target,
    share: usize,
    names: impl Iterator<Item = &'a str>,
) -> Result<Program> {
    let mut source = include_str!("counted.h").to_owned();
    for name in names {
        let is_type = |word: &&str| word.ends_with("32") || word.ends_with("64");
        let value_type = name.split('_').find(is_type).unwrap_or("u32");
        writeln!(source, "{}({name}, {value_type})", shape(name))?;
    }
    let folder = target_dir().join("ceilings");
    let path = folder.join(format!("{target}-{share}.c"));
    fs::create_dir_all(folder)?;
    fs::write(&path, source)?;
    Device::Interpreter.load(Compile::new(&path, target).run()?)
}

/// Runs one block, which holds four different values and three interleaved groups.
fn count(program: &Program, kernel: &str, threads: u32) -> Result<u64> {
    let mut slots = Vec::from_iter((0..u64::from(threads)).map(|thread| thread % 4));
    let wave_size = program.kernel(kernel)?.wave_size();
    let wave = u64::MAX >> (64 - wave_size);
    let group = |thread| (0x9249_2492_4924_9249_u64 << (thread % 3)) & wave;
    let masks = Vec::from_iter((0..threads).map(group));
    let arguments = &mut [
        Arg::output(&mut slots),
        Arg::input(&masks),
        Arg::value(wave),
        Arg::value(1_u32),
        Arg::value(wave_size),
    ];
    let counts = program.run(kernel, Launch::linear(1, threads), arguments)?;
    let counts = counts.context("the interpreter counts")?;
    Ok(counts.instructions)
}
