//! What each part puts into a bundle.

use crate::{Job, Options, Part, offload};
use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use gpuintrin_c_tests::random::{Batch, Setup};
use gpuintrin_c_tests::suite::plan;
use gpuintrin_harness::examples::{self, whole::in_rust};
use gpuintrin_harness::{Failures, Program, Target, root, target_dir};
use gpuintrin_rust_tests::floats::{self, math::Tables};
use gpuintrin_rust_tests::operations::{self, Cases};
use gpuintrin_rust_tests::{self as tests, Kernels};
use std::process::Command;
use std::sync::Arc;

pub fn all(targets: &[Target], options: &Options) -> Vec<Job> {
    let (has, mut jobs) = (|part| options.parts.contains(&part), Vec::new());
    // Those that take longest come first.
    if has(Part::Rust) {
        jobs.push(typed_launches(targets));
        jobs.extend(targets.iter().copied().flat_map(of_rust));
    }
    for &target in targets {
        let mut modules = if has(Part::C) {
            plan::for_card(target)
        } else {
            Vec::new()
        };
        if has(Part::C) && options.thorough {
            modules.extend(plan::thorough(target));
        }
        jobs.extend(modules.into_iter().map(Arc::new).map(|module| {
            let (name, checked) = (format!("c/{module}"), module.clone());
            Job::of_kernels(
                name,
                target,
                move |_| module.compiler()?.run(),
                move |device, program| checked.check(device, program),
            )
        }));
        jobs.extend(
            examples::all()
                .filter(|_| has(Part::Examples))
                .map(|example| {
                    let name = format!("examples/{target}-{}", example.name());
                    Job::of_kernels(
                        name,
                        target,
                        move |_| example.compile(target).run(),
                        move |device, program| example.check(device, program),
                    )
                }),
        );
        jobs.extend(offload::jobs(target).filter(|_| has(Part::Offload) && !target.is_amd()));
    }
    let seeds = options.random_seed..options.random_seed + u64::from(options.random);
    jobs.extend(
        Batch::plan(seeds, &Setup::all(targets))
            .into_iter()
            .filter(|_| has(Part::C))
            .map(random),
    );
    jobs
}

fn random(batch: Batch) -> Job {
    let (Batch { setup, seeds }, checked) = (batch.clone(), batch.clone());
    let name = format!(
        "random/{}-{}-{}",
        setup.target, setup.toolchain, seeds.start
    );
    let advice = format!("`{}` finds the cause", setup.command(seeds, true));
    let build = move |folder: &_| {
        setup
            .compile(&batch.module(), folder)
            .context(advice.clone())
    };
    Job::of_kernels(name, setup.target, build, move |device, program| {
        checked.module().check(device, program)
    })
}

fn of_rust(target: Target) -> [Job; 3] {
    let job = |kernels: Kernels, checks: fn(&Program, u32) -> Vec<Result<String>>| {
        let print = |outcome: Result<String>| outcome.map(|report| println!("{report}"));
        let check = move |_: &_, program: &_| {
            Failures::among(checks(program, target.wave_size).into_iter().map(print))
        };
        Job::of_kernels(
            format!("rust/{target}-{kernels:?}"),
            target,
            move |_| tests::code(kernels, target),
            check,
        )
    };
    [
        job(Kernels::Api, |program, lanes| {
            vec![tests::check(program, lanes)]
        }),
        job(Kernels::Operations, |program, lanes| {
            let cases = Cases {
                seeds: 8,
                are_uniform: false,
            };
            vec![
                operations::check_orderings(program),
                operations::check_contention(program, lanes, 64),
                operations::check(program, cases),
            ]
        }),
        job(Kernels::Floats, |program, lanes| {
            vec![
                Tables::new(3, 5_000).check(Some(program)),
                floats::math::check_every_f32(program, 1),
                floats::check(program, lanes, 100),
                in_rust::check(program).map(|()| "examples/floats: as by plain arithmetic".into()),
            ]
        }),
    ]
}

fn typed_launches(targets: &[Target]) -> Job {
    let gpus = Vec::from_iter(targets.iter().map(|target| target.gpu)).join(",");
    let build = move |_: &_| {
        let mut cargo = process::cargo();
        cargo.args([
            "build",
            "--workspace",
            "--all-features",
            "--bin=typed-launches",
            "--target-dir",
        ]);
        process::run(
            cargo
                .arg(target_dir())
                .current_dir(root())
                .env("GPUINTRIN_GPUS", &gpus),
        )?;
        Ok(target_dir().join("debug/typed-launches"))
    };
    let check = |_: &_, program: &std::path::Path| {
        process::run(Command::new(program).env("GPUINTRIN_DEVICE", "0"))
            .map(|said| print!("{said}"))
    };
    // The oldest PTX runs on every NVIDIA GPU.
    Job {
        name: "rust/typed-launches".into(),
        target: targets[0],
        build: Box::new(build),
        check: Box::new(check),
    }
}
