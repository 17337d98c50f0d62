//! Seeded values that need every bit of their type.

use crate::Function::*;
use crate::{Amount, Call, Lane, Operator, Team, Type, low_bits};
use fastrand::Rng;

/// One of `choices`, which is not empty.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    /// NaNs, infinities, zeros, denormals and sums that depend on their order.
    Awkward,
    /// Only [`plain`] ones, so that every result has one right value.
    Plain,
}

/// Gives each thread of `block` a record of these `types`. Its `n` and `width` must be set.
pub fn fill(rng: &mut Rng, call: Call, types: &[Type], floats: Floats, block: &mut [Lane]) {
    // Narrow tiles give room for several distributions in one wave.
    let together = match call.team {
        Team::Wave => pick(rng, &[32, 64]),
        Team::Tile => block[0].width.clamp(pick(rng, &[4, 16, 64]), 64) as usize,
        Team::Block => block.len(),
    };
    let count = match call.amount() {
        Some(Amount::Count) => block[0].n as usize,
        _ => 1,
    };
    let first_id = u64::from(rng.u16(1..));
    for (first, lanes) in (first_id..)
        .step_by(together)
        .zip(block.chunks_mut(together))
    {
        let threads = lanes.len();
        let mut columns = Vec::from_iter(types.iter().map(|&ty| of_type(rng, ty, threads)));
        let mut draw = |count| for_call(rng, call, types[0], floats, count);
        match call.function {
            // All items come from one distribution, or few float sums would be exact.
            Items(..) if count > 0 => {
                let items = draw(threads * count);
                (columns.iter_mut().zip(items.chunks(threads)))
                    .for_each(|(to, from)| to.copy_from_slice(from));
            }
            With(_, Operator::Ranges) => {
                columns[0] = (first..).take(threads).map(|id| id << 32 | id).collect()
            }
            With(_, Operator::Best) => {
                let few = rng.i32(1..100);
                columns[0].fill_with(|| (f64::from(rng.i32(-few..few)) / 3.0).to_bits());
                columns[1].fill_with(|| rng.u32(..).into());
            }
            // Even scales would soon shift the lower lanes out of the result.
            With(_, Operator::Affine) => columns[0].fill_with(|| u64::from(rng.u32(..) | 1)),
            With(_, Operator::Welford) => {
                columns[1] = draw(threads);
                columns[0].fill_with(|| Type::F32.encode(rng.u8(2..6).into()));
                columns[2].fill_with(|| Type::F32.encode(rng.u8(100..).into()));
            }
            With(_, operator) if operator != Operator::FloatSum => {
                (columns.iter_mut().flatten()).for_each(|word| *word = rng.u64(..));
            }
            _ => columns[..count].fill_with(|| draw(threads)),
        }
        for (thread, lane) in lanes.iter_mut().enumerate() {
            lane.record = columns.iter().map(|column| column[thread]).collect();
        }
    }
}

fn for_call(rng: &mut Rng, call: Call, ty: Type, floats: Floats, count: usize) -> Vec<u64> {
    if call.is_vote() {
        return predicates(rng, count);
    } else if floats == Floats::Plain && ty.is_float() {
        return (0..count).map(|_| plain(rng, ty)).collect();
    }
    let mut values = of_type(rng, ty, count);
    // Ties matter most where a position or a payload comes back.
    let odds = match call.function {
        MatchAny(_) | MatchAll(_) if rng.bool() => return near_equal(rng, ty, count),
        ArgMin(_) | ArgMax(_) | MinIndexed(_) | MaxIndexed(_) | SortByKey(_) => 3,
        _ => 12,
    };
    let few = match rng.u32(..odds) {
        0 => Some([(); 3].map(|()| pick(rng, &values))),
        1 => Some([(); 3].map(|()| extreme(rng, ty))),
        _ => None,
    };
    if let Some(few) = few {
        values.fill_with(|| pick(rng, &few));
    }
    let nans = values
        .iter_mut()
        .filter(|bits| ty.is_nan(**bits) && call.needs_quiet_nans());
    nans.for_each(|bits| *bits |= ty.quiet_bit());
    values
}

/// Any integer, or a float that is not zero, and of which 1,024 add up exactly in any order and fit an `i32`.
pub fn plain(rng: &mut Rng, ty: Type) -> u64 {
    if !ty.is_float() {
        return rng.u64(..) & ty.all_ones();
    }
    let steps = 1_i64 << (ty.precision() - 11);
    ty.encode((rng.i64(-steps..steps) | 1) as f64 / steps as f64 * 1024.0)
}

/// An end of one of the type's orders, which the library could take for the filler of an idle lane.
pub(crate) fn extreme(rng: &mut Rng, ty: Type) -> u64 {
    let mut magnitudes = vec![0, ty.sign_bit() - 1];
    if ty.is_float() {
        magnitudes.extend([f64::INFINITY, f64::NAN].map(|value| ty.encode(value)));
    }
    pick(rng, &magnitudes) ^ pick(rng, &[0, ty.sign_bit()])
}

/// `count` values from one of several distributions, each aimed at a kind of bug.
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
fn predicates(rng: &mut Rng, count: usize) -> Vec<u64> {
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
