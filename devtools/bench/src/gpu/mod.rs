//! Times on an NVIDIA GPU, beside clang's header and CUB.

mod assemble;
mod bundle;
mod case;
mod chart;
mod device_sum;
mod measure;
mod report;
mod results;

use crate::filter::Filter;
use crate::side::Side;
use crate::{docs, sources};
use anyhow::{Context, Result, ensure};
use assemble::{Assembled, assemble};
use cargo_gpuintrin::process::with_progress;
use case::Case;
use device_sum::CubLibrary;
use gpuintrin_harness::gpu_launcher::Gpu;
use indicatif::ProgressIterator;
use measure::{Chains, Loaded};
use results::{Results, Row};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    step: Option<Step>,
    #[command(flatten)]
    options: RunOptions,
    /// Rewrite the tables and the chart in docs/
    #[arg(long, conflicts_with = "only")]
    update_docs: bool,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Write a folder that runs on a machine with only a GPU and nvcc
    Build {
        dir: PathBuf,
        /// Only add the library as it is now, as the column ours-NAME
        #[arg(long, value_name = "NAME")]
        variant: Option<String>,
    },
    /// Run such a folder
    Run {
        dir: PathBuf,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Print the tables of an earlier run, from the results.json that --out wrote
    Report {
        results: PathBuf,
        /// Rewrite the tables and the chart in docs/
        #[arg(long)]
        update_docs: bool,
    },
    /// Write each side's SASS into such a folder; needs nvcc and nvdisasm, but no GPU
    Sass {
        dir: PathBuf,
        #[command(flatten)]
        filter: Filter,
    },
}

#[derive(clap::Args)]
struct RunOptions {
    #[command(flatten)]
    filter: Filter,
    /// Write the tables, the chart and results.json to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write each side's SASS there too
    #[arg(long, requires = "out")]
    sass: bool,
    /// How often to time each kernel
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,
}

pub fn main(args: Args) -> Result<()> {
    let build = |dir: &Path| with_progress("Compiling", "the kernels", || bundle::build(dir));
    match args.step {
        None => {
            let gpu = open_gpu()?;
            let dir = sources::scratch().join("gpu");
            build(&dir)?;
            publish(&run(&gpu, &dir, &args.options)?, args.update_docs)
        }
        Some(Step::Build { dir, variant }) => match variant {
            None => build(&dir),
            Some(name) => bundle::add_variant(&dir, &name),
        },
        Some(Step::Run { dir, options }) => publish(&run(&open_gpu()?, &dir, &options)?, false),
        Some(Step::Report {
            results,
            update_docs,
        }) => {
            let parsed = serde_json::from_str(&sources::read(&results)?)
                .with_context(|| format!("{} is not a run's results.json", results.display()))?;
            publish(&parsed, update_docs)
        }
        Some(Step::Sass { dir, filter }) => {
            assemble(&dir, &filter.apply(Case::all())?, bundle::TARGET.gpu)?.write_sass(&dir)
        }
    }
}

fn open_gpu() -> Result<Gpu> {
    let gpu = Gpu::open()?;
    ensure!(
        bundle::TARGET.runs_on(&gpu),
        "this benchmark needs an NVIDIA GPU of {} or later, not {gpu}",
        bundle::TARGET
    );
    Ok(gpu)
}

fn run(gpu: &Gpu, dir: &Path, options: &RunOptions) -> Result<Results> {
    let cases = options.filter.apply(Case::all())?;
    let assembled = with_progress("Assembling", "with nvcc", || {
        assemble(dir, &cases, &gpu.architecture)
    })?;
    eprintln!("{:>12} {} rows on {gpu}", "Timing", cases.len());
    let results = measure_all(gpu, &assembled, &cases, options.samples)?;
    if let Some(out) = &options.out {
        sources::write(&out.join("results.json"), serde_json::to_vec(&results)?)?;
        sources::write(&out.join("results.md"), tables(&results))?;
        sources::write(&out.join("results.svg"), chart::svg(&results))?;
        if options.sass {
            assembled.write_sass(out)?;
        }
    }
    Ok(results)
}

fn tables(results: &Results) -> String {
    let (full, summary) = (report::full(results), report::summary(results));
    format!("{full}## Summary\n\n{summary}")
}

/// Prints the results, and fails if this library gave a wrong answer.
fn publish(results: &Results, update_docs: bool) -> Result<()> {
    print!("{}", tables(results));
    let faults = results.our_faults().join("\n");
    ensure!(faults.is_empty(), "this library is wrong:\n{faults}");
    if update_docs {
        ensure!(
            results.cases().count() == Case::all().len()
                && results.sides.len() == Side::ALL.len() + 1,
            "the docs need a run of every row, with no variants"
        );
        docs::update(&[
            (docs::MAIN, "nvidia", report::summary(results)),
            ("performance-nvidia.md", "tables", report::full(results)),
        ])?;
        sources::write(&docs::path("performance.svg"), chart::svg(results))?;
    }
    Ok(())
}

fn measure_all(gpu: &Gpu, assembled: &Assembled, cases: &[Case], samples: u32) -> Result<Results> {
    let loaded = Loaded::new(gpu, assembled)?;
    let cub = CubLibrary::load(&assembled.cub_library)?;
    let rng = &mut fastrand::Rng::new();
    let mut measure = |case: Case, samples| match Chains::new(&loaded, case, rng)? {
        Some(mut chains) => chains.measure(samples),
        None => device_sum::measure(&loaded, &cub, rng, samples),
    };
    // An idle GPU takes a moment to raise its clock.
    measure(cases[0], 20)?;
    let rows = cases.iter().progress().map(|&case| {
        Ok(Row {
            name: case.to_string(),
            cells: measure(case, samples)?,
        })
    });
    Ok(Results {
        rows: rows.collect::<Result<_>>()?,
        card: gpu.name.clone(),
        multiprocessors: gpu.multiprocessors,
        nvcc: assembled.nvcc_version.clone(),
        cub: cub.version()?,
        samples,
        sides: assembled.sides.clone(),
    })
}
