//! The headline rows as a bar chart, in SVG.

use super::case::CUB;
use super::report::HEADLINE;
use super::results::{Results, Row};
use crate::side::Side;

/// Each side and its colour, from a palette that colour-blind readers can tell apart.
const BARS: [(&str, &str); 3] = [
    (Side::Ours.name(), "#0072b2"),
    (CUB, "#e69f00"),
    (Side::Clang23.name(), "#999999"),
];
const PANELS: [&str; 2] = ["Latency: one warp or block", "Throughput: the whole GPU"];

const LEFT: f64 = 200.0;
const TOP: f64 = 88.0;
const PANEL_WIDTH: f64 = 330.0;
/// What a panel leaves free for the figure after its longest bar.
const FIGURE_WIDTH: f64 = 50.0;
const BAR_HEIGHT: f64 = 13.0;
const ROW_HEIGHT: f64 = 50.0;

pub fn svg(results: &Results) -> String {
    let rows: Vec<_> = HEADLINE
        .iter()
        .filter_map(|name| results.row(name))
        .collect();
    let row_top = |index: usize| TOP + index as f64 * ROW_HEIGHT;
    let (width, height) = (LEFT + 2.0 * PANEL_WIDTH, row_top(rows.len()));
    let title = format!(
        "Nanoseconds per call on an {}; shorter is faster",
        results.card
    );
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">"#
        ),
        rectangle(0.0, 0.0, width, height, "white"),
        text(16.0, 26.0, r#"font-size="16" font-weight="bold""#, &title),
    ];
    for (index, (side, colour)) in BARS.into_iter().enumerate() {
        let x = 16.0 + index as f64 * 70.0;
        parts.push(rectangle(x, 39.0, 12.0, 12.0, colour));
        parts.push(text(x + 17.0, 50.0, "", side));
    }
    for (index, row) in rows.iter().enumerate() {
        let (name, y) = (row.name.trim_end_matches("/full"), row_top(index));
        parts.push(text(LEFT - 10.0, y + 17.0, r#"text-anchor="end""#, name));
    }
    for (panel, heading) in PANELS.into_iter().enumerate() {
        let x = LEFT + panel as f64 * PANEL_WIDTH;
        let time = |row: &Row, side| Some(results.timings(row, side).get(panel)?.median);
        let times = rows
            .iter()
            .flat_map(|row| BARS.map(|(side, _)| time(row, side)));
        let scale = (PANEL_WIDTH - FIGURE_WIDTH) / times.flatten().fold(0.0, f64::max);
        parts.push(text(x, TOP - 10.0, r#"font-weight="bold""#, heading));
        for (index, row) in rows.iter().enumerate() {
            for (place, (side, colour)) in BARS.into_iter().enumerate() {
                let Some(time) = time(row, side) else {
                    continue;
                };
                let (y, length) = (row_top(index) + place as f64 * BAR_HEIGHT, time * scale);
                parts.push(rectangle(x, y, length, BAR_HEIGHT - 1.0, colour));
                let figure = format!("{time:.0}");
                parts.push(text(
                    x + length + 4.0,
                    y + 10.0,
                    r#"font-size="11""#,
                    &figure,
                ));
            }
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}"/>"#)
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y}" {attributes}>{words}</text>"#)
}
