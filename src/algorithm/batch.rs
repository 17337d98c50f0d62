//! Several reductions of the same tiles at once.

use super::tile::WHOLE_TILES;
use super::wave;
use crate::backend::Backend;
use crate::types::events::Amount;
use crate::types::{Element, Items, OpKind, Pattern, Route};

/// The most values in one transposed reduction. A tile of fewer lanes has too few steps to gain from it.
const GROUP: u32 = 8;

/// Replaces each of `values` by its reduction.
///
/// # Safety
/// The tile contract, with the same number of values in every lane.
#[inline(always)]
pub(crate) unsafe fn reduce<B: Backend, T: Element>(values: Items<T>, op: OpKind, width: u32) {
    B::note_amount(Amount::Count(values.count));
    let is_one_step = B::reduces_at_once::<T>(op) && width == B::num_lanes();
    let count = values.count;
    // SAFETY: all lanes call, by the tile contract, and each group lies within `values`.
    unsafe {
        let alone = {
            #[inline(always)]
            move |index| {
                let total = wave::reduce::<B, T>(WHOLE_TILES, values.get(index), op, width);
                values.set(index, total);
            }
        };
        if const { B::TUNING.transposes_batches } && width >= GROUP && !is_one_step {
            for group in 0..count / GROUP {
                together::<B, T, 8>(values.part(group * GROUP, GROUP), op, width);
            }
            if count & 4 != 0 {
                together::<B, T, 4>(values.part(count & !7, 4), op, width);
            }
            if count & 2 != 0 {
                together::<B, T, 2>(values.part(count & !3, 2), op, width);
            }
            if count & 1 != 0 {
                alone(count - 1);
            }
            return;
        }
        B::repeat::<8>(count, alone);
    }
}

/// A transposed reduction. At each of the first levels of the pairwise tree, two lanes swap half of their
/// values, and each goes on with the half that it kept. Every lane is then left with one value, whose index is
/// its lane id modulo `COUNT`.
///
/// # Safety
/// The tile contract, with at least `COUNT` lanes and values.
#[inline(always)]
unsafe fn together<B: Backend, T: Element, const COUNT: usize>(
    values: Items<T>,
    op: OpKind,
    width: u32,
) {
    // SAFETY: all lanes call, by the tile contract.
    unsafe {
        let fetch = |value, pattern, n| B::shuffle_among_all(value, Route { pattern, n, width });
        let join = |kept, given, level: u32| {
            B::combine_fetched(true, kept, op, fetch(given, Pattern::Xor, 1 << level))
        };
        let mut held = [T::zeroed(); COUNT];
        for index in 0..COUNT as u32 {
            held[index as usize] = values.get(index);
        }
        for level in 0..COUNT.ilog2() {
            let is_upper = B::lane_id() >> level & 1 != 0;
            for pair in 0..COUNT >> (level + 1) {
                let (even, odd) = (held[2 * pair], held[2 * pair + 1]);
                let (kept, given) = if is_upper { (odd, even) } else { (even, odd) };
                held[pair] = join(kept, given, level);
            }
        }
        let mut total = held[0];
        for level in COUNT.ilog2()..width.trailing_zeros() {
            total = join(total, total, level);
        }
        for index in 0..COUNT as u32 {
            values.set(index, fetch(total, Pattern::Index, index));
        }
    }
}
