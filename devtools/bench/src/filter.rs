//! Choosing rows by name.

use anyhow::{Result, ensure};
use std::fmt::Display;

#[derive(clap::Args)]
pub struct Filter {
    /// Keep only the rows whose name, such as lane_add_u32, has this in it; may be repeated
    #[arg(long, value_name = "SUBSTRING")]
    only: Vec<String>,
}

impl Filter {
    /// The rows that were asked for. A pattern that matches nothing is an error.
    pub fn apply<T: Display>(&self, mut rows: Vec<T>) -> Result<Vec<T>> {
        let matches = |row: &T, pattern: &String| row.to_string().contains(pattern);
        for pattern in &self.only {
            ensure!(
                rows.iter().any(|row| matches(row, pattern)),
                "no row has `{pattern}` in its name; names look like `{}`",
                rows[0]
            );
        }
        if !self.only.is_empty() {
            rows.retain(|row| self.only.iter().any(|pattern| matches(row, pattern)));
        }
        Ok(rows)
    }
}
