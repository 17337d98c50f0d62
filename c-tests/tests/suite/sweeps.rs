//! Every function's result into the code that may follow it.

use crate::support::{Failures, known_to, load, load_once, passes_in};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::suite::plan::{CLANG_19, CLANG_23, Part};
use gpuintrin_c_tests::suite::sweeps::{self, Share};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::Target;
use std::collections::BTreeSet;

on_amd_targets! {
    quick_under_clang_19: |target| holds(target, CLANG_19, Share::QUICK),
    quick_under_clang_22: |target| holds(target, Toolchain::DEFAULT, Share::QUICK),
    quick_under_clang_23: |target| holds(target, CLANG_23, Share::QUICK),
    #[ignore = "make test-full runs it"]
    full_under_clang_19: |target| holds(target, CLANG_19, Share::FULL),
    #[ignore = "make test-full runs it"]
    full_under_clang_22: |target| holds(target, Toolchain::DEFAULT, Share::FULL),
    #[ignore = "make test-full runs it"]
    full_under_clang_23: |target| holds(target, CLANG_23, Share::FULL),
    every_way_to_move_lanes_is_swept: check_moves,
}

fn holds(target: Target, toolchain: Toolchain, share: Share) -> Result<()> {
    let mut failures = Failures::default();
    for module in sweeps::modules(known_to(toolchain, target), toolchain, share) {
        failures.note(load_once(&module).and_then(|program| passes_in(&module, &program)));
    }
    failures.finish()
}

/// The few constant shuffles that are swept use every instruction that all of them do.
fn check_moves(target: Target) -> Result<()> {
    let used = lane_moves(&Part::CONSTANT_SHUFFLES.module(target))?;
    let swept = lane_moves(&sweeps::moves(target))?;
    ensure!(used.contains("quad_perm"), "found only {used:?}");
    ensure!(used.is_subset(&swept), "{:?} are not swept", &used - &swept);
    Ok(())
}

/// The names of the module's DPP controls and cross-lane instructions.
fn lane_moves(module: &Module) -> Result<BTreeSet<String>> {
    let marks = [
        "quad_", "row_", "wave_", "dpp8", "perm", "swizzle", "readlane",
    ];
    let program = load(module)?;
    let mut found = BTreeSet::new();
    for kernel in module.kernels() {
        let assembly = program.kernel(kernel)?.assembly();
        let words = assembly.iter().flat_map(|line| line.split([' ', ':']));
        let moves = words.filter(|word| marks.iter().any(|mark| word.contains(mark)));
        found.extend(moves.map(String::from));
    }
    Ok(found)
}
