//! The README's bar chart of the whole kernels.

use crate::sheet::Sheet;

/// Each side, its label and its colour.
const SIDES: [(&str, &str, &str); 3] = [
    ("ours", "gpuintrin-rs", "#d9480f"),
    ("CUB", "CUB", "#1971c2"),
    ("shuffles", "by hand", "#868e96"),
];
const LEFT: usize = 130;
const BAR: usize = 13;
/// The length of the best peer's bar.
const UNIT: f64 = 260.0;

/// The rows whose data is in L2. The bars of a kernel are scaled to its best peer's.
pub fn svg(sheet: &Sheet) -> String {
    let (mut shapes, mut y) = (String::new(), 40);
    let text = |x: usize, y: usize, text: &str| {
        format!("<text x='{x}' y='{}'>{text}</text>\n", y + BAR - 3)
    };
    let bar = |x, y, width, colour| {
        format!(
            "<rect x='{x}' y='{y}' width='{width}' height='{}' fill='{colour}'/>",
            BAR - 1
        )
    };
    for (place, (_, label, colour)) in SIDES.into_iter().enumerate() {
        let x = LEFT + 110 * place;
        shapes += &(bar(x, 12, BAR, colour) + &text(x + BAR + 5, 12, label));
    }
    shapes += &text(LEFT + 330, 12, "µs per launch; shorter is faster");
    for row in &sheet.rows {
        let Some(kernel) = row
            .name
            .strip_suffix("/L2")
            .and_then(|it| it.rsplit('/').next())
        else {
            continue;
        };
        shapes += &text(12, y + BAR, kernel);
        for (side, _, colour) in SIDES {
            if let (Some(time), Some(best)) = (row.figure(side, 0), row.best_peer(0)) {
                let width = (UNIT * time / best) as usize;
                shapes += &(bar(LEFT, y, width, colour)
                    + &text(LEFT + width + 5, y, &format!("{time:.2}")));
            }
            y += BAR;
        }
        y += BAR;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='660' height='{y}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{shapes}</svg>\n"
    )
}
