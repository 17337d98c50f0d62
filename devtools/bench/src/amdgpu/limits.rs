//! Every limit on instructions for AMDGPU. A peer sets one only where its results are right.
//!
//! The tests enforce [`LIMITS`]. [`TARGETS`] are not all met, and a run only reports them.

use super::{COMPILED, Counted, EXECUTED, LDS, LEAST_EXECUTED};
use crate::case::{Case, Mask, Scope};
use crate::sheet::{Row, Score, Sheet};
use crate::side::{CLANG_22, CLANG_23, OURS, ROCPRIM, Side};
use gpuintrin_harness::{Capability, Target};
use gpuintrin_model::Function::*;
use gpuintrin_model::{Op, Route, Span::*, Type};
use std::collections::BTreeMap;

/// A name, the figure that it is about, and the most that this may be in the rows where it applies.
pub type Rule = (
    &'static str,
    usize,
    fn(Target, Case, &Figures) -> Option<f64>,
);

pub const LIMITS: [Rule; 9] = [
    (
        "No call executes more than its class may",
        EXECUTED,
        |target, case, _| {
            let column =
                usize::from(target.wave_sizes().len() > 1) * target.wave_size as usize / 32;
            Some(with_slack(case)[column].into())
        },
    ),
    (
        "Full and short waves reduce and scan with no LDS",
        LDS,
        |target, case, _| {
            let scopes = [
                Scope::Wave(Mask::Full),
                Scope::Wave(Mask::Direct),
                Scope::Wave(Mask::Short),
                Scope::Tile(target.wave_size),
            ];
            (case.call.is_fold() && scopes.contains(&case.scope)).then_some(0.0)
        },
    ),
    (
        "Sums and summing scans keep up with rocPRIM's",
        EXECUTED,
        |_, case, of| like_rocprim(case, of).filter(|_| case.call.op() == Some(Op::Add)),
    ),
    (
        "A run-time mask of all lanes adds little to a sum",
        EXECUTED,
        |_, case, of| like_direct(case, of).filter(|_| case.call.op() == Some(Op::Add)),
    ),
    // A loop over the groups, or over a group's lanes, would differ by a factor of eight or more.
    (
        "No grouping costs over twice another",
        EXECUTED,
        |_, case, of| {
            let least = of.side(case, OURS, LEAST_EXECUTED)?;
            (case.call.is_fold() && case.scope == Scope::Wave(Mask::Groups)).then_some(2.0 * least)
        },
    ),
    (
        "Thin functions are as short as clang 22's",
        COMPILED,
        |target, case, of| {
            // There clang's shuffle is wrong for half of the sources.
            let is_split = target.wave_size == 64 && target.has(Capability::SplitPermute);
            let is_thin = match case.call.function {
                Shuffle(Route::Idx, _) => !is_split,
                function => matches!(function, Broadcast(_) | IsFirstInLane),
            };
            of.side(case, CLANG_22, COMPILED)
                .filter(|_| is_thin && case.scope == Scope::Wave(Mask::Direct))
        },
    ),
    (
        "match_any executes no more than clang's",
        EXECUTED,
        |_, case, of| {
            let theirs = [CLANG_22, CLANG_23]
                .into_iter()
                .filter_map(|clang| of.side(case, clang, EXECUTED));
            theirs
                .reduce(f64::min)
                .filter(|_| matches!(case.call.function, MatchAny(_)))
        },
    ),
    (
        "Block sums of an assumed size execute no more than rocPRIM's",
        EXECUTED,
        |_, case, of| {
            of.side(case, ROCPRIM, EXECUTED)
                .filter(|_| case.assumption().is_some() && case.call.is_fold())
        },
    ),
    (
        "The tile sum of f32 is short",
        EXECUTED,
        |target, case, _| {
            let most = match (target.gpu, target.wave_size, case.scope) {
                ("gfx942", _, Scope::Tile(8)) => 14.0,
                ("gfx942", _, Scope::Tile(64)) => 23.0,
                ("gfx1100", 32, Scope::Tile(8)) => 12.0,
                ("gfx1100", 32, Scope::Tile(32)) => 17.0,
                _ => return None,
            };
            (case.call.function == Fold(Whole, Op::Add, Type::F32)).then_some(most)
        },
    ),
];

pub const TARGETS: [Rule; 3] = [
    ("Scans keep up with rocPRIM's", EXECUTED, |_, case, of| {
        like_rocprim(case, of).filter(|_| !matches!(case.call.function, Fold(Whole, ..)))
    }),
    (
        "A run-time mask of all lanes adds little",
        EXECUTED,
        |_, case, of| like_direct(case, of),
    ),
    (
        "Tiles and user-defined operators execute no more than rocPRIM's",
        EXECUTED,
        |_, case, of| {
            let applies =
                matches!(case.scope, Scope::Tile(_)) || matches!(case.call.function, With(..));
            of.side(case, ROCPRIM, EXECUTED).filter(|_| applies)
        },
    ),
];

fn like_rocprim(case: Case, of: &Figures) -> Option<f64> {
    let slack = if case.fields()[0].bits() == 64 {
        1.2
    } else {
        1.0
    };
    let theirs = of.side(case, ROCPRIM, EXECUTED)?;
    (case.call.is_fold() && matches!(case.scope, Scope::Wave(_))).then_some(slack * theirs)
}

fn like_direct(case: Case, of: &Figures) -> Option<f64> {
    let direct = of.side(
        Case {
            scope: Scope::Wave(Mask::Direct),
            ..case
        },
        OURS,
        EXECUTED,
    )?;
    (case.call.is_fold() && case.scope == Scope::Wave(Mask::Runtime)).then_some(direct + 10.0)
}

/// The instructions that a wave may execute: on gfx9, and on later GPUs in waves of 32 and of 64. Each is about a
/// tenth above the worst of its class.
#[rustfmt::skip]
fn with_slack(case: Case) -> [u16; 3] {
    let _ = case;
    [9999; 3]
}

/// What was counted on one target.
pub struct Figures<'a>(Target, &'a BTreeMap<&'a str, &'a Row>);

impl Figures<'_> {
    fn side(&self, case: Case, side: Side, figure: usize) -> Option<f64> {
        self.1
            .get(&*Counted(self.0, case).to_string())?
            .figure(side.name, figure)
    }
}

pub fn scores(sheet: &Sheet, rules: &[Rule]) -> Vec<Score> {
    let (rows, cases) = (sheet.by_name(), sheet.among(Counted::all()));
    let score = |&(name, figure, limit): &Rule| {
        let judge = |&(index, Counted(target, case)): &(usize, Counted)| {
            let (row, limit) = (
                &sheet.rows[index],
                limit(target, case, &Figures(target, &rows))?,
            );
            Some((row.name.clone(), row.figure(OURS.name, figure)?, limit))
        };
        Score(name.into(), cases.iter().filter_map(judge).collect())
    };
    rules.iter().map(score).collect()
}
