//! Instruction counts on AMDGPU, beside clang's header and rocPRIM.

mod case;
mod compile;
mod compile_time;
mod count;
mod report;
mod targets;

use crate::docs;
use crate::filter::Filter;
use crate::side::Side;
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::with_progress;
use case::{Build, Case, Mask};
use clap::builder::PossibleValuesParser;
use count::Cost;
use gpuintrin_harness::{Target, library, parallel_map};
use indicatif::ProgressBar;

/// Each in its default wave size.
const TARGETS: [Target; 5] = [
    Target::new("gfx90a", 64),
    Target::new("gfx942", 64),
    Target::new("gfx1030", 32),
    Target::new("gfx1100", 32),
    Target::new("gfx1201", 32),
];
const COMPILE_TIME: &str = "compile_time";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    /// Count for this GPU alone; may be repeated
    #[arg(long, value_parser = PossibleValuesParser::new(TARGETS.map(|target| target.gpu)))]
    gpu: Vec<String>,
    /// Leave out clang 23, and with it the compile time
    #[arg(long)]
    without_clang_23: bool,
    /// Rewrite the tables in docs/
    #[arg(long, conflicts_with_all = ["only", "gpu", "without_clang_23"])]
    update_docs: bool,
}

/// One function on one GPU.
struct Row {
    target: Target,
    case: Case,
    costs: Vec<(Build, Mask, Cost)>,
}

impl Row {
    fn cost(&self, build: Build, mask: Mask) -> Option<&Cost> {
        let found = self.costs.iter().find(|c| (c.0, c.1) == (build, mask));
        found.map(|(.., cost)| cost)
    }
}

pub fn main(args: Args) -> Result<()> {
    let mut cases = Case::all();
    let names = cases.iter().map(Case::to_string);
    let names = args
        .filter
        .apply(names.chain([COMPILE_TIME.into()]).collect())?;
    cases.retain(|case| names.contains(&case.to_string()));
    let mut targets = Vec::from(TARGETS);
    targets.retain(|target| args.gpu.is_empty() || args.gpu.iter().any(|gpu| gpu == target.gpu));
    let mut builds = Vec::from(Build::ALL);
    builds.retain(|&build| !args.without_clang_23 || build != Build::C(Side::Clang23));

    let rows = measure_all(&targets, &builds, &cases)?;
    let (full, (score, misses)) = (report::full(&rows), report::targets(&rows));
    if !rows.is_empty() {
        print!("{full}{misses}## Targets\n\n{score}\n");
    }
    let faults = our_faults(&rows).join("\n");
    ensure!(faults.is_empty(), "this library is wrong:\n{faults}");
    if args.without_clang_23 || !names.iter().any(|name| name == COMPILE_TIME) {
        return Ok(());
    }
    let compile_time = with_progress("Timing", "the compiler", compile_time::measure)?;
    print!("## Compile time\n\n{compile_time}");
    if args.update_docs {
        docs::update(&[
            (docs::MAIN, "amdgpu-waves", report::headline(&rows)),
            (docs::MAIN, "amdgpu-blocks", report::blocks(&rows)),
            (docs::MAIN, "amdgpu-targets", score.to_string()),
            (docs::MAIN, "compile-time", compile_time.to_string()),
            ("performance-amdgpu.md", "tables", full + &misses),
        ])?;
    }
    Ok(())
}

fn measure_all(targets: &[Target], builds: &[Build], cases: &[Case]) -> Result<Vec<Row>> {
    library()?;
    let jobs = targets.iter();
    let jobs = jobs.flat_map(|&target| builds.iter().map(move |&build| (target, build)));
    let jobs: Vec<_> = jobs.collect();
    eprintln!("{:>12} {} rows", "Counting", cases.len() * targets.len());
    let progress = ProgressBar::new(jobs.len() as u64);
    let measured = parallel_map(&jobs, |&(target, build)| {
        let costs = measure_build(target, build, cases);
        progress.inc(1);
        costs.with_context(|| format!("while counting {} on {target}", build.name()))
    });
    progress.finish_and_clear();

    let mut rows = Vec::new();
    for &target in targets {
        rows.extend(cases.iter().map(|&case| Row {
            target,
            case,
            costs: Vec::new(),
        }));
    }
    for (&(target, build), costs) in jobs.iter().zip(measured) {
        for (case, mask, cost) in costs? {
            let row = (rows.iter_mut()).find(|row| (row.target, row.case) == (target, case));
            row.expect("it has a row").costs.push((build, mask, cost));
        }
    }
    Ok(rows)
}

fn measure_build(target: Target, build: Build, cases: &[Case]) -> Result<Vec<(Case, Mask, Cost)>> {
    let cells = cases
        .iter()
        .flat_map(|&case| Mask::ALL.map(|mask| (case, mask)));
    let (cells, lines): (Vec<_>, Vec<_>) = cells
        .filter_map(|(case, mask)| Some(((case, mask), case.source_line(build, mask)?)))
        .unzip();
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let program = compile::program(build, target, &lines)?;
    let measure = |(case, mask)| Ok((case, mask, count::measure(&program, case, mask)?));
    cells.into_iter().map(measure).collect()
}

fn our_faults(rows: &[Row]) -> Vec<String> {
    let mut faults = Vec::new();
    for Row {
        target,
        case,
        costs,
    } in rows
    {
        for (build, mask, cost) in costs.iter().filter(|(build, ..)| build.is_ours()) {
            let (build, mask) = (build.name(), mask.name());
            let describe = |why| format!("{case} on {target} ({build}, {mask} mask): {why}");
            faults.extend(cost.wrong.as_ref().map(describe));
        }
    }
    faults
}
