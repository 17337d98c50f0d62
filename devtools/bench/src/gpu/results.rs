//! What a run found, in a form that travels as JSON.

use super::case::Case;
use crate::samples::Timing;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub card: String,
    pub multiprocessors: u32,
    pub nvcc: String,
    pub cub: String,
    pub samples: u32,
    /// Ours comes first.
    pub sides: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    /// One for each side.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Cell {
    Absent,
    Wrong(String),
    /// In nanoseconds: latency and throughput, or the one time of a whole-device row.
    Timed(Vec<Timing>),
}

impl Cell {
    pub fn timings(&self) -> &[Timing] {
        match self {
            Self::Timed(timings) => timings,
            _ => &[],
        }
    }
}

impl Results {
    /// The rows that were measured, in the order of [`Case::all`].
    pub fn cases(&self) -> impl Iterator<Item = (Case, &Row)> {
        Case::all()
            .into_iter()
            .filter_map(|case| Some((case, self.row(&case.to_string())?)))
    }

    pub fn row(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.name == name)
    }

    /// Empty if `side` lacks the function or gets it wrong.
    pub fn timings<'a>(&self, row: &'a Row, side: &str) -> &'a [Timing] {
        let column = self.sides.iter().position(|name| name == side);
        column.map_or(&[], |column| row.cells[column].timings())
    }

    /// How many times as fast as `peer` ours is, for each timing.
    pub fn speedups(&self, row: &Row, peer: &str) -> Vec<f64> {
        (self.timings(row, peer).iter().zip(row.cells[0].timings()))
            .map(|(theirs, ours)| theirs.median / ours.median)
            .collect()
    }

    /// The targets that the row misses, or `None` if no peer sets it one.
    pub fn misses(&self, case: Case, row: &Row) -> Option<Vec<String>> {
        let mut misses = None::<Vec<_>>;
        for goal in case.goals() {
            let speedups = self.speedups(row, goal.peer);
            let measures: &[_] = match case {
                Case::DeviceSum => &["time"],
                _ => &["latency", "throughput"],
            };
            for ((got, needed), measure) in speedups.into_iter().zip(goal.speedup).zip(measures) {
                let miss = || format!("{measure} {got:.3}x {}, not {needed:.2}x", goal.peer);
                (misses.get_or_insert_default()).extend((got < needed).then(miss));
            }
        }
        misses
    }

    /// Where this library or a variant of it gave a wrong answer.
    pub fn our_faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for row in &self.rows {
            for (side, cell) in self.sides.iter().zip(&row.cells) {
                if let (true, Cell::Wrong(why)) = (side.starts_with("ours"), cell) {
                    faults.push(format!("{} ({side}): {why}", row.name));
                }
            }
        }
        faults
    }
}

#[test]
fn only_a_peer_that_is_right_sets_a_target() {
    let timed = |times: [f64; 2]| Cell::Timed(times.map(|time| Timing::of(vec![time])).into());
    let results = |cells: [Cell; 3]| Results {
        card: String::new(),
        multiprocessors: 1,
        nvcc: String::new(),
        cub: String::new(),
        samples: 1,
        sides: ["ours", "clang-23", "CUB"].map(String::from).into(),
        rows: vec![Row {
            name: "lane_add_u64/full".into(),
            cells: cells.into(),
        }],
    };
    let misses = |results: &Results| {
        let (case, row) = results.cases().next().expect("the row has a real name");
        results.misses(case, row)
    };
    let wrong = || Cell::Wrong("why".into());

    let slow = results([timed([10.0, 10.0]), wrong(), timed([20.0, 19.0])]);
    assert_eq!(misses(&slow).unwrap(), ["throughput 1.900x CUB, not 2.00x"]);
    assert!(slow.our_faults().is_empty());
    assert_eq!(
        misses(&results([timed([1.0; 2]), wrong(), Cell::Absent])),
        None
    );
    let broken = results([wrong(), timed([1.0; 2]), Cell::Absent]);
    assert_eq!(broken.our_faults(), ["lane_add_u64/full (ours): why"]);
}
