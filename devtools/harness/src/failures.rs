//! Collects failures, so that one run shows them all.

use anyhow::{Result, ensure};

#[derive(Default)]
pub struct Failures(Vec<String>);

impl Failures {
    /// Fails with every error among `outcomes`.
    pub fn among(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
        let errors = outcomes.into_iter().filter_map(Result::err);
        Self(errors.map(|error| format!("{error:#}")).collect()).finish()
    }

    pub fn require(&mut self, holds: bool, failure: impl FnOnce() -> String) {
        self.0.extend((!holds).then(failure));
    }

    pub fn finish(self) -> Result<()> {
        let (count, list) = (self.0.len(), self.0.join("\n"));
        ensure!(count == 0, "{count} failed:\n{list}");
        Ok(())
    }
}
