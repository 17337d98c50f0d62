//! The speed targets on NVIDIA. A peer sets one only where it is right.

use super::chains::{self, CUB, LOOP, MERGE_SORT, WARP};
use super::rows;
use crate::case::{Case, Mask, Scope};
use crate::sheet::{BASELINE, Row, Score, Sheet};
use crate::side::{CLANG_23, OURS, OURS_BY_CLANG};
use gpuintrin_harness::examples::whole::rows::{Keys, Spread, Work};
use gpuintrin_model::Function::*;
use gpuintrin_model::{Op, Span::Whole, Type};
use std::collections::BTreeMap;

/// How many times as fast as a peer we mean to be, in latency and in throughput.
type Speedups = [Option<f64>; 2];
const LEVEL: Option<f64> = Some(1.0 / 1.03);

pub fn of_chains(sheet: &Sheet) -> Vec<Score> {
    let (rows, mut targets) = (sheet.by_name(), BTreeMap::<_, Vec<_>>::new());
    for (index, case) in sheet.among(chains::cases()) {
        let row = &sheet.rows[index];
        let separate = rows
            .get(
                &*Case {
                    is_separate: true,
                    ..case
                }
                .to_string(),
            )
            .filter(|_| !case.is_separate);
        let is_fold = matches!(case.call.function, With(..))
            || case.call.is_fold() && matches!(case.scope, Scope::Tile(_));
        for (cost, name) in ["latency", "throughput"].into_iter().enumerate() {
            let time = |side| row.figure(side, cost);
            for (peer, theirs, speedups) in [
                (CLANG_23.name, time(CLANG_23.name), over_clang_23(case)),
                (
                    "our clang build",
                    time(OURS_BY_CLANG.name),
                    [Some(1.0 / 1.05); 2],
                ),
                (CUB, time(CUB), over_cub(case)),
                (MERGE_SORT, time(MERGE_SORT), [Some(3.5); 2]),
                (
                    "the better of CUB and the loop",
                    time(CUB).into_iter().chain(time(LOOP)).reduce(f64::min),
                    [LEVEL.filter(|_| is_fold); 2],
                ),
                (
                    "our separate calls",
                    separate.and_then(|it| it.figure(OURS.name, cost)),
                    [None, Some(2.0)],
                ),
            ] {
                if let (Some(ours), Some(theirs), Some(speedup)) =
                    (time(OURS.name), theirs, speedups[cost])
                {
                    let target = format!("{}: {speedup:.2} times as fast as {peer}", row.kind);
                    targets.entry(target).or_default().push((
                        format!("{case}, {name}"),
                        ours,
                        theirs / speedup,
                    ));
                }
            }
        }
    }
    targets
        .into_iter()
        .map(|(target, figures)| Score(target, figures))
        .collect()
}

fn over_clang_23(case: Case) -> Speedups {
    match (case.scope, case.call.function) {
        (Scope::Wave(Mask::Full | Mask::Runtime), Fold(Whole, _, Type::U32 | Type::I32)) => {
            [Some(2.8); 2]
        }
        _ => [Some(1.0); 2],
    }
}

fn over_cub(case: Case) -> Speedups {
    // Only this library makes these reductions with `redux.sync`.
    let from_redux = match case.call.function {
        Fold(Whole, Op::Add | Op::Min | Op::Max, Type::U64 | Type::I64) => [Some(2.0); 2],
        Fold(Whole, Op::MinNum | Op::MaxNum, Type::F32) => [Some(2.0), Some(1.5)],
        _ => [None; 2],
    };
    match (case.scope, case.call.function) {
        (Scope::Wave(_), Fold(Whole, Op::Add, Type::F32)) => [Some(1.15); 2],
        (Scope::Wave(_), _) => from_redux.map(|lead| lead.or(LEVEL)),
        (Scope::Tile(WARP), Fold(..)) if !case.is_lone => from_redux,
        (_, ArgMax(_)) => [Some(2.0); 2],
        (_, Sort(_)) => [Some(1.0); 2],
        (_, Batch(..)) if !case.is_separate => [Some(1.0), None],
        (
            Scope::Block {
                threads,
                is_assumed: true,
            },
            Fold(..),
        ) => [(threads == 256).then_some(1.2), LEVEL],
        (Scope::Block { .. }, Fold(..)) => [Some(1.0 / 1.05); 2],
        _ => [None; 2],
    }
}

pub fn of_whole_kernels(sheet: &Sheet) -> Vec<Score> {
    let figures = |row: &Row| {
        let factor = match row.name.split('/').nth_back(1)? {
            "gemm" | "prefix_sums" => 1.15,
            "attention" | "sweep" | "stencil" | "convolution" | "search" => 1.1,
            _ if row.name.contains("/rust/") => 1.05,
            _ => 1.03,
        };
        Some((
            row.name.clone(),
            row.figure(OURS.name, 0)?,
            factor * row.best_peer(0)?,
        ))
    };
    let name = "Within 3% of the best peer in CUDA; in Rust within 5%, or 10 to 15% for the larger kernels";
    vec![Score(
        name.into(),
        sheet.rows.iter().filter_map(figures).collect(),
    )]
}

pub fn of_rows(sheet: &Sheet) -> Vec<Score> {
    let score = |side: &str| {
        let figures = |(index, case): (usize, rows::Case)| {
            let row = &sheet.rows[index];
            let limit =
                (row.best_peer(0)? / over_best_peer(case)).max(1.1 * row.figure(BASELINE, 0)?);
            Some((row.name.clone(), row.figure(side, 0)?, limit))
        };
        let name = format!("{side}: its lead over the best peer, or within 10% of a copy");
        Score(
            name,
            sheet
                .among(rows::cases())
                .into_iter()
                .filter_map(figures)
                .collect(),
        )
    };
    [OURS.name, OURS_BY_CLANG.name].map(score).into()
}

fn over_best_peer(case: rows::Case) -> f64 {
    match case {
        rows::Case::Many(kernel, Keys::Random) if kernel.1.is_power_of_two() => {
            match (kernel.0, kernel.1) {
                (Work::Sort, 4096) => 1.2,
                (Work::Sort, _) => 1.7,
                (Work::Argsort, 4096) => 1.6,
                (Work::Router, 64) => 1.8,
                _ => 2.0,
            }
        }
        rows::Case::Scatter(Spread::Uniform) => 1.0 / 1.05,
        rows::Case::Scatter(_) => 4.0,
        _ => 1.0 / 1.1,
    }
}
