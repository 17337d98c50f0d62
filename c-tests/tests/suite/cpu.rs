//! The suite's kernels on the CPU launch: they get the model's values, and no report.

use crate::support::{SM_90, Tests, Tier::*, builds};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::races;
use gpuintrin_c_tests::random::{Batch, Setup};
use gpuintrin_c_tests::suite::plan::{self, scratch, sweeps};
use gpuintrin_c_tests::suite::{Module, SEED_VARIABLE, Toolchain, setting};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Device, Failures, Target, root};
use gpuintrin_model::{Call, Function, Team};
use std::ops::Range;
use std::sync::LazyLock;

/// The launch has NVIDIA's rules in both wave sizes.
const WAVE64: Target = Target::new("sm_90", 64);

pub fn register(tests: &mut Tests) {
    use Toolchain as T;
    let mut everything = tests.on(Long, &[(SM_90, T::CLANG_23), (WAVE64, T::DEFAULT)]);
    everything.parts(&plan::EVERY_FUNCTION, passes);
    everything.parts(&[scratch::SHAPES, scratch::RUN_TIME], passes);
    everything.sweep(sweeps::QUICK, passes);
    let in_warps = &builds(&[SM_90], &[T::DEFAULT, T::CLANG_23]);
    tests.on(Long, in_warps).sweep(sweeps::FULL, passes);
    for (tier, part, build) in [
        (Quick, plan::BASICS, (SM_90, T::DEFAULT)),
        (Quick, plan::SAMPLE, (WAVE64, T::DEFAULT)),
        (Quick, scratch::SAMPLE, (SM_90, T::DEFAULT)),
        (Long, plan::SAMPLE, (SM_90, T::new(19, "-O0"))),
    ] {
        tests.on(tier, &[build]).parts(&[part], passes);
    }
    for (clang, level, first) in [
        (23, "-O3", 0),
        (19, "-O2", 100),
        (22, "-O3", 180),
        (23, "-O1", 260),
    ] {
        let builds = &builds(&[WAVE64, SM_90], &[T::new(clang, level)]);
        let test = move |target, toolchain| random(target, toolchain, "", first..first + 40);
        tests.on(Long, builds).add("random_programs", test);
    }

    let mut lockstep = |tier, name: &str, lanes, toolchain, first, count| {
        let test = move || in_lockstep(lanes, toolchain, first..first + count);
        tests.add(tier, &format!("{name}::{toolchain}"), test);
    };
    lockstep(Quick, "a_sample_stays_in_lockstep", 64, T::DEFAULT, 0, 10);
    // The back end splits one of this program's basic blocks, and would put the second half first.
    let (split, toolchain) = (12_884_903_811, T::new(23, "-O3"));
    lockstep(
        Long,
        "a_split_block_stays_in_order",
        64,
        toolchain,
        split,
        1,
    );
    let mut first = (u64::from(setting(SEED_VARIABLE)) << 32) + 1_000;
    for clang in [19, 22, 23] {
        for (level, lanes) in [("-O0", 32), ("-O1", 64), ("-O2", 32), ("-O3", 64)] {
            lockstep(Long, "lockstep", lanes, T::new(clang, level), first, 80);
            first += 80;
        }
    }
    for (tier, clang, count) in [(Quick, 22, 250), (Long, 19, 1_000), (Long, 23, 5_000)] {
        let name = format!("races_are_those_of_the_model::clang{clang}");
        tests.add(tier, &name, move || races_as_modelled(clang, count));
    }
}

fn races_as_modelled(clang: u32, count: usize) -> Result<()> {
    let project = Project::new(clang)?;
    let mut command = project.clang()?;
    command.args(["-O1", "-fsanitize=thread"]);
    command.arg(root().join("c-tests/kernels/races.c"));
    project.build(&mut command, "cpu", "races")?;
    let seed = u64::from(setting(SEED_VARIABLE)) << 32 | u64::from(clang) << 24;
    let tally = races::check(&project.path("races"), seed, count)?;
    let rarest = [tally.races, tally.unwritten, tally.ordered_by_atomics];
    ensure!(!rarest.contains(&0), "an outcome never came up: {tally:?}");
    Ok(())
}

fn random(
    target: Target,
    toolchain: Toolchain,
    preamble: &'static str,
    seeds: Range<u64>,
) -> Result<()> {
    let setup = Setup {
        target,
        toolchain,
        preamble,
    };
    let batches = Batch::plan(seeds, &[setup]);
    Failures::among(batches.iter().map(|batch| passes(&batch.module())))
}

/// Programs for a GPU that keeps its lanes in step, and ignores the bits of those that are not running.
/// Each call asks the launch which those are, so a lane that is out of step gives a wrong value.
fn in_lockstep(wave_size: u32, toolchain: Toolchain, seeds: Range<u64>) -> Result<()> {
    static AMONG_RUNNING: LazyLock<String> = LazyLock::new(|| {
        let mut exports = Call::all(Team::Wave);
        exports.retain(|it| !matches!(it.function, Function::LaneRank | Function::LaneIn));
        let names = exports.into_iter().map(Call::name);
        let define = |name| {
            format!(
                "#define __gpu_{name}(mask, ...) \
                 __gpu_{name}((mask) & __gpu_lane_mask() __VA_OPT__(,) __VA_ARGS__)\n"
            )
        };
        names.chain(["sync_lane".into()]).map(define).collect()
    });
    // Only the model's rules and the wave size come from this target.
    random(
        Target::new("spirv64", wave_size),
        toolchain,
        &AMONG_RUNNING,
        seeds,
    )
}

fn passes(module: &Module) -> Result<()> {
    let program = Device::Cpu.build(&module.compiler()?.flag("-fsanitize=thread"))?;
    module.check(&Device::Cpu, &program)
}
