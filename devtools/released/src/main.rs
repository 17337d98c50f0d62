//! Brings `ceilings.txt` up to date.

use anyhow::Result;
use clap::Parser;
use gpuintrin_released::ceilings::Table;

/// Counts executed instructions, and writes them into ceilings.txt.
#[derive(Parser)]
enum Task {
    /// Take each count that is below its ceiling, and fill in new rows
    Lower,
    /// Take every count, higher ones too
    Rewrite,
}

fn main() -> Result<()> {
    let choose = match Task::parse() {
        Task::Lower => u64::min,
        Task::Rewrite => |_, count| count,
    };
    Table::read()?.update(choose)
}
