//! The counts as Markdown.

use super::Row;
use super::case::{Build, Case, Mask, OURS};
use super::count::Cost;
use super::targets::GOALS;
use crate::table::{Table, first_few};
use std::iter::once;

const HEADLINE_GPUS: [&str; 2] = ["gfx942", "gfx1100"];
const HEADLINE: [&str; 8] = [
    "lane_add_u32",
    "lane_add_u64",
    "lane_add_f32",
    "lane_add_f64",
    "lane_maxnum_f32",
    "prefix_scan_add_u32",
    "prefix_scan_add_f32",
    "match_any_u32",
];

fn is_block(row: &&Row) -> bool {
    matches!(row.case, Case::Block(..))
}

/// Every figure: one table of wave functions and one of block functions for each GPU.
pub fn full(rows: &[Row]) -> String {
    let mut text = "Each cell is instructions compiled / instructions executed / LDS operations \
                    executed / vector + scalar registers.\n\n"
        .to_owned();
    for rows in rows.chunk_by(|a, b| a.target == b.target) {
        text += &format!("## {}\n\n", rows[0].target);
        let (blocks, waves): (Vec<_>, Vec<_>) = rows.iter().partition(is_block);
        for rows in [waves, blocks].iter().filter(|rows| !rows.is_empty()) {
            let table = table(
                rows,
                |_, _| true,
                |row| row.case.to_string(),
                |cost| {
                    let (vgprs, sgprs) = (cost.vgprs, cost.sgprs);
                    let (compiled, executed, lds) = (cost.compiled, cost.executed, cost.lds);
                    format!("{compiled}/{executed}/{lds}/{vgprs}+{sgprs}")
                },
            );
            text += &format!("{table}\n");
        }
    }
    text
}

/// The best-known functions on one GPU of each wave size.
pub fn headline(rows: &[Row]) -> String {
    let chosen = |row: &&Row| HEADLINE.contains(&&*row.case.to_string());
    executed(rows, chosen, |build, mask| {
        build == OURS || mask == Mask::Direct
    })
}

pub fn blocks(rows: &[Row]) -> String {
    let chosen = |row: &&Row| is_block(row) && row.case.value_type().is_float();
    executed(rows, chosen, |_, _| true)
}

fn executed(rows: &[Row], chosen: fn(&&Row) -> bool, shown: fn(Build, Mask) -> bool) -> String {
    let rows = rows.iter().filter(chosen);
    let rows = Vec::from_iter(rows.filter(|row| HEADLINE_GPUS.contains(&row.target.gpu)));
    let cell = |cost: &Cost| format!("{} ({})", cost.executed, cost.lds);
    table(&rows, shown, label, cell).to_string()
}

fn label(row: &Row) -> String {
    format!("{} {}", row.target.gpu, row.case)
}

/// A column that is empty throughout is left out.
fn table(
    rows: &[&Row],
    shown: fn(Build, Mask) -> bool,
    label: fn(&Row) -> String,
    cell: fn(&Cost) -> String,
) -> Table {
    let columns = Mask::ALL.map(|mask| Build::ALL.map(|build| (build, mask)));
    let used = |&(build, mask): &(Build, Mask)| {
        shown(build, mask) && rows.iter().any(|row| row.cost(build, mask).is_some())
    };
    let columns: Vec<_> = columns.into_iter().flatten().filter(used).collect();
    let heading = columns.iter().map(|&(build, mask)| match mask {
        Mask::Direct => build.name().into(),
        _ => format!("{}, {}", build.name(), mask.name()),
    });
    let mut table = Table::new(once("Function".into()).chain(heading));
    for row in rows {
        let cells = (columns.iter()).map(|&(build, mask)| match row.cost(build, mask) {
            None => String::new(),
            Some(cost) if cost.wrong.is_some() => format!("wrong: {}", cell(cost)),
            Some(cost) => cell(cost),
        });
        table.push(once(label(row)).chain(cells));
    }
    table
}

/// How many rows meet each target, and then every miss with its figures.
pub fn targets(rows: &[Row]) -> (Table, String) {
    let mut table = Table::new(["Target", "Rows", "Met", "Missed by"]);
    let mut details = String::new();
    for goal in GOALS {
        let judged = rows
            .iter()
            .filter_map(|row| Some((row, (goal.judge)(row)?)));
        let judged: Vec<_> = judged.collect();
        let misses =
            (judged.iter()).filter_map(|(row, verdict)| Some((*row, verdict.clone().err()?)));
        let misses: Vec<_> = misses.collect();
        if !judged.is_empty() {
            table.push([
                goal.text.into(),
                judged.len().to_string(),
                (judged.len() - misses.len()).to_string(),
                first_few(&Vec::from_iter(misses.iter().map(|(row, _)| label(row)))),
            ]);
        }
        if !misses.is_empty() {
            details += &format!("- {}\n", goal.text);
        }
        for misses in misses.chunk_by(|a, b| a.0.target == b.0.target) {
            let list = (misses.iter()).map(|(row, figures)| format!("{} ({figures})", row.case));
            let (gpu, list) = (misses[0].0.target.gpu, Vec::from_iter(list).join(", "));
            details += &format!("  - {gpu}: {list}\n");
        }
    }
    if details.is_empty() {
        details = "None.\n".into();
    }
    (table, format!("## Missed targets\n\n{details}\n"))
}
