//! Figures by row and side, and the Markdown tables that compare the sides.

use crate::side::OURS;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt::Display, iter::once};

/// Costs within this factor of each other are level.
const LEVEL: f64 = 1.03;

pub trait Figures {
    /// What the sides are compared by. Less is better.
    fn costs(&self) -> Vec<f64>;
}

#[derive(Serialize, Deserialize)]
pub struct Cell<T> {
    pub figures: T,
    /// The first result that the scalar model does not allow.
    pub wrong: Option<String>,
}

/// By the side's name. A side that lacks the function has no cell.
pub type Cells<T> = BTreeMap<String, Cell<T>>;

#[derive(Default, Serialize, Deserialize)]
pub struct Sheet<T>(pub BTreeMap<String, Cells<T>>);

/// Variants of this library have names that start with its own.
fn is_peer(side: &str) -> bool {
    !side.starts_with(OURS)
}

impl<T: Figures> Sheet<T> {
    pub fn has(&self, row: impl Display) -> bool {
        self.0.contains_key(&row.to_string())
    }

    fn cells(&self, row: impl Display) -> impl Iterator<Item = (&String, &Cell<T>)> {
        self.0.get(&row.to_string()).into_iter().flatten()
    }

    /// `None` if the side lacks the function or gets it wrong.
    pub fn right(&self, row: impl Display, side: &str) -> Option<&T> {
        let cell = self.0.get(&row.to_string())?.get(side)?;
        cell.wrong.is_none().then_some(&cell.figures)
    }

    /// For each cost, the least of the peers that are right, divided by ours.
    fn leads(&self, row: impl Display + Copy) -> Vec<f64> {
        let peers = self.cells(row).filter(|(side, _)| is_peer(side));
        let peers = Vec::from_iter(peers.filter_map(|(side, _)| self.right(row, side)));
        let lead = |(index, ours): (usize, f64)| {
            let costs = peers
                .iter()
                .filter_map(|peer| peer.costs().get(index).copied());
            Some(costs.reduce(f64::min)? / ours)
        };
        let ours = self.right(row, OURS).map(T::costs).unwrap_or_default();
        ours.into_iter().enumerate().filter_map(lead).collect()
    }

    /// Where this library or a variant of it gave a wrong answer.
    pub fn our_faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for (row, cells) in &self.0 {
            for (side, cell) in cells.iter().filter(|(side, _)| !is_peer(side)) {
                faults.extend(
                    cell.wrong
                        .iter()
                        .map(|why| format!("{row} ({side}): {why}")),
                );
            }
        }
        faults
    }

    /// Those of `rows` that were measured, with a column for each side that has one of them.
    pub fn table(&self, rows: &[impl Display], show: impl Fn(&T) -> String) -> String {
        let sides = rows.iter().flat_map(|row| self.cells(row));
        let sides = BTreeSet::from_iter(sides.map(|(side, _)| side.as_str()));
        let mut sides = Vec::from_iter(sides);
        sides.sort_by_key(|side| (is_peer(side), side.to_lowercase()));
        let line = |row: String| {
            let cells = self.0.get(&row)?;
            let cells = sides.iter().map(|&side| match cells.get(side) {
                None => String::new(),
                Some(cell) if cell.wrong.is_some() => "wrong".into(),
                Some(cell) => show(&cell.figures),
            });
            let leads = slashed(self.leads(&row), 2);
            Some(once(row).chain(cells).chain([leads]).collect())
        };
        let heading = [&["Row"], &sides[..], &["Best peer ÷ ours"]].concat();
        markdown(
            &heading,
            rows.iter().map(ToString::to_string).filter_map(line),
        )
    }

    /// `rows` come with their kinds. For each kind and each of `costs`, counts our wins and losses.
    pub fn standing(&self, costs: [&str; 2], rows: &[(&str, impl Display)]) -> String {
        let mut seen = BTreeSet::new();
        let kinds = rows
            .iter()
            .map(|row| row.0)
            .filter(|&kind| seen.insert(kind));
        let line = |kind: &str| {
            let tally = |cost: usize| {
                let rows = rows.iter().filter(|row| row.0 == kind);
                let leads = rows.filter_map(|(_, row)| self.leads(row).get(cost).copied());
                let leads = Vec::from_iter(leads);
                let ahead = leads.iter().filter(|&&lead| lead > LEVEL).count();
                let behind = leads.iter().filter(|&&lead| lead < 1.0 / LEVEL).count();
                let level = leads.len() - ahead - behind;
                let least = leads.into_iter().reduce(f64::min)?;
                Some([
                    format!("{ahead} / {level} / {behind}"),
                    format!("{least:.2}"),
                ])
            };
            Some([&[kind.to_string()][..], &tally(0)?, &tally(1)?].concat())
        };
        let heading = ["Rows", costs[0], "At worst", costs[1], "At worst"];
        format!(
            "How many rows are ahead of the best peer / within {:.0}% of it / behind, and the least \
             of best peer ÷ ours:\n\n{}",
            (LEVEL - 1.0) * 100.0,
            markdown(&heading, kinds.filter_map(line))
        )
    }
}

/// How many of the figures that `target` limits meet it, and those that do not.
pub fn score(target: &str, figures: impl Iterator<Item = (String, f64, f64)>) -> String {
    let (missed, met): (Vec<_>, Vec<_>) = figures.partition(|(_, ours, limit)| ours > limit);
    let (met, all) = (met.len(), met.len() + missed.len());
    let rounded = |figure: f64| (figure * 10.0).round() / 10.0;
    let miss = |(row, ours, limit)| format!("  - {row}: {} > {}\n", rounded(ours), rounded(limit));
    let missed = String::from_iter(missed.into_iter().map(miss));
    match all {
        0 => String::new(),
        _ => format!("- {target}: met by {met} of {all}\n{missed}"),
    }
}

pub fn slashed(figures: Vec<f64>, decimals: usize) -> String {
    Vec::from_iter(figures.iter().map(|figure| format!("{figure:.decimals$}"))).join(" / ")
}

/// Padded, so that it also reads well in a terminal.
fn markdown(heading: &[&str], body: impl Iterator<Item = Vec<String>>) -> String {
    let heading = Vec::from_iter(heading.iter().map(ToString::to_string));
    let mut lines = Vec::from_iter(once(heading).chain(body));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths = Vec::from_iter((0..lines[0].len()).filter_map(width));
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let padded = |(cell, width): (&String, &usize)| format!("| {cell:width$} ");
    let line = |line: &Vec<_>| String::from_iter(line.iter().zip(&widths).map(padded)) + "|\n";
    lines.iter().map(line).collect()
}
