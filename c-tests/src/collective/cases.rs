//! Seeded amounts and records.

use super::model::spread;
use super::{Amount, COUNTS, Collective, Operator};
use crate::api::{BlockFunction, Type};
use crate::tile::{self, TileFunction};
use crate::values::{self, pick};
use fastrand::Rng;

/// The greatest count or size that [`amount`] gives.
pub fn most(function: Collective) -> u32 {
    match function.amount() {
        Some(Amount::Count) => COUNTS.into_iter().fold(0, u32::max),
        _ => function.team().limit(),
    }
}

/// An amount that suits a block of at least `threads`.
pub fn amount(rng: &mut Rng, function: Collective, threads: u32) -> u32 {
    match function.amount() {
        None => 0,
        Some(Amount::Count) => pick(rng, &COUNTS),
        Some(Amount::Size) if rng.bool() => rng.u32(1..=most(function)),
        Some(Amount::Size) => pick(rng, &Operator::SIZES).min(most(function)),
        Some(Amount::Thread) if rng.bool() => rng.u32(..threads),
        Some(Amount::Thread) => pick(rng, &[0, threads - 1]),
    }
}

/// The columns of a block of `threads`, in which runs of `together` call together.
pub fn records(
    rng: &mut Rng,
    (function, amount): (Collective, u32),
    record: &[Type],
    [threads, together]: [usize; 2],
) -> Vec<Vec<u64>> {
    use Collective::*;
    let any = |&ty| values::of_type(rng, ty, threads);
    let mut columns = Vec::from_iter(record.iter().map(any));
    let count = function.amount().map_or(1, |_| amount as usize);
    match function {
        Tile(function) => columns[0] = tile::cases::values(rng, function, threads, together),
        Block(function) => columns[0] = values::for_block(rng, function, threads),
        Batch(_, op, ty) => {
            let like = TileFunction::Reduce(op, ty);
            columns[..count].fill_with(|| tile::cases::values(rng, like, threads, together));
        }
        Scan(_, ty) | ScanItems(_, ty) | ExclusiveSum(ty, _) | ExclusiveItems(ty, _) => {
            // All are of one kind, or few float sums would be exact.
            let like = BlockFunction::Reduce(function.op().expect("it is a scan"), ty);
            let items = values::for_block(rng, like, threads * count);
            spread(&items, &mut columns[..count]);
        }
        With(.., Operator::Runs) => {
            let ids = u64::from(rng.u16(1..))..;
            columns[0] = ids.take(threads).map(|id| id << 32 | id).collect();
        }
        With(.., Operator::Best) => {
            let few = rng.i32(1..100);
            columns[0].fill_with(|| (f64::from(rng.i32(-few..few)) / 3.0).to_bits());
            columns[1].fill_with(|| rng.u32(..).into());
        }
        With(.., Operator::FloatSum) | Broadcast(_) => {}
        With(..) => (columns.iter_mut().flatten()).for_each(|word| *word = rng.u64(..)),
    }
    columns
}
