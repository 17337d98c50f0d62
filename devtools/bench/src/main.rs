use anyhow::Result;
use clap::Parser;
use gpuintrin_bench::{Filter, Results, amdgpu, nvidia};
use gpuintrin_harness::{Bundle, root};
use std::path::PathBuf;
use std::process::ExitCode;

/// Compares this library with clang's header, CUB and rocPRIM, and with its own speed targets.
///
/// A run prints every row, and writes results.md and results.json under target/bench. NVIDIA GPUs are
/// timed by `make bench-gpu` or, on a machine with only nvcc, from a bundle: `on-gpu build DIR bench`
/// here, `on-gpu run DIR --out OUT` there, and `report OUT/results.json` here again. The whole
/// kernels are the rows that start with `whole`, as in `--rows whole/scan`, and their results go to OUT/whole.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Rewrite the tables in docs/performance.md; needs results with every row
    #[arg(long, global = true)]
    update_docs: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Count AMDGPU instructions, and time the compiler
    Amdgpu(Filter),
    /// Print the tables of an earlier run, from its results.json
    Report { results: PathBuf },
    /// Add the library as it is now to a bundle, as the column ours-NAME
    Variant { bundle: PathBuf, name: String },
}

fn execute(arguments: Arguments) -> Result<()> {
    let results = match arguments.command {
        Command::Amdgpu(filter) => amdgpu::run(&filter)?,
        Command::Report { results } => Results::read(&results)?.publish(None)?,
        Command::Variant { bundle, name } => {
            return nvidia::add_variant(&Bundle::open(&bundle)?, &name);
        }
    };
    if arguments.update_docs {
        results.update(&root().join("docs/performance.md"))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(execute(Arguments::parse()))
}
