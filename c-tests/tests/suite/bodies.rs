//! The same kernels as HIP and CUDA, on the generated bodies and with no flag but `-I`.

use crate::functions::holds;
use crate::nvptx::assembles;
use crate::support::{Build, GFX942, GFX1100, Tests, Tier::*, builds};
use crate::surroundings::kernels_that_once_went_wrong_are_right;
use crate::tracker::reported_kernels_are_right;
use gpuintrin_c_tests::suite::Toolchain;
use gpuintrin_c_tests::suite::plan::{self, scratch, sweeps};
use gpuintrin_harness::{AMD_TARGETS, Cuda, Failures, Header, NVIDIA_TARGETS, Target};

pub fn register(tests: &mut Tests) {
    use Toolchain as T;
    let on = |targets: &[Target], toolchains: &[T]| -> Vec<Build> {
        let mut all = builds(targets, toolchains);
        all.retain(|(target, toolchain)| toolchain.knows(*target));
        all
    };
    let hip = |toolchains: &[T]| {
        on(
            &AMD_TARGETS,
            &Vec::from_iter(toolchains.iter().map(|it| it.bodies())),
        )
    };
    let at_o2 = |clangs: &[u32]| Vec::from_iter(clangs.iter().map(|&clang| T::new(clang, "-O2")));
    let every = [
        &plan::EVERY_FUNCTION[..],
        &[
            plan::EACH_FURTHER_EXPORT,
            scratch::SHAPES,
            scratch::RUN_TIME,
        ],
    ]
    .concat();

    let default = &hip(&[T::DEFAULT]);
    tests
        .on(QuickOn(&[GFX942, GFX1100]), default)
        .parts(&[plan::SAMPLE], holds);
    tests
        .on(QuickOn(&[GFX942]), default)
        .parts(&[scratch::SAMPLE], holds);
    tests.on(Long, default).parts(&every, holds);
    tests.on(Long, default).sweep(sweeps::QUICK, holds);
    tests
        .on(Long, &hip(&at_o2(&[17, 18, 19, 20, 21, 23, 24])))
        .parts(
            &[plan::SAMPLE, plan::BASICS, plan::ATOMICS, scratch::SAMPLE],
            holds,
        );
    let levels = [
        T::AT_O0,
        T::new(22, "-O1"),
        T::AT_O3,
        T::new(20, "-O0"),
        T::new(21, "-O0"),
        T::new(18, "-O0"),
    ];
    tests.on(Long, &hip(&levels)).parts(&[plan::SAMPLE], holds);
    let others = [T::new(17, "-O2"), T::CLANG_23, T::AT_O0].map(T::bodies);
    tests.on(Long, &on(&[GFX942, GFX1100], &others)).parts(
        &[&plan::EVERY_FUNCTION[..3], &[plan::EACH_FURTHER_EXPORT]].concat(),
        holds,
    );

    let fast = [17, 22, 23].map(|clang| T::new(clang, "-O2").bodies().fast_math());
    tests
        .on(Long, &on(&[GFX942, GFX1100], &fast))
        .parts(&[plan::SAMPLE, plan::waves::DIRECT_MASKS], holds);
    tests
        .on(
            QuickOn(&[GFX942, GFX1100]),
            &hip(&at_o2(&[17, 19, 22, 23, 24])),
        )
        .all(named![
            reported_kernels_are_right,
            kernels_that_once_went_wrong_are_right
        ]);

    let all_of_nvidia = Vec::from_iter(Header::of_nvidia(&Cuda::ALL).map(|it| T::DEFAULT.with(it)));
    let gpus =
        ["sm_70", "sm_75", "sm_80", "sm_90", "sm_100", "sm_120"].map(|gpu| Target::new(gpu, 32));
    tests
        .on(Long, &on(&gpus, &all_of_nvidia))
        .parts(&[plan::SAMPLE, scratch::SAMPLE], assembles);
    tests
        .on(Long, &builds(&NVIDIA_TARGETS, &[T::DEFAULT]))
        .add("what_a_card_runs", |target, _| {
            Failures::among(plan::by_nvidias_compilers(target).iter().map(assembles))
        });
    let clangs = [17, 22, 24].map(|clang| T::new(clang, "-O2").bodies());
    tests
        .on(Long, &on(&NVIDIA_TARGETS, &clangs))
        .parts(&[plan::SAMPLE, plan::BASICS, plan::ATOMICS], assembles);
}
