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

/// Draws the arguments of every thread in `lanes`, whose roles and masks are set.
fn draw(rng: &mut Rng, instance: &Instance, shape: Shape, floats: Floats, lanes: &mut [Lane]) {
    let call = instance.call;
    cases::set_amounts(rng, call, shape.wave_size, shape.threads(), lanes);
    for lane in &mut *lanes {
        lane.n = instance.n.unwrap_or(lane.n);
        lane.width = shape.width.unwrap_or(lane.width);
    }
    values::fill(rng, call, &call.record(lanes[0].n), floats, lanes);
    for word in lanes.iter_mut().flat_map(|lane| &mut lane.record) {
        *word = (instance.round)(*word);
    }
}

/// An instance, and the arguments that each thread of a block calls it with.
type Case<'a> = (&'a Instance, Vec<Lane>);

/// Launches a block for every `rounds` of the `cases`, which makes those calls one after another.
fn assert_results(shape: Shape, rounds: usize, cases: &[Case]) {
    let model = |(instance, lanes): &Case| results(instance.call, machine(shape), lanes);
    let expected = Vec::from_iter(cases.iter().map(model));
    // Lanes that skip a tile function wait at a barrier, so that they cannot pass for lanes that have exited.
    let has_barrier = shape.width.is_some() && cases[0].1.iter().any(|it| it.role == Role::Skips);
    let kernel = || {
        let (block, id) = (grid::block_id().x as usize, grid::flat_thread_id() as usize);
        for case in block * rounds..(block + 1) * rounds {
            let (instance, mut lane) = (cases[case].0, cases[case].1[id].clone());
            match lane.role {
                Role::Calls => (instance.run)(instance.call, &mut lane),
                Role::Skips => thread::suspend(),
                Role::Exits => return,
            }
            for (word, bits) in lane.record.into_iter().enumerate() {
                let want = instance.rounded(expected[case][word][id]);
                assert!(want.allows(bits), "word {word} is {bits:#x}, not {want}");
            }
            if has_barrier {
                block::sync();
            }
        }
    };
    let launch = Launch::new((cases.len() / rounds) as u32, shape.block);
    if let Err(error) = launch.wave_size(shape.wave_size).run(kernel) {
        let (it, _) = cases[error.place().map_or(0, |it| it.block.x as usize * rounds)];
        panic!("{:?} as {} in {shape:?}: {error}", it.call, it.name);
    }
}

#[test]
fn wave_functions_match_the_model() {
    let (rng, instances) = (&mut Rng::with_seed(1), all(Team::Wave));
    for (shape, callers) in [
        (Shape::line(32, 32), Callers::Groups),
        (Shape::line(64, 64), Callers::Groups),
        (Shape::line(21, 32), Callers::AllOnes),
        (Shape::line(45, 64), Callers::OneGroup),
    ] {
        let (arrival, mut cases) = (Arrival::at_start(shape.threads()), Vec::new());
        for instance in &instances {
            let callers = match callers {
                Callers::Groups if instance.call.takes_only_a_mask() => Callers::AnyMasks,
                _ => callers,
            };
            for pattern in 0..SHAPES {
                let mut wave = callers.wave(rng, machine(shape), pattern, arrival);
                draw(rng, instance, shape, instance.hardest_floats(), &mut wave);
                cases.push((instance, wave));
            }
        }
        assert_results(shape, 1, &cases);
    }
}

/// Changes the arguments that were drawn for a round and a thread.
type Edit = fn(usize, usize, &mut Lane);
const AS_DRAWN: Edit = |_, _, _| {};

/// Checks each instance on every `stride`th of `shapes`. One block makes the call in two rounds, on different values.
fn check(instances: &[Instance], shapes: &[Shape], stride: usize, edit: Edit) {
    let rng = &mut Rng::with_seed(1);
    for (index, &shape) in shapes.iter().enumerate() {
        let mut cases = Vec::new();
        for instance in instances.iter().skip(index % stride).step_by(stride) {
            for (round, floats) in [(0, instance.hardest_floats()), (1, Floats::Plain)] {
                let mut lanes = vec![Lane::default(); shape.threads() as usize];
                draw(rng, instance, shape, floats, &mut lanes);
                zip(0.., &mut lanes).for_each(|(thread, lane)| edit(round, thread, lane));
                cases.push((instance, lanes));
            }
        }
        assert_results(shape, 2, &cases);
    }
}

#[test]
fn tile_functions_match_the_model() {
    check(&all(Team::Tile), &tiles(), 5, AS_DRAWN);
}

#[test]
fn block_functions_match_the_model() {
    check(&all(Team::Block), &blocks(), 10, AS_DRAWN);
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
