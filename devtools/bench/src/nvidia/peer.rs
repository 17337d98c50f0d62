//! The peers that nvcc compiles, and their kernels.

use super::case::{Case, Mask, Row, WARP};
use crate::work::{Scope, Work};
use gpuintrin_c_tests::api::{Op, Span};
use gpuintrin_c_tests::tile::TileFunction;

pub const CUB: &str = "CUB";
/// CUB's documented sort. The column `CUB` has its bitonic one.
pub const MERGE_SORT: &str = "WarpMergeSort";
pub const LOOP: &str = "loop";

/// Each with its header.
pub const PEERS: [(&str, &str); 3] = [
    (CUB, "chain_cub.cuh"),
    (MERGE_SORT, "chain_cub.cuh"),
    (LOOP, "chain_loop.cuh"),
];

/// The name and the line of source of each kernel that `peer` offers for `row`. The fastest counts.
pub fn kernels(peer: &str, row: Row) -> Vec<(String, String)> {
    let calls = match (peer, row.case) {
        (CUB, case) => cub_calls(case),
        (LOOP, case) => loop_calls(case),
        (_, Case::Work(Work::Tile(TileFunction::Sort(_), width))) => {
            vec![format!("tile_merge_sort<{width}>(x)")]
        }
        _ => Vec::new(),
    };
    let kernel = |(index, call): (usize, &String)| {
        let name = format!("{}_by_{index}", row.kernel());
        let line = row.source_line(&name, None, call);
        (name, line)
    };
    calls.iter().enumerate().map(kernel).collect()
}

/// CUB takes no mask.
fn cub_calls(case: Case) -> Vec<String> {
    let work = match case {
        Case::Work(work) => Some(work),
        Case::Wave(span, op, ty, Mask::Full) => Work::like_masked(span, op, ty, WARP),
        _ => None,
    };
    let Some(work) = work else {
        return Vec::new();
    };
    let algorithms = match (work.scope(), work.span()) {
        (Scope::Tile(_), _) => return vec![work.template_call("")],
        (_, Some(Span::Whole)) => [
            "REDUCE_WARP_REDUCTIONS",
            "REDUCE_RAKING",
            "REDUCE_RAKING_COMMUTATIVE_ONLY",
        ],
        _ => ["SCAN_WARP_SCANS", "SCAN_RAKING", "SCAN_RAKING_MEMOIZE"],
    };
    algorithms
        .map(|it| work.template_call(&format!(", cub::BLOCK_{it}")))
        .into()
}

/// Unlike this library, a loop for groups knows their shape.
fn loop_calls(case: Case) -> Vec<String> {
    let of_group = |span, op: Op, width, stride| match span {
        Span::Whole => format!("tile_reduce<op_{op}, {width}, BUTTERFLY, {stride}>(x, mask)"),
        _ => format!("tile_scan<op_{op}, {width}, {stride}>(x, mask)"),
    };
    match case {
        Case::Wave(span, op, _, Mask::Eights) => vec![of_group(span, op, 8, 1)],
        Case::Wave(span, op, _, Mask::Interleaved) => vec![of_group(span, op, WARP, 4)],
        Case::Wave(..)
        | Case::DeviceSum
        | Case::Work(Work::Block {
            is_assumed: false, ..
        }) => Vec::new(),
        Case::Work(Work::Batch { count, .. }) => {
            let is_separate = true;
            vec![Work::Batch { count, is_separate }.template_call("")]
        }
        Case::Work(work @ Work::Own(Span::Whole, ..)) => [", BUTTERFLY", ", DOWN"]
            .map(|way| work.template_call(way))
            .into(),
        Case::Work(work) => vec![work.template_call("")],
    }
}
