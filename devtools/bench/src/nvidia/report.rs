//! The times as Markdown, and the speed targets.

use super::case::{CUB, Case, Mask};
use super::device_sum;
use crate::samples::{Timing, spread};
use crate::sheet::{Figures, Sheet, score, slashed};
use crate::side::{OURS, Side};
use gpuintrin_c_tests::api::{Op, Span, Type};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The wins and losses that the docs show.
const SHOWN: [&str; 15] = [
    "lane_add_u32/full",
    "lane_add_u64/full",
    "lane_add_f32/full",
    "lane_add_f64/full",
    "lane_maxnum_f32/full",
    "prefix_scan_add_u32/full",
    "prefix_scan_min_u64/full",
    "lane_add_f32/runtime",
    "prefix_scan_add_u32/runtime",
    "lane_add_f32/odd",
    "prefix_scan_add_f32/odd",
    "block_reduce_add_f32/256",
    "block_scan_add_u32/256",
    "block_scan_add_u32/1024",
    "device_sum",
];

#[derive(Serialize, Deserialize)]
pub struct Times {
    /// The card, the tools and the number of samples.
    pub(crate) setting: String,
    /// In nanoseconds: latency and throughput, or the one time of the device-wide sum.
    pub(crate) sheet: Sheet<Vec<Timing>>,
}

impl Times {
    fn cases(&self) -> Vec<Case> {
        Vec::from_iter(Case::all().into_iter().filter(|case| self.sheet.has(case)))
    }

    /// Every figure, and then the targets.
    pub(crate) fn tables(&self) -> String {
        let key = "Each cell is nanoseconds per call: latency / throughput (spread).";
        let mut text = format!("{}. {key}\n", self.setting);
        let with_spread = |times: &Vec<Timing>| format!("{} ({:.1}%)", show(times), spread(times));
        for cases in self.cases().chunk_by(|a, b| a.kind() == b.kind()) {
            let table = self.sheet.table(cases, with_spread);
            text += &format!("\n## {}\n\n{table}", cases[0].kind());
        }
        text + "\n## Targets\n\n"
            + &self.score(Side::Clang23.name(), over_clang_23)
            + &self.score(CUB, over_cub)
    }

    /// `None` unless everything was measured, and no variant.
    pub(crate) fn parts_of_docs(&self) -> Option<Vec<(&'static str, String)>> {
        let (cases, rows) = (self.cases(), &self.sheet.0);
        let sides = BTreeSet::from_iter(rows.values().flat_map(|cells| cells.keys()));
        if cases != Case::all() || sides.len() != Side::ALL.len() + 1 {
            return None;
        }
        let cells = SHOWN.iter().flat_map(|&row| rows[row].values());
        let spread = spread(cells.flat_map(|cell| &cell.figures));
        let kinds = Vec::from_iter(cases.iter().map(|case| (case.kind(), case)));
        let text = format!(
            "{}, with a spread of at most {spread:.1}%.\n\n{}\nAll rows. {}",
            self.setting,
            self.sheet.table(&SHOWN, show),
            self.sheet.standing(["Latency", "Throughput"], &kinds)
        );
        Some(vec![("nvidia", text)])
    }

    /// A peer sets a target only where it is right.
    fn score(&self, peer: &str, speedups: fn(Case) -> [f64; 2]) -> String {
        let mut cases = self.cases();
        cases.sort_by(|&a, &b| {
            speedups(a)
                .partial_cmp(&speedups(b))
                .expect("none is a NaN")
        });
        let score = |cases: &[Case]| {
            let speedups = speedups(cases[0]);
            let figures = |(case, cost): (&Case, usize)| {
                let time = |side| Some(self.sheet.right(case, side)?.get(cost)?.median);
                let name = format!("{case}, {}", ["latency", "throughput"][cost]);
                Some((name, time(OURS)?, time(peer)? / speedups[cost]))
            };
            let (first, factors) = (cases[0], slashed(speedups.into(), 2));
            let target = format!("{factors} times as fast as {peer}, in rows such as {first}");
            let costs = cases.iter().flat_map(|case| [(case, 0), (case, 1)]);
            score(&target, costs.filter_map(figures))
        };
        let by_target = cases.chunk_by(|&a, &b| speedups(a) == speedups(b));
        by_target.map(score).collect()
    }
}

/// How many times as fast as clang 23 we mean to be, in latency and in throughput.
fn over_clang_23(case: Case) -> [f64; 2] {
    match case {
        Case::Wave(Span::Whole, _, Type::U32 | Type::I32, Mask::Full | Mask::Runtime) => [2.8; 2],
        _ => [1.0; 2],
    }
}

/// Likewise for CUB, which has no masks.
fn over_cub(case: Case) -> [f64; 2] {
    match case {
        Case::Wave(Span::Whole, Op::Add | Op::Min | Op::Max, Type::U64 | Type::I64, _) => [2.0; 2],
        Case::Wave(Span::Whole, Op::MinNum | Op::MaxNum, Type::F32, _) => [2.0, 1.5],
        Case::Wave(Span::Whole, Op::Add, Type::F32, _) => [1.15; 2],
        Case::Wave(..) => [1.0 / 1.03; 2],
        Case::Block(..) | Case::DeviceSum => [1.0 / 1.05; 2],
    }
}

fn show(times: &Vec<Timing>) -> String {
    match times[..] {
        [Timing { median, .. }] => {
            let rate = device_sum::BYTES as f64 / median / 1e3;
            format!("{:.0} µs, {rate:.2} TB/s", median / 1e3)
        }
        _ => slashed(times.costs(), 1),
    }
}

#[test]
fn saved_results_update_the_docs() -> anyhow::Result<()> {
    use crate::{Results, sheet::Cell, sources};
    let cell = |side: &str, times: [f64; 2], wrong: Option<&str>| {
        let figures = times.map(|time| Timing::of(vec![time])).into();
        let wrong = wrong.map(String::from);
        (side.to_owned(), Cell { figures, wrong })
    };
    let times = |cases: &[Case], our_fault| {
        let cells = || {
            [
                cell(OURS, [10.0, 10.0], our_fault),
                cell("clang-22", [1.0, 1.0], Some("why")),
                cell("clang-23", [30.0, 8.0], None),
                cell(CUB, [20.0, 19.0], None),
            ]
        };
        let rows = cases.iter().map(|case| (case.to_string(), cells().into()));
        let (setting, sheet) = ("A card".into(), Sheet(rows.collect()));
        Results::Nvidia(Times { setting, sheet })
    };
    let folder = tempfile::TempDir::with_prefix("some results ")?;
    let [json, tables, page] =
        ["results.json", "results.md", "page.md"].map(|name| folder.path().join(name));
    std::fs::copy(gpuintrin_harness::root().join("docs/performance.md"), &page)?;
    times(&Case::all(), None).publish(Some(folder.path()))?;
    Results::read(&json)?.update(&page)?;
    assert!(sources::read(&tables)?.contains("lane_add_u64/full, throughput: 10 > 9.5\n"));

    let some = &Case::all()[..1];
    assert!(times(some, None).update(&page).is_err());
    assert!(times(some, Some("why")).publish(None).is_err());
    let page = sources::read(&page)?.replace(' ', "");
    // The best peer differs between the two costs, and the wrong one counts for neither.
    assert!(page.contains("|lane_add_u32/full|10.0/10.0|wrong|30.0/8.0|20.0/19.0|2.00/0.80|"));
    assert!(page.contains("|Blocks|12/0/0|2.00|0/0/12|0.80|") && !page.contains("missed"));
    Ok(())
}
