//! Seeded values that need every bit of their type.

use crate::api::{BlockFunction, Function, Op, Span, Type, low_bits};
use fastrand::Rng;

/// One of `choices`, which is not empty.
pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Values for `count` lanes that call `function`.
pub fn for_wave(rng: &mut Rng, function: Function, count: usize) -> Vec<u64> {
    match (function, function.value_type()) {
        (Function::Fold(_, Op::MinNum | Op::MaxNum, ty), _) => {
            // The contract says nothing of signalling NaNs.
            let quiet = |bits| {
                if ty.decode(bits).is_nan() {
                    bits | ty.quiet_bit()
                } else {
                    bits
                }
            };
            of_type(rng, ty, count).into_iter().map(quiet).collect()
        }
        (Function::Ballot | Function::Any | Function::All, _) => predicates(rng, count),
        (Function::MatchAny(ty) | Function::MatchAll(ty), _) if rng.bool() => {
            near_equal(rng, ty, count)
        }
        (_, ty) => of_type(rng, ty.unwrap_or(Type::U64), count),
    }
}

/// Values for `count` threads that call `function`.
pub fn for_block(rng: &mut Rng, function: BlockFunction, count: usize) -> Vec<u64> {
    let like = match function {
        BlockFunction::Reduce(op, ty) => Function::Fold(Span::Whole, op, ty),
        BlockFunction::ScanAdd(ty) => Function::Fold(Span::Prefix, Op::Add, ty),
        BlockFunction::Count | BlockFunction::And | BlockFunction::Or => Function::Ballot,
    };
    for_wave(rng, like, count)
}

/// `count` values from one of several distributions, each aimed at a kind of mistake.
pub fn of_type(rng: &mut Rng, ty: Type, count: usize) -> Vec<u64> {
    if ty.is_float() {
        floats(rng, ty, count)
    } else {
        integers(rng, ty, count)
    }
}

fn integers(rng: &mut Rng, ty: Type, count: usize) -> Vec<u64> {
    const EDGES: [u64; 10] = [
        0,
        1,
        0xFFFF,
        0x7FFF_FFFF,
        0x8000_0000,
        0xFFFF_FFFF,
        0x1_8000_0000,
        i64::MAX as u64,
        i64::MIN as u64,
        u64::MAX,
    ];
    let (kind, common) = (rng.u32(..11), rng.u64(..));
    let low_half = low_bits(ty.bits() / 2);
    let mut draw = || match kind {
        0 => pick(rng, &EDGES),
        1 => rng.i64(-8..8) as u64,
        // Random bits would drive `or` to all ones and `and` to zero within a few lanes.
        2 => 1 << rng.u32(..ty.bits()),
        3 => !(1 << rng.u32(..ty.bits())),
        // Ties in the high half leave the decision to the low half.
        4 => (common ^ rng.u64(..2) << (ty.bits() / 2)) & !low_half | rng.u64(..) & low_half,
        // With one sign throughout, a wrong identity wins.
        5 => rng.u64(..) | ty.sign_bit(),
        6 => rng.u64(..) & !ty.sign_bit(),
        7 => EDGES[common as usize % EDGES.len()],
        _ => rng.u64(..),
    };
    (0..count).map(|_| draw() & ty.all_ones()).collect()
}

fn floats(rng: &mut Rng, ty: Type, count: usize) -> Vec<u64> {
    let (sign, infinity) = (ty.sign_bit(), ty.encode(f64::INFINITY));
    let ordinary = |rng: &mut Rng| {
        ty.encode(f64::from(1 << rng.u32(..12)) / 64.0) | rng.u64(..) & (ty.fraction_mask() | sign)
    };
    let nan = |rng: &mut Rng| infinity | 1 | rng.u64(..) & (ty.fraction_mask() | sign);
    let edges = [
        0,
        sign,
        1,
        sign | 1,
        infinity,
        sign | infinity,
        infinity - 1,
        infinity | ty.quiet_bit(),
    ];
    // As many integers of this size as there are values add up exactly, in any order.
    let exact = 1_i64 << (ty.precision() - 1 - count.max(1).ilog2());
    let (kind, common) = (rng.u32(..16), pick(rng, &edges));
    let mut draw = || match kind {
        0..=2 => ty.encode(rng.i64(-exact..exact) as f64 / 4.0),
        3 => rng.u64(..) & ty.all_ones(),
        4 => rng.u64(..) & (ty.fraction_mask() >> (count.max(1).ilog2() / 2) | sign),
        5 => pick(rng, &[0, sign]),
        6 => sign,
        7 => common,
        8 => nan(rng),
        9 if rng.bool() => nan(rng),
        10 if rng.usize(..count) < 3 => pick(rng, &edges),
        11 => ordinary(rng) | sign,
        12 => ordinary(rng) & !sign,
        _ => ordinary(rng),
    };
    (0..count).map(|_| draw()).collect()
}

/// Few distinct values, a single bit apart.
fn near_equal(rng: &mut Rng, ty: Type, count: usize) -> Vec<u64> {
    let common = rng.u64(..) & ty.all_ones();
    let others = [(); 3].map(|()| common ^ 1 << rng.u32(..ty.bits()));
    predicates(rng, count)
        .iter()
        .map(|&odd| if odd == 0 { common } else { pick(rng, &others) })
        .collect()
}

/// 32-bit flags: none, one, about half, all but one or all of them are not zero.
pub fn predicates(rng: &mut Rng, count: usize) -> Vec<u64> {
    let (kind, odd_one) = (rng.u32(..6), rng.usize(..count));
    let flag = |index| {
        let set = match kind {
            0 => false,
            1 => true,
            2 => index == odd_one,
            3 => index != odd_one,
            _ => rng.bool(),
        };
        u64::from(set) << rng.u32(..32)
    };
    (0..count).map(flag).collect()
}
