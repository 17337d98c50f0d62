//! The speed targets on AMDGPU.

use super::Row;
use super::case::{Build, Case, Mask, OURS};
use super::count::Cost;
use crate::side::Side;
use gpuintrin_c_tests::api::{Function, Op, Route, Span};

pub struct Goal {
    pub text: &'static str,
    /// `None` if the goal says nothing of the row, else `Err` with the figures that miss it.
    pub judge: fn(&Row) -> Verdict,
}

type Verdict = Option<Result<(), String>>;

pub const GOALS: [Goal; 8] = [
    Goal {
        text: "Reductions and scans of a full wave execute no LDS operation",
        judge: |row| at_most(fold(row)?.2.lds, 0),
    },
    Goal {
        text: "Sums and scans execute no more than rocPRIM's, or 1.2 times with 64 bits",
        judge: as_cheap_as_rocprim,
    },
    Goal {
        text: "A run-time mask of all lanes executes at most 10 more",
        judge: covering_mask_is_cheap,
    },
    Goal {
        text: "Groups: the dearest way to split the wave executes at most twice the cheapest",
        judge: groups_are_not_taken_in_turn,
    },
    Goal {
        text: "read_first_lane, is_first_in_lane, shuffle_idx: no longer than clang 22's",
        judge: thin_as_clang_22,
    },
    Goal {
        text: "match_any executes no more than clang's",
        judge: match_any_as_clang,
    },
    Goal {
        text: "Blocks execute no more than rocPRIM's",
        judge: |row| block_as_rocprim(row, OURS),
    },
    Goal {
        text: "Blocks of a fixed size execute no more than rocPRIM's",
        judge: |row| block_as_rocprim(row, Build::FixedBlock),
    },
];

fn at_most(ours: u64, limit: u64) -> Verdict {
    Some(if ours <= limit {
        Ok(())
    } else {
        Err(format!("{ours} > {limit}"))
    })
}

/// A peer sets a target only where it is right.
fn peer(row: &Row, build: Build, mask: Mask) -> Option<&Cost> {
    row.cost(build, mask).filter(|cost| cost.wrong.is_none())
}

/// What the row combines, and our cost with a direct mask, if it is a reduction or scan.
fn fold(row: &Row) -> Option<(Span, Op, &Cost)> {
    let Case::Wave(Function::Fold(span, op, _)) = row.case else {
        return None;
    };
    Some((span, op, row.cost(OURS, Mask::Direct)?))
}

fn as_cheap_as_rocprim(row: &Row) -> Verdict {
    let (.., ours) = fold(row).filter(|&(span, op, _)| span != Span::Whole || op == Op::Add)?;
    let theirs = peer(row, Build::RocPrim, Mask::Direct)?.executed;
    match row.case.value_type().bits() {
        32 => at_most(ours.executed, theirs),
        _ => at_most(ours.executed, theirs * 6 / 5),
    }
}

fn covering_mask_is_cheap(row: &Row) -> Verdict {
    let direct = fold(row)?.2;
    let runtime = row.cost(OURS, Mask::Runtime)?;
    at_most(runtime.executed, direct.executed + 10)
}

/// A loop over the groups, or over a group's lanes, would differ by a factor of eight or more.
fn groups_are_not_taken_in_turn(row: &Row) -> Verdict {
    let groups = fold(row).and(row.cost(OURS, Mask::Groups))?;
    at_most(groups.executed, 2 * groups.least_executed)
}

fn thin_as_clang_22(row: &Row) -> Verdict {
    use Function::{IsFirstInLane, ReadFirst, Shuffle};
    let Case::Wave(ReadFirst(_) | IsFirstInLane | Shuffle(Route::Idx, _)) = row.case else {
        return None;
    };
    let theirs = peer(row, Build::C(Side::Clang22), Mask::Direct)?;
    at_most(row.cost(OURS, Mask::Direct)?.compiled, theirs.compiled)
}

fn match_any_as_clang(row: &Row) -> Verdict {
    let Case::Wave(Function::MatchAny(_)) = row.case else {
        return None;
    };
    let verdicts = Mask::ALL.into_iter().filter_map(|mask| {
        let clangs = [Side::Clang22, Side::Clang23].into_iter();
        let theirs = clangs.filter_map(|side| Some(peer(row, Build::C(side), mask)?.executed));
        let verdict = at_most(row.cost(OURS, mask)?.executed, theirs.min()?)?;
        Some(verdict.map_err(|figures| format!("{}: {figures}", mask.name())))
    });
    verdicts.reduce(Result::and)
}

fn block_as_rocprim(row: &Row, build: Build) -> Verdict {
    let Case::Block(..) = row.case else {
        return None;
    };
    let theirs = peer(row, Build::RocPrim, Mask::Direct)?;
    at_most(row.cost(build, Mask::Direct)?.executed, theirs.executed)
}
