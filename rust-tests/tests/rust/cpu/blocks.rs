//! A block's exclusive sums and scans of items, and every pair of block functions back to back.
use std::cell::OnceCell;

use gpuintrin::op::{Add, Max, Min, Operator, Xor};
use gpuintrin::{Number, block, grid};

use super::groups::{Group, blocks, blocks_to_1024, bytes, noise, prefixes, rough, several};

#[track_caller]
fn check_scan<T: Number, const N: usize>(
    group: Group,
    operator: impl Operator<T>,
    combine: fn(T, T) -> T,
    value: fn(u64) -> T,
) {
    group.check(
        |seed, _| several::<T, N>(seed, value),
        |items| Vec::from_iter(prefixes(items.as_flattened(), combine).chunks(N).map(bytes)),
        |items| bytes(&unsafe { block::scan_items(items, operator) }),
    );
}

/// Checks `call`, which returns the exclusive sums and the total.
#[track_caller]
fn check_sums<T: Number, const N: usize>(
    group: Group,
    add: fn(T, T) -> T,
    value: fn(u64) -> T,
    call: unsafe fn([T; N]) -> ([T; N], T),
) {
    let model = |items: &[[T; N]]| {
        let mut sums = prefixes(items.as_flattened(), add);
        sums.insert(0, T::zeroed());
        let total = bytes(&[sums.pop().unwrap()]);
        Vec::from_iter(sums.chunks(N).map(|own| (bytes(own), total.clone())))
    };
    group.check(
        |seed, _| several(seed, value),
        model,
        |items| {
            let (sums, total) = unsafe { call(items) };
            (bytes(&sums), bytes(&[total]))
        },
    );
}

/// # Safety
/// Every thread calls.
unsafe fn of_one<T: Number>([value]: [T; 1]) -> ([T; 1], T) {
    let (sum, total) = unsafe { block::exclusive_sum(value) };
    ([sum], total)
}

/// Small multiples of 0.25, whose sums are exact in any order.
fn quarters(bits: u64) -> f32 {
    f32::from(bits as i8) / 4.0
}

#[test]
fn exclusive_sums_match_the_model() {
    for group in blocks_to_1024() {
        check_sums(group, u64::wrapping_add, |bits| bits, of_one);
    }
    for group in blocks() {
        check_sums(group, i8::wrapping_add, |bits| bits as i8, of_one);
        check_sums(group, |a, b| a + b, quarters, of_one);
    }
}

#[test]
fn exclusive_sums_of_items_match_the_model() {
    let call = block::exclusive_sum_items;
    for group in blocks_to_1024() {
        check_sums::<u32, 3>(group, u32::wrapping_add, |bits| bits as u32, call);
    }
    for group in blocks() {
        check_sums::<f32, 9>(group, |a, b| a + b, quarters, block::exclusive_sum_items);
    }
}

#[test]
fn scans_of_items_match_the_model() {
    for group in blocks_to_1024() {
        check_scan::<f32, 4>(group, Add, |a, b| a + b, quarters);
    }
    for group in blocks().step_by(3) {
        check_scan::<i16, 3>(group, Min, i16::min, |bits| bits as i16);
        check_scan::<f64, 2>(group, Max, f64::max, |bits| -rough(bits).abs());
        check_scan::<u64, 1>(group, Xor, |a, b| a ^ b, |bits| bits);
    }
}

/// These fail if an exclusive sum subtracts the thread's own value, or if a sum starts from +0.0.
#[test]
fn sums_keep_negative_zeros_and_infinities() {
    for group in blocks().step_by(3) {
        for value in [|_| -0.0, |_| f32::INFINITY] as [fn(u64) -> f32; 2] {
            check_sums(group, |a, b| a + b, value, of_one);
            check_sums::<f32, 2>(group, |a, b| a + b, value, block::exclusive_sum_items);
            check_scan::<f32, 2>(group, Add, |a, b| a + b, value);
        }
    }
}

#[test]
fn all_threads_get_the_same_total_of_floats_that_round() {
    for group in blocks() {
        let first = OnceCell::new();
        group.run(&|| unsafe {
            let items = several::<f64, 2>(grid::flat_thread_id().into(), rough);
            let (_, of_one) = block::exclusive_sum(items[0]);
            let totals = bytes(&[of_one, block::exclusive_sum_items(items).1]);
            assert_eq!(first.get_or_init(|| totals.clone()), &totals);
        });
    }
}

#[test]
fn no_items_have_a_total_of_zero() {
    Group::block([70, 1, 1], 32).run(&|| unsafe {
        assert_eq!(block::scan_items([0_i32; 0], Min), [0; 0]);
        assert_eq!(block::exclusive_sum_items([0_u64; 0]), ([], 0));
        assert_eq!(block::exclusive_sum_items([0.0_f32; 0]), ([], 0.0));
    });
}

/// Block functions share their scratch memory, so one that lacks a barrier corrupts the call before or after it.
#[test]
fn any_call_may_follow_any_other() {
    const THREADS: u32 = 67;
    let add = |a: u64, b: u64| a + b;
    // Each call takes a value that all threads agree on and the thread's id, and must return that value.
    let calls: [&dyn Fn(u64, u64) -> u64; 9] = unsafe {
        let all = u64::from(THREADS);
        [
            &move |x, _| block::reduce(x, Add) / all,
            &|x, id| block::scan(x, Add) / (id + 1),
            &move |x, id| {
                let (sum, total) = block::exclusive_sum(x);
                (sum + total) / (id + all)
            },
            &|x, id| block::scan_items([x; 2], Add)[1] / (2 * id + 2),
            &move |x, _| block::exclusive_sum_items([x; 2]).1 / (2 * all),
            &move |x, _| block::batch([1, x, 2], Add)[1] / all,
            &move |x, _| block::reduce_with(x, add) / all,
            &|x, id| block::scan_with(x, add) / (id + 1),
            &move |x, id| block::broadcast(x + id, (x % all) as u32) - x % all,
        ]
    };
    for (wave_size, is_assumed) in [(32, false), (64, true)] {
        Group::block([THREADS, 1, 1], wave_size).run(&|| {
            if is_assumed {
                unsafe { grid::assume_block_size(THREADS) };
            }
            let order = (0..81).flat_map(|pair| [pair / 9, pair % 9]);
            for (step, index) in (0..).zip(order) {
                let value = noise(step) >> 16;
                let found = calls[index](value, grid::flat_thread_id().into());
                assert_eq!(found, value, "call {index}, in step {step}");
            }
        });
    }
}
