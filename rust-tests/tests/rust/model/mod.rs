//! Wave, tile and block functions on the CPU launch, against the scalar model that also tests the C API on GPUs.

mod instances;
mod user_defined;

use fastrand::Rng;
use gpuintrin::cpu::Launch;
use gpuintrin::{block, grid, thread};
use gpuintrin_harness::Vendor;
use gpuintrin_model::cases::{self, Arrival, Callers, SHAPES};
use gpuintrin_model::values::{self, Floats};
use gpuintrin_model::{Lane, Machine, Operator, Role, Span, Team, lanes_with, results};

use crate::shapes::{LARGE_BLOCKS, Shape, blocks, tiles};
use instances::Instance;

/// The CPU launch has NVIDIA's rules in both wave sizes.
fn machine(shape: Shape) -> Machine {
    let (vendor, wave_size) = (Vendor::Nvidia, shape.wave_size);
    Machine { vendor, wave_size }
}

/// Draws the arguments of every thread in `case`, whose roles and masks are set.
fn draw(rng: &mut Rng, instance: &Instance, shape: Shape, floats: Floats, case: &mut [Lane]) {
    let call = instance.call;
    cases::set_amounts(rng, call, shape.wave_size, shape.threads(), case);
    for lane in &mut *case {
        lane.n = instance.n.unwrap_or(lane.n);
        lane.width = shape.width.unwrap_or(lane.width);
    }
    values::fill(rng, call, &call.record(case[0].n), floats, case);
    for word in case.iter_mut().flat_map(|lane| &mut lane.record) {
        *word = (instance.round)(*word);
    }
}

/// Launches `blocks` blocks, each of which makes the call for its part of `cases`, one after another.
fn assert_results(instance: &Instance, shape: Shape, blocks: usize, cases: &[Vec<Lane>]) {
    let (call, rounds) = (instance.call, cases.len() / blocks);
    let expected = Vec::from_iter(cases.iter().map(|case| results(call, machine(shape), case)));
    // Lanes that skip a tile function wait at a barrier, so that they cannot pass for lanes that have exited.
    let has_barrier = call.team == Team::Tile && lanes_with(&cases[0], Role::Skips) != 0;
    let kernel = || {
        let (block, id) = (grid::block_id().x as usize, grid::flat_thread_id() as usize);
        for case in block * rounds..(block + 1) * rounds {
            let mut lane = cases[case][id].clone();
            match lane.role {
                Role::Calls => (instance.run)(call, &mut lane),
                Role::Skips => thread::suspend(),
                Role::Exits => return,
            }
            for (word, bits) in lane.record.into_iter().enumerate() {
                let expected = instance.rounded(expected[case][word][id]);
                let is_right = expected.allows(bits);
                assert!(is_right, "word {word} is {bits:#x}, not {expected}");
            }
            if has_barrier {
                // SAFETY: no thread exits in the cases of tiles.
                unsafe { block::sync() };
            }
        }
    };
    let launch = Launch::new(blocks as u32, shape.block).wave_size(shape.wave_size);
    if let Err(error) = launch.run(kernel) {
        panic!("{call:?} as {} in {shape:?}: {error}", instance.name);
    }
}

#[test]
fn wave_functions_match_the_model() {
    let rng = &mut Rng::with_seed(1);
    for instance in &instances::all(Team::Wave) {
        let any = match instance.call.takes_only_a_mask() {
            true => Callers::AnyMasks,
            false => Callers::Groups,
        };
        for (shape, callers) in [
            (Shape::line(32, 32), any),
            (Shape::line(64, 64), any),
            (Shape::line(21, 32), Callers::AllOnes),
            (Shape::line(45, 64), Callers::OneGroup),
        ] {
            let arrival = Arrival::at_start(shape.threads());
            let wave = |pattern| {
                let mut wave = callers.wave(rng, machine(shape), pattern, arrival);
                draw(rng, instance, shape, instance.hardest_floats(), &mut wave);
                wave
            };
            let waves = Vec::from_iter((0..SHAPES).map(wave));
            assert_results(instance, shape, waves.len(), &waves);
        }
    }
}

/// One block makes the call twice, on different values. `calls(round, thread)` says who takes part.
fn check_twice(rng: &mut Rng, instance: &Instance, shape: Shape, calls: fn(u32, u32) -> bool) {
    let cases = [(0, instance.hardest_floats()), (1, Floats::Plain)].map(|(round, floats)| {
        let mut case = vec![Lane::default(); shape.threads() as usize];
        for (id, lane) in (0..).zip(&mut case) {
            lane.role = [Role::Skips, Role::Calls][usize::from(calls(round, id))];
        }
        draw(rng, instance, shape, floats, &mut case);
        case
    });
    assert_results(instance, shape, 1, &cases);
}

/// Checks each instance on every `stride`th of `shapes`, starting one shape later than the instance before it.
fn check(instances: &[Instance], shapes: &[Shape], stride: usize, calls: fn(u32, u32) -> bool) {
    let rng = &mut Rng::with_seed(1);
    for (index, instance) in instances.iter().enumerate() {
        for &shape in shapes.iter().skip(index % stride).step_by(stride) {
            check_twice(rng, instance, shape, calls);
        }
    }
}

const EVERYONE: fn(u32, u32) -> bool = |_, _| true;

fn check_tiles(stride: usize) {
    let instances = instances::all(Team::Tile);
    check(&instances, &Vec::from_iter(tiles()), stride, EVERYONE);
}

fn check_blocks(stride: usize, stride_of_large: usize) {
    let instances = instances::all(Team::Block);
    check(&instances, &Vec::from_iter(blocks()), stride, EVERYONE);
    check(&instances, &LARGE_BLOCKS, stride_of_large, EVERYONE);
}

#[test]
fn tile_functions_match_the_model() {
    check_tiles(5);
}

#[test]
fn block_functions_match_the_model() {
    check_blocks(7, 41);
}

#[test]
#[ignore = "make test-full runs it"]
fn tile_and_block_functions_match_the_model_in_every_shape() {
    check_tiles(1);
    check_blocks(1, 1);
}

#[test]
fn either_half_of_a_wave_may_call_a_tile_function_alone() {
    let shapes = [32, 4].map(|width| Shape {
        width: Some(width),
        ..Shape::line(64, 64)
    });
    let one_half = |round, thread| thread / 32 == round;
    check(&instances::all(Team::Tile), &shapes, 1, one_half);
}

#[test]
#[ignore = "make test-full runs it"]
fn a_user_defined_operator_gets_adjacent_ranges_for_any_count_of_waves() {
    let of_span = |span| user_defined::instances(Team::Block, span, Operator::Ranges);
    let instances = Vec::from_iter([Span::Whole, Span::Prefix].into_iter().flat_map(of_span));
    for wave_size in [32, 64] {
        let sizes = (1..=1024).filter(|size| *size <= 130 || (size + 1) % wave_size <= 2);
        let shapes = Vec::from_iter(sizes.map(|size| Shape::line(size, wave_size)));
        check(&instances, &shapes, 1, EVERYONE);
    }
}
