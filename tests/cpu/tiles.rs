//! Tiles of the types that only Rust has. The C suite has the others.
#![expect(clippy::undocumented_unsafe_blocks)]

use gpuintrin::cpu::Launch;
use gpuintrin::grid::flat_thread_id;
use gpuintrin::op::{Add, Min};
use gpuintrin::{Width, tile};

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
        Launch::new(1, 128)
            .wave_size(wave_size)
            .run(kernel)
            .unwrap();
    }
}
