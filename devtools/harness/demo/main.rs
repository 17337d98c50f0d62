//! `make demo`.

mod beside_clang;

use anyhow::{Context, Result};
use clap::Parser;
use gpuintrin_harness::examples::WC;
use gpuintrin_harness::examples::wc::{CHUNK_BYTES, Counter, RULE};
use gpuintrin_harness::gpu::Gpu;
use gpuintrin_harness::{Device, Target, root};
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const INTERPRETED: Target = Target::new("gfx942", 64);

#[derive(Parser)]
enum Task {
    /// Count a file's lines, words and bytes on a GPU, or else in the AMDGPU interpreter
    Wc {
        /// By default, the kernel's own source
        file: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let Task::Wc { file } = Task::parse();
    cargo_gpuintrin::process::exit_code(demo(&file.unwrap_or_else(|| root().join("examples/wc.c"))))
}

fn demo(path: &Path) -> Result<()> {
    let name = path.display();
    let unreadable = || format!("cannot read {name}");
    let file = File::open(path).with_context(unreadable)?;
    let next_chunk = || {
        let mut chunk = Vec::new();
        let read = (&file).take(CHUNK_BYTES as u64).read_to_end(&mut chunk);
        read.map(|_| chunk).with_context(unreadable)
    };
    let first_chunk = next_chunk()?;

    let on_gpu = Gpu::open().and_then(|gpu| Ok((gpu.target()?, Device::Gpu(gpu))));
    let (target, device) = on_gpu.unwrap_or_else(|error| {
        eprintln!("note: {error:#}");
        (INTERPRETED, Device::Interpreter)
    });
    let program = device.load(WC.compile(target).run()?)?;

    let mut counter = Counter::default();
    counter.add(&program, &first_chunk)?;
    if first_chunk.len() == CHUNK_BYTES {
        eprintln!("Counting {name} on {device}; a large file takes a while");
        let style =
            ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left")?;
        let progress = ProgressBar::new(file.metadata()?.len()).with_style(style);
        while let chunk @ [_, ..] = &next_chunk()?[..] {
            counter.add(&program, chunk)?;
            progress.set_position(counter.bytes);
        }
        progress.finish_and_clear();
    }

    let (lines, words, bytes) = (counter.lines, counter.words, counter.bytes);
    let report = format!(
        "{lines} lines, {words} words, {bytes} bytes: {name}\n\n\
         Counted by examples/wc.c for {target} on {device}; a scalar count agrees.\n\
         {RULE}\n\n{}",
        beside_clang::compare(INTERPRETED)?
    );
    // One write, so that `| head -1` does not break the pipe.
    Ok(io::stdout().write_all(report.as_bytes())?)
}
