//! Brings `ceilings.txt` and the snapshots in `api/` up to date.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use gpuintrin_released::ceilings::Table;
use gpuintrin_released::own;
use gpuintrin_released::snapshot::{C, CPP, CRATES, EXAMPLES};

/// Rewrites the files that hold the library to its release.
#[derive(Parser)]
enum Task {
    /// Take each count of executed instructions that is below its ceiling, and fill in new rows
    Lower,
    /// Take every count, higher ones too
    Rewrite,
    /// List the public items and the examples of a release
    Snapshot { checkout: PathBuf },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Lower => Table::read()?.update(u64::min),
        Task::Rewrite => Table::read()?.update(|_, count| count),
        Task::Snapshot { checkout } => {
            let checkout = checkout.canonicalize()?;
            for surface in [C, CPP, EXAMPLES].iter().chain(&CRATES) {
                let list = surface.list(&checkout)?;
                fs::write(own(&format!("api/{}.txt", surface.name)), list)?;
            }
            Ok(())
        }
    }
}
