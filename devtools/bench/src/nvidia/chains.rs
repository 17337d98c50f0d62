//! Single calls, timed as a chain in which each waits for the last.

use super::{Card, Contender, KERNELS_PER_FILE, Sources, targets};
use crate::case::{Case, Mask, POISON, Scope, mismatch};
use crate::sheet::{Benchmark, Row, Sheet, is_peer};
use crate::side::{self, Side};
use anyhow::Result;
use gpuintrin_harness::gpu::Buffer;
use gpuintrin_harness::{Bundle, Launch, Vendor};
use gpuintrin_model::Function::*;
use gpuintrin_model::{Call, Machine, Op, Span, Team, Type};
use std::collections::BTreeSet;
use std::path::Path;

pub const WARP: u32 = 32;
pub const CUB: &str = "CUB";
/// CUB's documented sort. The column `CUB` has its bitonic one.
pub const MERGE_SORT: &str = "WarpMergeSort";
pub const LOOP: &str = "loop";
const OUR_HEADER: &str = "chain_gpuintrin.h";
/// The inputs repeat after this many threads, which is also what a multiprocessor holds.
const PERIOD: u32 = 2048;
/// A timed chain takes about this long, so that the launch itself is under 1% of it.
const NANOSECONDS_PER_CHAIN: f64 = 500e3;

pub const CHAINS: Benchmark = Benchmark {
    name: "nvidia",
    rows: || {
        cases()
            .iter()
            .map(|it| (it.to_string(), it.kind()))
            .collect()
    },
    costs: &["Latency", "Throughput"],
    decimals: 1,
    // In two tables, because the peers differ.
    shown: &[
        &[
            "tile_add_f32/8",
            "tile_add_f32/8/lone",
            "tile_add_u64/32",
            "tile_prefix_scan_add_u32/32",
            "tile_reduce_with/welford/32",
            "block_scan_with/affine/256/assumed",
            "tile_batch_add_f32/8",
            "tile_argmax_f32/32",
            "tile_sort_u32/32",
            "block_reduce_add_f32/256/assumed",
            "block_scan_add_u32/256/assumed",
            "block_reduce_add_f32/256",
        ],
        &[
            "lane_add_u32/full",
            "lane_add_u64/full",
            "lane_add_f32/full",
            "lane_maxnum_f32/full",
            "prefix_scan_add_u32/full",
            "prefix_scan_min_u64/full",
            "lane_add_f32/runtime",
            "prefix_scan_add_f32/odd",
            "lane_add_f32/eights",
        ],
    ],
    targets: targets::of_chains,
};

/// Those of a kind are together.
pub fn cases() -> Vec<Case> {
    use {Op::*, Type::*};
    let mut only_chained = Vec::new();
    for mask in [Mask::Full, Mask::Runtime, Mask::Prefix, Mask::Odd] {
        let folds = Call::basic(Team::Wave)
            .into_iter()
            .filter(|call| call.is_fold());
        only_chained.extend(folds.map(|call| Case::new(call, Scope::Wave(mask))));
    }
    only_chained.extend(Case::of_blocks(false));

    let mut both = Case::of_tiles(&[2, 4, 8, 16, WARP]);
    let in_warp = |function| Case::new(Team::Tile.call(function), Scope::Tile(WARP));
    for count in [4, 8] {
        both.extend([false, true].map(|is_separate| Case {
            count,
            is_separate,
            ..in_warp(Batch(Add, F32))
        }));
    }
    both.extend([ArgMax(U32), ArgMax(F32), Sort(U32), Sort(F32)].map(in_warp));
    both.extend(Case::of_blocks(true));
    for (mask, span) in [Mask::Eights, Mask::Interleaved]
        .map(|mask| [(mask, Span::Whole), (mask, Span::Prefix)])
        .concat()
    {
        let operators = [(Add, U32), (Add, U64), (Add, F32), (MaxNum, F32)];
        both.extend(
            operators
                .map(|(op, ty)| Case::new(Team::Wave.call(Fold(span, op, ty)), Scope::Wave(mask))),
        );
    }
    let lone = Vec::from_iter(both.iter().map(|&case| Case {
        is_lone: true,
        ..case
    }));
    [only_chained, both, lone].concat()
}

/// The masks of one group that are arguments share a kernel.
fn kernel_case(case: Case) -> Case {
    match case.scope {
        Scope::Wave(Mask::Prefix | Mask::Odd) => Case {
            scope: Scope::Wave(Mask::Runtime),
            ..case
        },
        _ => case,
    }
}

/// The line for the kernel `name`, in which `call` is an expression in `x`.
fn source_line(case: Case, name: &str, assumption: Option<String>, call: &str) -> String {
    let prologue = match case.scope {
        Scope::Wave(Mask::Runtime) => "if (!(mask >> THREAD % 32 & 1)) return".into(),
        Scope::Wave(Mask::Eights) => "mask <<= THREAD & 24".into(),
        Scope::Wave(Mask::Interleaved) => "mask <<= THREAD & 3".into(),
        _ => assumption.unwrap_or_default(),
    };
    let form = if case.is_lone { "LONE" } else { "CHAIN" };
    format!(
        "{form}({name}, {}, u{}, {prologue}, ({call}))",
        case.c_type(),
        case.fields()[0].bits()
    )
}

/// The kernels of `cases` on `side`'s `<gpuintrin.h>`.
fn lines_in_c(side: Side, cases: &[Case]) -> Vec<String> {
    let (mut lines, mut seen) = (Vec::new(), BTreeSet::new());
    for case in cases
        .iter()
        .copied()
        .map(kernel_case)
        .filter(|it| seen.insert(it.kernel()))
    {
        let Some(call) = side.spelling(case.call) else {
            continue;
        };
        let (name, call) = (case.kernel(), case.in_c(call));
        lines.push(source_line(case, &name, case.assumption(), &call));
        // With all 64 bits set, clang's header is faster, but wrong for most suffix scans.
        if is_peer(side.name) && case.scope == Scope::Wave(Mask::Full) {
            let call = call.replace("~0ull", "~0u");
            lines.push(source_line(case, &format!("{name}_by_32"), None, &call));
        }
    }
    lines
}

pub fn add_to(bundle: &Bundle, side: Side) -> Result<()> {
    let source = side::source("chains.c", OUR_HEADER, &lines_in_c(side, &cases()))?;
    bundle.add(
        &format!("ptx/{}/chains.ptx", side.name),
        &side.compile(&source, bundle.targets()[0]).run()?,
    )
}

/// Each way that a peer has to make the call. The fastest counts.
fn algorithms(peer: &str, case: Case) -> Vec<String> {
    let with = |arguments: &[&str]| {
        Vec::from_iter(arguments.iter().filter_map(|more| case.in_cpp(WARP, more)))
    };
    match (peer, case.scope, case.call.function) {
        (MERGE_SORT, _, Sort(_)) => vec![format!("tile_merge_sort<{WARP}>(x)")],
        // CUB takes no mask.
        (CUB, Scope::Wave(Mask::Full) | Scope::Tile(_), _) => with(&[""]),
        (CUB, Scope::Block { .. }, Fold(Span::Whole, ..) | With(Span::Whole, _)) => with(&[
            ", cub::BLOCK_REDUCE_WARP_REDUCTIONS",
            ", cub::BLOCK_REDUCE_RAKING",
            ", cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY",
        ]),
        (CUB, Scope::Block { .. }, _) => with(&[
            ", cub::BLOCK_SCAN_WARP_SCANS",
            ", cub::BLOCK_SCAN_RAKING",
            ", cub::BLOCK_SCAN_RAKING_MEMOIZE",
        ]),
        // Unlike this library, a loop for groups knows their shape.
        (LOOP, Scope::Wave(mask @ (Mask::Eights | Mask::Interleaved)), Fold(span, op, _)) => {
            let (width, stride) = if mask == Mask::Eights {
                (8, 1)
            } else {
                (WARP, 4)
            };
            vec![match span {
                Span::Whole => {
                    format!("tile_reduce<op_{op}, {width}, BUTTERFLY, {stride}>(x, mask)")
                }
                _ => format!("tile_scan<op_{op}, {width}, {stride}>(x, mask)"),
            }]
        }
        (
            LOOP,
            Scope::Wave(_)
            | Scope::Block {
                is_assumed: false, ..
            },
            _,
        ) => Vec::new(),
        (LOOP, _, Batch(..)) => Vec::from_iter(
            Case {
                is_separate: true,
                ..case
            }
            .in_cpp(WARP, ""),
        ),
        (LOOP, _, With(Span::Whole, _)) => with(&[", BUTTERFLY", ", DOWN"]),
        (LOOP, ..) => with(&[""]),
        _ => Vec::new(),
    }
}

/// Writes the sources of the peers and of `our_columns` into `folder`.
pub fn kernels_and_sources(
    sheet: &Sheet,
    our_columns: &[String],
    folder: &Path,
) -> Result<(BTreeSet<String>, Sources)> {
    let (cases, mut sources) = (
        Vec::from_iter(sheet.among(cases()).into_iter().map(|it| it.1)),
        Vec::new(),
    );
    let mut add = |side: &str, header, lines: &[String]| {
        lines.chunks(KERNELS_PER_FILE).try_for_each(|lines| {
            let path = folder.join(format!("{}.cu", sources.len()));
            sources.push((side.into(), path.clone()));
            side::write(&path, side::source_text(header, lines))
        })
    };
    for column in our_columns {
        add(column, OUR_HEADER, &lines_in_c(side::OURS, &cases))?;
    }
    for (peer, header) in [
        (CUB, "chain_cub.cuh"),
        (MERGE_SORT, "chain_cub.cuh"),
        (LOOP, "chain_loop.cuh"),
    ] {
        let lines = |&case: &Case| {
            let line = move |(index, call): (_, String)| {
                source_line(case, &format!("{}_by_{index}", case.kernel()), None, &call)
            };
            algorithms(peer, case).into_iter().enumerate().map(line)
        };
        add(peer, header, &Vec::from_iter(cases.iter().flat_map(lines)))?;
    }
    Ok((
        cases
            .into_iter()
            .map(|case| kernel_case(case).kernel())
            .collect(),
        sources,
    ))
}

pub fn measure(card: &Card, case: Case, samples: u32, row: &mut Row) -> Result<()> {
    let (gpu, rng) = (card.gpu, &mut fastrand::Rng::new());
    let machine = Machine {
        vendor: Vendor::Nvidia,
        wave_size: WARP,
    };
    let size = case.size(WARP).max(WARP);
    let blocks = Vec::from_iter((0..PERIOD / size).map(|_| case.inputs(rng, WARP, 0)));
    let expected = Vec::from_iter(
        blocks
            .iter()
            .flat_map(|block| case.expected(machine, block)),
    );
    let inputs = Vec::from_iter(
        blocks
            .iter()
            .flatten()
            .flat_map(|lane| lane.record.iter().copied()),
    );

    let (all_threads, threads) = (
        gpu.multiprocessors() * PERIOD,
        if size == WARP { 256 } else { size },
    );
    // For latency, and for throughput.
    let launches = [
        Launch::linear(1, size),
        Launch::linear(all_threads / threads, threads),
    ];
    let mut results = vec![0_u64; all_threads as usize * case.fields().len()];
    let (inputs, mut outputs): (Buffer, Buffer) = (
        gpu.upload(bytemuck::cast_slice(&inputs))?,
        gpu.zeros(2 * results.len())?,
    );
    let first_arguments =
        [inputs.address(), outputs.address(), blocks[0][0].mask].map(u64::to_le_bytes);
    let queue = |contender: &Contender, launch, calls: u32| {
        let ([a, b, c], [d, e, f]) = (&first_arguments, &[PERIOD, calls, 0].map(u32::to_le_bytes));
        // SAFETY: these are CHAIN's parameters. It reads PERIOD values and writes one for each thread, and
        // every launch is waited for while the buffers live.
        unsafe { contender.queue(launch, &[a, b, c, d, e, f]) }
    };
    let nanoseconds = |contender: &Contender, launch, calls| {
        anyhow::Ok(
            1e3 * card.microseconds(1, |_| queue(contender, launch, calls))? / f64::from(calls),
        )
    };

    let contenders = card.contenders(&kernel_case(case).kernel())?;
    let (mut checked, mut lengths) = (Vec::new(), Vec::new());
    for contender in &contenders {
        outputs.fill(POISON)?;
        queue(contender, launches[1], 64)?;
        outputs.read(0, bytemuck::cast_slice_mut(&mut results))?;
        checked.push((
            contender.side,
            contender.algorithm,
            mismatch(&expected, &results),
        ));
        let long_enough = |launch| {
            anyhow::Ok(
                ((NANOSECONDS_PER_CHAIN / nanoseconds(contender, launch, 512)?) as u32)
                    .max(512)
                    .next_multiple_of(32),
            )
        };
        lengths.push([long_enough(launches[0])?, long_enough(launches[1])?]);
    }
    row.time(checked, samples, |index| {
        let shapes = launches.into_iter().zip(lengths[index]);
        shapes
            .map(|(launch, calls)| nanoseconds(&contenders[index], launch, calls))
            .collect()
    })
}
