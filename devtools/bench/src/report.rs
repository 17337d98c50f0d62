//! Sheets as Markdown: in full with the speed targets, and in short for the docs.

use crate::sheet::{BASELINE, Benchmark, Cell, Row, Sheet, is_peer};
use crate::side::{OURS, OURS_AS_HIP, OURS_BY_CLANG, write};
use crate::{ON_CARD, ON_HOST, chart, nvidia::rows, nvidia::whole};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::{fs, iter::once, path::Path};

/// Costs within this factor of each other are level.
const LEVEL: f64 = 1.03;

fn benchmark(sheet: &Sheet) -> Result<&'static Benchmark> {
    let found = ON_HOST
        .into_iter()
        .chain(ON_CARD)
        .find(|it| it.name == sheet.benchmark);
    found.with_context(|| format!("there is no benchmark `{}`", sheet.benchmark))
}

/// Prints every row, and keeps them in `folder`. Fails if this library gave a wrong answer.
pub fn publish(sheets: &[Sheet], folder: Option<&Path>) -> Result<()> {
    let (mut text, mut wrong) = (String::new(), String::new());
    for sheet in sheets {
        let benchmark = benchmark(sheet)?;
        text += &format!("# {}\n\n{}\n", sheet.benchmark, sheet.setting);
        for rows in sheet.rows.chunk_by(|a, b| a.kind == b.kind) {
            text += &format!(
                "\n## {}\n\n{}",
                rows[0].kind,
                table(benchmark, &Vec::from_iter(rows), true)
            );
        }
        text += "\n## Targets\n\n";
        for score in (benchmark.targets)(sheet)
            .into_iter()
            .filter(|it| !it.1.is_empty())
        {
            let (misses, all) = (score.misses(), score.1.len());
            text += &format!("- {}: met by {} of {all}\n", score.0, all - misses.len());
            text.extend(misses.iter().map(|miss| format!("  - {miss}\n")));
        }
        text += "\n";
        wrong += &our_wrong_results(sheet);
    }
    print!("{text}");
    if let Some(folder) = folder {
        write(&folder.join("results.json"), serde_json::to_vec(sheets)?)?;
        write(&folder.join("results.md"), text)?;
        eprintln!("Wrote results.md and results.json to {}", folder.display());
    }
    ensure!(wrong.is_empty(), "this library is wrong:\n{wrong}");
    Ok(())
}

pub fn our_wrong_results(sheet: &Sheet) -> String {
    let cells = sheet
        .rows
        .iter()
        .flat_map(|row| row.cells.iter().map(move |it| (&row.name, it)));
    let ours = cells.filter(|(_, (side, _))| !is_peer(side));
    ours.filter_map(|(row, (side, cell))| {
        Some(format!("{row} ({side}): {}\n", cell.wrong.as_ref()?))
    })
    .collect()
}

/// Rewrites the figures in the `checkout`'s docs.
pub fn update_docs(sheets: &[Sheet], checkout: &Path) -> Result<()> {
    let mut parts = Vec::new();
    for sheet in sheets {
        let benchmark = benchmark(sheet)?;
        let mut sides = sheet.rows.iter().flat_map(|row| row.cells.keys());
        let usual = [OURS.name, OURS_AS_HIP.name, OURS_BY_CLANG.name, BASELINE];
        let has_variant = sides.any(|side| !usual.contains(&&**side) && !is_peer(side));
        ensure!(
            sheet.rows.len() == (benchmark.rows)().len() && !has_variant,
            "the docs need every row of `{}`, and no variant",
            benchmark.name
        );
        parts.push((
            "docs/performance.md",
            benchmark.name,
            for_docs(benchmark, sheet),
        ));
        let headline = rows::headline(sheet).or(whole::headline(sheet));
        parts.extend(headline.map(|text| ("README.md", benchmark.name, text)));
    }
    for (page, name, part) in parts {
        let (path, [begin, end]) = (
            checkout.join(page),
            ["begin", "end"].map(|edge| format!("<!-- {edge} {name} -->")),
        );
        let (text, lacking) = (fs::read_to_string(&path)?, || {
            format!("{page} lacks {begin} or {end}")
        });
        let (before, rest) = text.split_once(&begin).with_context(lacking)?;
        let (_, after) = rest.split_once(&end).with_context(lacking)?;
        write(&path, format!("{before}{begin}\n\n{part}\n{end}{after}"))?;
    }
    let mut charted = sheets
        .iter()
        .filter(|sheet| sheet.benchmark == rows::ROWS.name);
    charted.try_for_each(|sheet| write(&checkout.join("docs/rows.svg"), chart::svg(sheet)))
}

fn for_docs(benchmark: &Benchmark, sheet: &Sheet) -> String {
    let rows = sheet.by_name();
    let mut tables = Vec::from_iter(
        benchmark
            .shown
            .iter()
            .map(|names| Vec::from_iter(names.iter().map(|it| rows[it]))),
    );
    if tables.is_empty() {
        tables.push(sheet.rows.iter().collect());
    }
    let spreads = tables
        .iter()
        .flatten()
        .flat_map(|row| row.cells.values().map(|cell| cell.spread));
    let mut text = sheet.setting.clone();
    if let Some(spread) = spreads.reduce(f64::max).filter(|&spread| spread > 0.0) {
        text += &format!(" The spread is at most {spread:.1}%.");
    }
    text += "\n";
    text.extend(
        tables
            .iter()
            .map(|rows| format!("\n{}", table(benchmark, rows, false))),
    );
    if !benchmark.shown.is_empty() {
        text += &standing(benchmark, sheet);
    }
    text
}

/// With a column for each side that has one of the rows.
fn table(benchmark: &Benchmark, rows: &[&Row], with_details: bool) -> String {
    let mut sides = Vec::from_iter(BTreeSet::from_iter(
        rows.iter()
            .flat_map(|row| row.cells.keys().map(String::as_str)),
    ));
    sides.sort_by_key(|side| (!side.starts_with(OURS.name), side.to_lowercase()));
    let costs = benchmark.costs.len();
    let show = |cell: Option<&Cell>| match cell {
        None => String::new(),
        Some(Cell { wrong: Some(_), .. }) => "wrong".into(),
        Some(cell) => {
            let figures = slashed(cell.figures[..costs].iter().copied(), benchmark.decimals);
            if with_details {
                format!("{figures}:{}", cell.detail)
            } else {
                figures
            }
        }
    };
    let line = |row: &&Row| {
        let cells = sides.iter().map(|&side| show(row.cells.get(side)));
        let leads = slashed((0..costs).filter_map(|cost| row.lead(cost)), 2);
        once(row.name.clone()).chain(cells).chain([leads]).collect()
    };
    markdown(
        &[&["Row"], &sides[..], &["Best peer ÷ ours"]].concat(),
        rows.iter().map(line),
    )
}

/// For each kind of row and each cost, counts our wins and losses.
fn standing(benchmark: &Benchmark, sheet: &Sheet) -> String {
    let mut seen = BTreeSet::new();
    let kinds = sheet
        .rows
        .iter()
        .map(|row| &row.kind)
        .filter(|&kind| seen.insert(kind));
    let line = |kind: &String| {
        let mut line = vec![kind.clone()];
        for cost in 0..benchmark.costs.len() {
            let leads = Vec::from_iter(
                sheet
                    .rows
                    .iter()
                    .filter(|row| row.kind == *kind)
                    .filter_map(|row| row.lead(cost)),
            );
            let ahead = leads.iter().filter(|&&lead| lead > LEVEL).count();
            let behind = leads.iter().filter(|&&lead| lead < 1.0 / LEVEL).count();
            line.push(format!(
                "{ahead} / {} / {behind}",
                leads.len() - ahead - behind
            ));
            line.push(format!("{:.2}", leads.into_iter().reduce(f64::min)?));
        }
        Some(line)
    };
    let heading = Vec::from_iter(
        once("Rows").chain(benchmark.costs.iter().flat_map(|&cost| [cost, "At worst"])),
    );
    format!(
        "\nOf all rows, how many are ahead of the best peer / within {:.0}% of it / behind, and the least of best peer ÷ ours:\n\n{}",
        (LEVEL - 1.0) * 100.0,
        markdown(&heading, kinds.filter_map(line))
    )
}

fn slashed(figures: impl Iterator<Item = f64>, decimals: usize) -> String {
    Vec::from_iter(figures.map(|figure| format!("{figure:.decimals$}"))).join(" / ")
}

/// Padded, so that it also reads well in a terminal.
fn markdown(heading: &[&str], body: impl Iterator<Item = Vec<String>>) -> String {
    let heading = Vec::from_iter(heading.iter().map(ToString::to_string));
    let mut lines = Vec::from_iter(once(heading).chain(body));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths = Vec::from_iter((0..lines[0].len()).filter_map(width));
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let padded = |(cell, width): (&String, &usize)| format!("| {cell:width$} ");
    let line = |line: &Vec<_>| String::from_iter(line.iter().zip(&widths).map(padded)) + "|\n";
    lines.iter().map(line).collect()
}

#[test]
fn saved_results_update_the_docs_with_each_right_peers_fastest_algorithm() -> Result<()> {
    let times = [[10.0, 10.0], [30.0, 8.0], [20.0, 19.0], [1.0, 1.0]];
    let mut sheets = Vec::from_iter(ON_HOST.into_iter().chain(ON_CARD).map(Sheet::new));
    for row in sheets.iter_mut().flat_map(|sheet| &mut sheet.rows) {
        let wrong = Some("why".into());
        let contenders = vec![
            (OURS.name, "", None),
            ("CUB", "a", None),
            ("CUB", "b", None),
            ("loop", "", wrong),
        ];
        row.time(contenders, 1, |index| Ok(times[index].into()))?;
    }
    let folder = tempfile::TempDir::with_prefix("some results ")?;
    let read = |name| fs::read_to_string(folder.path().join(name));
    for page in ["README.md", "docs/performance.md"] {
        write(
            &folder.path().join(page),
            fs::read(gpuintrin_harness::root().join(page))?,
        )?;
    }
    publish(&sheets, Some(folder.path()))?;
    update_docs(
        &serde_json::from_str::<Vec<Sheet>>(&read("results.json")?)?,
        folder.path(),
    )?;
    let page = read("docs/performance.md")?.replace(' ', "");
    assert!(
        page.contains("|lane_add_u32/full|10.0/10.0|20.0/8.0|wrong|2.00/0.80|"),
        "{page}"
    );
    assert!(
        page.contains("|Blocks|12/0/0|2.00|0/0/12|0.80|")
            && page.contains("|whole/scan/memory|10.00|20.00|wrong|2.00|")
    );
    assert!(
        read("README.md")?.contains("0.50 to 0.50 times")
            && read("docs/rows.svg")?.contains(">20<")
    );
    assert!(read("results.md")?.contains("  - tile_batch_add_f32/4, throughput: 10.0 > 5.0\n"));

    sheets[2].rows.truncate(1);
    assert!(update_docs(&sheets, folder.path()).is_err());
    sheets[2].rows[0].time(
        vec![("ours-new", "", Some("why".into()))],
        1,
        |_| unreachable!(),
    )?;
    assert!(publish(&sheets[2..3], None).is_err());
    Ok(())
}
