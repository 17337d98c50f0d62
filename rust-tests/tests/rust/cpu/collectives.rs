//! What the scalar model cannot say of tile and block functions.

use std::array;
use std::cell::OnceCell;
use std::hint::black_box;

use fastrand::Rng;
use gpuintrin::bytemuck::{NoUninit, bytes_of};
use gpuintrin::grid::{self, flat_thread_id};
use gpuintrin::op::Add;
use gpuintrin::{Width, block, tile};

use crate::shapes::{LARGE_BLOCKS, Shape, blocks, tiles};

#[test]
fn the_halves_of_a_wave_may_pass_different_widths_in_different_calls() {
    Shape::line(64, 64).run(&|| match flat_thread_id() / 32 {
        0 => assert_eq!(unsafe { tile::reduce(1, Add, Width::of::<8>()) }, 8),
        _ => assert_eq!(unsafe { tile::reduce(1, Add, Width::of::<16>()) }, 16),
    });
}

/// This fails if an exclusive sum subtracts the thread's own value, or if a sum starts from +0.0.
#[test]
fn block_scans_keep_negative_zeros_and_infinities() {
    for value in [-0.0, f32::INFINITY] {
        let kernel = || unsafe {
            let (below, total) = block::exclusive_sum(value);
            let ([first, second], total_of_items) = block::exclusive_sum_items([value; 2]);
            let [third, fourth] = block::scan_items([value; 2], Add);
            let before = if flat_thread_id() == 0 { 0.0 } else { value };
            assert_eq!([below, first].map(f32::to_bits), [before.to_bits(); 2]);
            let sums = [total, total_of_items, second, third, fourth];
            assert_eq!(sums.map(f32::to_bits), [value.to_bits(); 5]);
        };
        blocks().step_by(3).for_each(|shape| shape.run(&kernel));
    }
}

#[test]
fn a_batch_keeps_negative_zeros() {
    for shape in tiles().chain(blocks()) {
        shape.run(&|| {
            let [sum] = match shape.tile() {
                Some(width) => unsafe { tile::batch([-0.0_f32], Add, width) },
                None => unsafe { block::batch([-0.0], Add) },
            };
            assert_eq!(sum.to_bits(), 1 << 31);
        });
    }
}

#[test]
fn all_threads_get_the_same_total_of_floats_that_round() {
    for shape in blocks() {
        let first = OnceCell::new();
        shape.run(&|| unsafe {
            let mut rng = Rng::with_seed(flat_thread_id().into());
            // With mixed signs and magnitudes, a sum in another order has other bits.
            let items = [(); 2].map(|()| rng.i64(..) as f64 / (1_u64 << rng.u32(48..60)) as f64);
            let (_, of_one) = block::exclusive_sum(items[0]);
            let totals = [of_one, block::exclusive_sum_items(items).1].map(f64::to_bits);
            assert_eq!(*first.get_or_init(|| totals), totals);
        });
    }
}

/// Block functions share their scratch memory, so one that lacks a barrier corrupts the call before or after it.
#[test]
fn any_block_function_may_follow_any_other() {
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
        Shape::line(THREADS, wave_size).run(&|| {
            if is_assumed {
                unsafe { grid::assume_block_size(THREADS) };
            }
            let order = (0..81).flat_map(|pair| [pair / 9, pair % 9]);
            for (step, index) in (0..).zip(order) {
                let value = Rng::with_seed(step).u64(..1 << 48);
                let found = calls[index](value, flat_thread_id().into());
                assert_eq!(found, value, "call {index}, in step {step}");
            }
        });
    }
}

#[test]
fn an_operator_never_sees_an_invalid_value() {
    /// Neither zero nor the launch's poison pattern is a valid `Side`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u8)]
    enum Side {
        Left = 3,
        Right = 200,
    }
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Ends(Side, bool, Side);
    unsafe impl NoUninit for Ends {}

    let value = |id: u32| {
        let mut rng = Rng::with_seed(id.into());
        let [a, b] = [(); 2].map(|()| if rng.bool() { Side::Left } else { Side::Right });
        Ends(a, rng.bool(), b)
    };
    let join = |lower: Ends, upper: Ends| {
        for ends in [&lower, &upper] {
            let bytes = black_box(bytes_of(ends));
            assert!(matches!(bytes, [3 | 200, 0 | 1, 3 | 200]), "{bytes:?}");
        }
        Ends(lower.0, lower.1 ^ upper.1, upper.2)
    };
    for shape in tiles().chain(blocks()) {
        let values = Vec::from_iter((0..shape.threads()).map(value));
        shape.run(&|| unsafe {
            let (id, members) = (flat_thread_id() as usize, shape.members());
            let (total, prefix) = match (shape.tile(), values[id]) {
                (None, own) => (block::reduce_with(own, join), block::scan_with(own, join)),
                (Some(width), own) => {
                    let total = tile::reduce_with(own, join, width);
                    (total, tile::scan_with(own, join, width))
                }
            };
            for (result, end) in [(total, members.end as usize), (prefix, id + 1)] {
                let operands = &values[members.start as usize..end];
                let parity = operands.iter().fold(false, |parity, it| parity ^ it.1);
                assert_eq!(result, Ends(operands[0].0, parity, values[end - 1].2));
            }
        });
    }
}

#[test]
fn a_block_broadcasts_a_value_of_any_size() {
    fn check<const N: usize>(shape: Shape)
    where
        [u8; N]: NoUninit,
    {
        let value = |id: u32| {
            let mut rng = Rng::with_seed(id.into());
            array::from_fn::<_, N, _>(|_| rng.u8(..))
        };
        let sources = [shape.threads() - 1, 0, shape.threads() * 2 / 3];
        let expected = sources.map(value);
        shape.run(&|| {
            let own = value(flat_thread_id());
            let got = sources.map(|source| unsafe { block::broadcast(own, source) });
            assert_eq!(got, expected);
        });
    }
    blocks().chain(LARGE_BLOCKS).for_each(check::<3>);
    blocks().for_each(check::<32>);
}
