//! Compares this library with clang's header, CUB, rocPRIM and hand-written kernels.
//!
//! Every benchmark has the same steps. It lists its [cases](case), compiles each [side](side)'s kernel for them,
//! checks and measures those into a [sheet](sheet), and [reports](report) that.

mod amdgpu;
mod case;
mod chart;
mod compile_time;
mod nvidia;
mod report;
mod sheet;
mod side;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpuintrin_harness::gpu::Gpu;
use gpuintrin_harness::{Bundle, Target, root, target_dir};
use sheet::{Benchmark, Sheet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const ON_HOST: [&Benchmark; 3] = [
    &amdgpu::COUNTS,
    &amdgpu::rows::ROWS,
    &compile_time::COMPILE_TIME,
];
const ON_CARD: [&Benchmark; 5] = [
    &nvidia::chains::CHAINS,
    &nvidia::rows::ROWS,
    &nvidia::whole::IN_C,
    &nvidia::whole::IN_RUST,
    &nvidia::host::HOST,
];

/// Compares this library with clang's header, CUB and rocPRIM, and with its own speed targets.
///
/// A run prints every row, and writes results.md and results.json. For a machine that has only a GPU and
/// nvcc, use `bundle DIR` here, `./gpuintrin-bench run .` in a copy of DIR there, and `report` here again.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Measure only the rows whose name has this in it, such as lane_add_u32 or whole/scan; may be repeated
    #[arg(long, global = true, value_name = "TEXT")]
    rows: Vec<String>,
    /// Where the results go [default: target/bench, or the bundle]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Rewrite the figures in the README and docs/performance.md, for each benchmark with all its rows
    #[arg(long, global = true)]
    update_docs: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Count AMDGPU instructions, and time the compiler
    Amdgpu,
    /// Time calls and whole kernels on this machine's NVIDIA GPU
    Nvidia(nvidia::Options),
    /// Write what that needs into DIR
    Bundle {
        dir: PathBuf,
        #[arg(long, default_value = "sm_90")]
        gpu: Target,
    },
    /// Add the library as it is now to a bundle, as the column ours-NAME
    Variant { dir: PathBuf, name: String },
    /// Time what a bundle holds
    Run {
        dir: PathBuf,
        #[command(flatten)]
        options: nvidia::Options,
    },
    /// Print the tables of an earlier run, from its results.json
    Report { results: PathBuf },
}

/// An empty sheet for each benchmark that has a row with one of `patterns`, or for all without any.
fn choose(benchmarks: &[&Benchmark], patterns: &[String]) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::from_iter(benchmarks.iter().map(|it| Sheet::new(it)));
    for pattern in patterns {
        let is_found = sheets
            .iter()
            .flat_map(|it| &it.rows)
            .any(|row| row.name.contains(pattern));
        ensure!(
            is_found,
            "no row has `{pattern}` in its name; names look like `{}`",
            sheets[0].rows[0].name
        );
    }
    for sheet in sheets.iter_mut().filter(|_| !patterns.is_empty()) {
        sheet
            .rows
            .retain(|row| patterns.iter().any(|it| row.name.contains(it)));
    }
    sheets.retain(|sheet| !sheet.rows.is_empty());
    Ok(sheets)
}

fn execute(arguments: Arguments) -> Result<()> {
    let time = |dir: &Path, options| {
        let (bundle, mut sheets) = (Bundle::open(dir)?, choose(&ON_CARD, &arguments.rows)?);
        nvidia::measure(&bundle, &Gpu::open()?, options, &mut sheets).map(|()| sheets)
    };
    let (sheets, out) = match &arguments.command {
        Command::Amdgpu => {
            let mut sheets = choose(&ON_HOST, &arguments.rows)?;
            for sheet in &mut sheets {
                match &*sheet.benchmark {
                    name if name == amdgpu::COUNTS.name => amdgpu::count(sheet, &side::ON_AMDGPU)?,
                    name if name == amdgpu::rows::ROWS.name => amdgpu::rows::count(sheet)?,
                    _ => compile_time::measure(sheet)?,
                }
            }
            (sheets, Some(target_dir().join("bench/amdgpu")))
        }
        Command::Nvidia(options) => {
            let dir = tempfile::tempdir()?;
            nvidia::write_bundle(dir.path(), Gpu::open()?.target()?)?;
            (
                time(dir.path(), options)?,
                Some(target_dir().join("bench/nvidia")),
            )
        }
        Command::Bundle { dir, gpu } => return nvidia::write_bundle(dir, *gpu),
        Command::Variant { dir, name } => return nvidia::add_variant(&Bundle::open(dir)?, name),
        Command::Run { dir, options } => (time(dir, options)?, Some(dir.clone())),
        Command::Report { results } => {
            let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(results)?)?);
            (
                read().with_context(|| {
                    format!("{} is not a run's results.json", results.display())
                })?,
                None,
            )
        }
    };
    report::publish(&sheets, arguments.out.or(out).as_deref())?;
    match arguments.update_docs {
        true => report::update_docs(&sheets, root()),
        false => Ok(()),
    }
}

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(execute(Arguments::parse()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use gpuintrin_harness::Ptx;

    fn bench(arguments: &[&str]) -> Result<()> {
        execute(Arguments::try_parse_from([&["bench"], arguments].concat())?)
    }

    #[test]
    fn bad_input_names_its_cause() {
        for (arguments, message) in [
            (
                &["amdgpu", "--rows", "lane_mul"][..],
                "no row has `lane_mul`",
            ),
            (&["variant", "src", "new"], "src holds no bundle"),
            (&["report", "Cargo.toml"], "is not a run's results.json"),
        ] {
            let error = bench(arguments).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        }
    }

    #[test]
    #[ignore = "make test-full runs it"]
    fn a_bundle_has_the_ptx_of_every_side_and_the_peers_headers() -> Result<()> {
        let folder = tempfile::TempDir::with_prefix("a bundle ")?;
        let dir = folder.path().to_str().context("a plain path")?;
        bench(&["bundle", dir]).and_then(|()| bench(&["variant", dir, "new"]))?;
        let bundle = Bundle::open(folder.path())?;
        for side in ["ours-clang", "clang-22", "clang-23"] {
            let ptx = Ptx::read(&bundle.path(&format!("ptx/{side}/chains.ptx")))?;
            assert!(ptx.entries().any(|it| it == "lane_add_u32_full"), "{side}");
            for only_ours in ["redux.sync", "tile_add_f32_8_lone_call("] {
                assert_eq!(ptx.0.contains(only_ours), side.starts_with("ours"));
            }
        }
        for file in [
            "nvcc/ours/whole/scan.cu",
            "nvcc/ours-new/include/gpuintrin_rs/bodies/sm80.h",
        ] {
            assert!(bundle.path(file).is_file(), "{file}");
        }
        assert!(bundle.path("cub/cub/warp/warp_bitonic_sort.cuh").is_file());
        Ok(())
    }
}
