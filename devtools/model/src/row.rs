//! Rows of keys: how a load fills them, and what a sort or a selection leaves in each thread.

use crate::Expected::{self, Bits, Unspecified};
use crate::Type;
use crate::values::{extreme, of_type, pick};
use fastrand::Rng;
use std::cmp::Ordering;

/// A key's bits, and its position.
pub type Item = [u64; 2];

/// The functions that rank the keys of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    Sort,
    Argsort,
    TopK,
}

impl Ranking {
    pub const ALL: [Self; 3] = [Self::Sort, Self::Argsort, Self::TopK];

    /// Its part of C names.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Sort => "sort_items",
            Self::Argsort => "argsort_items",
            Self::TopK => "top_k",
        }
    }

    /// The C function's arguments before its scratch, given the arrays `keys` and `positions`.
    pub fn arguments(self, count: &str, k: &str) -> String {
        match self {
            Self::Sort => format!("keys, {count}"),
            Self::Argsort => format!("keys, positions, {count}"),
            Self::TopK => format!("keys, positions, {count}, {k}"),
        }
    }

    fn order(self, ty: Type, a: u64, b: u64) -> Ordering {
        match self {
            Self::TopK => (ty.is_nan(a).cmp(&ty.is_nan(b))).then(ty.total_order(b, a)),
            _ => ty.total_order(a, b),
        }
    }

    /// The items of the first thread after the call, then those of the second, and so on. Only top-k reads `k`.
    pub fn results(self, ty: Type, row: &[Item], threads: usize, k: usize) -> Vec<[Expected; 2]> {
        let (mut ranked, count) = (row.to_vec(), row.len() / threads);
        ranked.sort_by(|a, b| self.order(ty, a[0], b[0]).then(a[1].cmp(&b[1])));
        let item = |index: usize| match (self, index % count * threads + index / count) {
            (Self::Sort, _) => [Bits(ranked[index][0]), Unspecified],
            (Self::Argsort, _) => ranked[index].map(Bits),
            (Self::TopK, rank) if rank < k => ranked[rank].map(Bits),
            (Self::TopK, _) => [Unspecified; 2],
        };
        (0..row.len()).map(item).collect()
    }
}

/// What a load spreads among the threads, in order of position.
pub fn loaded(ty: Type, keys: &[u64], capacity: usize, is_descending: bool) -> Vec<Item> {
    let mut ends = [0, ty.sign_bit() - 1, ty.sign_bit(), ty.all_ones()];
    ends.sort_by(|&a, &b| ty.total_order(a, b));
    let last = ends[if is_descending { 0 } else { 3 }];
    let item = |position| [*keys.get(position).unwrap_or(&last), position as u64];
    (0..capacity).map(item).collect()
}

/// How many distributions [`keys`] has.
pub const DISTRIBUTIONS: usize = 12;

/// Draws `length` keys. Consecutive values of `distribution` go through all distributions.
pub fn keys(rng: &mut Rng, ty: Type, distribution: usize, length: usize) -> Vec<u64> {
    let mut keys = of_type(rng, ty, length.max(1));
    let few = [(); 3].map(|()| pick(rng, &keys));
    let (low, shift) = ((2 << rng.u32(..12)) - 1, rng.u32(..24));
    match distribution % DISTRIBUTIONS {
        0 => keys.fill_with(|| rng.u32(..).into()),
        1 => keys.fill_with(|| pick(rng, &few)),
        2 => keys.fill_with(|| extreme(rng, ty)),
        3 => keys.sort_by(|&a, &b| ty.total_order(a, b)),
        4 => keys.sort_by(|&a, &b| ty.total_order(b, a)),
        5 => keys.fill(pick(rng, &[few[0], 0, ty.sign_bit() - 1, ty.all_ones()])),
        // These keys tie in any sort that gives up their lowest bits for a position.
        6..=8 => {
            keys.fill_with(|| few[0] ^ rng.u64(..) & low);
            for _ in 6..distribution % DISTRIBUTIONS {
                keys[rng.usize(..length.max(1))] = extreme(rng, ty);
            }
        }
        // Several clusters, far apart.
        9 => keys.fill_with(|| (rng.u64(..256) << shift ^ rng.u64(..4)) & ty.all_ones()),
        _ => {}
    }
    keys.truncate(length);
    keys
}

#[test]
fn top_k_deals_its_ranks_round_the_threads_and_puts_nans_last() {
    let keys = [f32::NAN, -0.0, 0.0, -f32::NAN, 0.0].map(|key| key.to_bits().into());
    let results = Ranking::TopK.results(Type::F32, &loaded(Type::F32, &keys, 6, true), 2, 5);
    let positions = Vec::from_iter(results.iter().map(|item| item[1]));
    let first = [Bits(2), Bits(1), Bits(3)];
    assert_eq!(positions, [first, [Bits(4), Bits(0), Unspecified]].concat());
}
