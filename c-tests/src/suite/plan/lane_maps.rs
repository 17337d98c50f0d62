//! Which shuffles one DPP or permlane instruction can do, from the ISA manuals.

use gpuintrin_harness::{Capability::*, Target};
use gpuintrin_model::{Route, source_lane};

/// Whether one such instruction of `target` brings every lane its source. Lanes that keep their own
/// value need no more than a select.
pub fn one_instruction_does(target: Target, route: Route, n: u32, width: u32) -> bool {
    let lanes = target.wave_size;
    let moves: Vec<(u32, u32)> = (0..lanes)
        .map(|lane| (lane, source_lane(route, lane, n, width.min(lanes))))
        .filter(|(lane, source)| lane != source)
        .collect();
    let does = |map: &dyn Fn(u32) -> u32| moves.iter().all(|&(lane, source)| map(lane) == source);
    // Every group of `size` lanes picks alike from the group whose first lane differs by `flip`.
    let picks = |size: u32, flip: u32| {
        moves.iter().all(|&(lane, source)| {
            let alike = |&(other, its): &(u32, u32)| {
                other % size != lane % size || its % size == source % size
            };
            (lane ^ flip) / size == source / size && moves.iter().all(alike)
        })
    };

    let quad_perm = picks(4, 0);
    let row_rotate = (1..16).any(|n| does(&|lane| lane & !15 | (lane + n) & 15));
    let mirror = does(&|lane| lane ^ 7) || does(&|lane| lane ^ 15);
    let swap_halves = does(&|lane| lane ^ 32);
    let wave_rotate = [1, 63].iter().any(|n| does(&|lane| (lane + n) % 64));
    let row_broadcast = (0..16).any(|n| does(&|lane| lane & !15 | n));
    let of_family = target.has(WaveDpp) && wave_rotate
        || target.has(RowShare) && row_broadcast
        || target.has(Permlane16) && (picks(16, 0) || picks(16, 16))
        || (target.has(Permlane64) || target.has(Permlane32Swap)) && swap_halves;
    target.is_amd() && (quad_perm || row_rotate || mirror || of_family)
}

#[test]
fn families_differ_in_what_one_instruction_does() {
    let on = |route, n, width| {
        ["gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100"]
            .map(|gpu| u8::from(one_instruction_does(Target::new(gpu, 64), route, n, width)))
    };
    assert_eq!(on(Route::Down, 3, 8), [1, 1, 1, 1, 1]);
    assert_eq!(on(Route::Up, 1, 64), [1, 1, 1, 0, 0]);
    assert_eq!(on(Route::Idx, 5, 16), [0, 1, 1, 1, 1]);
    assert_eq!(on(Route::Xor, 5, 64), [0, 0, 0, 1, 1]);
    assert_eq!(on(Route::Xor, 32, 64), [0, 0, 1, 0, 1]);
    assert_eq!(on(Route::RotateUp, 5, 32), [0, 0, 0, 0, 0]);
}
