//! The times as Markdown, and the speed targets.

use super::case::Case;
use super::compile::{PEERS, TWINS};
use crate::samples::{Timing, spread};
use crate::sheet::{Figures, Sheet, score};
use crate::side::OURS;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A side's nanoseconds for a launch, by algorithm. The fastest counts.
pub type Algorithms = BTreeMap<String, Timing>;

fn fastest(algorithms: &Algorithms) -> &Timing {
    let fastest = algorithms
        .values()
        .min_by(|a, b| a.median.total_cmp(&b.median));
    fastest.expect("a side has an algorithm")
}

impl Figures for Algorithms {
    fn costs(&self) -> Vec<f64> {
        vec![fastest(self).median]
    }
}

#[derive(Serialize, Deserialize)]
pub struct Times {
    /// The card, the tools and the number of samples.
    pub(crate) setting: String,
    pub(crate) empty_launch: Timing,
    pub(crate) sheet: Sheet<Algorithms>,
}

fn microseconds(timing: &Timing) -> String {
    let decimals = if timing.median < 1e5 { 2 } else { 1 };
    format!("{:.decimals$}", timing.median / 1e3)
}

impl Times {
    fn key(&self) -> String {
        let empty = microseconds(&self.empty_launch);
        format!("Each cell is µs per launch, where an empty kernel takes {empty}.")
    }

    /// Every algorithm's figure, and then the targets.
    pub(crate) fn tables(&self) -> String {
        let one = |(name, timing): (&String, &Timing)| {
            format!("{name} {} ({:.1}%)", microseconds(timing), spread([timing]))
        };
        let all = |algorithms: &Algorithms| Vec::from_iter(algorithms.iter().map(one)).join(", ");
        let (table, key) = (self.sheet.table(&Case::all(), all), self.key());
        format!(
            "{}. {key}\n\n{table}\n## Targets\n\n{}",
            self.setting,
            self.score()
        )
    }

    /// The table of each language of which everything was measured, if there is one.
    pub(crate) fn parts_of_docs(&self) -> Option<Vec<(&'static str, String)>> {
        let part = |(name, is_rust)| {
            let cases = Case::in_language(is_rust);
            let rows = cases.iter().map(|case| self.sheet.0.get(&case.to_string()));
            let cells = rows
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flat_map(|cells| cells.values());
            let text = format!(
                "{}, with a spread of at most {:.1}%.\n{}\n\n{}",
                self.setting,
                spread(cells.map(|cell| fastest(&cell.figures))),
                self.key(),
                (self.sheet).table(&cases, |algorithms| microseconds(fastest(algorithms)))
            );
            Some((name, text))
        };
        let parts = Vec::from_iter(
            [("whole", false), ("rust", true)]
                .into_iter()
                .filter_map(part),
        );
        (!parts.is_empty()).then_some(parts)
    }

    fn score(&self) -> String {
        let times = |case: Case| {
            let time = |side| Some(fastest(self.sheet.right(case, side)?).median);
            let peers = PEERS
                .into_iter()
                .chain([TWINS])
                .filter_map(|(side, _)| time(side));
            Some((case, time(OURS)?, peers.reduce(f64::min)?))
        };
        let in_rust = Case::in_language(true).into_iter().filter_map(times);
        let in_rust = in_rust.map(|(case, ours, twin)| {
            let is_harder = matches!(case.kernel, "gemm" | "prefix_sums");
            (
                case.to_string(),
                ours,
                twin * if is_harder { 1.15 } else { 1.05 },
            )
        });
        let times = Vec::from_iter(Case::in_language(false).into_iter().filter_map(times));
        let limits =
            (times.iter()).map(|&(case, ours, peer)| (case.to_string(), ours, peer * 1.02));
        let far_ahead = times.iter().filter(|(_, ours, peer)| ours * 1.2 <= *peer);
        let far_ahead = BTreeSet::from_iter(far_ahead.map(|(case, ..)| case.kernel));
        format!(
            "{}- Three kernels 1.2 times as fast as the better peer, in L2 or from memory: met by {} {far_ahead:?}\n{}",
            score("At most 2% slower than the better peer, in ns", limits),
            far_ahead.len(),
            score(
                "Rust within 5% of its twin, or 15% for the product and the scan, in ns",
                in_rust
            )
        )
    }
}

#[test]
fn the_fastest_algorithm_of_a_peer_that_is_right_counts() -> anyhow::Result<()> {
    use crate::{Results, sheet::Cell, sources};
    let cell = |side: &str, times: &[f64], wrong: Option<&str>| {
        let named = |&time: &f64| (format!("by {time}"), Timing::of(vec![time]));
        let (figures, wrong) = (times.iter().map(named).collect(), wrong.map(String::from));
        (side.to_owned(), Cell { figures, wrong })
    };
    let row = |case: &Case| {
        let ours = if case.kernel == "scan" {
            2500.0
        } else {
            1000.0
        };
        let cells = [
            cell(OURS, &[ours], None),
            cell("CUB", &[12000.0, 2000.0], None),
            cell("shuffles", &[10.0], Some("why")),
        ];
        (case.to_string(), cells.into())
    };
    let results = |cases: &[Case]| {
        Results::Whole(Times {
            setting: "A card".into(),
            empty_launch: Timing::of(vec![900.0]),
            sheet: Sheet(cases.iter().map(row).collect()),
        })
    };
    let folder = tempfile::tempdir()?;
    let [json, tables, page] =
        ["results.json", "results.md", "page.md"].map(|name| folder.path().join(name));
    std::fs::copy(gpuintrin_harness::root().join("docs/performance.md"), &page)?;
    results(&Case::all()).publish(Some(folder.path()))?;
    Results::read(&json)?.update(&page)?;
    assert!(results(&Case::all()[1..20]).update(&page).is_err());

    let (tables, page) = (
        sources::read(&tables)?,
        sources::read(&page)?.replace(' ', ""),
    );
    assert!(
        tables.contains("met by 14 of 16\n  - whole/scan/L2: 2500 > 2040\n"),
        "{tables}"
    );
    assert!(tables.contains("met by 7 {\"dots\", "), "{tables}");
    assert!(
        page.contains("|whole/scan/memory|2.50|2.00|wrong|0.80|"),
        "{page}"
    );
    Ok(())
}
