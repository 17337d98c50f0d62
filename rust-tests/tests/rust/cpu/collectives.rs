//! What the scalar model cannot say of tile and block functions.

use std::cell::OnceCell;

use fastrand::Rng;
use gpuintrin::bytemuck::{Pod, bytes_of, bytes_of_mut};
use gpuintrin::grid::{self, flat_thread_id};
use gpuintrin::op::Add;
use gpuintrin::{Width, block, tile};

use crate::shapes::{LARGE_BLOCKS, Shape, blocks};

#[test]
fn the_halves_of_a_wave_may_pass_different_widths_in_different_calls() {
    Shape::line(64, 64).run(&|| match flat_thread_id() / 32 {
        0 => assert_eq!(tile::reduce(1, Add, Width::of::<8>()), 8),
        _ => assert_eq!(tile::reduce(1, Add, Width::of::<16>()), 16),
    });
}

#[test]
fn all_threads_get_the_same_total_of_floats_that_round() {
    for shape in blocks() {
        let first = OnceCell::new();
        shape.run(&|| {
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
    let calls: [&dyn Fn(u64, u64) -> u64; 9] = {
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
fn a_block_broadcasts_a_value_of_any_size() {
    fn check<T: Pod>(shape: &Shape) {
        let value = |id: u32| {
            let mut value = T::zeroed();
            Rng::with_seed(id.into()).fill(bytes_of_mut(&mut value));
            value
        };
        shape.run(&|| {
            for source in [shape.threads() - 1, 0, shape.threads() * 2 / 3] {
                let got = block::broadcast(value(flat_thread_id()), source);
                assert_eq!(bytes_of(&got), bytes_of(&value(source)));
            }
        });
    }
    LARGE_BLOCKS.iter().for_each(check::<[u8; 3]>);
    blocks().iter().for_each(check::<[u8; 3]>);
    blocks().iter().for_each(check::<[u8; 32]>);
}
