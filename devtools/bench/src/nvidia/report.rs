//! The times as Markdown.

use super::case::Row;
use super::{device_sum, targets};
use crate::samples::{Timing, spread};
use crate::sheet::{Figures, Sheet, slashed};
use crate::side::OURS;
use serde::{Deserialize, Serialize};

/// The wins and losses that the docs show, in two tables because the peers differ.
const SHOWN: [&[&str]; 2] = [
    &[
        "tile_add_f32/8",
        "tile_add_f32/8/lone",
        "tile_add_u64/32",
        "tile_prefix_scan_add_u32/32",
        "tile_prefix_scan_add_u32/32/lone",
        "tile_reduce_with/welford/32",
        "block_scan_with/affine/256",
        "tile_batch_add_f32/8",
        "tile_argmax_f32/32",
        "tile_sort_u32/32",
        "block_reduce_add_f32/256/assumed",
        "block_scan_add_u32/256/assumed",
        "block_scan_add_u32/1024/assumed",
        "block_reduce_add_f32/256",
        "device_sum",
    ],
    &[
        "lane_add_u32/full",
        "lane_add_u64/full",
        "lane_add_f32/full",
        "lane_maxnum_f32/full",
        "prefix_scan_add_u32/full",
        "prefix_scan_min_u64/full",
        "lane_add_f32/runtime",
        "prefix_scan_add_f32/odd",
        "lane_add_f32/eights",
    ],
];

#[derive(Serialize, Deserialize)]
pub struct Times {
    /// The card, the tools and the number of samples.
    pub(crate) setting: String,
    /// In nanoseconds: latency and throughput, or the one time of the device-wide sum.
    pub(crate) sheet: Sheet<Vec<Timing>>,
}

impl Times {
    fn rows(&self) -> Vec<Row> {
        Vec::from_iter(Row::all().into_iter().filter(|row| self.sheet.has(row)))
    }

    /// Every figure, and then the targets.
    pub(crate) fn tables(&self) -> String {
        let key = "Each cell is nanoseconds per call: latency / throughput (spread).";
        let mut text = format!("{}. {key}\n", self.setting);
        let with_spread = |times: &Vec<Timing>| format!("{} ({:.1}%)", show(times), spread(times));
        let all = self.rows();
        for rows in all.chunk_by(|a, b| a.kind() == b.kind()) {
            let table = self.sheet.table(rows, with_spread);
            text += &format!("\n## {}\n\n{table}", rows[0].kind());
        }
        text + "\n## Targets\n\n" + &targets::scores(&self.sheet, &all)
    }

    /// `None` unless everything was measured, and no variant.
    pub(crate) fn parts_of_docs(&self) -> Option<Vec<(&'static str, String)>> {
        let (rows, cells) = (self.rows(), &self.sheet.0);
        let mut sides = cells.values().flat_map(|cells| cells.keys());
        if rows != Row::all() || sides.any(|side| side != OURS && side.starts_with(OURS)) {
            return None;
        }
        let shown = SHOWN
            .concat()
            .into_iter()
            .flat_map(|row| cells[row].values());
        let spread = spread(shown.flat_map(|cell| &cell.figures));
        let kinds = Vec::from_iter(rows.iter().map(|row| row.kind()));
        let kinds = Vec::from_iter(kinds.iter().map(String::as_str).zip(&rows));
        let text = format!(
            "{}, with a spread of at most {spread:.1}%.\n\n{}\nAll rows. {}",
            self.setting,
            SHOWN.map(|rows| self.sheet.table(rows, show)).join("\n"),
            self.sheet.standing(["Latency", "Throughput"], &kinds)
        );
        Some(vec![("nvidia", text)])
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
    use super::peer::{CUB, LOOP};
    use crate::{Results, sheet::Cell, sources};
    let cell = |side: &str, times: [f64; 2], wrong: Option<&str>| {
        let figures = times.map(|time| Timing::of(vec![time])).into();
        let wrong = wrong.map(String::from);
        (side.to_owned(), Cell { figures, wrong })
    };
    let times = |rows: &[Row], our_fault| {
        let cells = || {
            [
                cell(OURS, [10.0, 10.0], our_fault),
                cell("clang-22", [1.0, 1.0], Some("why")),
                cell("clang-23", [30.0, 8.0], None),
                cell(CUB, [20.0, 19.0], None),
                cell(LOOP, [25.0, 9.0], None),
            ]
        };
        let rows = rows.iter().map(|row| (row.to_string(), cells().into()));
        let (setting, sheet) = ("A card".into(), Sheet(rows.collect()));
        Results::Nvidia(Times { setting, sheet })
    };
    let folder = tempfile::TempDir::with_prefix("some results ")?;
    let [json, tables, page] =
        ["results.json", "results.md", "page.md"].map(|name| folder.path().join(name));
    std::fs::copy(gpuintrin_harness::root().join("docs/performance.md"), &page)?;
    times(&Row::all(), None).publish(Some(folder.path()))?;
    Results::read(&json)?.update(&page)?;
    let tables = sources::read(&tables)?;
    // Against CUB, against the loop, and against another row of ours.
    for miss in [
        "lane_add_u64/full, throughput: 10 > 9.5\n",
        "tile_add_f32/8/lone, throughput: 10 > 9.3\n",
        "tile_batch_add_f32/4, throughput: 10 > 5\n",
    ] {
        assert!(tables.contains(miss), "{miss}");
    }
    assert!(!tables.contains("tile_add_f32/8/lone, latency"));

    let some = &Row::all()[..1];
    assert!(times(some, None).update(&page).is_err());
    assert!(times(some, Some("why")).publish(None).is_err());
    let page = sources::read(&page)?.replace(' ', "");
    // The best peer differs between the two costs, and the wrong one counts for neither.
    assert!(
        page.contains("|lane_add_u32/full|10.0/10.0|wrong|30.0/8.0|20.0/19.0|25.0/9.0|2.00/0.80|")
    );
    assert!(page.contains("|Blocks|12/0/0|2.00|0/0/12|0.80|") && !page.contains("missed"));
    Ok(())
}
