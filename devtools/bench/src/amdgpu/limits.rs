//! Every limit on instructions for AMDGPU. A peer sets one only where its results are right.
//!
//! The tests enforce [`LIMITS`]. [`TARGETS`] are not all met, and a run only reports them.

use super::{COMPILED, Counted, EXECUTED, LDS, LEAST_EXECUTED};
use crate::case::{Case, Mask, Scope};
use crate::sheet::{Row, Score, Sheet};
use crate::side::{CLANG_22, CLANG_23, OURS, OURS_AS_HIP, ROCPRIM, Side};
use gpuintrin_harness::{Capability, Target};
use gpuintrin_model::Function::*;
use gpuintrin_model::{Op, Operator::Affine, Route, Span::*, Type};
use std::collections::BTreeMap;

/// A name, the figure that it is about, and the most that this may be in the rows where it applies.
pub type Rule = (
    &'static str,
    usize,
    fn(Target, Case, &Figures) -> Option<f64>,
);

pub const LIMITS: [Rule; 10] = [
    (
        "No call executes more than its class may",
        EXECUTED,
        |target, case, _| Some(with_slack(target, case).into()),
    ),
    (
        "Full and short waves reduce and scan with no LDS",
        LDS,
        |target, case, _| {
            let scopes = [Mask::Full, Mask::Direct, Mask::Short].map(Scope::Wave);
            // A tile's exclusive sum of floats ends in a shuffle, which RDNA's DPP cannot make across 64 lanes.
            let shifts = target.wave_size > target.wave_sizes()[0]
                && matches!(
                    case.call.function,
                    Fold(Exclusive, _, Type::F32 | Type::F64)
                );
            let applies = scopes.contains(&case.scope)
                || case.scope == Scope::Tile(target.wave_size) && !shifts;
            (case.call.is_fold() && applies).then_some(0.0)
        },
    ),
    (
        "Sums and scans keep up with rocPRIM's",
        EXECUTED,
        |_, case, of| {
            let slack = if case.fields()[0].bits() == 64 {
                1.2
            } else {
                1.0
            };
            let applies = matches!(
                (case.scope, case.call.function),
                (
                    Scope::Wave(_),
                    Fold(Prefix | Exclusive, ..) | Fold(_, Op::Add, _)
                )
            );
            Some(slack * of.side(case, ROCPRIM, EXECUTED).filter(|_| applies)?)
        },
    ),
    (
        "A run-time mask of all lanes adds little",
        EXECUTED,
        |_, case, of| {
            let direct = of.side(
                Case {
                    scope: Scope::Wave(Mask::Direct),
                    ..case
                },
                OURS,
                EXECUTED,
            )?;
            (case.call.is_fold() && case.scope == Scope::Wave(Mask::Runtime))
                .then_some(direct + 10.0)
        },
    ),
    // A loop over the groups, or over a group's lanes, would differ by a factor of eight or more.
    (
        "No grouping costs over twice another",
        EXECUTED,
        |target, case, of| {
            // In waves of 64, gfx10 fetches from the other half a lane at a time.
            let has_loop = is_split(target) && !target.has(Capability::Permlane64);
            let least = of.side(case, OURS, LEAST_EXECUTED).filter(|_| !has_loop)?;
            (case.call.is_fold() && case.scope == Scope::Wave(Mask::Groups)).then_some(2.0 * least)
        },
    ),
    (
        "Tiles and user-defined operators stay near rocPRIM's",
        EXECUTED,
        |_, case, of| Some(1.35 * like_rocprim(case, of)?),
    ),
    (
        "Thin functions are as short as clang 22's",
        COMPILED,
        |target, case, of| {
            let is_thin = match case.call.function {
                // There clang's shuffle is wrong for half of the sources.
                Shuffle(Route::Idx, _) => !is_split(target),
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

pub const TARGETS: [Rule; 1] = [(
    "Tiles and user-defined operators execute no more than rocPRIM's",
    EXECUTED,
    |_, case, of| like_rocprim(case, of),
)];

fn like_rocprim(case: Case, of: &Figures) -> Option<f64> {
    let applies = matches!(case.scope, Scope::Tile(_)) || matches!(case.call.function, With(..));
    of.side(case, ROCPRIM, EXECUTED).filter(|_| applies)
}

/// Whether `ds_bpermute` stays within a half of the wave.
fn is_split(target: Target) -> bool {
    target.wave_size == 64 && target.has(Capability::SplitPermute)
}

/// The instructions that a wave may execute, about a tenth above the worst of its class. For values of 32 and of 64
/// bits, each row has gfx9, later GPUs in waves of 32, gfx10 in waves of 64, and later GPUs in waves of 64.
#[rustfmt::skip]
fn with_slack(target: Target, case: Case) -> u16 {
    use {Mask::*, Scope::*};
    let row = match (case.scope, case.call.function) {
        (Wave(Short), Fold(Whole, ..))       => [[ 110,   80,   65,   90], [ 135,  145,  120,  170]],
        (Wave(Groups), Fold(Whole, ..))      => [[ 190,  215,  750,  250], [ 230,  230, 1350,  295]],
        (Wave(_), Fold(Whole, ..))           => [[  45,   45,   40,   45], [  55,   55,   50,   60]],
        (Wave(Short), Fold(Suffix, ..))      => [[ 120,   50,   45,   55], [ 225,  100,   85,  115]],
        (Wave(Groups), Fold(..))             => [[ 245,  240, 1075,  350], [ 290,  285, 1975,  450]],
        (Wave(_), Fold(Suffix, ..))          => [[  55,   45,   40,   50], [ 110,   95,   75,  105]],
        (Wave(_), Fold(..))                  => [[  50,   50,   50,   60], [  80,   75,   65,   85]],
        (Wave(Groups), Shuffle(..))          => [[  15,   24,  350,   50], [  17,   28,  675,   75]],
        (Wave(Short), Shuffle(..))           => [[  15,   24,  195,   90], [  17,   28,  375,  150]],
        (_, Shuffle(..))                     => [[  15,   24,  185,   50], [  17,   28,  350,   75]],
        (Wave(Groups), Broadcast(_))         => [[ 725,  425,  675,  850], [ 800,  475,  750,  875]],
        (_, Broadcast(_))                    => [[  11,   11,   10,   11], [  14,   14,   13,   14]],
        (Wave(Groups), MatchAll(_))          => [[  50,   50,  350,   80], [  50,   50,  625,  105]],
        (_, MatchAny(_))                     => [[  85,  100,   70,  100], [  85,  110,   75,  105]],
        (_, MatchAll(_) | IsFirstInLane)     => [[  35,   35,   35,   35], [  29,   30,   28,   35]],
        (Tile(_), With(_, Affine))           => [[  90,   80,   75,   95], [0; 4]],
        (Tile(_), With(..))                  => [[ 195,  220,  200,  270], [0; 4]],
        (Tile(_), Fold(Whole, ..))           => [[  40,   35,   28,   35], [  55,   45,   40,   50]],
        (Tile(_), Fold(..))                  => [[  45,   50,   55,   80], [  75,   70,   85,  125]],
        (_, ArgMax(_))                       => [[  60,   40,   40,   55], [0; 4]],
        (_, Batch(..))                       => [[ 105,   70,   65,   70], [0; 4]],
        (_, Sort(_))                         => [[ 130,  130,  100,  130], [0; 4]],
        (_, With(Whole, _))                  => [[ 215,  200, 1900,  235], [0; 4]],
        (_, With(..))                        => [[ 255,  295,  260,  350], [0; 4]],
        (Block { is_assumed: true, .. }, _)  => [[  65,   75,   65,   85], [0; 4]],
        (Block { .. }, Fold(Whole, ..))      => [[ 165,  140,  125,  165], [ 195,  210,  185,  255]],
        (Block { .. }, _)                    => [[  95,  115,   90,  125], [ 120,  145,  115,  155]],
        _ => unreachable!("{case} has no limit"),
    };
    let column = match (target.wave_sizes(), target.wave_size) {
        ([_], _) => 0,
        (_, 32) => 1,
        _ => 2 + usize::from(target.has(Capability::Permlane64)),
    };
    row[usize::from(case.fields()[0].bits() == 64)][column]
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

pub fn all_scores(sheet: &Sheet) -> Vec<Score> {
    let as_hip = |row: &Row| {
        let [hip, bitcode] = [OURS_AS_HIP, OURS].map(|side| row.figure(side.name, EXECUTED));
        Some((row.name.clone(), hip?, 1.02 * bitcode?))
    };
    let name = "The generated bodies execute within 2% of the bitcode";
    let mut all = scores(sheet, &[&LIMITS[..], &TARGETS].concat());
    all.push(Score(
        name.into(),
        sheet.rows.iter().filter_map(as_hip).collect(),
    ));
    all
}
