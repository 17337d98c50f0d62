//! The results as Markdown.

use super::case::{CUB, Case, Mask};
use super::device_sum;
use super::results::{Cell, Results, Row};
use crate::table::Table;
use std::iter::once;

/// The rows that come first, and that the chart shows.
pub const HEADLINE: [&str; 9] = [
    "lane_add_u32/full",
    "lane_add_u64/full",
    "lane_max_u64/full",
    "lane_add_f32/full",
    "lane_maxnum_f32/full",
    "lane_add_f64/full",
    "prefix_scan_add_u32/full",
    "block_reduce_add_f32/256",
    "block_scan_add_u32/256",
];

fn section(case: Case) -> &'static str {
    match case {
        Case::Wave(.., Mask::Full) => "Full mask, as a constant",
        Case::Wave(.., Mask::Runtime) => "Full mask, known only at run time",
        Case::Wave(.., Mask::Prefix) => "The first 20 lanes, known only at run time",
        Case::Wave(.., Mask::Odd) => "The odd lanes, known only at run time",
        Case::Block(..) => "Blocks of 128, 256 and 1024 threads",
        Case::DeviceSum => "Device-wide sum of 1 GiB",
    }
}

/// Every row, under a heading for each kind.
pub fn full(results: &Results) -> String {
    let cases: Vec<_> = results.cases().collect();
    let sections = cases.chunk_by(|a, b| section(a.0) == section(b.0));
    let sections =
        sections.map(|cases| format!("## {}\n\n{}\n", section(cases[0].0), table(results, cases)));
    let key = "Each cell is nanoseconds per call: latency / throughput.\n\n";
    key.to_owned() + &String::from_iter(sections)
}

/// The card, the headline rows, and how many rows of each kind meet their targets.
pub fn summary(results: &Results) -> String {
    let cases: Vec<_> = results.cases().collect();
    let is_headline =
        |(case, row): &(Case, &Row)| HEADLINE.contains(&&*row.name) || *case == Case::DeviceSum;
    let headline: Vec<_> = cases.iter().copied().filter(is_headline).collect();
    let mut score = Table::new(["Rows", "With a target", "Met", "Missed by"]);
    for cases in cases.chunk_by(|a, b| section(a.0) == section(b.0)) {
        let judged = |&(case, row): &(Case, &Row)| {
            Some((row.name.clone(), results.misses(case, row)?.is_empty()))
        };
        let judged: Vec<_> = cases.iter().filter_map(judged).collect();
        let missed = judged.iter().filter(|(_, met)| !met);
        let missed: Vec<_> = missed.map(|(name, _)| name.as_str()).collect();
        score.push([
            section(cases[0].0).into(),
            judged.len().to_string(),
            (judged.len() - missed.len()).to_string(),
            crate::table::first_few(&missed),
        ]);
    }
    let Results {
        card,
        multiprocessors,
        nvcc,
        cub,
        samples,
        ..
    } = results;
    format!(
        "{card}, {multiprocessors} multiprocessors; nvcc {nvcc}, CUB {cub}. Medians of {samples} \
         samples.\n\n{}\n{score}",
        table(results, &headline)
    )
}

/// A column that is empty throughout is left out.
fn table(results: &Results, cases: &[(Case, &Row)]) -> Table {
    let has_cells =
        |&side: &usize| (cases.iter()).any(|(_, row)| !matches!(row.cells[side], Cell::Absent));
    let sides: Vec<_> = (0..results.sides.len()).filter(has_cells).collect();
    let names = sides.iter().map(|&side| results.sides[side].as_str());
    let with_cub = names.clone().any(|name| name == CUB);
    let peer = if with_cub { CUB } else { "clang-23" };
    let speedup = format!("Speed-up over {peer}");
    let mut table = Table::new((once("Row").chain(names)).chain([&speedup, "Spread", "Target"]));
    for &(case, row) in cases {
        let speedups = results.speedups(row, peer).into_iter();
        let timings = row.cells.iter().flat_map(Cell::timings);
        let spread = timings.map(|timing| timing.spread).fold(0.0, f64::max);
        let verdict = match results.misses(case, row) {
            None => String::new(),
            Some(misses) if misses.is_empty() => "met".into(),
            Some(misses) => format!("**missed**: {}", misses.join("; ")),
        };
        let cells = sides.iter().map(|&side| cell(case, &row.cells[side]));
        table.push(once(row.name.clone()).chain(cells).chain([
            pair(speedups.map(|speedup| format!("{speedup:.2}"))),
            format!("{:.1}%", spread * 100.0),
            verdict,
        ]));
    }
    table
}

fn cell(case: Case, cell: &Cell) -> String {
    match cell {
        Cell::Absent => String::new(),
        Cell::Wrong(_) => "wrong".into(),
        Cell::Timed(timings) if case == Case::DeviceSum => {
            let nanoseconds = timings[0].median;
            let rate = device_sum::BYTES as f64 / nanoseconds / 1e3;
            format!("{:.0} µs, {rate:.2} TB/s", nanoseconds / 1e3)
        }
        Cell::Timed(timings) => pair(timings.iter().map(|t| format!("{:.1}", t.median))),
    }
}

fn pair(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(" / ")
}
