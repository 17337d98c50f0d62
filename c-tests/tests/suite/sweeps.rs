//! Every function's result into the code that may follow it.

use crate::support::{GFX1100, Tests, Tier::*, amd};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::suite::plan::{sweeps, waves};
use gpuintrin_c_tests::suite::probe::{Flow, Mask, Probe};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::Target;
use std::collections::BTreeSet;

pub fn register(tests: &mut Tests) {
    let (builds, tier) = (&amd(&Toolchain::CLANGS), QuickOn(&[GFX1100]));
    tests.on(tier, builds).sweep(sweeps::QUICK, Module::passes);
    tests.on(Long, builds).sweep(sweeps::FULL, Module::passes);
    let default = &amd(&[Toolchain::DEFAULT]);
    tests
        .on(Long, default)
        .all(named![every_way_to_move_lanes_is_swept]);
}

/// The few constant shuffles that are swept use every instruction that all of them do.
fn every_way_to_move_lanes_is_swept(target: Target, toolchain: Toolchain) -> Result<()> {
    let mut module = Module::new("swept-moves", target, toolchain);
    for step in sweeps::moves(target) {
        module.add(Probe::masked(step, Mask::Running, Flow::Straight));
    }
    let used = lane_moves(&waves::CONSTANT_SHUFFLES.module(target, toolchain))?;
    let swept = lane_moves(&module)?;
    ensure!(used.contains("quad_perm"), "found only {used:?}");
    ensure!(used.is_subset(&swept), "{:?} are not swept", &used - &swept);
    Ok(())
}

/// The names of the module's DPP controls and cross-lane instructions.
fn lane_moves(module: &Module) -> Result<BTreeSet<String>> {
    let marks = [
        "quad_", "row_", "wave_", "dpp8", "perm", "swizzle", "readlane",
    ];
    let program = module.load()?;
    let mut found = BTreeSet::new();
    for kernel in module.kernels() {
        let assembly = program.instructions(kernel)?;
        let words = assembly.iter().flat_map(|line| line.split([' ', ':']));
        let moves = words.filter(|word| marks.iter().any(|mark| word.contains(mark)));
        found.extend(moves.map(String::from));
    }
    Ok(found)
}
