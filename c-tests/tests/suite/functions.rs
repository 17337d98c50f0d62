//! Every function on AMDGPU against the scalar model, and what the same kernels' assembly must show.

use crate::support::{GFX942, GFX1100, Tests, Tier::*, amd, known};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::suite::plan::lane_maps::one_instruction_does;
use gpuintrin_c_tests::suite::plan::{self, scratch, waves};
use gpuintrin_c_tests::suite::probe::{Source, Step};
use gpuintrin_c_tests::suite::{Module, Toolchain, comparisons};
use gpuintrin_harness::{AMD_TARGETS, Device, Failures, Program, Target};
use gpuintrin_model::{Function, Team};

pub fn register(tests: &mut Tests) {
    use Toolchain as T;
    let default = &amd(&[T::DEFAULT]);
    // With no GPU named, each clang comes up in both wave sizes.
    let clang = |target| plan::cycle(plan::shard_index(target), &T::CLANGS).generic();
    let mut usual = amd(&[T::CLANG_19, T::CLANG_23, T::AT_O0, T::AT_O3]);
    usual.extend(AMD_TARGETS.map(|target| known(target, clang(target))));
    // At -O0 clang 23 can crash, with any header.
    let unusual = amd(&[
        T::new(19, "-O0"),
        T::new(19, "-O3"),
        T::new(23, "-O3"),
        T::new(24, "-O2"),
    ]);
    let between = amd(&[
        T::new(20, "-O2"),
        T::new(21, "-O2"),
        T::new(24, "-O0"),
        T::new(24, "-O2").generic(),
    ]);

    // The quick run has every export on gfx942, the other parts on gfx1100, and a sample on every target.
    let (on_gfx942, on_gfx1100) = (QuickOn(&[GFX942]), QuickOn(&[GFX1100]));
    tests
        .on(on_gfx942, default)
        .parts(&plan::EVERY_FUNCTION[..7], holds);
    tests
        .on(on_gfx942, default)
        .parts(&[plan::EACH_FURTHER_EXPORT], holds);
    tests
        .on(on_gfx1100, default)
        .parts(&plan::EVERY_FUNCTION[7..], holds);
    tests
        .on(on_gfx1100, default)
        .parts(&[scratch::SAMPLE], holds);
    tests
        .on(Long, default)
        .parts(&[scratch::SHAPES, scratch::RUN_TIME], holds);
    tests.on(Quick, default).parts(&[plan::SAMPLE], holds);
    tests.on(QuickOnSome, &usual).parts(&[plan::SAMPLE], holds);
    let rare = [&unusual[..], &between].concat();
    tests.on(Long, &rare).parts(&[plan::SAMPLE], holds);
    tests.on(Long, &between).parts(&[plan::BASICS], holds);
    let all_others = [usual, unusual].concat();
    tests
        .on(Long, &all_others)
        .parts(&plan::EVERY_FUNCTION, holds);
    tests.on(Long, default).add("thorough", |target, _| {
        Failures::among(plan::thorough(target).iter().map(holds))
    });
    tests
        .on(on_gfx1100, default)
        .all(named![constant_shuffles_need_no_lds]);
    tests
        .on(on_gfx942, default)
        .all(named![a_compared_ballot_is_one_compare]);
}

pub fn holds(module: &Module) -> Result<()> {
    let program = module.load()?;
    let device = Device::for_target(module.target);
    Failures::among([
        module.check(&device, &program),
        is_inlined(module, &program),
    ])
}

/// Once optimised, a kernel calls only its own out-of-line functions. It takes shared memory only for block
/// functions, even where another kernel of the module calls one.
pub fn is_inlined(module: &Module, program: &Program) -> Result<()> {
    let mut failures = Failures::default();
    for name in module
        .kernels()
        .filter(|_| !matches!(module.toolchain.level, "-O0" | "-G"))
    {
        let (found, probe) = (
            program.footprint(name)?,
            module.probes.iter().find(|it| it.0 == name),
        );
        let holds = probe.map_or(found.calls == 0, |(_, probe)| {
            // AMDGPU's compiler may move an array of the kernel's into shared memory.
            let has_array = |step: &Step| {
                matches!(step.call.function, Function::Batch(..) | Function::With(..))
            };
            let may_share = probe.team() == Team::Block || probe.steps.iter().any(has_array);
            probe.may_make_calls(found.calls) && (may_share || found.shared_bytes == 0)
        });
        failures.require(holds, || format!("{name} in {module} has {found:?}"));
    }
    failures.finish()
}

fn constant_shuffles_need_no_lds(target: Target, toolchain: Toolchain) -> Result<()> {
    let module = waves::CONSTANT_SHUFFLES.module(target, toolchain);
    let (program, mut failures, mut checked) = (module.load()?, Failures::default(), 0);
    let is_direct = |step: &Step| match (step.call.function, step.n, step.width) {
        (Function::Shuffle(route, _), Source::Constant(n), Source::Constant(width)) => {
            one_instruction_does(target, route, n as u32, width as u32)
        }
        _ => false,
    };
    for (name, probe) in module
        .probes
        .iter()
        .filter(|it| it.1.steps.iter().all(is_direct))
    {
        let lds = program.instructions_like(name, &["ds_"])?;
        failures.require(lds.is_empty(), || format!("{name} has {lds:?}"));
        checked += probe.steps.len();
    }
    ensure!(checked > 100, "only {checked} shuffles were looked at");
    failures.finish()
}

fn a_compared_ballot_is_one_compare(target: Target, toolchain: Toolchain) -> Result<()> {
    let (program, mut failures) = (
        plan::BASICS.module(target, toolchain).load()?,
        Failures::default(),
    );
    for name in comparisons::kernel_names() {
        let work = program.instructions_like(&name, &["v_cmp", "v_cndmask", "s_cbranch"])?;
        let holds = matches!(work[..], [only] if only.starts_with("v_cmp_"));
        failures.require(holds, || format!("{name} has {work:?}"));
    }
    failures.finish()
}
