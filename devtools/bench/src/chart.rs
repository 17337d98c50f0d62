//! The README's bar chart of the kernels on rows.

use crate::nvidia::rows::{BY_HAND, CUB, HEADLINE};
use crate::sheet::{BASELINE, Sheet};

/// Each side, its label and its colour.
const SIDES: [(&str, &str, &str); 4] = [
    ("ours", "gpuintrin-rs", "#d9480f"),
    (CUB, "CUB", "#1971c2"),
    (BY_HAND, "by hand", "#868e96"),
    (BASELINE, "a copy", "#ced4da"),
];
const LEFT: usize = 130;
const BAR: usize = 11;
/// The length of each kernel's longest bar.
const LONGEST: f64 = 470.0;

pub fn svg(sheet: &Sheet) -> String {
    let (mut shapes, mut y) = (String::new(), 40);
    let text = |x: usize, y: usize, text: &str| {
        format!("<text x='{x}' y='{}'>{text}</text>\n", y + BAR - 2)
    };
    let bar = |x, y, width, colour| {
        format!(
            "<rect x='{x}' y='{y}' width='{width}' height='{}' fill='{colour}'/>",
            BAR - 1
        )
    };
    for (place, (_, label, colour)) in SIDES.into_iter().enumerate() {
        let x = LEFT + 90 * place;
        shapes += &(bar(x, 12, BAR, colour) + &text(x + BAR + 5, 12, label));
    }
    shapes += &text(LEFT + 360, 12, "µs; shorter is faster");
    let rows = sheet.by_name();
    for row in HEADLINE.map(|name| rows[name]) {
        shapes += &text(12, y + BAR, row.name.trim_start_matches("rows/"));
        let times = SIDES.map(|(side, _, colour)| Some((row.figure(side, 0)?, colour)));
        let longest = times.iter().flatten().map(|it| it.0).fold(0.0, f64::max);
        for (time, colour) in times.into_iter().flatten() {
            let width = (LONGEST * time / longest) as usize;
            shapes +=
                &(bar(LEFT, y, width, colour) + &text(LEFT + width + 5, y, &format!("{time:.0}")));
            y += BAR;
        }
        y += BAR;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='660' height='{y}' font-family='sans-serif' font-size='11'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{shapes}</svg>\n"
    )
}
