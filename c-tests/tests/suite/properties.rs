//! Seeded cases against the scalar model, and what the same kernels' assembly must show.

use crate::support::{Failures, known_to, load, load_once, passes_in, starting_with};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::api::Function;
use gpuintrin_c_tests::suite::lane_maps::one_instruction_does;
use gpuintrin_c_tests::suite::plan::{self, Part};
use gpuintrin_c_tests::suite::probe::Context;
use gpuintrin_c_tests::suite::{Module, Toolchain, comparisons, may_make_calls};
use gpuintrin_harness::{Program, Target};

mod every_export {
    use super::*;

    always_on_amd_targets! {
        run_time_masks: |target| holds(Part::RUN_TIME_MASKS.module(target)),
        basics_and_comparisons: |target| holds(plan::basics(target)),
    }
}

on_amd_targets! {
    block_collectives: |target| holds(plan::blocks(target)),
    tile_functions: |target| holds(plan::tiles(target, Toolchain::DEFAULT)),
    batches_own_operators_and_promises: |target| holds(plan::collectives(target, Toolchain::DEFAULT)),
    #[ignore = "make test-full runs it"]
    thorough: |target| each_holds(plan::thorough(target)),
    sample_at_o0: |target| sample_holds(target, plan::AT_O0),
    sample_at_o3: |target| sample_holds(target, plan::AT_O3),
    sample_under_clang_19: |target| sample_holds(target, plan::CLANG_19),
    sample_under_clang_23: |target| sample_holds(target, plan::CLANG_23),
    #[ignore = "make test-full runs it"]
    samples_under_clang_20_and_21: |target| [20, 21].into_iter().try_for_each(|clang| sample_holds(target, Toolchain::new(clang, "-O2"))),
    sample_with_no_gpu_named: |target| sample_holds(target, in_turn(target).generic()),
    #[ignore = "make test-full runs it"]
    everything_with_no_gpu_named: |target| all_hold(target, in_turn(target).generic()),
    #[ignore = "make test-full runs it"]
    everything_under_clang_19: |target| all_hold(target, plan::CLANG_19),
    #[ignore = "make test-full runs it"]
    everything_under_clang_23: |target| all_hold(target, plan::CLANG_23),
    #[ignore = "make test-full runs it"]
    everything_at_o0_or_o3: |target| all_hold(target, level_in_turn(target)),
    // At -O0 clang 23 can crash, with any header.
    #[ignore = "make test-full runs it"]
    samples_of_other_clangs_at_o0_and_o3: |target| [(19, "-O0"), (19, "-O3"), (23, "-O3")].into_iter().try_for_each(|(clang, level)| sample_holds(target, Toolchain::new(clang, level))),
    uses_one_compare_for_a_ballot: check_one_compare,
    direct_masks: |target| holds(Part::DIRECT_MASKS.module(target)),
    uniform_and_constant_values: |target| holds(Part::UNIFORM_VALUES.module(target)),
    loops_branches_and_calls: |target| holds(Part::CONTROL_FLOW.module(target)),
    constant_shuffles: |target| holds(Part::CONSTANT_SHUFFLES.module(target)),
    uses_no_lds_for_constant_shuffles: check_constant_shuffles_avoid_lds,
    uses_shared_memory_only_for_block_collectives: check_shared_memory,
}

/// The module's checks pass. Once optimised, it calls nothing but its own out-of-line functions.
fn holds(module: Module) -> Result<()> {
    holds_in(&module, &*load(&module)?)
}

fn holds_in(module: &Module, program: &Program) -> Result<()> {
    let mut failures = Failures::default();
    failures.note(passes_in(module, program));
    if module.toolchain.level != "-O0" {
        for kernel in module.kernels() {
            let assembly = program.kernel(kernel)?.assembly();
            let calls = starting_with(&assembly, &["s_swappc", "s_call"]).len();
            failures.require(may_make_calls(kernel, calls), || {
                format!("{kernel} makes {calls} calls")
            });
        }
    }
    failures.finish()
}

fn sample_holds(target: Target, toolchain: Toolchain) -> Result<()> {
    holds(plan::sample(known_to(toolchain, target), toolchain))
}

/// Each clang comes up in both wave sizes.
fn in_turn(target: Target) -> Toolchain {
    [plan::CLANG_19, Toolchain::DEFAULT, plan::CLANG_23][plan::turn(target) % 3]
}

/// Each level comes up in every generation, in both wave sizes and with each part of the suite.
fn level_in_turn(target: Target) -> Toolchain {
    [plan::AT_O3, plan::AT_O0][plan::turn(target).count_ones() as usize % 2]
}

fn all_hold(target: Target, toolchain: Toolchain) -> Result<()> {
    each_holds(plan::every_function(known_to(toolchain, target), toolchain))
}

fn each_holds(modules: impl IntoIterator<Item = Module>) -> Result<()> {
    let mut failures = Failures::default();
    for module in modules {
        let program = load_once(&module);
        failures.note(program.and_then(|program| holds_in(&module, &program)));
    }
    failures.finish()
}

fn check_constant_shuffles_avoid_lds(target: Target) -> Result<()> {
    let program = load(&Part::CONSTANT_SHUFFLES.module(target))?;
    let mut failures = Failures::default();
    let mut checked = 0;
    for probe in (Part::CONSTANT_SHUFFLES.probes)(target) {
        if let Function::Shuffle(route, _) = probe.export.function
            && let Context::ConstantDistances { width, distances } = &probe.context
            && distances
                .iter()
                .all(|&n| one_instruction_does(target, route, n, *width))
        {
            let name = probe.kernel_name();
            let lds = starting_with(&program.kernel(&name)?.assembly(), &["ds_"]);
            failures.require(lds.is_empty(), || {
                format!("{name}, for {distances:?}, has {lds:?}")
            });
            checked += distances.len();
        }
    }
    ensure!(checked > 100, "only {checked} shuffles were looked at");
    failures.finish()
}

fn check_one_compare(target: Target) -> Result<()> {
    let program = load(&plan::basics(target))?;
    let mut failures = Failures::default();
    for name in comparisons::kernel_names() {
        let assembly = program.kernel(&name)?.assembly();
        let work = starting_with(&assembly, &["v_cmp", "v_cndmask", "s_cbranch"]);
        failures.require(
            matches!(work[..], [only] if only.starts_with("v_cmp_")),
            || format!("{name} has {work:?}"),
        );
    }
    failures.finish()
}

/// Even where another kernel of the same file calls one.
fn check_shared_memory(target: Target) -> Result<()> {
    for module in Part::ALL.map(|part| part.module(target)).iter().chain(&[
        plan::examples(target),
        plan::tiles(target, Toolchain::DEFAULT),
    ]) {
        let program = load(module)?;
        for kernel in module.kernels() {
            let bytes = program.kernel(kernel)?.lds_bytes();
            ensure!(
                (bytes > 0) == kernel.starts_with("block_"),
                "{kernel} takes {bytes} bytes of LDS"
            );
        }
    }
    Ok(())
}
