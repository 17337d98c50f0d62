//! The functions that take the kernel's shared memory: rows, scatters and reductions.

use std::cmp::Ordering;

use fastrand::Rng;
use gpuintrin::bytemuck::{cast_slice, pod_read_unaligned};
use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::grid::{self, flat_thread_id};
use gpuintrin::op::{Add, Min};
use gpuintrin::row::{BlockRow, Key, Order, Row, TileRow};
use gpuintrin::{Buffer, Scatter, block, shared};
use gpuintrin_model::{Type, row};
use half::{bf16, f16};

use super::{ALL, assert_fails, per_thread};

/// A key's order, and whether it is a NaN.
type Rules<T> = (fn(&T, &T) -> Ordering, fn(T) -> bool);

/// The model's 32-bit keys. A 16-bit key is either half of one, so that it has the extremes or the clusters.
fn draw<T: Key>(rng: &mut Rng, ty: Type, distribution: usize, length: usize) -> Vec<T> {
    let first = rng.usize(..2) * (4 - size_of::<T>());
    let key = |bits: u64| pod_read_unaligned(&bits.to_le_bytes()[first..][..size_of::<T>()]);
    Vec::from_iter(
        row::keys(rng, ty, distribution, length)
            .into_iter()
            .map(key),
    )
}

/// Loads, ranks and stores two rows, in the tiles of one block or in two blocks.
fn check<T: Key, const COUNT: usize, const THREADS: u32, const IS_BLOCK: bool, const K: u32>(
    ty: Type,
    (compare, is_nan): Rules<T>,
) {
    let (rng, capacity) = (&mut Rng::with_seed(COUNT as u64), COUNT * THREADS as usize);
    for distribution in 0..row::DISTRIBUTIONS {
        let order = [Order::Ascending, Order::Descending][rng.usize(..2)];
        let rows = [capacity, rng.usize(..capacity)].map(|it| draw::<T>(rng, ty, distribution, it));
        let mut sorted = rows.clone();
        let mut places = rows.each_ref().map(|it| vec![0; it.len()]);
        let mut best = [[u32::MAX; 64]; 2];
        let to_sorted = sorted.each_mut().map(|it| Buffer::new(it));
        let to_places = places.each_mut().map(|it| Buffer::new(it));
        let to_best = best.each_mut().map(|it| Buffer::new(it));
        let launch = if IS_BLOCK {
            Launch::new(2, THREADS)
        } else {
            Launch::new(1, 2 * THREADS)
        };
        let kernel = || unsafe {
            let row = Row::<COUNT, THREADS, IS_BLOCK>::new(shared![u32; 1024]);
            let id = grid::global_id().x as u32;
            let (at, member) = ((id / THREADS) as usize, id % THREADS);
            let (keys, positions) = row.load(&rows[at], order);
            row.store(row.sort(keys, order), to_sorted[at]);
            row.store(row.argsort(keys, positions, order).1, to_places[at]);
            let (keys, positions) = row.load(&rows[at], Order::Descending);
            let (keys, positions) = row.top_k::<K, T>(keys, positions);
            for (item, rank) in (member..K).step_by(THREADS as usize).enumerate() {
                to_best[at].write(rank, positions[item]);
                if let Some(&key) = rows[at].get(positions[item] as usize) {
                    assert_eq!(
                        cast_slice::<T, u8>(&[keys[item]]),
                        cast_slice::<T, u8>(&[key])
                    );
                }
            }
        };
        launch
            .wave_size([32, 64][distribution % 2])
            .check_races()
            .run(kernel)
            .unwrap();
        for (at, keys) in rows.iter().enumerate() {
            // A stable sort leaves equal keys in order of position.
            let ranked = |by: &dyn Fn(&T, &T) -> Ordering| {
                let mut positions = Vec::from_iter(0..keys.len() as u32);
                positions.sort_by(|&a, &b| by(&keys[a as usize], &keys[b as usize]));
                positions
            };
            let expected = ranked(&|a, b| {
                if order == Order::Ascending {
                    compare(a, b)
                } else {
                    compare(b, a)
                }
            });
            let in_order = Vec::from_iter(expected.iter().map(|&it| keys[it as usize]));
            assert_eq!(
                places[at], expected,
                "distribution {distribution}, {order:?}"
            );
            assert_eq!(
                cast_slice::<T, u8>(&sorted[at]),
                cast_slice::<T, u8>(&in_order)
            );
            let mut expected = ranked(&|a, b| is_nan(*a).cmp(&is_nan(*b)).then(compare(b, a)));
            expected.extend(keys.len() as u32..K);
            assert_eq!(
                best[at][..K as usize],
                expected[..K as usize],
                "distribution {distribution}"
            );
        }
    }
}

#[test]
fn rows_are_sorted_in_both_orders_and_their_greatest_keys_found() {
    check::<u32, 5, 4, false, 6>(Type::U32, (Ord::cmp, |_| false));
    check::<i32, 2, 40, true, 41>(Type::I32, (Ord::cmp, |_| false));
    check::<f32, 16, 2, false, 32>(Type::F32, (f32::total_cmp, f32::is_nan));
    check::<f16, 3, 8, false, 24>(Type::F32, (f16::total_cmp, f16::is_nan));
    check::<bf16, 4, 7, true, 28>(Type::F32, (bf16::total_cmp, bf16::is_nan));
}

#[test]
fn a_scratch_or_a_bin_that_does_not_fit_is_reported() {
    type Tiles = TileRow<2, 8>;
    let fails = |text, kernel: &dyn Fn()| {
        assert_fails(
            Launch::new(1, 64).wave_size(32).run(kernel),
            ErrorKind::Panic,
            text,
        )
    };
    fails("for each row", &|| {
        _ = Tiles::new(shared![u32; 8 * Tiles::SCRATCH - 1])
    });
    fails("aligned to 16", &|| {
        _ = Tiles::new(shared![u32; 1024].slice(1..1024).unwrap())
    });
    fails("32 threads, not of 64", &|| {
        _ = BlockRow::<2, 32>::new(shared![u32; 1024])
    });
    fails("each wave", &|| {
        _ = unsafe { block::reduce_in(1, Add, shared![u32; 1]) }
    });
    let mut bins = [0_u32; 63];
    let bins = Buffer::new(&mut bins);
    fails("no bin 63", &|| unsafe {
        Scatter::begin(bins, shared![u32; 8]).add(ALL, flat_thread_id(), 1)
    });
}

#[test]
fn a_scatter_loses_nothing_when_keys_outnumber_its_slots() {
    let key = |id: u32| if id.is_multiple_of(2) { 3 } else { id % 11 };
    let (mut sums, mut expected) = ([1_i64; 11], [1; 11]);
    (0..140).for_each(|id| expected[key(id) as usize] -= i64::from(id) << 30);
    let bins = Buffer::new(&mut sums);
    let kernel = || unsafe {
        let (scatter, id) = (
            Scatter::begin(bins, shared![u32; 10]),
            grid::global_id().x as u32,
        );
        scatter.add(ALL, key(id), -i64::from(id) << 30);
        scatter.end();
    };
    Launch::new(2, 70).check_races().run(kernel).unwrap();
    assert_eq!(sums, expected);
}

#[test]
fn a_reduction_in_a_scratch_has_the_bits_of_the_usual_one() {
    for wave_size in [32, 64] {
        per_thread(192, wave_size, || unsafe {
            // With mixed signs and magnitudes, a sum in another order has other bits.
            let mut rng = Rng::with_seed(flat_thread_id().into());
            let (x, wide) = (
                rng.i32(..) as f32 / (1 << rng.u32(..20)) as f32,
                rng.i64(..),
            );
            assert_eq!(
                block::reduce_in(x, Add, shared![f32; 6]),
                block::reduce(x, Add)
            );
            assert_eq!(
                block::reduce_in(wide, Min, shared![i64; 6]),
                block::reduce(wide, Min)
            );
            0
        });
    }
}
