//! The speed targets on NVIDIA. A peer sets one only where it is right.

use super::case::{Case, Mask, Row, WARP};
use super::peer::{CUB, LOOP, MERGE_SORT};
use crate::samples::Timing;
use crate::sheet::{Sheet, score};
use crate::side::{OURS, Side};
use crate::work::Work;
use gpuintrin_c_tests::api::{Op, Span, Type};
use gpuintrin_c_tests::tile::TileFunction::{ArgMax, Reduce, Sort};
use std::collections::BTreeMap;

const COSTS: [&str; 2] = ["latency", "throughput"];

/// How many times as fast as a peer we mean to be, in each of [`COSTS`].
type Speedups = [Option<f64>; 2];

const LEVEL: Option<f64> = Some(1.0 / 1.03);

pub fn scores(sheet: &Sheet<Vec<Timing>>, rows: &[Row]) -> String {
    let time = |row: Row, side: &str, cost: usize| Some(sheet.right(row, side)?.get(cost)?.median);
    let mut targets = BTreeMap::<_, Vec<_>>::new();
    let mut against =
        |peer, speedups: fn(Row) -> Speedups, theirs: &dyn Fn(Row, usize) -> Option<f64>| {
            for (&row, cost) in rows.iter().flat_map(|row| [(row, 0), (row, 1)]) {
                if let (Some(speedup), Some(ours), Some(theirs)) = (
                    speedups(row)[cost],
                    time(row, OURS, cost),
                    theirs(row, cost),
                ) {
                    let target = format!("{}: {speedup:.2} times as fast as {peer}", row.kind());
                    let figure = (format!("{row}, {}", COSTS[cost]), ours, theirs / speedup);
                    targets.entry(target).or_default().push(figure);
                }
            }
        };
    for (side, speedups) in [
        (Side::Clang23.name(), over_clang_23 as fn(Row) -> Speedups),
        (CUB, over_cub),
        (MERGE_SORT, |_| [Some(3.5); 2]),
    ] {
        against(side, speedups, &|row, cost| time(row, side, cost));
    }
    against("the better of CUB and the loop", over_both, &|row, cost| {
        [CUB, LOOP]
            .iter()
            .filter_map(|side| time(row, side, cost))
            .reduce(f64::min)
    });
    against("our separate calls", |_| [None, Some(2.0)], &|row, cost| {
        let Case::Work(Work::Batch {
            count,
            is_separate: false,
        }) = row.case
        else {
            return None;
        };
        let case = Case::Work(Work::Batch {
            count,
            is_separate: true,
        });
        time(Row { case, ..row }, OURS, cost)
    });
    (targets.into_iter())
        .map(|(target, figures)| score(&target, figures.into_iter()))
        .collect()
}

fn over_clang_23(row: Row) -> Speedups {
    match row.case {
        Case::Wave(Span::Whole, _, Type::U32 | Type::I32, Mask::Full | Mask::Runtime) => {
            [Some(2.8); 2]
        }
        _ => [Some(1.0); 2],
    }
}

fn over_cub(row: Row) -> Speedups {
    match row.case {
        Case::Wave(Span::Whole, Op::Add, Type::F32, _) => [Some(1.15); 2],
        Case::Wave(Span::Whole, op, ty, _) => from_redux(op, ty).map(|lead| lead.or(LEVEL)),
        Case::Wave(..) => [LEVEL; 2],
        Case::Work(Work::Tile(Reduce(op, ty), WARP)) if !row.is_lone => from_redux(op, ty),
        Case::Work(Work::Tile(ArgMax(_), _)) => [Some(2.0); 2],
        Case::Work(Work::Tile(Sort(_), _)) => [Some(1.0); 2],
        Case::Work(Work::Batch {
            is_separate: false, ..
        }) => [Some(1.0), None],
        Case::Work(Work::Block {
            threads,
            is_assumed: true,
            ..
        }) => [(threads == 256).then_some(1.2), LEVEL],
        Case::Work(Work::Block { .. }) | Case::DeviceSum => [Some(1.0 / 1.05); 2],
        Case::Work(_) => [None; 2],
    }
}

/// The reductions that only we make with `redux.sync`.
fn from_redux(op: Op, ty: Type) -> Speedups {
    match (op, ty) {
        (Op::Add | Op::Min | Op::Max, Type::U64 | Type::I64) => [Some(2.0); 2],
        (Op::MinNum | Op::MaxNum, Type::F32) => [Some(2.0), Some(1.5)],
        _ => [None; 2],
    }
}

fn over_both(row: Row) -> Speedups {
    match row.case {
        Case::Work(work @ (Work::Tile(..) | Work::Own(..))) if work.span().is_some() => [LEVEL; 2],
        _ => [None; 2],
    }
}
