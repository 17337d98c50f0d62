//! What becomes of the records of one tile or block.

use super::{Collective, Operator, Total};
use crate::api::{Op, Span, Type};
use crate::model::{Expected, block_results, fold};
use crate::tile::{self, TileFunction};

/// The columns after the call.
pub fn results(function: Collective, amount: u32, columns: &[Vec<u64>]) -> Vec<Vec<Expected>> {
    use Collective::*;
    let exactly = |column: &Vec<u64>| Vec::from_iter(column.iter().copied().map(Expected::Bits));
    let mut results = Vec::from_iter(columns.iter().map(exactly));
    let (values, amount) = (&columns[0], amount as usize);
    let count = function.amount().map_or(1, |_| amount);
    match function {
        Tile(function) => {
            results[0] = tile::model::results(function, values);
            if let TileFunction::SortByKey(ty) = function {
                results[1] = exactly(&tile::model::sorted_payloads(ty, values, &columns[1]));
            }
        }
        Block(function) => results[0] = block_results(function, values),
        Batch(_, op, ty) => {
            for (result, values) in results.iter_mut().zip(&columns[..count]) {
                *result = fold_all(Span::Whole, op, ty, values);
            }
        }
        With(_, span, Operator::FloatSum) => {
            results[0] = fold_all(span, Op::Add, Type::F32, values);
        }
        With(_, span, operator) => with(span, operator, amount as u32, columns, &mut results),
        Scan(op, ty) | ScanItems(op, ty) => {
            let scanned = fold_all(Span::Prefix, op, ty, &items(&columns[..count]));
            spread(&scanned, &mut results[..count]);
        }
        ExclusiveSum(ty, total) | ExclusiveItems(ty, total) => {
            let mut sums = fold_all(Span::Prefix, Op::Add, ty, &items(&columns[..count]));
            sums.insert(0, Expected::Bits(0));
            let sum = sums.pop().expect("there is the zero");
            spread(&sums, &mut results[..count]);
            let last = columns.len() - 1;
            for (result, &before) in results[last].iter_mut().zip(&columns[last]) {
                if total.is_asked_with(before) {
                    *result = sum;
                }
            }
        }
        Broadcast(_) => results[0].fill(Expected::Bits(values[amount])),
    }
    results
}

impl Total {
    /// Whether a thread whose record ends in this word gets the total.
    pub fn is_asked_with(self, word: u64) -> bool {
        self == Self::Given || self == Self::WhereOdd && word % 2 == 1
    }
}

fn fold_all(span: Span, op: Op, ty: Type, values: &[u64]) -> Vec<Expected> {
    let members = Vec::from_iter(values.iter().copied().enumerate());
    fold(span, op, ty, &members)
}

/// The first thread's words, then the second's, and so on.
fn items(columns: &[Vec<u64>]) -> Vec<u64> {
    let threads = 0..columns.first().map_or(0, Vec::len);
    Vec::from_iter(threads.flat_map(|thread| columns.iter().map(move |column| column[thread])))
}

/// The reverse of [`items`].
pub(super) fn spread<T: Copy>(items: &[T], columns: &mut [Vec<T>]) {
    let count = columns.len();
    for (index, &item) in items.iter().enumerate() {
        columns[index % count][index / count] = item;
    }
}

fn with(
    span: Span,
    operator: Operator,
    amount: u32,
    columns: &[Vec<u64>],
    results: &mut [Vec<Expected>],
) {
    let place = operator.place(amount);
    let mut bytes = Vec::from_iter(items(columns).into_iter().flat_map(u64::to_le_bytes));
    let records = bytes.chunks_mut(8 * columns.len());
    let mut values = Vec::from_iter(records.map(|record| &mut record[place.clone()]));
    if span == Span::Whole {
        let result = tree(operator, &values);
        values.iter_mut().for_each(|it| it.copy_from_slice(&result));
    } else {
        for thread in 1..values.len() {
            let result = operator.combine(values[thread - 1], values[thread]);
            values[thread].copy_from_slice(&result);
        }
    }
    let word = |&bytes| Expected::Bits(u64::from_le_bytes(bytes));
    let words = Vec::from_iter(bytes.as_chunks().0.iter().map(word));
    spread(&words, results);
    // A scan may join three values in either order.
    if (span, operator) == (Span::Prefix, Operator::Lopsided) {
        let open = results[..2].iter_mut().flat_map(|it| it.iter_mut().skip(2));
        open.for_each(|result| *result = Expected::Unspecified);
    }
}

fn tree(operator: Operator, values: &[&mut [u8]]) -> Vec<u8> {
    if let [only] = values {
        return only.to_vec();
    }
    let (lower, upper) = values.split_at(values.len().next_power_of_two() / 2);
    operator.combine(&tree(operator, lower), &tree(operator, upper))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collective::{Collective::*, Team};

    fn check<const THREADS: usize>(
        function: Collective,
        amount: u32,
        before: &[[u64; THREADS]],
        after: &[[u64; THREADS]],
    ) {
        let columns = Vec::from_iter(before.iter().map(Vec::from));
        let expected = Vec::from_iter(after.iter().map(|column| column.map(Expected::Bits)));
        assert_eq!(results(function, amount, &columns), expected);
    }

    #[test]
    fn items_follow_those_of_the_thread_before() {
        let function = ExclusiveItems(Type::U32, Total::WhereOdd);
        let before = [[1, 4], [2, 8], [50, 60], [70, 71]];
        check(function, 2, &before, &[[0, 3], [1, 7], [50, 60], [70, 15]]);
        check(function, 0, &before, &[[1, 4], [2, 8], [50, 60], [70, 0]]);
    }

    #[test]
    fn an_own_operator_keeps_its_order_and_the_bytes_around_it() {
        let function = With(Team::Tile, Span::Prefix, Operator::AnySize);
        let before = [[0xAA_08_BB, 0xCC_05_DD, 0xEE_03_FF]];
        check(
            function,
            1,
            &before,
            &[[0xAA_08_BB, 0xCC_0D_DD, 0xEE_0A_FF]],
        );
    }

    #[test]
    fn an_own_reduction_pairs_threads_from_the_first() {
        let function = With(Team::Block, Span::Whole, Operator::Lopsided);
        let columns = [vec![100, 20, 7, 3, 1], vec![0; 5], vec![0; 5]];
        let Expected::Bits(word) = results(function, 0, &columns)[0][4] else {
            panic!("a reduction has one result");
        };
        assert_eq!(word, (100 - 20) - (7 - 3) - 1);
    }
}
