//! The scalar model: what each thread must get from a call.

use crate::Expected::{self, Bits, Unspecified};
use crate::Function::*;
use crate::{Call, Op, Operator, Route, Span, Team, Type, fold, low_bits};
use gpuintrin_targets::{Target, Vendor};
use std::cmp::Ordering;

/// All that the contract lets a result depend on.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub vendor: Vendor,
    pub wave_size: u32,
}

impl From<Target> for Machine {
    fn from(target: Target) -> Self {
        Self {
            vendor: target.vendor(),
            wave_size: target.wave_size,
        }
    }
}

/// What a thread does at a call site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Calls,
    /// It branches round the call and goes on.
    Skips,
    /// It returns from the kernel, or has done so earlier.
    Exits,
}

/// One thread at one call site, and the arguments that it passes.
#[derive(Clone, Debug, Default)]
pub struct Lane {
    pub role: Role,
    pub mask: u64,
    pub n: u32,
    pub width: u32,
    pub record: Vec<u64>,
}

/// The lanes of `wave` that have `role`.
pub fn lanes_with(wave: &[Lane], role: Role) -> u64 {
    wave.iter()
        .rfold(0, |mask, lane| mask << 1 | u64::from(lane.role == role))
}

/// For each word of the record, what each thread of `block` has after the call. The threads are in order of
/// flat id, and those that do not call have `Unspecified`.
pub fn results(call: Call, machine: Machine, block: &[Lane]) -> Vec<Vec<Expected>> {
    let mut results = vec![vec![Unspecified; block.len()]; block[0].record.len()];
    let size = match call.team {
        Team::Wave => machine.wave_size as usize,
        Team::Tile => machine.wave_size.min(block[0].width) as usize,
        Team::Block => block.len(),
    };
    for (number, lanes) in block.chunks(size).enumerate() {
        let mut pending =
            Vec::from_iter((0..lanes.len()).filter(|&id| lanes[id].role == Role::Calls));
        if call.takes_only_a_mask() {
            for id in pending.drain(..) {
                results[0][number * size + id] = Bits(of_mask(call, machine, lanes, id));
            }
        }
        while let Some(&first) = pending.first() {
            let has_mask = call.team == Team::Wave && !matches!(call.function, LaneMask | WaveId);
            let is_member =
                |id: &mut usize| !has_mask || *id == first || lanes[first].mask >> *id & 1 == 1;
            let ids = Vec::from_iter(pending.extract_if(.., is_member));
            let group = Group {
                machine,
                number,
                lanes,
                ids: &ids,
            };
            for (column, of_group) in results.iter_mut().zip(group.results(call)) {
                ids.iter()
                    .zip(of_group)
                    .for_each(|(id, it)| column[number * size + id] = it);
            }
        }
    }
    results
}

fn of_mask(call: Call, machine: Machine, wave: &[Lane], id: usize) -> u64 {
    let mask = wave[id].mask;
    let named = mask
        & match machine.vendor {
            Vendor::Amd | Vendor::Spirv => lanes_with(wave, Role::Calls),
            Vendor::Nvidia => low_bits(machine.wave_size),
        };
    let first = named
        .checked_sub(1)
        .map_or(u64::MAX, |_| named.trailing_zeros().into());
    match call.function {
        FirstLaneId => first,
        IsFirstInLane => (first == id as u64).into(),
        LaneRank => (mask & low_bits(id as u32)).count_ones().into(),
        _ => mask >> id & 1,
    }
}

/// The threads that make one call together.
struct Group<'a> {
    machine: Machine,
    /// Which of the block's waves or tiles has them.
    number: usize,
    /// All threads of that wave, tile or block.
    lanes: &'a [Lane],
    /// The members' places in `lanes`, in ascending order.
    ids: &'a [usize],
}

impl Group<'_> {
    fn results(&self, call: Call) -> Vec<Vec<Expected>> {
        let (lanes, ids, first) = (self.lanes, self.ids, &self.lanes[self.ids[0]]);
        let column = |word| Vec::from_iter(ids.iter().map(|&id| lanes[id].record[word]));
        let columns = Vec::from_iter((0..first.record.len()).map(column));
        let mut results = Vec::from_iter(columns.iter().map(|it| exactly(it.iter().copied())));
        let values = &columns[0];
        let count = call.amount().map_or(1, |_| first.n as usize);
        let everyone = |bits| vec![Bits(bits); ids.len()];
        let those = |test: &dyn Fn(u64) -> bool| {
            let passing = ids.iter().zip(values).filter(|&(_, &value)| test(value));
            passing.fold(0, |mask, (id, _)| mask | 1 << id)
        };
        let votes = values.iter().filter(|&&value| value != 0).count();
        match call.function {
            Fold(Span::Whole, op, ty) | Batch(op, ty) => {
                for (result, values) in results.iter_mut().zip(&columns[..count]) {
                    result.fill(fold::reduce(op, ty, ids, values));
                }
            }
            Fold(span, op, ty) | Items(span, op, ty) => {
                let (scanned, total) = fold::scan(span, op, ty, &items(&columns[..count]));
                spread(&scanned, &mut results[..count]);
                let last = columns.len() - 1;
                let totals = results[last].iter_mut().zip(&columns[last]);
                totals
                    .filter(|it| call.asks_for_total(*it.1))
                    .for_each(|it| *it.0 = total);
            }
            With(span, Operator::FloatSum) => {
                return self.results(call.team.call(Fold(span, Op::Add, Type::F32)));
            }
            With(span, operator) => spread(
                &operator.fold(span, first.n, ids.len(), &items(&columns)),
                &mut results,
            ),
            Shuffle(route, _) => {
                let read = |&id: &usize| {
                    let width = lanes[id].width.min(self.machine.wave_size);
                    let source = source_lane(route, id as u32, lanes[id].n, width) as usize;
                    ids.binary_search(&source)
                        .map_or(Unspecified, |it| Bits(values[it]))
                };
                results[0] = ids.iter().map(read).collect();
            }
            Broadcast(_) => results[0] = everyone(values[call.amount().map_or(0, |_| count)]),
            MatchAny(_) => results[0] = exactly(values.iter().map(|&own| those(&|it| it == own))),
            MatchAll(_) if those(&|it| it != values[0]) != 0 => results[0] = everyone(0),
            MatchAll(_) | LaneMask => results[0] = everyone(those(&|_| true)),
            ArgMin(ty) => results[0] = everyone(first_extreme(ty, Ordering::Less, values)),
            ArgMax(ty) => results[0] = everyone(first_extreme(ty, Ordering::Greater, values)),
            MinIndexed(ty) | MaxIndexed(ty) => {
                let is_min = call.function == MinIndexed(ty);
                let wanted = if is_min {
                    Ordering::Less
                } else {
                    Ordering::Greater
                };
                let best = values[first_extreme(ty, wanted, values) as usize];
                let ties =
                    |value| ty.is_nan(best) || ty.compare(value, best) == Some(Ordering::Equal);
                let indices = values.iter().zip(&columns[1]).filter(|it| ties(*it.0));
                // Adding +0.0 changes only -0.0.
                results[0].fill(Expected::computed(ty, ty.add(best, 0)));
                results[1] = everyone(indices.fold(u64::MAX, |least, it| least.min(*it.1)));
            }
            Sort(ty) | SortByKey(ty) => {
                let mut records = Vec::from_iter(ids.iter().map(|&id| &lanes[id].record));
                // Of equal keys, the lower payload comes first.
                records.sort_by(|a, b| ty.total_order(a[0], b[0]).then(a.cmp(b)));
                spread(
                    &exactly(records.into_iter().flatten().copied()),
                    &mut results,
                );
            }
            Ballot => results[0] = everyone(those(&|it| it != 0)),
            Any => results[0] = everyone((votes > 0).into()),
            All => results[0] = everyone((votes == ids.len()).into()),
            Count => results[0] = everyone(votes as u64),
            WaveId => results[0] = everyone(self.number as u64),
            FirstLaneId | IsFirstInLane | LaneRank | LaneIn => unreachable!("these have no group"),
        }
        results
    }
}

fn exactly(values: impl Iterator<Item = u64>) -> Vec<Expected> {
    values.map(Bits).collect()
}

/// The first thread's words, then the second's, and so on.
fn items(columns: &[Vec<u64>]) -> Vec<u64> {
    let threads = 0..columns.first().map_or(0, Vec::len);
    Vec::from_iter(threads.flat_map(|thread| columns.iter().map(move |column| column[thread])))
}

/// The reverse of [`items`].
fn spread(items: &[Expected], columns: &mut [Vec<Expected>]) {
    let count = columns.len();
    for (index, &item) in items.iter().enumerate() {
        columns[index % count][index / count] = item;
    }
}

fn first_extreme(ty: Type, wanted: Ordering, values: &[u64]) -> u64 {
    let numbers = (0..values.len()).filter(|&place| !ty.is_nan(values[place]));
    let better =
        |best: usize, next: usize| match ty.compare(values[next], values[best]) == Some(wanted) {
            true => next,
            false => best,
        };
    numbers.reduce(better).unwrap_or(0) as u64
}

/// The lane that lane `id` reads. `width` is at most the wave size.
pub fn source_lane(route: Route, id: u32, n: u32, width: u32) -> u32 {
    let (place, n, size) = (i64::from(id % width), i64::from(n), i64::from(width));
    let source = match route {
        Route::Idx => n % size,
        Route::Up => place - n,
        Route::Down => place + n,
        Route::Xor => place ^ n,
        Route::RotateUp => (place - n).rem_euclid(size),
        Route::RotateDown => (place + n) % size,
    };
    match (0..size).contains(&source) {
        true => id - id % width + source as u32,
        false => id,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Variant;

    /// Each of `before` and `after` has a row for each word of the record.
    #[track_caller]
    fn check<const THREADS: usize>(
        call: Call,
        n: u32,
        before: &[[u64; THREADS]],
        after: &[[u64; THREADS]],
    ) {
        let lane = |thread| {
            let record = before.iter().map(|row: &[_; _]| row[thread]).collect();
            Lane {
                n,
                width: 8,
                record,
                ..Lane::default()
            }
        };
        let block = Vec::from_iter((0..THREADS).map(lane));
        let expected = Vec::from_iter(after.iter().map(|row| row.map(Bits)));
        assert_eq!(
            results(call, Target::new("sm_90", 32).into(), &block)[..after.len()],
            expected
        );
    }

    fn bits(values: [f32; 4]) -> [u64; 4] {
        values.map(|value| value.to_bits().into())
    }

    #[test]
    fn shuffles_stay_in_their_segment() {
        let sources = |n| Route::ALL.map(|route| source_lane(route, 13, n, 8));
        assert_eq!(sources(6), [14, 13, 13, 11, 15, 11]);
        assert_eq!(sources(9), [9, 13, 13, 13, 12, 14]);
    }

    #[test]
    fn items_follow_those_of_the_thread_before() {
        let (call, variant) = (
            Call::named("block_exclusive_scan_items_add_u32"),
            Variant::TotalWhereOdd,
        );
        let (call, before) = (
            Call { variant, ..call },
            [[1, 4], [2, 8], [50, 60], [70, 71]],
        );
        check(call, 2, &before, &[[0, 3], [1, 7], [50, 60], [70, 15]]);
        check(call, 0, &before, &[[1, 4], [2, 8], [50, 60], [70, 0]]);
    }

    #[test]
    fn a_user_defined_operator_keeps_its_order_and_the_bytes_around_it() {
        let call = Team::Tile.call(With(Span::Prefix, Operator::AnySize));
        check(
            call,
            1,
            &[[0xAA08BB, 0xCC05DD, 0xEE03FF]],
            &[[0xAA08BB, 0xCC0DDD, 0xEE0AFF]],
        );
    }

    #[test]
    fn a_user_defined_reduction_pairs_threads_from_the_first() {
        let call = Team::Block.call(With(Span::Whole, Operator::Lopsided));
        let difference = (100 - 20) - (7 - 3) - 1;
        check(
            call,
            0,
            &[[100, 20, 7, 3, 1], [0; 5], [0; 5]],
            &[[difference; 5]],
        );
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
            check(
                Call::named("tile_argmin_f32"),
                0,
                &[bits(values)],
                &[[least; 4]],
            );
            check(
                Call::named("tile_argmax_f32"),
                0,
                &[bits(values)],
                &[[greatest; 4]],
            );
        }
    }

    #[test]
    fn a_sort_tells_zeros_and_nans_apart_by_their_signs() {
        let [before, after] = [
            [f32::NAN, 0.0, -0.0, -f32::NAN],
            [-f32::NAN, -0.0, 0.0, f32::NAN],
        ];
        check(
            Call::named("tile_sort_f32"),
            0,
            &[bits(before)],
            &[bits(after)],
        );
    }

    #[test]
    fn equal_keys_are_ordered_by_payload() {
        let before = [[5, 5, 0xFFFF_FFFF, 5], [1 << 31, 7, 9, 2]];
        let after = [[0xFFFF_FFFF, 5, 5, 5], [9, 2, 7, 1 << 31]];
        check(Call::named("tile_sort_by_key_i32"), 0, &before, &after);
    }

    #[test]
    fn a_tiles_ballot_starts_at_its_first_lane() {
        let after = [[0, 0, 0, 0, 0, 0, 0, 0, 0b11, 0b11]];
        check(
            Call::named("tile_ballot"),
            0,
            &[[0, 0, 0, 0, 0, 0, 0, 0, 1, 8]],
            &after,
        );
    }
}
