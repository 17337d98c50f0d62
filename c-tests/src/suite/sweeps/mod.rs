//! Every function's result into each common instruction, into a later branch, and out of a loop.
//!
//! The library is inlined, so the compiler may fuse its last instruction with the caller's next one,
//! or move it to where the result is used. Each call here has one use, which is what allows that.

mod consumer;
mod kernel;
mod producer;
mod tiles;

use super::plan::{self, in_turn, share};
use super::probe::{MaskSource, ValueSource};
use super::{Module, Toolchain};
use consumer::Consumer;
use fastrand::Rng;
use gpuintrin_harness::Target;
use kernel::{Flow, Site, Sweep};
use producer::Producer;
use std::ops::Range;

const TOOLCHAINS: [Toolchain; 3] = [plan::CLANG_19, Toolchain::DEFAULT, plan::CLANG_23];
const SITES_IN_A_KERNEL: usize = 8;
const KERNELS_IN_A_MODULE: usize = 200;

/// Into how many parts each sweep is cut, of which one target under one clang takes one.
#[derive(Clone, Copy)]
pub struct Share {
    name: &'static str,
    moves_into_instructions: usize,
    /// This many for each of the family's targets under each clang.
    functions_into_instructions: usize,
    control_flow: usize,
    /// Not parts, but kernels for each build.
    tiles_into_instructions: usize,
    tiles_into_control_flow: usize,
}

impl Share {
    pub const QUICK: Self = Self {
        name: "quick",
        moves_into_instructions: 59,
        functions_into_instructions: 61,
        control_flow: 43,
        tiles_into_instructions: 1,
        tiles_into_control_flow: 2,
    };
    /// Each family of GPUs has every call in every place of every operation, in a branch and in two
    /// loops. Tile calls are only sampled.
    pub const FULL: Self = Self {
        name: "full",
        moves_into_instructions: 6,
        functions_into_instructions: 1,
        control_flow: 6,
        tiles_into_instructions: 8,
        tiles_into_control_flow: 10,
    };
}

pub fn modules(target: Target, toolchain: Toolchain, share: Share) -> Vec<Module> {
    let Turns { own: turn, family } = Turns::of(target, toolchain);
    let of_functions = family.len().max(1) * share.functions_into_instructions;
    let mut sweeps = Vec::new();
    // A function costs several times what a move does, so a family tries half of its operands.
    for (producers, parts, operands_turn) in [
        (Producer::moves(target), share.moves_into_instructions, None),
        (Producer::of_waves(target), of_functions, Some(family.start)),
        (Producer::of_blocks(), of_functions, Some(family.start)),
    ] {
        let pairs = producers.iter().enumerate().flat_map(|(index, &producer)| {
            let turn = operands_turn.map(|turn| turn + index);
            let consumers = Consumer::all(producer.result_type(), turn).into_iter();
            consumers.map(move |consumer| (producer, consumer))
        });
        sweeps.extend(into_instructions(target, pairs, parts, turn));
        sweeps.extend(control_flow(target, &producers, share.control_flow, turn));
    }
    sweeps.extend(tiles::sweeps(share, turn));

    let mut modules = Vec::new();
    for (index, sweep) in sweeps.into_iter().enumerate() {
        let part = index / KERNELS_IN_A_MODULE;
        if part == modules.len() {
            let name = format!("{}-sweep-{part}", share.name);
            modules.push(Module::new(&name, target, toolchain));
        }
        sweep.add_to(&mut modules[part]);
    }
    modules
}

/// Each build, which is a target under a clang, has a turn.
struct Turns {
    own: usize,
    family: Range<usize>,
}

impl Turns {
    fn of(target: Target, toolchain: Toolchain) -> Self {
        let family = |target: Target| &target.gpu[..target.gpu.len() - 2];
        let builds = Target::tested()
            .flat_map(|target| TOOLCHAINS.map(|toolchain| (target, toolchain)))
            .filter(|&(target, toolchain)| toolchain.knows(target))
            .zip(super::setting(super::TURN_VARIABLE) as usize..);
        let kin: Vec<_> = builds
            .filter(|&((other, _), _)| family(other) == family(target))
            .collect();
        let first = kin.first().map_or(0, |&(_, turn)| turn);
        let own = kin
            .iter()
            .position(|&((other, its), _)| (other, its.clang) == (target, toolchain.clang));
        Self {
            own: first + own.unwrap_or(0),
            family: first..first + kin.len(),
        }
    }
}

/// Each of the constant shuffles that are swept, once.
pub fn moves(target: Target) -> Module {
    let mut module = Module::new("swept-moves", target, Toolchain::DEFAULT);
    for producer in Producer::moves(target) {
        let site = site(0, producer, Consumer::store(producer.result_type()));
        sweep(target, 0, Flow::Next, &[site]).add_to(&mut module);
    }
    module
}

fn into_instructions(
    target: Target,
    pairs: impl Iterator<Item = (Producer, Consumer)>,
    parts: usize,
    turn: usize,
) -> Vec<Sweep> {
    let sites: Vec<_> = share(pairs, parts, turn)
        .map(|(number, (producer, consumer))| site(number, producer, consumer))
        .collect();
    (sites.chunks(SITES_IN_A_KERNEL).zip(turn..))
        .map(|(sites, number)| sweep(target, number, Flow::Next, sites))
        .collect()
}

fn control_flow(target: Target, producers: &[Producer], parts: usize, turn: usize) -> Vec<Sweep> {
    let cases = producers.iter().flat_map(|&producer| {
        let ty = producer.result_type();
        // A share of one in two takes one from each pair.
        [
            (producer, Flow::Branch, Consumer::store(ty)),
            (producer, Flow::Branch, Consumer::add(ty)),
            (producer, Flow::Loop, Consumer::add(ty)),
            (producer, Flow::InvariantLoop, Consumer::store(ty)),
            (producer, Flow::LoggedLoop, Consumer::store(ty)),
            (producer, Flow::LoggedLoop, Consumer::add(ty)),
        ]
    });
    share(cases, parts, turn)
        .map(|(number, (producer, flow, consumer))| {
            sweep(target, number, flow, &[site(number, producer, consumer)])
        })
        .collect()
}

/// Takes the kinds of value in turn. Constants differ, or two calls would become one with two uses.
fn site(number: usize, producer: Producer, consumer: Consumer) -> Site {
    use ValueSource::*;
    let constant = Constant(producer.values(&mut Rng::with_seed(number as u64), 1)[0]);
    let value = in_turn(
        number,
        &[Memory, Uniform, Memory, constant, Memory, Uniform, Memory],
    );
    Site {
        producer,
        value,
        consumer,
    }
}

/// Takes the kinds of mask in turn.
fn sweep(target: Target, number: usize, flow: Flow, sites: &[Site]) -> Sweep {
    use MaskSource::*;
    let masks: &[_] = match (target.is_amd(), flow) {
        // A mask from memory costs much to compile, and gives the next instruction nothing new.
        (true, Flow::Next) => &[LaneMask, AllOnes],
        (true, _) => &[
            LaneMask, AllOnes, LaneMask, AllOnes, LaneMask, AllOnes, LaneMask, Memory,
        ],
        (false, Flow::Next | Flow::Branch) => &[AllOnes, Ballot, Memory],
        // A lane that has left the loop has not exited, so it must not be named.
        (false, _) => &[Memory],
    };
    Sweep {
        flow,
        mask: in_turn(number, masks),
        sites: sites.into(),
    }
}

/// A C expression for the bits of a value that is, unless constant, this field of `struct Lane`.
fn read(source: ValueSource, field: &str) -> String {
    match source {
        ValueSource::Memory => format!("lane.{field}"),
        ValueSource::Uniform => format!("uniform.{field}"),
        ValueSource::Constant(bits) => format!("{bits:#x}u"),
    }
}
