//! `make demo`, and the examples on whatever this machine has to run them.

use anyhow::{Context, Result};
use clap::Parser;
use gpuintrin_demo::bundle::Bundle;
use gpuintrin_demo::wc::{CHUNK_BYTES, Counter, Rule, Totals};
use gpuintrin_demo::{EXAMPLES, Example, WC};
use gpuintrin_harness::gpu_launcher::Gpu;
use gpuintrin_harness::{AMD_TARGETS, Device, Header, NVIDIA_TARGETS, Target, root};
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The first is what the interpreter runs as when there is no GPU.
const COMPARED: [Target; 2] = [Target::new("gfx942", 64), Target::new("gfx1100", 32)];

/// Runs the C kernels in examples/ on a GPU if there is one, or else in the AMDGPU interpreter.
#[derive(Parser)]
enum Task {
    /// Count a file's lines, words and bytes
    Wc {
        /// By default, the kernel's own source
        file: Option<PathBuf>,
    },
    /// Check every example against the CPU
    Examples,
    /// Copy this program and the compiled examples to a folder, to run on a GPU without clang or Rust
    Bundle { folder: PathBuf },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Wc { file } => wc(&file.unwrap_or_else(|| root().join("examples/wc.c"))),
        Task::Examples => examples(),
        Task::Bundle { folder } => bundle(&folder),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Where kernels come from and where they run.
struct Setting {
    bundle: Option<Bundle>,
    device: Device,
    target: Target,
}

impl Setting {
    fn choose() -> Result<Self> {
        let bundle = Bundle::current();
        let (target, device) = match Gpu::open().and_then(|gpu| Ok((Target::of(&gpu)?, gpu))) {
            Ok((target, gpu)) => (target, Device::Gpu(gpu)),
            Err(error) if bundle.is_some() => return Err(error),
            Err(error) => {
                eprintln!("note: {error:#}");
                (COMPARED[0], Device::Interpreter)
            }
        };
        Ok(Self {
            bundle,
            device,
            target,
        })
    }

    fn code(&self, example: Example, target: Target) -> Result<PathBuf> {
        match &self.bundle {
            Some(bundle) => Ok(bundle.code(example, target)),
            None => example.compile(target).run(),
        }
    }
}

/// The targets that the tests cover, and `own` if that is another.
fn targets_with(own: Option<Target>) -> Vec<Target> {
    let mut targets = [&AMD_TARGETS[..], &NVIDIA_TARGETS].concat();
    targets.extend(own.filter(|own| !targets.contains(own)));
    targets
}

fn bundle(folder: &Path) -> Result<()> {
    let own = Gpu::open().and_then(|gpu| Target::of(&gpu)).ok();
    Bundle::create(folder, &targets_with(own))?;
    println!("Bundled the examples in {}", folder.display());
    Ok(())
}

fn examples() -> Result<()> {
    let setting = Setting::choose()?;
    let device = &setting.device;
    for target in targets_with(Some(setting.target)) {
        let runs = match device {
            Device::Interpreter => target.is_amd(),
            Device::Gpu(gpu) => target.runs_on(gpu),
        };
        for example in EXAMPLES.into_iter().filter(|_| runs) {
            example.check(device, &setting.code(example, target)?)?;
            println!(
                "{:<7} for {target} on {device} agrees with the CPU",
                example.name
            );
        }
    }
    Ok(())
}

fn wc(path: &Path) -> Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    let next_chunk = || {
        let mut chunk = Vec::new();
        (&file)
            .take(CHUNK_BYTES as u64)
            .read_to_end(&mut chunk)
            .with_context(unreadable)?;
        anyhow::Ok(chunk)
    };
    let first_chunk = next_chunk()?;

    let setting = Setting::choose()?;
    let Setting { device, target, .. } = &setting;
    let program = device.load(setting.code(WC, *target)?)?;
    let system_rule = Rule::of_system_wc();
    let rule = system_rule.unwrap_or(Rule::POSIX);

    let mut counter = Counter::new(&program, rule);
    counter.add(&first_chunk)?;
    if first_chunk.len() == CHUNK_BYTES {
        eprintln!(
            "Counting {} on {device}; a large file takes a while",
            path.display()
        );
        let style =
            ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left")?;
        let progress = ProgressBar::new(file.metadata()?.len()).with_style(style);
        while let chunk @ [_, ..] = &next_chunk()?[..] {
            counter.add(chunk)?;
            progress.set_position(counter.totals.bytes);
        }
        progress.finish_and_clear();
    }

    let Totals {
        lines,
        words,
        bytes,
    } = counter.totals;
    let authority = system_rule.map_or("POSIX", |_| "this machine's wc");
    let mut report = format!(
        "{lines} lines, {words} words, {bytes} bytes: {}\n\n\
         Counted by examples/wc.c for {target} on {device}; a scalar count agrees.\n\
         As in {authority}, {rule}.\n\
         Only ASCII white space ends a word; in a UTF-8 locale wc also splits at U+00A0 and its kin.\n",
        path.display()
    );
    if setting.bundle.is_none() {
        report += &compare_headers(&first_chunk, rule)?;
    }
    // In one write, so that `| head -1` does not break the pipe.
    Ok(io::stdout().write_all(report.as_bytes())?)
}

fn compare_headers(text: &[u8], rule: Rule) -> Result<String> {
    let mut table = format!(
        "\nInstructions of that kernel, interpreted on the first {} bytes:\n\
         GPU             header         compiled  executed  of them LDS\n",
        text.len()
    );
    for target in COMPARED {
        for (header, name) in [(Header::Ours, "gpuintrin-rs"), (Header::Clang, "clang 22")] {
            let program = Device::Interpreter.load(WC.compile(target).header(header).run()?)?;
            let counts = Counter::new(&program, rule)
                .add(text)?
                .context("nothing was counted")?;
            let compiled = program.kernel("wc")?.assembly().len();
            let (executed, lds) = (counts.instructions, counts.lds);
            table += &format!("{target:<16}{name:<14}{compiled:>9}{executed:>10}{lds:>13}\n");
        }
    }
    Ok(table)
}
