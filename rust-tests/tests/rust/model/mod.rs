//! Wave, tile and block functions on the CPU launch, against the scalar model that also tests the C API on GPUs.

pub mod instances;
mod user_defined;

use std::iter::zip;

use fastrand::Rng;
use gpuintrin::cpu::Launch;
use gpuintrin::{block, grid, thread};
use gpuintrin_harness::Vendor;
use gpuintrin_model::cases::{self, Arrival, Callers, SHAPES};
use gpuintrin_model::values::{self, Floats};
use gpuintrin_model::{
    Function::With, Lane, Machine, Op, Operator, Role, Team, Type::F32, results,
};

use crate::shapes::{LARGE_BLOCKS, Shape, blocks, tiles};
use instances::{Instance, all};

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
    let has_barrier = call.team == Team::Tile && cases[0].iter().any(|it| it.role == Role::Skips);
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
    for instance in &all(Team::Wave) {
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

/// Changes the arguments that were drawn for a round and a thread.
type Edit = fn(usize, usize, &mut Lane);
const AS_DRAWN: Edit = |_, _, _| {};

/// Checks each instance on every `stride`th of `shapes`, starting one shape later than the instance before it. One
/// block makes the call in two rounds, on different values.
fn check(instances: &[Instance], shapes: &[Shape], stride: usize, edit: Edit) {
    let rng = &mut Rng::with_seed(1);
    for (index, instance) in instances.iter().enumerate() {
        for &shape in shapes.iter().skip(index % stride).step_by(stride) {
            let case = |(round, floats)| {
                let mut case = vec![Lane::default(); shape.threads() as usize];
                draw(rng, instance, shape, floats, &mut case);
                zip(0.., &mut case).for_each(|(thread, lane)| edit(round, thread, lane));
                case
            };
            let cases = [(0, instance.hardest_floats()), (1, Floats::Plain)].map(case);
            assert_results(instance, shape, 1, &cases);
        }
    }
}

#[test]
fn tile_functions_match_the_model() {
    check(&all(Team::Tile), &tiles(), 5, AS_DRAWN);
}

#[test]
fn block_functions_match_the_model() {
    check(&all(Team::Block), &blocks(), 7, AS_DRAWN);
    check(&all(Team::Block), &LARGE_BLOCKS, 41, AS_DRAWN);
}

#[test]
#[ignore = "make test-full runs it"]
fn tile_and_block_functions_match_the_model_in_every_shape() {
    check(&all(Team::Tile), &tiles(), 1, AS_DRAWN);
    check(&all(Team::Block), &blocks(), 1, AS_DRAWN);
    check(&all(Team::Block), &LARGE_BLOCKS, 1, AS_DRAWN);
}

#[test]
fn either_half_of_a_wave_may_call_a_tile_function_alone() {
    let shapes = [32, 4].map(|width| Shape::line(64, 64).in_tiles(width));
    check(&all(Team::Tile), &shapes, 1, |round, thread, lane| {
        if thread / 32 != round {
            lane.role = Role::Skips;
        }
    });
}

/// This fails if an exclusive sum subtracts the thread's own value, or if a sum starts from +0.0.
#[test]
fn sums_keep_negative_zeros_and_infinities() {
    let fill: Edit = |round, _, it| it.record.fill(F32.encode([-0.0, f64::INFINITY][round]));
    for (team, shapes) in [(Team::Tile, tiles()), (Team::Block, blocks())] {
        let mut sums = all(team);
        sums.retain(|it| (it.call.op(), it.call.value_type()) == (Some(Op::Add), Some(F32)));
        check(&sums, &shapes, 7, fill);
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn a_user_defined_operator_gets_adjacent_ranges_for_any_count_of_waves() {
    let mut instances = all(Team::Block);
    instances.retain(|it| matches!(it.call.function, With(_, Operator::Ranges)));
    for wave_size in [32, 64] {
        let sizes = (1..=1024).filter(|size| *size <= 130 || (size + 1) % wave_size <= 2);
        let shapes = Vec::from_iter(sizes.map(|size| Shape::line(size, wave_size)));
        check(&instances, &shapes, 1, AS_DRAWN);
    }
}
