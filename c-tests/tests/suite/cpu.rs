//! The suite's kernels on the CPU launch: they get the model's values, and no report.

use crate::support::{SM_90, Tests, Tier::*, builds};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::races;
use gpuintrin_c_tests::random::{Batch, Setup};
use gpuintrin_c_tests::suite::plan::{self, sweeps};
use gpuintrin_c_tests::suite::{Module, SEED_VARIABLE, Toolchain, setting};
use gpuintrin_harness::project::Project;
use gpuintrin_harness::{Device, Failures, Target, root};
use gpuintrin_model::{Call, Function, Team};
use std::ops::Range;
use std::sync::LazyLock;

/// The launch has NVIDIA's rules in both wave sizes.
const WAVE64: Target = Target::new("sm_90", 64);

pub fn register(tests: &mut Tests) {
    let everything = [(SM_90, Toolchain::CLANG_23), (WAVE64, Toolchain::DEFAULT)];
    let mut parts = Vec::from(plan::EVERY_FUNCTION.map(|part| (Long, part, everything.to_vec())));
    parts.extend([
        (Quick, plan::BASICS, vec![(SM_90, Toolchain::DEFAULT)]),
        (Quick, plan::SAMPLE, vec![(WAVE64, Toolchain::DEFAULT)]),
        (Long, plan::SAMPLE, vec![(SM_90, Toolchain::new(19, "-O0"))]),
    ]);
    for (tier, part, builds) in parts {
        tests.add_for(tier, &builds, part.0, move |target, toolchain| {
            pass(vec![part.module(target, toolchain)])
        });
    }
    tests.add_for(Long, &everything, "sweep-sample", |target, toolchain| {
        pass(sweeps::modules(target, toolchain, sweeps::QUICK))
    });

    for (tier, clang, level, first, count) in [
        (Quick, 23, "-O3", 0, 10),
        (Long, 19, "-O2", 100, 40),
        (Long, 22, "-O3", 180, 40),
        (Long, 23, "-O1", 260, 40),
    ] {
        let targets = &[WAVE64, SM_90][..if tier == Quick { 1 } else { 2 }];
        let builds = builds(targets, &[Toolchain::new(clang, level)]);
        tests.add_for(
            tier,
            &builds,
            "random_programs",
            move |target, toolchain| random(target, toolchain, "", first..first + count),
        );
    }
    tests.add(Quick, "lanes_stay_in_lockstep", || {
        in_lockstep(64, Toolchain::DEFAULT, 0..20)
    });
    // The back end splits one of this program's basic blocks, and would put the second half first.
    let split = 12_884_903_811;
    tests.add(Long, "a_split_basic_block_keeps_its_order", move || {
        in_lockstep(64, Toolchain::new(23, "-O3"), split..split + 1)
    });
    let levels = [("-O0", 32), ("-O1", 64), ("-O2", 32), ("-O3", 64)];
    let firsts = ((u64::from(setting(SEED_VARIABLE)) << 32) + 1_000..).step_by(80);
    for ((clang, (level, lanes)), first) in [19, 22, 23]
        .into_iter()
        .flat_map(|clang| levels.map(|it| (clang, it)))
        .zip(firsts)
    {
        let toolchain = Toolchain::new(clang, level);
        let name = format!("lanes_stay_in_lockstep::{toolchain}");
        tests.add(Long, &name, move || {
            in_lockstep(lanes, toolchain, first..first + 80)
        });
    }
    for (tier, clang, count) in [(Quick, 22, 600), (Long, 19, 1_000), (Long, 23, 5_000)] {
        tests.add(
            tier,
            &format!("races_are_those_of_the_model::clang{clang}"),
            move || races_as_modelled(clang, count),
        );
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
    pass(
        Batch::plan(seeds, &[setup])
            .iter()
            .map(Batch::module)
            .collect(),
    )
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

fn pass(modules: Vec<Module>) -> Result<()> {
    Failures::among(modules.iter().map(|module| {
        let program = Device::Cpu.build(&module.compiler()?.flag("-fsanitize=thread"))?;
        module.check(&Device::Cpu, &program)
    }))
}
