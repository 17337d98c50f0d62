//! What each lane of one tile must get.

use super::TileFunction;
use crate::api::Type;
use crate::model::{Expected, compare, fold};
use std::cmp::Ordering;

/// What each lane gets, given the value of each. For a sort by key, that is its key.
pub fn results(function: TileFunction, values: &[u64]) -> Vec<Expected> {
    use TileFunction::*;
    let everyone = |bits| vec![Expected::Bits(bits); values.len()];
    let vote = |ballot, &value| ballot << 1 | u64::from(value != 0);
    match function {
        Reduce(..) | PrefixScan(..) | ExclusiveSum(_) => {
            let (span, op, ty) = function.as_fold().expect("these are the folds");
            // Tiles are aligned, so positions pair up as lane ids do.
            let members = Vec::from_iter(values.iter().copied().enumerate());
            fold(span, op, ty, &members)
        }
        Ballot => everyone(values.iter().rev().fold(0, vote)),
        Any => everyone(values.iter().any(|&value| value != 0).into()),
        All => everyone(values.iter().all(|&value| value != 0).into()),
        ArgMin(ty) => everyone(first_extreme(ty, Ordering::Less, values)),
        ArgMax(ty) => everyone(first_extreme(ty, Ordering::Greater, values)),
        Sort(ty) | SortByKey(ty) => {
            let mut sorted = values.to_vec();
            sorted.sort_by(|&a, &b| total_order(ty, a, b));
            sorted.into_iter().map(Expected::Bits).collect()
        }
    }
}

/// The payload that each lane is left with by a sort by key. The API calls it the value.
pub fn sorted_payloads(ty: Type, keys: &[u64], payloads: &[u64]) -> Vec<u64> {
    let mut pairs = Vec::from_iter(keys.iter().zip(payloads));
    pairs.sort_by(|a, b| total_order(ty, *a.0, *b.0).then(a.1.cmp(b.1)));
    pairs.into_iter().map(|(_, &payload)| payload).collect()
}

fn first_extreme(ty: Type, wanted: Ordering, values: &[u64]) -> u64 {
    let order = |a: usize, b: usize| compare(ty, values[a], values[b]);
    let numbers = (0..values.len()).filter(|&place| order(place, place).is_some());
    let better = |best, next| match order(next, best) == Some(wanted) {
        true => next,
        false => best,
    };
    numbers.reduce(better).unwrap_or(0) as u64
}

fn total_order(ty: Type, a: u64, b: u64) -> Ordering {
    match ty {
        // Widening would make a signalling NaN quiet, and so move it.
        Type::F32 => f32::from_bits(a as u32).total_cmp(&f32::from_bits(b as u32)),
        Type::F64 => f64::from_bits(a).total_cmp(&f64::from_bits(b)),
        _ => compare(ty, a, b).expect("integers are ordered"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use TileFunction::*;

    fn bits(values: [f32; 4]) -> [u64; 4] {
        values.map(|value| value.to_bits().into())
    }

    #[test]
    fn an_extreme_is_the_first_of_equals_and_never_a_nan() {
        let (nan, infinity) = (f32::NAN, f32::INFINITY);
        for (values, least, greatest) in [
            ([nan, 0.0, -0.0, 0.0], 1, 1),
            ([nan, -nan, infinity, infinity], 2, 2),
            ([2.0, -1.0, 3.0, -1.0], 1, 2),
            ([nan; 4], 0, 0),
        ] {
            for (function, place) in [(ArgMin(Type::F32), least), (ArgMax(Type::F32), greatest)] {
                assert_eq!(results(function, &bits(values)), [Expected::Bits(place); 4]);
            }
        }
    }

    #[test]
    fn a_sort_tells_zeros_and_nans_apart_by_their_signs() {
        let sorted = results(Sort(Type::F32), &bits([f32::NAN, 0.0, -0.0, -f32::NAN]));
        let expected = bits([-f32::NAN, -0.0, 0.0, f32::NAN]);
        assert_eq!(sorted, expected.map(Expected::Bits));
    }

    #[test]
    fn equal_keys_are_ordered_by_payload() {
        let (keys, payloads) = ([5, 5, 0xFFFF_FFFF, 5], [1 << 31, 7, 9, 2]);
        let sorted = sorted_payloads(Type::I32, &keys, &payloads);
        assert_eq!(sorted, [9, 2, 7, 1 << 31]);
    }

    #[test]
    fn a_ballot_starts_at_the_first_lane() {
        assert_eq!(results(Ballot, &[1, 8, 0, 0]), [Expected::Bits(0b11); 4]);
    }
}
