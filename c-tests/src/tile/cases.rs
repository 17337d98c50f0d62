//! Seeded waves of whole tiles. `size` is a tile's lanes: its width, or the wave size if that is less.

use super::TileFunction;
use crate::api::{Op, Type};
use crate::values::{self, pick};
use fastrand::Rng;

/// A full wave and a last one, which is short unless a tile fills it.
pub fn block_size(rng: &mut Rng, wave_size: u32, size: u32) -> u32 {
    wave_size + size * rng.u32(1..(wave_size / size).max(2))
}

/// Which of a wave's `launched` lanes stay when some tiles return early.
pub fn staying(rng: &mut Rng, launched: u32, size: u32) -> Vec<bool> {
    let tiles = launched / size;
    let (kind, one, noise) = (rng.u32(..8), rng.u32(..tiles), rng.u64(..));
    let stays = |tile: u32| match kind {
        0 => tile == one,
        1 => tile != one,
        2 => tile >= one,
        3 => tile >= tiles / 2,
        4 => tile % 2 == one % 2,
        // Whole rows of 16 are missing, so nothing can be relayed through them.
        5 => noise >> (tile * size / 16) & 1 == 1,
        _ => noise >> tile & 1 == 1,
    };
    (0..launched).map(|lane| stays(lane / size)).collect()
}

/// Which of a wave's `launched` lanes enter a branch. The two halves of a wave64 part where its tiles allow.
pub fn entering(rng: &mut Rng, launched: u32, size: u32) -> Vec<bool> {
    let entering_run = rng.u32(..2);
    let enters = |lane: u32| lane / size.max(32) == entering_run;
    (0..launched).map(enters).collect()
}

/// Values for `count` lanes, which are whole tiles.
pub fn values(rng: &mut Rng, function: TileFunction, count: usize, size: usize) -> Vec<u64> {
    // Narrow tiles give room for several distributions in one wave.
    let run = size.max(pick(rng, &[4, 16, 64]));
    let mut values = Vec::new();
    while values.len() < count {
        values.extend(of_one_kind(rng, function, run));
    }
    values.truncate(count);
    values
}

fn of_one_kind(rng: &mut Rng, function: TileFunction, count: usize) -> Vec<u64> {
    use TileFunction::*;
    let Some(ty) = function.value_type() else {
        return values::predicates(rng, count);
    };
    let mut values = values::of_type(rng, ty, count);
    // Ties show only where a position or a payload comes back.
    let kinds = match function {
        ArgMin(_) | ArgMax(_) | SortByKey(_) => 3,
        _ => 8,
    };
    let few = match rng.u32(..kinds) {
        0 => Some([(); 3].map(|()| pick(rng, &values))),
        1 => Some([(); 3].map(|()| extreme(rng, ty))),
        _ => None,
    };
    if let Some(few) = few {
        values.fill_with(|| pick(rng, &few));
    }
    // The contract says nothing of how a signalling NaN compares.
    let compares = matches!(function, ArgMin(_) | ArgMax(_))
        || matches!(function.as_fold(), Some((_, Op::MinNum | Op::MaxNum, _)));
    if compares && ty.is_float() {
        let nans = values.iter_mut().filter(|bits| ty.decode(**bits).is_nan());
        nans.for_each(|bits| *bits |= ty.quiet_bit());
    }
    values
}

/// An end of one of the type's orders, which may be mistaken for a filler.
fn extreme(rng: &mut Rng, ty: Type) -> u64 {
    let mut magnitudes = vec![0, ty.sign_bit() - 1];
    if ty.is_float() {
        magnitudes.extend([f64::INFINITY, f64::NAN].map(|value| ty.encode(value)));
    }
    pick(rng, &magnitudes) ^ pick(rng, &[0, ty.sign_bit()])
}
