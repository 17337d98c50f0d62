//! Tiles of the types that only Rust has, and in half of a wave. The C suite has the rest.
use gpuintrin::grid::flat_thread_id;
use gpuintrin::op::{Add, Min};
use gpuintrin::{Width, block, tile};

use super::groups::Group;

#[test]
fn narrow_integers_keep_their_sign_and_wrap() {
    let values = Vec::from_iter((0..128_u32).map(|i| (i * i * 37 % 251) as i8));
    for (wave_size, lanes) in [(32, 1), (32, 8), (32, 64), (64, 32), (64, 64)] {
        let (width, lanes) = (Width::new(lanes).unwrap(), lanes.min(wave_size) as usize);
        let kernel = || unsafe {
            let id = flat_thread_id() as usize;
            let (own, position) = (values[id], id % lanes);
            let all = &values[id - position..][..lanes];
            let sum = |values: &[i8]| values.iter().fold(0_i8, |sum, &it| sum.wrapping_add(it));
            let mut sorted = Vec::from_iter(all.iter().copied().zip(0..));
            sorted.sort();

            assert_eq!(tile::reduce(own, Add, width), sum(all));
            assert_eq!(tile::exclusive_sum(own, width), sum(&all[..position]));
            assert_eq!(
                Some(&tile::scan(own, Min, width)),
                all[..=position].iter().min()
            );
            assert_eq!(tile::argmin(own, width), sorted[0].1);
            assert_eq!(tile::sort(own, width), sorted[position].0);
            assert_eq!(
                tile::sort_by_key(own, position as u32, width),
                sorted[position]
            );
        };
        Group::block([128, 1, 1], wave_size).run(&kernel);
    }
}

/// Calls every tile function with this width, which is at most 32.
fn call_every_function(lanes: u32) {
    let (width, position) = (Width::new(lanes).unwrap(), flat_thread_id() % lanes);
    let (add, last) = (|lower: u32, upper| lower + upper, lanes - 1);
    unsafe {
        assert_eq!(tile::reduce(1, Add, width), lanes);
        assert_eq!(tile::scan(1, Add, width), position + 1);
        assert_eq!(tile::exclusive_sum(1.0, width), f64::from(position));
        assert_eq!(tile::ballot(position == last, width), 1 << last);
        assert!(tile::any(position == 0, width) && tile::all(true, width));
        assert_eq!(tile::argmax(position, width), last);
        assert_eq!(tile::argmin(!position, width), last);
        assert_eq!(tile::sort(last - position, width), position);
        assert_eq!(
            tile::sort_by_key(!position, position, width).1,
            last - position
        );
        assert_eq!(tile::batch([1, 2], Add, width), [lanes, 2 * lanes]);
        assert_eq!(tile::reduce_with(1, add, width), lanes);
        assert_eq!(tile::scan_with(1, add, width), position + 1);
    }
}

#[test]
fn either_half_of_a_wave_may_call_alone() {
    for (half, lanes) in [(0, 32), (1, 32), (1, 4)] {
        let kernel = || {
            if flat_thread_id() / 32 == half {
                call_every_function(lanes);
            }
            unsafe { block::sync() };
        };
        Group::block([64, 1, 1], 64).run(&kernel);
    }
}

#[test]
fn the_halves_of_a_wave_may_pass_different_widths_in_different_calls() {
    let kernel = || unsafe {
        match flat_thread_id() / 32 {
            0 => assert_eq!(tile::reduce(1, Add, Width::of::<8>()), 8),
            _ => assert_eq!(tile::reduce(1, Add, Width::of::<16>()), 16),
        }
    };
    Group::block([64, 1, 1], 64).run(&kernel);
}
