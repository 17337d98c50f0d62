//! The suite's kernels on the CPU launch: they get the model's values, and no report.

use crate::support::Failures;
use anyhow::{Result, ensure};
use gpuintrin_c_tests::api::{Export, Function};
use gpuintrin_c_tests::races;
use gpuintrin_c_tests::random::{Batch, Setup};
use gpuintrin_c_tests::suite::sweeps::{self, Share};
use gpuintrin_c_tests::suite::{Module, Toolchain, plan, setting};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Device, Target, root};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::LazyLock;

/// The launch has NVIDIA's rules in both wave sizes.
const WAVE32: Target = Target::new("sm_90", 32);
const WAVE64: Target = Target::new("sm_90", 64);

tests! {
    basics_in_waves_of_32: pass([plan::basics(WAVE32)]),
    a_sample_in_waves_of_64: pass([plan::sample(WAVE64, Toolchain::DEFAULT)]),
    #[ignore = "make test-full runs it"]
    a_sample_under_clang_19: pass([plan::sample(WAVE32, Toolchain::new(19, "-O0"))]),
    random_programs: pass(random(WAVE64, Toolchain::new(23, "-O3"), 0..10)),
    random_programs_in_lockstep: pass(in_lockstep(64, Toolchain::DEFAULT, 0..20)),
    #[ignore = "make test-full runs it"]
    lockstep_under_every_clang: lockstep_everywhere(),
    races_are_those_of_the_model: races_as_modelled(22, 600),
    #[ignore = "make test-full runs it"]
    races_under_clang_19: races_as_modelled(19, 1_000),
    #[ignore = "make test-full runs it"]
    races_under_clang_23: races_as_modelled(23, 5_000),
    #[ignore = "make test-full runs it"]
    everything_in_waves_of_32: everything(WAVE32, Toolchain::new(23, "-O2")),
    #[ignore = "make test-full runs it"]
    everything_in_waves_of_64: everything(WAVE64, Toolchain::DEFAULT),
}

fn races_as_modelled(clang: u32, count: usize) -> Result<()> {
    let project = Project::new(clang)?;
    let mut command = project.clang()?;
    command.args(["-O1", "-fsanitize=thread"]);
    command.arg(root().join("c-tests/kernels/races.c"));
    project.build(&mut command, "cpu", "races")?;
    let seed = u64::from(setting("GPUINTRIN_SEED")) << 32 | u64::from(clang) << 24;
    let tally = races::check(&project.path("races"), seed, count)?;
    let rarest = [tally.races, tally.unwritten, tally.ordered_by_atomics];
    ensure!(!rarest.contains(&0), "an outcome never came up: {tally:?}");
    Ok(())
}

fn everything(target: Target, toolchain: Toolchain) -> Result<()> {
    let mut modules = plan::every_function(target, toolchain);
    modules.extend(sweeps::modules(target, toolchain, Share::QUICK));
    for (clang, level, seeds) in [
        (19, "-O2", 100..140),
        (22, "-O3", 180..220),
        (23, "-O1", 260..300),
    ] {
        modules.extend(random(target, Toolchain::new(clang, level), seeds));
    }
    pass(modules)
}

fn random(target: Target, toolchain: Toolchain, seeds: Range<u64>) -> Vec<Module> {
    let setup = Setup::new(target, toolchain.clang, toolchain.level);
    Vec::from_iter(Batch::plan(seeds, &[setup]).iter().map(Batch::module))
}

/// Programs for a GPU that keeps its lanes in step, and ignores the bits of those that are not running.
/// Each call asks the launch which those are, so a lane that is out of step gives a wrong value.
fn in_lockstep(wave_size: u32, toolchain: Toolchain, seeds: Range<u64>) -> Vec<Module> {
    static AMONG_RUNNING: LazyLock<String> = LazyLock::new(|| {
        let mut exports = Export::all();
        exports.retain(|it| !matches!(it.function, Function::LaneRank | Function::LaneIn));
        let names = exports.into_iter().map(|it| it.name);
        let define = |name| {
            format!(
                "#define __gpu_{name}(mask, ...) \
                 __gpu_{name}((mask) & __gpu_lane_mask() __VA_OPT__(,) __VA_ARGS__)\n"
            )
        };
        names.chain(["sync_lane".into()]).map(define).collect()
    });
    // Only the model's rules and the wave size come from this target.
    let target = Target::new("spirv64", wave_size);
    let setup = Setup {
        preamble: &AMONG_RUNNING,
        ..Setup::new(target, toolchain.clang, toolchain.level)
    };
    Vec::from_iter(Batch::plan(seeds, &[setup]).iter().map(Batch::module))
}

fn lockstep_everywhere() -> Result<()> {
    let mut first = (u64::from(setting("GPUINTRIN_SEED")) << 32) + 1_000;
    // The back end splits one of its basic blocks, and would put the second half first.
    let split = 12_884_903_811;
    let mut modules = in_lockstep(64, Toolchain::new(23, "-O3"), split..split + 1);
    for clang in [19, 22, 23] {
        for (level, wave_size) in [("-O0", 32), ("-O1", 64), ("-O2", 32), ("-O3", 64)] {
            let toolchain = Toolchain::new(clang, level);
            modules.extend(in_lockstep(wave_size, toolchain, first..first + 80));
            first += 80;
        }
    }
    pass(modules)
}

fn is_partial_exit(outcome: Result<()>) -> Result<()> {
    let said = format!("{outcome:?}");
    ensure!(said.contains("exits without lane"), "no report: {said}");
    Ok(())
}

fn pass(modules: impl IntoIterator<Item = Module>) -> Result<()> {
    let run = |module: Module| -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("kernels");
        module
            .compiler()?
            .flag("-fsanitize=thread")
            .run_for_cpu(&path)?;
        let (program, mut failures) = (Device::Cpu.load(path)?, Failures::default());
        for (kernel, outcome) in module.run(&Device::Cpu, &program) {
            // It ends single lanes, as only NVIDIA can.
            let is_for_amd = kernel == "exits" && module.target.wave_size == 64;
            failures.note(if is_for_amd {
                is_partial_exit(outcome)
            } else {
                outcome
            });
        }
        failures.finish()
    };
    let outcomes: Vec<_> = Vec::from_iter(modules).into_par_iter().map(run).collect();
    let mut failures = Failures::default();
    outcomes
        .into_iter()
        .for_each(|outcome| failures.note(outcome));
    failures.finish()
}
