//! The counts as Markdown.

use super::case::Row;
use super::count::Cost;
use super::{compile_time::RUNS, targets};
use crate::samples::{Timing, spread};
use crate::sheet::{Figures, Sheet, slashed};
use serde::{Deserialize, Serialize};

/// The docs show wins and losses on one GPU of each wave size.
const SHOWN_GPUS: [&str; 2] = ["gfx942", "gfx1100"];
const SHOWN: [&str; 10] = [
    "tile_add_f32/8",
    "tile_prefix_scan_add_f32/32",
    "tile_reduce_with/welford/32",
    "block_reduce_add_f32/256/assumed",
    "block_scan_add_f32/256/assumed",
    "block_reduce_add_f32/256",
    "lane_add_u32/direct",
    "lane_add_f64/direct",
    "lane_add_u32/runtime",
    "lane_add_u32/groups",
];

#[derive(Serialize, Deserialize)]
pub struct Counts {
    pub(crate) sheet: Sheet<Cost>,
    pub(crate) compile_time: Sheet<Vec<Timing>>,
}

impl Counts {
    fn rows(&self) -> Vec<Row> {
        Vec::from_iter(Row::all().into_iter().filter(|row| self.sheet.has(row)))
    }

    /// Every figure, and then the targets.
    pub(crate) fn tables(&self) -> String {
        let mut text =
            "Each cell is instructions executed / instructions compiled / LDS operations \
                        executed / vector + scalar registers.\n"
                .to_owned();
        let show = |cost: &Cost| {
            let (lds, vgprs, sgprs) = (cost.lds, cost.vgprs, cost.sgprs);
            format!("{} / {lds} / {vgprs}+{sgprs}", slashed(cost.costs(), 0))
        };
        let all = self.rows();
        for rows in all.chunk_by(|a, b| (a.0, a.1.kind()) == (b.0, b.1.kind())) {
            let (Row(target, case), table) = (rows[0], self.sheet.table(rows, show));
            text += &format!("\n## {target}: {}\n\n{table}", case.kind());
        }
        if !self.compile_time.0.is_empty() {
            text += &format!("\n## Compile time\n\n{}", self.compile_times());
        }
        text + "\n## Targets\n\n" + &targets::scores(self, &all)
    }

    /// `None` unless everything was measured.
    pub(crate) fn parts_of_docs(&self) -> Option<Vec<(&'static str, String)>> {
        let rows = self.rows();
        if rows != Row::all() || self.compile_time.0.is_empty() {
            return None;
        }
        let shown = SHOWN_GPUS.map(|gpu| SHOWN.map(|case| format!("{gpu}/{case}")));
        let table = (self.sheet).table(&shown.concat(), |cost| slashed(cost.costs(), 0));
        let mut gpus = Vec::from_iter(rows.iter().map(|row| row.0.gpu));
        gpus.dedup();
        let kinds = Vec::from_iter(rows.iter().map(|row| (row.1.kind(), row)));
        let standing = self.sheet.standing(["Executed", "Compiled"], &kinds);
        let counts = format!("{table}\nAll rows, on {}. {standing}", gpus.join(", "));
        Some(vec![
            ("amdgpu", counts),
            ("compile-time", self.compile_times()),
        ])
    }

    fn compile_times(&self) -> String {
        let show =
            |time: &Vec<Timing>| format!("{:.1} ms, spread {:.0}%", time[0].median, spread(time));
        let rows = Vec::from_iter(self.compile_time.0.keys());
        let table = self.compile_time.table(&rows, show);
        format!("Medians of {RUNS} alternating runs.\n\n{table}")
    }
}

#[test]
fn saved_counts_update_the_docs() -> anyhow::Result<()> {
    use crate::{Results, sheet::Cell, side::OURS, sources};
    fn ours<T>(row: impl ToString, figures: T) -> (String, crate::sheet::Cells<T>) {
        let wrong = None;
        (
            row.to_string(),
            [(OURS.into(), Cell { figures, wrong })].into(),
        )
    }
    let sheet = Sheet(
        Row::all()
            .iter()
            .map(|row| ours(row, Cost::default()))
            .collect(),
    );
    let compile_time = Sheet([ours("a row", vec![Timing::of(vec![7.0])])].into());
    let saved = serde_json::to_string(&Results::Amdgpu(Counts {
        sheet,
        compile_time,
    }))?;
    let page = tempfile::NamedTempFile::new()?.into_temp_path();
    std::fs::copy(gpuintrin_harness::root().join("docs/performance.md"), &page)?;
    serde_json::from_str::<Results>(&saved)?.update(&page)?;
    let page = sources::read(&page)?;
    assert_eq!(
        page.matches("| 0 / 0 |").count(),
        SHOWN_GPUS.len() * SHOWN.len()
    );
    assert!(page.contains("| a row | 7.0 ms"), "{page}");
    Ok(())
}
