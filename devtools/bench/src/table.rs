//! Markdown tables that also read well in a terminal.

use std::fmt;

pub struct Table {
    /// The heading, then the body.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(heading: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut table = Self { rows: Vec::new() };
        table.push(heading);
        table
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl ToString>) {
        let row = row.into_iter().map(|cell| cell.to_string());
        self.rows.push(row.collect());
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }
}

/// A table without a body prints nothing.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        let columns = self.rows[0].len();
        let mut widths: Vec<_> = (0..columns)
            .map(|column| {
                let cells = self.rows.iter().map(|row| row[column].chars().count());
                cells.max().unwrap_or(0)
            })
            .collect();
        // The last column holds remarks of any length.
        widths[columns - 1] = self.rows[0][columns - 1].chars().count();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            for (cell, width) in row.iter().zip(&widths) {
                write!(f, "| {cell:width$} ")?;
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}

/// As many of `names` as fit in a cell.
pub fn first_few(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(3).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
