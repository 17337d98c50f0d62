//! The checks of `kernels/atomics.c`, against a scalar model of each operation.

use super::{Kernel, Module, same};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch, Vendor};
use gpuintrin_model::values::{of_type, pick, plain};
use gpuintrin_model::{Expected, Type};

/// The kernels' `AtomicCall`: cell, x, expected, old, order and scope.
type Call = [u64; 6];

/// Numbers that are neither an order nor a scope. Some would be valid if cut to 8 bits.
const UNKNOWN: [i32; 6] = [-1, 6, 256, 258, i32::MIN, i32::MAX];

pub fn add_to(module: &mut Module) {
    module.add_source(include_str!("../../kernels/atomics.c"));
    let has_shared = module.target.vendor() != Vendor::Spirv;
    for ty in Type::ALL {
        module.add_check(&format!("uncontended_{ty}"), move |kernel| {
            for (at_run_time, in_shared) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                if has_shared || in_shared == 0 {
                    uncontended(kernel, ty, at_run_time, in_shared).with_context(|| {
                        format!("at_run_time = {at_run_time}, in_shared = {in_shared}")
                    })?;
                }
            }
            Ok(())
        });
        module.add_check(&format!("contended_global_{ty}"), move |kernel| {
            contended(kernel, ty, 4)
        });
        if has_shared {
            module.add_check(&format!("contended_shared_{ty}"), move |kernel| {
                contended(kernel, ty, 1)
            });
        }
    }
    module.add_check("last_block_acq_rel", last_block);
    module.add_check("last_block_unknown", last_block);
    for orders in ["release", "swapped", "unknown"] {
        module.add_check(&format!("message_{orders}"), message);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Op {
    Load,
    Store,
    CompareExchange,
    /// All threads add 1 to the same cell.
    Ticket,
    /// A compare-exchange loop, which adds the bits of any type as integers.
    AddBits,
    Exchange,
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Op {
    /// The operations of a kernel that starts with `first`, in the order of its rows.
    fn rows(first: &[Self], ty: Type) -> Vec<Self> {
        let mut rows = first.to_vec();
        rows.extend([Self::Exchange, Self::Add, Self::Min, Self::Max]);
        if !ty.is_float() {
            rows.extend([Self::And, Self::Or, Self::Xor]);
        }
        rows
    }

    /// The cell's new value.
    fn apply(self, ty: Type, cell: u64, x: u64, expected: u64) -> u64 {
        match self {
            Self::Store | Self::Exchange => x,
            Self::CompareExchange if cell == expected => x,
            Self::Min if !ty.is_nan(x) && rank(ty, x) < rank(ty, cell) => x,
            Self::Max if !ty.is_nan(x) && rank(ty, x) > rank(ty, cell) => x,
            Self::Load | Self::CompareExchange | Self::Min | Self::Max => cell,
            Self::Ticket | Self::Add => ty.add(cell, x),
            Self::AddBits => cell.wrapping_add(x) & ty.all_ones(),
            Self::And => cell & x,
            Self::Or => cell | x,
            Self::Xor => cell ^ x,
        }
    }
}

/// A value's place in the order of its type, which for floats is IEEE's total order.
fn rank(ty: Type, bits: u64) -> u64 {
    match ty {
        Type::U32 | Type::U64 => bits,
        Type::F32 | Type::F64 if bits & ty.sign_bit() != 0 => bits ^ ty.all_ones(),
        _ => bits ^ ty.sign_bit(),
    }
}

/// Whether `got` is a valid sum. Each denormal `f32`, be it an operand or the result, may become zero.
fn is_sum(ty: Type, a: u64, b: u64, got: u64) -> bool {
    let flushed = |bits: u64| match ty == Type::F32 && f32::from_bits(bits as u32).is_subnormal() {
        true => [bits, bits & ty.sign_bit(), 0],
        false => [bits; 3],
    };
    (flushed(a).into_iter())
        .flat_map(|a| flushed(b).map(|b| ty.add(a, b)))
        .flat_map(flushed)
        .any(|sum| Expected::computed(ty, sum).allows(got))
}

/// Eight awkward values, each with and without the sign bit.
fn edges(ty: Type) -> Vec<u64> {
    let sign = ty.sign_bit();
    let magnitudes = if ty.is_float() {
        let (one, infinity) = (ty.encode(1.0), ty.encode(f64::INFINITY));
        let (largest, signalling, quiet) = (infinity - 1, infinity | 1, infinity | ty.quiet_bit());
        [0, 1, one, largest, infinity, signalling, quiet, sign - 1]
    } else {
        let half = 1_u64 << (ty.bits() / 2);
        [0, 1, 2, half / 2, half - 1, half, sign - 2, sign - 1]
    };
    Vec::from_iter(magnitudes.into_iter().flat_map(|bits| [bits, bits | sign]))
}

/// Each thread has its own cell. The first block takes every pair of edges, and the second random values.
fn uncontended(kernel: &Kernel, ty: Type, at_run_time: u32, in_shared: u32) -> Result<()> {
    const THREADS: usize = 512;
    let mut rng = kernel.rng();
    let rows = Op::rows(&[Op::Load, Op::Store, Op::CompareExchange], ty);
    let edges = edges(ty);
    let numbers = Vec::from_iter((0..6).chain(UNKNOWN));
    let mut before: Vec<Call> = Vec::new();
    for thread in (0..rows.len()).flat_map(|_| 0..THREADS) {
        let random = of_type(&mut rng, ty, 2);
        let (cell, x) = match edges.get(thread / edges.len()) {
            Some(&cell) => (cell, edges[thread % edges.len()]),
            None => (random[0], random[1]),
        };
        // The two zeros are equal as floats and a NaN differs from itself, but only the bits count.
        let bit = 1_u64 << rng.u32(..ty.bits());
        let expected = cell ^ pick(&mut rng, &[0, 0, ty.sign_bit(), bit]);
        let [order, scope] = [(); 2].map(|()| pick(&mut rng, &numbers) as u64);
        before.push([cell, x, expected, !cell, order, scope]);
    }
    let (mut after, mut cells) = (before.clone(), vec![0_u64; THREADS]);
    kernel.run(
        Launch::linear(2, THREADS as u32 / 2),
        &mut [
            Arg::output(&mut after),
            Arg::output(&mut cells),
            Arg::value(at_run_time),
            Arg::value(in_shared),
        ],
    )?;
    for (index, (before, after)) in before.into_iter().zip(after).enumerate() {
        let [cell, x, expected, _, order, scope] = before;
        let [left, _, _, old, _, _] = after;
        let op = rows[index / THREADS];
        let model = op.apply(ty, cell, x, expected);
        let model_old = if op == Op::Store { 0 } else { cell };
        let is_allowed = left == model || (op == Op::Add && is_sum(ty, cell, x, left));
        ensure!(
            is_allowed && old == model_old,
            "{op:?} on {cell:#x} with x = {x:#x} and expected = {expected:#x} returned {old:#x} and \
             left {left:#x}, not {model_old:#x} and {model:#x} (run-time order {}, scope {})",
            order as i32,
            scope as i32
        );
    }
    Ok(())
}

/// Values whose result does not depend on the order of the updates, except for an exchange.
fn operands(rng: &mut Rng, op: Op, ty: Type, count: usize) -> Vec<u64> {
    match op {
        Op::Ticket => vec![if ty.is_float() { ty.encode(1.0) } else { 1 }; count],
        Op::Add => Vec::from_iter((0..count).map(|_| plain(rng, ty))),
        // Equal values would hide a lost update.
        Op::AddBits | Op::Exchange | Op::Xor => {
            Vec::from_iter((0..count).map(|_| rng.u64(..) & ty.all_ones()))
        }
        _ => of_type(rng, ty, count),
    }
}

/// All threads update the three cells of each row.
fn contended(kernel: &Kernel, ty: Type, blocks: u32) -> Result<()> {
    const CELLS: usize = 3;
    let mut rng = kernel.rng();
    let rows = Op::rows(&[Op::Ticket, Op::AddBits], ty);
    for (block_size, reversed) in [(256, false), (200, true), (65, false)] {
        let threads = (blocks * block_size) as usize;
        let mut calls: Vec<Call> = Vec::new();
        let mut starts = vec![0_u64; 32];
        for (row, &op) in rows.iter().enumerate() {
            let values = operands(&mut rng, op, ty, CELLS + threads);
            starts[row * CELLS..][..CELLS].copy_from_slice(&values[..CELLS]);
            calls.extend(values[CELLS..].iter().map(|&x| [0, x, 0, 0, 0, 0]));
        }
        let mut ends = starts.clone();
        let launch = Launch::linear(blocks, block_size).last_wave_first(reversed);
        kernel.run(
            launch,
            &mut [Arg::output(&mut calls), Arg::output(&mut ends)],
        )?;
        for (row, &op) in rows.iter().enumerate() {
            for cell in 0..CELLS {
                let updates = Vec::from_iter(
                    (0..threads)
                        .filter(|&thread| cell == if op == Op::Ticket { 0 } else { thread % CELLS })
                        .map(|thread| calls[row * threads + thread]),
                );
                let index = row * CELLS + cell;
                no_update_is_lost(op, ty, starts[index], &updates, ends[index])
                    .with_context(|| format!("{op:?} on cell {cell} in {launch:?}"))?;
            }
        }
    }
    Ok(())
}

/// Each value that the cell has held must be returned by exactly one update, or be the last.
/// So no ticket is handed out twice, and exchanges give a permutation.
fn no_update_is_lost(op: Op, ty: Type, start: u64, updates: &[Call], end: u64) -> Result<()> {
    let (mut written, mut read, mut model) = (vec![start], vec![end], start);
    for &[_, x, _, old, _, _] in updates {
        written.push(op.apply(ty, old, x, 0));
        read.push(old);
        model = op.apply(ty, model, x, 0);
    }
    ensure!(
        op == Op::Exchange || end == model,
        "the final value is {end:#x}, not {model:#x}"
    );
    written.sort_unstable();
    read.sort_unstable();
    same(&read, &written).context("the values read are not the values written, both sorted")
}

fn last_block(kernel: &Kernel) -> Result<()> {
    const BLOCKS: usize = 48;
    let mut rng = kernel.rng();
    for unknown in UNKNOWN {
        let values = Vec::from_iter((0..BLOCKS).map(|_| rng.u32(1..)));
        let (mut parts, mut counter) = (vec![0_u32; BLOCKS], [0_u32]);
        let mut totals = vec![0_u64; BLOCKS];
        kernel.run(
            Launch::linear(BLOCKS as u32, 2),
            &mut [
                Arg::input(&values),
                Arg::output(&mut parts),
                Arg::output(&mut counter),
                Arg::output(&mut totals),
                Arg::value(unknown),
            ],
        )?;
        same(&counter, &[BLOCKS as u32]).context("the counter")?;
        // Any block may be the last, but only one.
        totals.retain(|&total| total != 0);
        let sum: u64 = values.into_iter().map(u64::from).sum();
        same(&totals, &[sum]).with_context(|| format!("the total, with unknown = {unknown}"))?;
    }
    Ok(())
}

fn message(kernel: &Kernel) -> Result<()> {
    let mut rng = kernel.rng();
    for (index, unknown) in UNKNOWN.into_iter().enumerate() {
        let secret = rng.u32(1..);
        let mut words = [secret, 0, 0, 0];
        let launch = Launch::linear(1, 128).last_wave_first(index % 2 == 1);
        kernel.run(launch, &mut [Arg::output(&mut words), Arg::value(unknown)])?;
        same(&words, &[secret, secret, secret, 1])
            .with_context(|| format!("unknown = {unknown} in {launch:?}"))?;
    }
    Ok(())
}
