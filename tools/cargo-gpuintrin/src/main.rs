//! `cargo gpuintrin`.

mod new;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::gpu;
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::process::with_progress;
use cargo_metadata::MetadataCommand;
use clap::{Args, Parser, Subcommand};
use gpuintrin_targets::Target;

#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cargo {
    /// Build Rust kernels for AMD and NVIDIA GPUs
    #[command(subcommand, version, display_name = "cargo-gpuintrin")]
    Gpuintrin(Task),
}

#[derive(Subcommand)]
enum Task {
    /// Make a kernel crate with a test that runs on the CPU, or a program around one
    New(new::Options),
    /// Build a crate's kernels into a code object (AMD) or PTX (NVIDIA), and print its path
    Build {
        #[command(flatten)]
        selection: Selection,
        /// 32 or 64, on an AMD GPU that has both [default: 32 there]
        #[arg(long, value_name = "LANES")]
        wave_size: Option<u32>,
        /// The file to write [default: target/gpuintrin/GPU/CRATE.hsaco or .ptx]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Run `cargo check` for a GPU
    Check(Selection),
    /// Run `cargo clippy` for a GPU
    Clippy {
        #[command(flatten)]
        selection: Selection,
        /// Arguments for clippy, such as `-D warnings`
        #[arg(last = true)]
        lints: Vec<OsString>,
    },
}

/// What to compile, and for which GPUs.
#[derive(Args)]
struct Selection {
    /// Such as gfx942, gfx1100 or sm_90; several may be given
    #[arg(long = "gpu", value_name = "GPU", required = true)]
    #[arg(value_delimiter = ',')]
    gpus: Vec<String>,
    /// The package, in a workspace
    #[arg(short, long, value_name = "SPEC")]
    package: Option<String>,
    /// The Cargo.toml [default: the nearest]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// The folder for all that is built [default: cargo's]
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
    /// Features to turn on
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Turn off the default features
    #[arg(long)]
    no_default_features: bool,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
    /// Do not use the network
    #[arg(long)]
    offline: bool,
    /// Changes nothing: a GPU build always uses the release profile
    #[arg(short, long)]
    release: bool,
}

impl Selection {
    fn targets(&self, wave_size: Option<u32>) -> Result<Vec<Target>> {
        let target = |name: &String| gpu::with_wave_size(gpu::named(name)?, wave_size);
        self.gpus.iter().map(target).collect()
    }

    fn add_to(&self, cargo: &mut Command) {
        if let Some(path) = &self.manifest_path {
            cargo.arg("--manifest-path").arg(path);
        }
        cargo.args(self.package.iter().flat_map(|name| ["--package", name]));
        cargo.args(self.features.iter().flat_map(|list| ["--features", list]));
        cargo.args(self.all_features.then_some("--all-features"));
        cargo.args(self.no_default_features.then_some("--no-default-features"));
        cargo.args(self.locked.then_some("--locked"));
        cargo.args(self.offline.then_some("--offline"));
    }

    fn target_dir(&self) -> Result<PathBuf> {
        let mut query = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            query.manifest_path(path);
        }
        let cargos = query.no_deps().exec()?.target_directory;
        Ok(self.target_dir.clone().unwrap_or(cargos.into()))
    }
}

fn main() -> ExitCode {
    // Cargo passes the subcommand's name first; a direct call does not.
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments.get(1).is_none_or(|first| first != "gpuintrin") {
        arguments.insert(1, "gpuintrin".into());
    }
    let Cargo::Gpuintrin(task) = Cargo::parse_from(arguments);
    let outcome = match task {
        Task::New(options) => new::create(&options),
        Task::Build {
            selection,
            wave_size,
            output,
        } => build(&selection, wave_size, output.as_deref()),
        Task::Check(selection) => analyse("check", &selection, &[]),
        Task::Clippy { selection, lints } => analyse("clippy", &selection, &lints),
    };
    cargo_gpuintrin::process::exit_code(outcome)
}

fn build(selection: &Selection, wave_size: Option<u32>, output: Option<&Path>) -> Result<()> {
    let targets = selection.targets(wave_size)?;
    ensure!(
        output.is_none() || targets.len() == 1,
        "--output names one file, so it needs exactly one --gpu"
    );
    let target_dir = selection.target_dir()?;
    for target in targets {
        let build = DeviceBuild::new(target, &target_dir)?;
        let linked = build.link(|cargo| selection.add_to(cargo))?;
        let file = format!("{}.{}", linked.crate_name, target.extension());
        let usual = build.target_dir.join(file);
        let output = output.unwrap_or(&usual);
        let subject = format!("{} for {}", linked.crate_name, target.gpu);
        let written = with_progress("Optimising", &subject, || {
            build.write_device_code(&linked.module, wave_size, output)
        })?;
        eprintln!("{:>12} {}", "Kernels", written.kernels.join(", "));
        for (kernel, bytes) in written.host_stacks {
            eprintln!(
                "{:>12} `{kernel}` recurses: a host other than gpuintrin-host must first call \
                 cuCtxSetLimit(CU_LIMIT_STACK_SIZE, {bytes})",
                "Note"
            );
        }
        println!("{}", output.display());
    }
    Ok(())
}

fn analyse(subcommand: &str, selection: &Selection, lints: &[OsString]) -> Result<()> {
    let (targets, target_dir) = (selection.targets(None)?, selection.target_dir()?);
    for target in targets {
        let build = DeviceBuild::new(target, &target_dir)?;
        let mut cargo = build.cargo(subcommand)?;
        selection.add_to(cargo.arg("--lib"));
        if !lints.is_empty() {
            cargo.arg("--").args(lints);
        }
        let status = cargo.status().context("cannot run cargo")?;
        let gpu = target.gpu;
        ensure!(status.success(), "cargo {subcommand} failed for {gpu}");
    }
    Ok(())
}
