//! What each part puts into a bundle.

use crate::{Job, Options, Part, offload};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_c_tests::random::{Batch, Setup};
use gpuintrin_c_tests::suite::{Module, Toolchain, plan};
use gpuintrin_harness::examples::{
    self, Example,
    whole::{self, in_rust},
};
use gpuintrin_harness::{Cuda, Device, Failures, Header, Program, Target, root, target_dir};
use gpuintrin_rust_tests::floats::{self, math::Tables};
use gpuintrin_rust_tests::{self as tests, Kernels, operations};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub fn all(targets: &[Target], options: &Options) -> Vec<Job> {
    let (has, mut jobs) = (|part| options.parts.contains(&part), Vec::new());
    // The jobs that take longest come first.
    if has(Part::Rust) {
        jobs.push(typed_launches(targets));
        let modules = [Kernels::Api, Kernels::Operations, Kernels::Floats];
        for &target in targets {
            jobs.extend(modules.map(|kernels| of_rust(target, kernels)));
        }
    }
    for &target in targets {
        if has(Part::C) {
            let mut modules = plan::for_card(target);
            if options.thorough {
                modules.extend(plan::thorough(target));
            }
            jobs.extend(modules.into_iter().map(|module| of_c(target, module)));
        }
        if has(Part::Examples) {
            jobs.extend(examples::all().map(|example| of_example(target, example, Header::Ours)));
            let nvcc = Header::Nvcc(Cuda::V12_4);
            for header in [Header::Bodies, nvcc]
                .into_iter()
                .filter(|&it| it != nvcc || !target.is_amd())
            {
                jobs.extend(whole::EXAMPLES.map(|example| of_example(target, example, header)));
            }
        }
        if has(Part::Offload) && !target.is_amd() {
            jobs.extend(offload::jobs(target));
        }
    }
    if has(Part::C) {
        let seeds = options.random_seed..options.random_seed + u64::from(options.random);
        let mut setups = Setup::all(targets, Header::Ours);
        let others = Header::of_nvidia(&Cuda::FOR_CARD).chain([Header::Bodies]);
        setups.extend(others.flat_map(|header| Setup::all(targets, header)));
        // Only the long tests install the other clangs.
        setups.retain(|it| {
            Toolchain::CLANGS
                .iter()
                .any(|usual| usual.clang == it.toolchain.clang)
        });
        fastrand::Rng::with_seed(seeds.start).shuffle(&mut setups);
        jobs.extend(Batch::plan(seeds, &setups).into_iter().map(random));
    }
    jobs
}

fn of_c(target: Target, module: Module) -> Job {
    let (name, module) = (format!("c/{module}"), Arc::new(module));
    let checked = module.clone();
    let check = move |device: &_, program: &_| checked.check(device, program);
    let build =
        move |dir: &_| as_users_get_it(module.compiler()?.run()?, target, module.toolchain, dir);
    Job::of_kernels(name, target, build, check)
}

/// nvcc's users get the machine code of its own assembler, and not the driver's. So do clang's, and the oldest clang
/// gets the oldest assembler, if it optimises. Other GPUs than the target still take the PTX.
fn as_users_get_it(
    code: PathBuf,
    target: Target,
    toolchain: Toolchain,
    folder: &Path,
) -> Result<PathBuf> {
    let cuda = match toolchain.header {
        Header::Nvcc(cuda) => cuda,
        _ if toolchain.clang == 19 && toolchain.level != "-O0" && !target.is_amd() => Cuda::V12_4,
        _ => return Ok(code),
    };
    // A block of 1,024 threads has no more registers than these.
    let fatbin = folder.join("code.fatbin");
    process::run(
        cuda.nvcc()?
            .args(["-fatbin", "-maxrregcount=64", "-arch", target.gpu, "-o"])
            .args([&fatbin, &code]),
    )?;
    Ok(fatbin)
}

fn of_example(target: Target, example: Example, header: Header) -> Job {
    let name = format!("examples/{target}-{}-{header}", example.name());
    let check = move |device: &_, program: &_| example.check(device, program);
    let build = move |dir: &_| {
        as_users_get_it(
            example.compile_with(header, target).run()?,
            target,
            Toolchain::DEFAULT.with(header),
            dir,
        )
    };
    Job::of_kernels(name, target, build, check)
}

fn random(batch: Batch) -> Job {
    let (Batch { setup, seeds }, checked) = (batch.clone(), batch.clone());
    let (target, toolchain) = (setup.target, &setup.toolchain);
    let name = format!("random/{target}-{toolchain}-{}", seeds.start);
    let advice = format!("`{}` finds the cause", setup.command(seeds, true));
    let build = move |dir: &_| {
        let code = setup
            .compile(&batch.module(), dir)
            .context(advice.clone())?;
        as_users_get_it(code.clone(), target, setup.toolchain, dir).or_else(|error| {
            // See docs/compiler-faults.md. The driver's assembler then takes the PTX.
            let text = error.to_string();
            ensure!(
                text.contains("nvcc-12.4") && text.contains("Segmentation fault"),
                error
            );
            eprintln!("CUDA 12.4's assembler crashes here: {advice}");
            Ok(code)
        })
    };
    let check = move |device: &_, program: &_| checked.module().check(device, program);
    Job::of_kernels(name, target, build, check)
}

fn of_rust(target: Target, kernels: Kernels) -> Job {
    let build = move |_: &Path| Ok(tests::built(kernels, target)?.path.clone());
    let check = move |_: &Device, program: &Program| {
        let lanes = target.wave_size;
        let reports = match kernels {
            Kernels::Api => vec![tests::check(program, lanes)],
            Kernels::Operations | Kernels::Uniform => vec![
                operations::check_orderings(program),
                operations::check_contention(program, lanes, 64),
                operations::check(program, kernels, 8),
            ],
            Kernels::Floats => vec![
                Tables::new(3, 5_000, 1).check(Some(program)),
                floats::math::check_every_f32(program, 1),
                floats::check(program, lanes, 100),
                in_rust::check(program).map(|()| "examples/floats: as by plain arithmetic".into()),
            ],
        };
        let print = |report: Result<String>| report.map(|text| println!("{text}"));
        Failures::among(reports.into_iter().map(print))
    };
    Job::of_kernels(format!("rust/{target}-{kernels:?}"), target, build, check)
}

fn typed_launches(targets: &[Target]) -> Job {
    let gpus = Vec::from_iter(targets.iter().map(|target| target.gpu)).join(",");
    let build = move |_: &_| {
        let mut cargo = process::cargo();
        cargo.args(["build", "--workspace", "--all-features"]);
        cargo.args(["--bin=typed-launches", "--target-dir"]);
        cargo.arg(target_dir()).current_dir(root());
        process::run(cargo.env("GPUINTRIN_GPUS", &gpus))?;
        Ok(target_dir().join("debug/typed-launches"))
    };
    let check = |_: &_, program: &Path| {
        let printed = process::run(Command::new(program).env("GPUINTRIN_DEVICE", "0"));
        printed.map(|text| print!("{text}"))
    };
    // The oldest PTX runs on every NVIDIA GPU.
    let (name, oldest) = ("rust/typed-launches".into(), targets[0]);
    Job::new(name, oldest, Box::new(build), Box::new(check))
}
