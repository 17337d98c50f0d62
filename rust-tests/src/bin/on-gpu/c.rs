//! The C API's tests, and random programs. A run plans the same modules again, to get their checks.

use crate::run::Run;
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::random::{Batch, Setup, fresh_seed};
use gpuintrin_c_tests::suite::{self, Module, TURN_VARIABLE, plan};
use gpuintrin_harness::{Bundle, Target};
use indicatif::ProgressBar;
use rayon::prelude::*;

const RANDOM: &str = "random";
const RANDOM_SEED: &str = "random-seed";
const THOROUGH: &str = "thorough";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// How many random programs to add, shared out among the GPUs and compilers
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    random: u32,
    /// The first random program's seed [default: a fresh one]
    #[arg(long, value_name = "SEED", value_parser = clap::value_parser!(u64).range(..1 << 63))]
    random_seed: Option<u64>,
    /// Adds the long matrix of batches, user-defined operators, assumed sizes and groups in loops
    #[arg(long)]
    thorough: bool,
}

/// What the bundle holds for `targets`, by its manifest.
fn contents(bundle: &Bundle, targets: &[Target]) -> Result<(Vec<Module>, Vec<Batch>)> {
    let mut modules = Vec::from_iter(targets.iter().copied().flat_map(plan::everything));
    if bundle.get(THOROUGH)? {
        modules.extend(targets.iter().copied().flat_map(plan::thorough));
    }

    // The seeds were shared out among all of the bundle's targets.
    let setups = Setup::all(bundle.targets());
    let seed: u64 = bundle.get(RANDOM_SEED)?;
    let mut batches = Batch::plan(seed..seed + bundle.get::<u64>(RANDOM)?, &setups);
    batches.retain(|batch| targets.contains(&batch.setup.target));
    Ok((modules, batches))
}

fn name(module: &Module) -> String {
    format!("c/{module}.{}", module.target.extension())
}

pub fn build(bundle: &mut Bundle, options: &Options) -> Result<()> {
    let (random, seed) = (
        options.random,
        options.random_seed.unwrap_or_else(fresh_seed),
    );
    bundle.set(RANDOM, random);
    bundle.set(RANDOM_SEED, seed);
    bundle.set(THOROUGH, options.thorough);
    bundle.set(TURN_VARIABLE, suite::setting(TURN_VARIABLE));
    let (modules, batches) = contents(bundle, bundle.targets())?;
    let count = modules.len();
    eprintln!(
        "Compiling {count} C modules, and {random} random programs from --random-seed {seed}"
    );

    let progress = ProgressBar::new((count + batches.len()) as u64);
    modules.par_iter().with_max_len(1).try_for_each(|module| {
        bundle
            .add(&name(module), &module.compile()?)
            .map(|()| progress.inc(1))
    })?;
    let scratch = tempfile::tempdir()?;
    batches.par_iter().with_max_len(1).try_for_each(|batch| {
        let (Batch { setup, seeds }, module) = (batch, batch.module());
        let code = setup.compile(&module, scratch.path()).with_context(|| {
            let command = setup.command(seeds.clone(), true);
            format!("cannot compile {module}; `{command}` finds the cause")
        })?;
        bundle.add(&name(&module), &code).map(|()| progress.inc(1))
    })
}

pub fn run(run: &Run) -> Result<()> {
    let turn: u32 = run.bundle.get(TURN_VARIABLE)?;
    ensure!(
        turn == suite::setting(TURN_VARIABLE),
        "this bundle has other kernels; run it with {TURN_VARIABLE}={turn}, as it was built"
    );
    let (mut modules, batches) = contents(run.bundle, &run.targets)?;
    modules.par_extend(batches.par_iter().map(Batch::module));
    // Side by side, since the time goes to the driver's compiler and to the model.
    modules.par_iter().with_max_len(1).for_each(|module| {
        run.check_code(&run.bundle.path(&name(module)), |program| {
            let outcomes = module.run(&run.device, program);
            outcomes
                .map(|(_, outcome)| outcome.map(|()| String::new()))
                .collect()
        });
    });
    Ok(())
}
