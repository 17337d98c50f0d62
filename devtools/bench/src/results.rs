//! What a run found, as a file that travels, as tables, and as parts of the performance page.

use crate::{amdgpu, nvidia, sources, whole};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub enum Results {
    Amdgpu(amdgpu::Counts),
    Nvidia(nvidia::Times),
    Whole(whole::Times),
}

impl Results {
    pub fn read(path: &Path) -> Result<Self> {
        serde_json::from_str(&sources::read(path)?)
            .with_context(|| format!("{} is not a run's results.json", path.display()))
    }

    /// Prints every row and keeps them in `folder`. Fails if this library gave a wrong answer.
    pub fn publish(self, folder: Option<&Path>) -> Result<Self> {
        let (tables, faults) = match &self {
            Self::Amdgpu(counts) => (counts.tables(), counts.sheet.our_faults()),
            Self::Nvidia(times) => (times.tables(), times.sheet.our_faults()),
            Self::Whole(times) => (times.tables(), times.sheet.our_faults()),
        };
        print!("{tables}");
        if let Some(folder) = folder {
            sources::write(&folder.join("results.json"), serde_json::to_vec(&self)?)?;
            sources::write(&folder.join("results.md"), tables)?;
            eprintln!("Wrote results.md and results.json to {}", folder.display());
        }
        let faults = faults.join("\n");
        ensure!(faults.is_empty(), "this library is wrong:\n{faults}");
        Ok(self)
    }

    /// Rewrites what lies between `<!-- begin NAME -->` and `<!-- end NAME -->` in `page`.
    pub fn update(&self, page: &Path) -> Result<()> {
        let parts = match self {
            Self::Amdgpu(counts) => counts.parts_of_docs(),
            Self::Nvidia(times) => times.parts_of_docs(),
            Self::Whole(times) => times.parts_of_docs(),
        };
        let parts = parts.context("the docs need a run of every row and side, with no variant")?;
        let mut text = sources::read(page)?;
        for (name, part) in parts {
            let [begin, end] = ["begin", "end"].map(|edge| format!("<!-- {edge} {name} -->"));
            let lacking = || format!("{} lacks {begin} or {end}", page.display());
            let (before, rest) = text.split_once(&begin).with_context(lacking)?;
            let (_, after) = rest.split_once(&end).with_context(lacking)?;
            text = format!("{before}{begin}\n\n{part}\n{end}{after}");
        }
        sources::write(page, text)
    }
}
