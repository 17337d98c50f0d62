//! Figures by row and side, and how they are taken and compared.

use crate::side::OURS;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;

pub struct Benchmark {
    /// It also marks the benchmark's place in the docs.
    pub name: &'static str,
    /// The name of each row, and the heading of its table.
    pub rows: fn() -> Vec<(String, String)>,
    /// What the first figures of a cell are. The sides are compared by those, and less is better.
    pub costs: &'static [&'static str],
    pub decimals: usize,
    /// The rows of each table in the docs, which then sum up the others. Without any, the docs show all.
    pub shown: &'static [&'static [&'static str]],
    pub targets: fn(&Sheet) -> Vec<Score>,
}

#[derive(Serialize, Deserialize)]
pub struct Sheet {
    pub benchmark: String,
    /// The machine, the tools and what a cell holds.
    pub setting: String,
    pub rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub kind: String,
    /// By side. One that lacks the function has no cell.
    pub cells: BTreeMap<String, Cell>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cell {
    pub figures: Vec<f64>,
    /// Of times, the range of the middle half of the samples, in per cent of the median.
    pub spread: f64,
    /// What only the full tables show.
    pub detail: String,
    /// The first result that the model does not allow.
    pub wrong: Option<String>,
}

/// A target, and each row's name, figure and limit.
pub struct Score(pub String, pub Vec<(String, f64, f64)>);

impl Score {
    pub fn misses(&self) -> Vec<String> {
        let missed = self.1.iter().filter(|(_, figure, limit)| figure > limit);
        missed
            .map(|(row, figure, limit)| format!("{row}: {figure:.1} > {limit:.1}"))
            .collect()
    }
}

/// The column for doing nothing, which is no peer.
pub const BASELINE: &str = "baseline";

/// Other builds and variants of this library have names that start with its own.
pub fn is_peer(side: &str) -> bool {
    !side.starts_with(OURS.name) && side != BASELINE
}

impl Sheet {
    /// With every row, and no cell yet.
    pub fn new(benchmark: &Benchmark) -> Self {
        let row = |(name, kind)| Row {
            name,
            kind,
            cells: BTreeMap::new(),
        };
        let rows = (benchmark.rows)().into_iter().map(row).collect();
        Self {
            benchmark: benchmark.name.into(),
            setting: String::new(),
            rows,
        }
    }

    pub fn by_name(&self) -> BTreeMap<&str, &Row> {
        self.rows.iter().map(|row| (&*row.name, row)).collect()
    }

    /// Those of `cases` that have a row here, each with the row's index.
    pub fn among<C: Display>(&self, cases: Vec<C>) -> Vec<(usize, C)> {
        let places = BTreeMap::from_iter(self.rows.iter().map(|row| &row.name).zip(0..));
        cases
            .into_iter()
            .filter_map(|case| Some((*places.get(&case.to_string())?, case)))
            .collect()
    }
}

impl Row {
    /// `None` if the side lacks the function or gets it wrong.
    pub fn figure(&self, side: &str, index: usize) -> Option<f64> {
        let cell = self.cells.get(side).filter(|cell| cell.wrong.is_none())?;
        cell.figures.get(index).copied()
    }

    pub fn best_peer(&self, cost: usize) -> Option<f64> {
        let peers = self.cells.keys().filter(|side| is_peer(side));
        peers
            .filter_map(|side| self.figure(side, cost))
            .reduce(f64::min)
    }

    /// The best peer's cost divided by ours.
    pub fn lead(&self, cost: usize) -> Option<f64> {
        Some(self.best_peer(cost)? / self.figure(OURS.name, cost)?)
    }

    /// Times `contenders`, each of which is a side, one of its algorithms and what was wrong with its results.
    /// They take turns, so that a drifting clock affects all alike. `sample` times the contender of that index,
    /// for each cost. Of a side's algorithms that are right, the fastest counts.
    pub fn time(
        &mut self,
        contenders: Vec<(&str, &str, Option<String>)>,
        samples: u32,
        mut sample: impl FnMut(usize) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let mut times = vec![Vec::new(); contenders.len()];
        for index in (0..samples).flat_map(|_| 0..contenders.len()) {
            if contenders[index].2.is_none() {
                times[index].push(sample(index)?);
            }
        }
        for ((side, algorithm, wrong), times) in contenders.into_iter().zip(times) {
            let cell = self.cells.entry(side.into()).or_default();
            if let Some(why) = &wrong {
                cell.detail += &format!(" {algorithm} is wrong: {why};");
            }
            for cost in 0..times.first().map_or(0, Vec::len) {
                let (median, spread) = median_and_spread(times.iter().map(|it| it[cost]).collect());
                cell.detail += &match algorithm {
                    "" => format!(" ±{spread:.1}%"),
                    _ => format!(" {algorithm} {median:.2} ±{spread:.1}%"),
                };
                cell.figures.resize(times[0].len(), f64::INFINITY);
                if median < cell.figures[cost] {
                    (cell.figures[cost], cell.spread) = (median, spread.max(cell.spread));
                }
            }
            cell.wrong = wrong.filter(|_| cell.figures.is_empty());
        }
        Ok(())
    }
}

pub fn median_and_spread(mut samples: Vec<f64>) -> (f64, f64) {
    samples.sort_by(f64::total_cmp);
    let last = samples.len() - 1;
    let median = samples[last / 2].midpoint(samples[last - last / 2]);
    (
        median,
        100.0 * (samples[last - last / 4] - samples[last / 4]) / median.max(f64::MIN_POSITIVE),
    )
}

#[test]
fn an_outlier_moves_neither_the_median_nor_the_spread() {
    assert_eq!(
        median_and_spread(vec![900.0, 9.0, 10.0, 1.0, 11.0]),
        (10.0, 20.0)
    );
    assert_eq!(median_and_spread(vec![4.0, 2.0]).0, 3.0);
}
