//! Choosing rows by name.

use anyhow::{Result, ensure};
use std::fmt::Display;

#[derive(clap::Args, Clone, Default)]
pub struct Filter {
    /// Measure only the rows whose name has this in it, such as lane_add_u32; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub(crate) rows: Vec<String>,
}

impl Filter {
    /// The rows that were asked for. A pattern that matches nothing is an error.
    pub(crate) fn apply<T: Display>(&self, mut rows: Vec<T>) -> Result<Vec<T>> {
        let matches = |row: &T, pattern: &String| row.to_string().contains(pattern);
        for pattern in &self.rows {
            ensure!(
                rows.iter().any(|row| matches(row, pattern)),
                "no row has `{pattern}` in its name; names look like `{}`",
                rows[0]
            );
        }
        rows.retain(|row| self.rows.is_empty() || self.rows.iter().any(|text| matches(row, text)));
        Ok(rows)
    }
}
