//! The speed targets on AMDGPU. A peer sets one only where it is right.

use super::case::{Build, Case, Mask, Row};
use super::compile_time::CLANGS_HEADER;
use super::count::Cost;
use super::report::Counts;
use crate::sheet::score;
use crate::side::{OURS, Side};
use gpuintrin_c_tests::api::Function::{Fold, IsFirstInLane, MatchAny, ReadFirst, Shuffle};
use gpuintrin_c_tests::api::{Op, Route, Span};
use gpuintrin_c_tests::speed;

/// Ours over that of clang's own header.
const MOST_COMPILE_TIME: f64 = 1.2;

/// Gives our figure and its limit, if the target says anything of the row.
type Judge<'a> = &'a dyn Fn(Row, &Cost) -> Option<(u64, u64)>;

pub fn scores(counts: &Counts, rows: &[Row]) -> String {
    let of = |row: Row, build: Build| counts.sheet.right(row, build.side());
    let [ours, clang_22, clang_23] = Side::ALL.map(Build::C);
    let targets: [(&str, Judge); 7] = [
        (
            "A full wave's reductions and scans execute no LDS operation",
            &|row, cost| {
                matches!(row.1, Case::Wave(Fold(..), Mask::Direct)).then_some((cost.lds, 0))
            },
        ),
        (
            "Sums and scans keep up with rocPRIM's",
            &|row, cost| match row.1 {
                Case::Wave(Fold(span, op, ty), _) if span != Span::Whole || op == Op::Add => {
                    let theirs = of(row, Build::RocPrim)?.executed;
                    Some((cost.executed, speed::beside_rocprim(ty, theirs)))
                }
                _ => None,
            },
        ),
        (
            "A run-time mask of all lanes adds little",
            &|row, cost| match row.1 {
                Case::Wave(fold @ Fold(..), Mask::Runtime) => {
                    let direct = of(Row(row.0, Case::Wave(fold, Mask::Direct)), ours)?;
                    Some((cost.executed, speed::with_covering_mask(direct.executed)))
                }
                _ => None,
            },
        ),
        // A loop over the groups, or over a group's lanes, would differ by a factor of eight or more.
        (
            "The dearest groups execute at most twice the cheapest",
            &|row, cost| {
                let has_groups = matches!(row.1, Case::Wave(Fold(..), Mask::Groups));
                has_groups.then_some((cost.executed, 2 * cost.least_executed))
            },
        ),
        (
            "Thin functions are no longer than clang 22's",
            &|row, cost| match row.1 {
                Case::Wave(ReadFirst(_) | IsFirstInLane | Shuffle(Route::Idx, _), Mask::Direct) => {
                    Some((cost.compiled, of(row, clang_22)?.compiled))
                }
                _ => None,
            },
        ),
        ("match_any executes no more than clang's", &|row, cost| {
            let theirs = [clang_22, clang_23].map(|clang| Some(of(row, clang)?.executed));
            let least = theirs.into_iter().flatten().min()?;
            matches!(row.1, Case::Wave(MatchAny(_), _)).then_some((cost.executed, least))
        }),
        ("Blocks execute no more than rocPRIM's", &|row, cost| {
            let theirs = of(row, Build::RocPrim)?.executed;
            matches!(row.1, Case::Block { .. }).then_some((cost.executed, theirs))
        }),
    ];
    let mut text = String::new();
    for (target, judge) in targets {
        text += &score(
            target,
            rows.iter().filter_map(|&row| {
                let (figure, limit) = judge(row, of(row, ours)?)?;
                Some((row.to_string(), figure as f64, limit as f64))
            }),
        );
    }
    let times = counts.compile_time.0.keys().filter_map(|row| {
        let time = |side| Some(counts.compile_time.right(row, side)?.first()?.median);
        Some((
            row.clone(),
            time(OURS)?,
            time(CLANGS_HEADER)? * MOST_COMPILE_TIME,
        ))
    });
    text + &score(
        &format!("Compiling takes at most {MOST_COMPILE_TIME} times as long"),
        times,
    )
}
