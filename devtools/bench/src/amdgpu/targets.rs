//! The speed targets on AMDGPU. A peer sets one only where it is right.

use super::case::{Build, Case, Mask, Row};
use super::compile_time::CLANGS_HEADER;
use super::count::Cost;
use super::report::Counts;
use crate::sheet::score;
use crate::side::{OURS, Side};
use crate::work::{Scope, Work};
use gpuintrin_c_tests::api::Function::{Fold, IsFirstInLane, MatchAny, ReadFirst, Shuffle};
use gpuintrin_c_tests::api::{Op, Route::Idx, Span, Type};
use gpuintrin_c_tests::tile::TileFunction::Reduce;

/// Ours over that of clang's own header.
const MOST_COMPILE_TIME: f64 = 1.2;

/// Gives our figure and its limit, if the target says anything of the row.
type Judge<'a> = &'a dyn Fn(Row, &Cost) -> Option<(u64, u64)>;

pub fn scores(counts: &Counts, rows: &[Row]) -> String {
    let of = |row: Row, build: Build| counts.sheet.right(row, build.side());
    let [ours, clang_22, clang_23] = Side::ALL.map(Build::C);
    let mut text = String::new();
    let mut target = |name, judge: Judge| {
        let figures = |&row: &Row| {
            let (figure, limit) = judge(row, of(row, ours)?)?;
            Some((row.to_string(), figure as f64, limit as f64))
        };
        text += &score(name, rows.iter().filter_map(figures));
    };

    target("Full waves reduce and scan with no LDS", &|row, cost| {
        let is_whole_tile =
            matches!(row.1, Case::Work(Work::Tile(_, width)) if width == row.0.wave_size);
        (is_whole_tile || matches!(row.1, Case::Wave(Fold(..), Mask::Direct)))
            .then_some((cost.lds, 0))
    });
    target("Sums and scans keep up with rocPRIM's", &|row, cost| {
        let Case::Wave(Fold(span, op, ty), _) = row.1 else {
            return None;
        };
        let theirs = of(row, Build::RocPrim)?.executed;
        let limit = if ty.bits() == 64 {
            theirs * 6 / 5
        } else {
            theirs
        };
        (span != Span::Whole || op == Op::Add).then_some((cost.executed, limit))
    });
    target("A run-time mask of all lanes adds little", &|row, cost| {
        let Case::Wave(fold @ Fold(..), Mask::Runtime) = row.1 else {
            return None;
        };
        let direct = of(Row(row.0, Case::Wave(fold, Mask::Direct)), ours)?;
        Some((cost.executed, direct.executed + 10))
    });
    // A loop over the groups, or over a group's lanes, would differ by a factor of eight or more.
    target("No grouping costs over twice another", &|row, cost| {
        let has_groups = matches!(row.1, Case::Wave(Fold(..), Mask::Groups));
        has_groups.then_some((cost.executed, 2 * cost.least_executed))
    });
    target("Thin functions are as short as clang 22's", &|row, cost| {
        let Case::Wave(function, Mask::Direct) = row.1 else {
            return None;
        };
        let is_thin = matches!(function, ReadFirst(_) | IsFirstInLane | Shuffle(Idx, _));
        is_thin.then_some((cost.compiled, of(row, clang_22)?.compiled))
    });
    target("match_any executes no more than clang's", &|row, cost| {
        let theirs = [clang_22, clang_23].map(|clang| Some(of(row, clang)?.executed));
        let least = theirs.into_iter().flatten().min()?;
        matches!(row.1, Case::Wave(MatchAny(_), _)).then_some((cost.executed, least))
    });
    let as_rocprim = |row: Row, cost: &Cost, applies: fn(Work) -> bool| match row.1 {
        Case::Work(work) if applies(work) => {
            Some((cost.executed, of(row, Build::RocPrim)?.executed))
        }
        _ => None,
    };
    target("Tiles execute no more than rocPRIM's", &|row, cost| {
        as_rocprim(row, cost, |work| matches!(work.scope(), Scope::Tile(_)))
    });
    target("Blocks of an assumed size do likewise", &|row, cost| {
        as_rocprim(row, cost, |work| work.promise().is_some())
    });
    target("The tile sum of f32 is short", &|row, cost| {
        let Case::Work(Work::Tile(Reduce(Op::Add, Type::F32), width)) = row.1 else {
            return None;
        };
        let most = match (row.0.gpu, width) {
            ("gfx942", 8) => 14,
            ("gfx942", 64) => 23,
            ("gfx1100", 8) => 12,
            ("gfx1100", 32) => 17,
            _ => return None,
        };
        Some((cost.compiled, most))
    });

    let times = counts.compile_time.0.keys().filter_map(|row| {
        let time = |side| Some(counts.compile_time.right(row, side)?.first()?.median);
        let limit = time(CLANGS_HEADER)? * MOST_COMPILE_TIME;
        Some((row.clone(), time(OURS)?, limit))
    });
    let name = format!("Compiling takes at most {MOST_COMPILE_TIME} times as long");
    text + &score(&name, times)
}
